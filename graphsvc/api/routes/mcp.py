"""MCP over streamable HTTP. It keeps no sessions, so each call is judged by the token that it carries."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from litestar import Litestar, asgi
from litestar.types import Receive, Scope, Send
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from graphsvc.mcp.server import Context, create_server
from graphsvc.service.core import Service
from graphsvc.vault import MAX_PAGE_BYTES


@asynccontextmanager
async def lifespan(app: Litestar) -> AsyncIterator[None]:
    server = create_server(_service_of)
    # JSON escapes can double a page's size.
    app.state.mcp = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=2 * MAX_PAGE_BYTES
    )
    async with app.state.mcp.run():
        yield


def _service_of(context: Context) -> Service:
    assert context.request is not None
    service: Service = context.request.scope["state"]["service"]
    return service


@asgi("/mcp", copy_scope=False)
async def mcp(scope: Scope, receive: Receive, send: Send) -> None:
    await scope["litestar_app"].state.mcp.handle_request(scope, receive, send)


routes = [mcp]
