"""MCP over streamable HTTP. It keeps no sessions, so each call is judged by the token that it carries."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import anyio
from anyio.abc import TaskGroup
from litestar import Litestar, asgi
from litestar.concurrency import sync_to_thread
from litestar.types import ASGIApp, Receive, Scope, Send


class _Transport:
    """Started by the first call: the SDK takes half a second to import, and memory that most servers never need."""

    def __init__(self, tasks: TaskGroup) -> None:
        self._tasks = tasks
        self._starting = anyio.Lock()
        self._app: ASGIApp | None = None

    async def app(self) -> ASGIApp:
        async with self._starting:
            if self._app is None:
                server = await sync_to_thread(import_module, "graphsvc.mcp.server")
                self._app = await self._tasks.start(server.serve_http)
            return self._app


@asynccontextmanager
async def lifespan(app: Litestar) -> AsyncIterator[None]:
    async with anyio.create_task_group() as tasks:
        app.state.mcp = _Transport(tasks)
        yield
        tasks.cancel_scope.cancel()


@asgi("/mcp", copy_scope=False)
async def mcp(scope: Scope, receive: Receive, send: Send) -> None:
    app = await scope["litestar_app"].state.mcp.app()
    await app(scope, receive, send)


routes = [mcp]
