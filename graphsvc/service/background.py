"""The work that a long-running process does without being asked."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from graphsvc.errors import GraphsvcError
from graphsvc.service.core import Service
from graphsvc.service.replication import follow
from graphsvc.service.watching import unless_stopped, watch
from graphsvc.service.workspace import Workspace

Job = Callable[[Workspace, threading.Event], None]  # runs until it is done or the event is set

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 2
_STOP_SECONDS = 5


@contextmanager
def running(workspace: Workspace, remote: str | None = None) -> Iterator[None]:
    """Keeps the indexes current with the files, and the files with `remote` or whatever the settings name."""
    jobs: list[Job] = [_warm_up, watch, partial(follow, remote=remote)]
    stop = threading.Event()
    threads = [threading.Thread(target=_persist, args=(job, workspace, stop), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))


def _warm_up(workspace: Workspace, stop: threading.Event) -> None:
    service = Service(workspace)
    service.refresh(unless_stopped(stop))
    workspace.semantics.wake(service.index)


def _persist(job: Job, workspace: Workspace, stop: threading.Event) -> None:
    """A job that fails is started again: its cause, such as a mistake in `graphsvc.toml`, may get mended."""
    while not stop.is_set():
        try:
            job(workspace, stop)
            return
        except GraphsvcError as error:
            _log.warning("%s", error)
        except Exception:
            _log.exception("A background job failed, and will be started again.")
        stop.wait(_RETRY_SECONDS)
