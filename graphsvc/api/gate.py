"""Who is let in, and as whom. Every request passes here first, whether or not it has a route."""

import ipaddress
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from litestar.concurrency import sync_to_thread
from litestar.types import ASGIApp, Receive, Scope, Send

from graphsvc.api.problems import send_problem
from graphsvc.api.rates import RateLimiter
from graphsvc.errors import GraphsvcError, NotAllowed, NotAuthenticated
from graphsvc.service.core import Service
from graphsvc.service.grant import NO_PAGE, OWNER, Grant, grant_of
from graphsvc.service.projects import within
from graphsvc.service.replication import wait_for_commit
from graphsvc.service.workspace import Workspace

_OPEN_PATHS = ("/", "/healthz", "/readyz", "/favicon.ico")
_OPEN_FOLDER = "/static/"
_NOBODY = Grant(None, NO_PAGE, NO_PAGE)


class Gate:
    """Puts the caller's `Service` into the request's state. Routes make no checks of their own."""

    def __init__(self, app: ASGIApp, workspace: Workspace, *, read_only: bool) -> None:
        self._app = app
        self._workspace = workspace
        self._read_only = read_only
        self._rates = RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            self._check_site(headers)
            if scope["path"] in _OPEN_PATHS or scope["path"].startswith(_OPEN_FOLDER):
                service = Service(self._workspace, _NOBODY)
            else:
                service = await self._admit(headers)
        except GraphsvcError as error:
            await send_problem(error, send)
            return
        scope["state"]["service"] = service
        await self._app(scope, receive, send)

    def _check_site(self, headers: dict[str, str]) -> None:
        """A web page can reach this server by pointing its own name at it (Host), or by posting to it (Origin)."""
        host = headers.get("host", "")
        if not self._is_own_name(host):
            raise NotAllowed(f"Host {host!r} is not this server. List its name in server.allowed_hosts.")
        origin = headers.get("origin")
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            raise NotAllowed(f"Pages from the origin {origin!r} may not call this server.")

    def _is_own_name(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if is_loopback(name) or name in map(str.lower, self._workspace.config.server.allowed_hosts):
            return True
        # An address, unlike a name, cannot be pointed here by somebody else.
        return self._workspace.tokens.required and _address(name) is not None

    async def _admit(self, headers: dict[str, str]) -> Service:
        grant = self._authenticate(headers.get("authorization", "")) if self._workspace.tokens.required else OWNER
        service = Service(self._workspace, replace(grant, write=NO_PAGE) if self._read_only else grant)
        if commit := headers.get("graphsvc-after-commit"):
            await sync_to_thread(wait_for_commit, self._workspace, commit)
        if project := headers.get("graphsvc-project"):
            service = await sync_to_thread(within, service, unquote(project))
        return service

    def _authenticate(self, authorization: str) -> Grant:
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("This vault needs a token. Send the header `Authorization: Bearer TOKEN`.")
        token, config = self._workspace.tokens.authenticate(secret.strip()), self._workspace.config
        self._rates.admit(token.name, token.rate or config.server.rate_limit)
        return grant_of(token, config)


def is_loopback(host: str) -> bool:
    return host in ("127.0.0.1", "localhost") or bool((address := _address(host)) and address.is_loopback)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
