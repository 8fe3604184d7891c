"""Every failure as an RFC 9457 problem document."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException
from msgspec import Struct

from graphsvc.errors import Busy, GraphsvcError, NotAuthenticated

MEDIA_TYPE = "application/problem+json"
_log = logging.getLogger(__name__)


class Problem(Struct):
    type: str
    title: str
    status: int
    detail: str


def as_problem(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    headers: dict[str, str] = {}
    if isinstance(error, GraphsvcError):
        status, detail = error.status, str(error)
        if isinstance(error, Busy):
            headers["Retry-After"] = str(error.retry_after)
        elif isinstance(error, NotAuthenticated):
            headers["WWW-Authenticate"] = "Bearer"
    elif isinstance(error, HTTPException) and error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
        status, detail = HTTPStatus(error.status_code), _explain(error)
        headers.update(error.headers or {})
    else:
        _log.error("%s %s failed", request.method, request.scope.get("path_template"), exc_info=error)
        status, detail = (
            HTTPStatus.INTERNAL_SERVER_ERROR,
            "This is a fault in graphsvc. The server's log has the cause.",
        )
    problem = Problem("about:blank", status.phrase, status.value, detail)
    return Response(problem, status_code=status.value, media_type=MEDIA_TYPE, headers=headers)


def _explain(error: HTTPException) -> str:
    if isinstance(error.extra, list):
        return "; ".join(f"{fault.get('key', 'body')}: {fault['message']}" for fault in error.extra)
    if error.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
        return "There is no such route. They are listed at /openapi.json."
    if error.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return "The request is too large. A page may have up to 5 MB; split it."
    return error.detail
