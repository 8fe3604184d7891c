"""Who is let in: every request passes here before it reaches a route."""

from urllib.parse import urlsplit

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Receive, Scope, Send

from graphsvc.errors import NotAllowed
from graphsvc.service.core import Service
from graphsvc.service.workspace import Workspace

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Gate:
    """Puts the caller's `Service` into the request's state."""

    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app = app
        self._workspace = workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._check_site(Headers.from_scope(scope))
        scope["state"]["service"] = Service(self._workspace)
        await self._app(scope, receive, send)

    def _check_site(self, headers: Headers) -> None:
        """A web page can reach loopback by pointing its own name there (Host) or by posting to it (Origin)."""
        host = headers.get("host", "")
        if _hostname(host) not in (*LOOPBACK, *self._workspace.config.server.allowed_hosts):
            raise NotAllowed(f"Host {host!r} is not this server. List it in server.allowed_hosts in graphsvc.toml.")
        origin = headers.get("origin")
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            raise NotAllowed(f"Pages from the origin {origin!r} may not call this server.")


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
