"""The server's side of a worker process."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

_LINES = 2  # so that its next batch is there when it has finished one
_REPLY_SECONDS = 30


class Line:
    """For one batch at a time."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def is_open(self) -> bool:
        return not self._connection.closed

    def serve(self, requests: list[Any]) -> Iterator[Any]:
        """Stops short, and closes, if the worker has gone or hangs."""
        with suppress(OSError, EOFError):
            self._connection.send(requests)
            if self._connection.poll(_REPLY_SECONDS):
                yield from self._connection.recv()
                return
        self._connection.close()


class Worker:
    """It ends by itself when its lines close or fall idle."""

    def __init__(self, arguments: Sequence[str]) -> None:
        ours, theirs = zip(*(Pipe() for _ in range(_LINES)), strict=True)
        descriptors = [end.fileno() for end in theirs]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "graphsvc.service.worker", *arguments, *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=descriptors,
            process_group=0,  # Ctrl-C is for the server, which first finishes its requests
        )
        for end in theirs:
            end.close()
        self.lines = [Line(end) for end in ours]

    def wait(self) -> str | None:
        """Until it has ended. What went wrong, if anything did."""
        return f"exit code {code}" if (code := self._process.wait()) else None

    def stop(self) -> None:
        self._process.kill()  # it only reads
