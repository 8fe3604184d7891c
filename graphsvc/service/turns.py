"""Questions take turns in batches, and a long queue of them is shared with worker processes.

Many threads at once would spend their time passing the GIL round, and starve writes. Only processes use more cores.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphsvc.service.worker_lines import Line, Worker

Desk = Callable[[list[Any]], Iterator[Any]]  # gives a reply to each request in turn, or stops short
_log = logging.getLogger(__name__)
_CROWD = 3  # requests that are waiting
_BATCH = 6
_TURN_SECONDS = 1
_REST_SECONDS = 60


@dataclass(eq=False)
class _Job:
    request: object
    changed: threading.Condition
    reply: Any = None
    is_taken: bool = False
    is_done: bool = False


class Turns:
    """No thread of its own does the work: a caller that finds a desk free serves some of those behind it too."""

    def __init__(self, worker_arguments: Sequence[str]) -> None:
        self._worker_arguments = worker_arguments
        self._lock = threading.Lock()
        self._queue: deque[_Job] = deque()
        self._is_free = True  # the desk in this process
        self._lines: deque[Line] = deque()  # the workers' desks that are free
        self._places = 0  # for workers: starting, running, or resting after a failure
        self._workers: set[Worker] = set()
        self._closed = threading.Event()

    def serve(self, request: object, here: Desk, most_workers: int) -> Any:
        """None if the caller must do the work itself: a desk has failed, or a slow request is holding up the queue."""
        job = _Job(request, threading.Condition(self._lock))
        with self._lock:
            self._queue.append(job)
            if len(self._queue) > _CROWD and self._places < most_workers:
                self._places += 1
                threading.Thread(target=self._employ, args=(request,), name="worker", daemon=True).start()
            job.changed.wait_for(lambda: job.is_taken or self._is_free or self._lines, _TURN_SECONDS)
            if job.is_taken:
                job.changed.wait_for(lambda: job.is_done)
                return job.reply
            self._queue.remove(job)
            if not self._is_free and not self._lines:
                return None
            line, self._is_free = None if self._is_free else self._lines.popleft(), False
            # Its own comes last, as it cannot leave before the others are served.
            batch = [*(self._queue.popleft() for _ in range(min(len(self._queue), _BATCH - 1))), job]
            for each in batch:
                each.is_taken = True
            self._call_next()
        self._serve(batch, line, here)
        return job.reply

    def close(self) -> None:
        self._closed.set()
        for worker in list(self._workers):
            worker.stop()

    def _serve(self, batch: list[_Job], line: "Line | None", here: Desk) -> None:
        try:
            for at, reply in enumerate((line.serve if line else here)([job.request for job in batch])):
                self._finish(batch[at], reply)
        finally:
            with self._lock:
                if line is None:
                    self._is_free = True
                elif line.is_open:
                    self._lines.append(line)
                self._call_next()
            for job in batch:
                self._finish(job, job.reply)

    def _finish(self, job: _Job, reply: object) -> None:
        with self._lock:
            job.reply, job.is_done = reply, True
            job.changed.notify()

    def _call_next(self) -> None:
        if self._queue and (self._is_free or self._lines):
            self._queue[0].changed.notify()

    def _employ(self, trial: object) -> None:
        """For the life of one worker. It takes turns once a trial has made it load what it needs."""
        from graphsvc.service.worker_lines import Worker  # slow to import, for a command that asks once

        try:
            worker = Worker(self._worker_arguments)
            self._workers.add(worker)
            list(worker.lines[0].serve([trial]))
            with self._lock:
                self._lines += worker.lines
                self._call_next()
            failure = worker.wait()
            self._workers.remove(worker)
            with self._lock:
                self._lines = deque(line for line in self._lines if line not in worker.lines)
        except OSError as error:
            failure = str(error)
        if failure and not self._closed.is_set():
            _log.warning("A worker failed (%s). Its questions are answered by the server itself.", failure)
            self._closed.wait(_REST_SECONDS)
        with self._lock:
            self._places -= not self._closed.is_set()
