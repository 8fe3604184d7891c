"""Every failure as an RFC 9457 problem document."""

import logging
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.types import Send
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
    problem, headers = _describe(error)
    return Response(problem, status_code=problem.status, media_type=MEDIA_TYPE, headers=headers)


async def send_problem(error: Exception, send: Send) -> None:
    """For a request that is turned away before it reaches Litestar."""
    problem, headers = _describe(error)
    body = msgspec.json.encode(problem)
    headers |= {"Content-Type": MEDIA_TYPE, "Content-Length": str(len(body))}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": problem.status, "headers": encoded})
    await send({"type": "http.response.body", "body": body, "more_body": False})


def _describe(error: Exception) -> tuple[Problem, dict[str, str]]:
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
        _log.error("A request failed.", exc_info=error)
        status, detail = HTTPStatus.INTERNAL_SERVER_ERROR, "This is a fault in graphsvc. The server's log has more."
    return Problem("about:blank", status.phrase, status.value, detail), headers


def _explain(error: HTTPException) -> str:
    if isinstance(error.extra, list):
        return "; ".join(f"{fault.get('key', 'body')}: {fault['message']}" for fault in error.extra)
    if error.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
        return "There is no such route. They are listed at /openapi.json."
    if error.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return "The request is too large. A page may have up to 5 MB; split it."
    return error.detail
