"""What handlers share: the caller's service, and slugs in paths."""

from functools import cache
from typing import Any

from litestar import Request
from litestar.di import NamedDependency
from litestar.handlers import BaseRouteHandler
from litestar.params import QueryParameter, SkipValidation

from graphsvc.errors import InvalidInput
from graphsvc.service.core import Service

Caller = NamedDependency[SkipValidation[Service]]  # a handler's parameter must be named `service`


def provide_service(request: Request[Any, Any, Any]) -> Service:
    """Also refuses a query parameter that the route does not take: ignoring a misspelt filter gives a wrong result."""
    if request.scope["query_string"]:
        known = _query_parameters(request.route_handler)
        if unknown := next((name for name in request.query_params if name not in known), None):
            raise InvalidInput(
                f"{unknown[:40]!r} is not a parameter here. This route takes {', '.join(known) or 'none'}."
            )
    service: Service = request.scope["state"]["service"]
    return service


@cache
def _query_parameters(handler: BaseRouteHandler) -> list[str]:
    declared = ((name, field.kwarg_definition) for name, field in handler.parsed_fn_signature.parameters.items())
    return [kind.name or name for name, kind in declared if isinstance(kind, QueryParameter)]


def slug_in(path: str) -> str:
    """The slug in a `{slug:path}` parameter, which Litestar gives with its leading slash."""
    return path.removeprefix("/")
