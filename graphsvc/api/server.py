"""Serving a vault until the process is told to stop."""

import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import uvicorn
from litestar.concurrency import set_asyncio_executor

from graphsvc.api.app import create_app
from graphsvc.api.gate import LOOPBACK
from graphsvc.errors import InvalidInput
from graphsvc.service.background import Job, running
from graphsvc.service.core import Service
from graphsvc.service.workspace import MAX_QUEUED_WRITES, Workspace

_READING_THREADS = 16


def serve(workspace: Workspace, host: str, port: int, jobs: Sequence[Job], announce: Callable[[str], None]) -> None:
    """`announce` is given the address once connections are accepted. Port 0 takes a free one."""
    if host not in LOOPBACK:
        raise InvalidInput(f"--host {host} would let other machines in with no token. Use 127.0.0.1.")
    # Waiting writes hold a thread each, and must not leave reads without one.
    set_asyncio_executor(ThreadPoolExecutor(MAX_QUEUED_WRITES + _READING_THREADS))
    server = uvicorn.Server(uvicorn.Config(create_app(workspace), log_level="warning", access_log=False))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidInput(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port.") from error
    with listener, running(workspace, [_warm_up, *jobs]):
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        server.run([listener])


def _warm_up(workspace: Workspace, stop: threading.Event) -> None:
    service = Service(workspace)
    service.refresh()
    workspace.semantics.wake(service.index)
