"""Serving a vault until the process is told to stop."""

import asyncio
import signal
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import uvicorn

from graphsvc.api.app import create_app
from graphsvc.api.gate import is_loopback
from graphsvc.errors import InvalidInput
from graphsvc.process import share_heaps
from graphsvc.service.background import running
from graphsvc.service.workspace import MAX_QUEUED_WRITES, Workspace

_READING_THREADS = 16
_FINISHING_SECONDS = 20


def serve(
    workspace: Workspace, host: str, port: int, *, read_only: bool, follow: str | None, announce: Callable[[str], None]
) -> None:
    """`announce` is given the address once connections are accepted. Port 0 takes a free one."""
    if not workspace.tokens.required and not is_loopback(host):
        raise InvalidInput(f"--host {host} would let anybody in. First make a token with `graphsvc token create`.")
    share_heaps()
    app = create_app(workspace, read_only=read_only)
    app.on_startup.append(_make_threads)
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=_FINISHING_SECONDS)
    )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidInput(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port.") from error
    # Once uvicorn has finished its requests it raises the signal again, which must not cut the clean-up short.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    with listener, running(workspace, follow):
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        server.run([listener])


async def _make_threads() -> None:
    """Waiting writes hold a thread each, and must not leave reads without one."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_QUEUED_WRITES + _READING_THREADS))
