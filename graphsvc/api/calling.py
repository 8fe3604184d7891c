"""What handlers share: the caller's service, and slugs in paths."""

from typing import Any

from litestar import Request
from litestar.di import NamedDependency
from litestar.params import SkipValidation

from graphsvc.service.core import Service

Caller = NamedDependency[SkipValidation[Service]]  # a handler's parameter must be named `service`


def provide_service(request: Request[Any, Any, Any]) -> Service:
    service: Service = request.scope["state"]["service"]
    return service


def slug_in(path: str) -> str:
    """The slug in a `{slug:path}` parameter, which Litestar gives with its leading slash."""
    return path.removeprefix("/")
