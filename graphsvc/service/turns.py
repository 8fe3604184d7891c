"""Questions take turns, and a long queue of them is shared with worker processes.

Many threads at once would spend their time passing the GIL round, and starve writes. Only processes use more cores.
"""

import logging
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_log = logging.getLogger(__name__)
_CROWD = 3  # questions that are waiting
_LINES = 6  # to each worker, so that its next questions are there when it has finished one
_TURN_SECONDS = 1
_REPLY_SECONDS = 30
_REST_SECONDS = 60


class Line:
    """To a worker, for one question at a time."""

    def __init__(self, connection: "Connection") -> None:
        self.connection = connection

    def call(self, request: object) -> Any:
        """None if the worker has no reply, or has gone. The caller then does the work itself."""
        try:
            self.connection.send(request)
            if self.connection.poll(_REPLY_SECONDS):
                return self.connection.recv()
        except (OSError, EOFError):
            pass
        self.connection.close()
        return None


class Turn(NamedTuple):
    line: Line | None  # None: in this process
    is_alone: bool  # no other question wants a core


class Turns:
    """A worker is started as `command` and then the descriptors of its lines. It ends when they close or fall idle."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._changed = threading.Condition()
        self._is_free = True
        self._lines: deque[Line] = deque()  # that are not in use
        self._waiting = self._present = self._workers = 0
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._closed = threading.Event()

    @contextmanager
    def take(self, request: object, most_workers: int) -> Iterator[Turn]:
        """One that has waited a while goes ahead anyway, so that a slow question cannot hold up the rest."""
        with self._changed:
            self._present += 1
            self._waiting += 1
            if self._waiting > _CROWD and self._workers < most_workers:
                self._workers += 1
                threading.Thread(target=self._employ, args=(request,), name="worker", daemon=True).start()
            self._changed.wait_for(lambda: self._is_free or self._lines, _TURN_SECONDS)
            self._waiting -= 1
            is_here, self._is_free = self._is_free, False
            turn = Turn(self._lines.popleft() if self._lines and not is_here else None, self._present == 1)
        try:
            yield turn
        finally:
            with self._changed:
                self._present -= 1
                self._is_free |= is_here
                if turn.line and not turn.line.connection.closed:
                    self._lines.append(turn.line)
                self._changed.notify()

    def close(self) -> None:
        self._closed.set()
        for process in list(self._processes):
            process.kill()  # a worker only reads

    def _employ(self, trial: object) -> None:
        """For the life of one worker. It takes turns once a trial has made it load what it needs."""
        try:
            process, lines = self._start()
            self._processes.add(process)
            lines[0].call(trial)
            with self._changed:
                self._lines += lines
                self._changed.notify(len(lines))
            failure = process.wait() and f"exit code {process.returncode}"
            self._processes.remove(process)
            with self._changed:
                self._lines = deque(line for line in self._lines if line not in lines)
        except OSError as error:
            failure = str(error)
        if failure and not self._closed.is_set():
            _log.warning("A worker failed (%s). Its questions are answered by the server itself.", failure)
            self._closed.wait(_REST_SECONDS)
        with self._changed:
            self._workers -= not self._closed.is_set()

    def _start(self) -> tuple["subprocess.Popen[bytes]", list[Line]]:
        from multiprocessing.connection import Connection  # slow to import, for a command that asks once

        with ExitStack() as stack:
            pairs = [[stack.enter_context(end) for end in socket.socketpair()] for _ in range(_LINES)]
            theirs = [end.fileno() for _, end in pairs]
            process = subprocess.Popen(
                [sys.executable, *self._command, *map(str, theirs)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=theirs,
                process_group=0,  # Ctrl-C is for the server, which first finishes its requests
            )
            return process, [Line(Connection(ours.detach())) for ours, _ in pairs]
