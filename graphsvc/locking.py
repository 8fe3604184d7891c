"""A lock that threads and processes share, and that the OS releases when its holder dies."""

import fcntl
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path


def keep_trying(attempt: Callable[[], None], taken: type[OSError], seconds: float) -> bool:
    """Whether an attempt got past the error `taken` in time."""
    try:
        attempt()
    except taken:
        from tenacity import RetryError, Retrying, retry_if_exception_type, stop_after_delay, wait_random

        retrying = Retrying(
            retry=retry_if_exception_type(taken), stop=stop_after_delay(seconds), wait=wait_random(0.001, 0.006)
        )
        try:
            retrying(attempt)
        except RetryError:
            return False
    return True


def lock_descriptor(descriptor: int, seconds: float) -> bool:
    """Whether it got the lock, which lasts until the descriptor is closed."""
    return keep_trying(lambda: fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB), BlockingIOError, seconds)


class FileLock:
    """Re-entrant. The file is opened for each hold, so it may be deleted between them."""

    def __init__(self, path: Callable[[], Path]) -> None:
        self._path = path
        self._threads = threading.RLock()
        self._depth = 0
        self._descriptor = -1

    def acquire(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        if not self._threads.acquire(timeout=timeout):
            return False
        self._depth += 1
        held = False
        try:
            held = self._depth > 1 or self._lock_file(deadline)
        finally:
            if not held:
                self.release()
        return held

    def release(self) -> None:
        self._depth -= 1
        if self._depth == 0 and self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1
        self._threads.release()

    def _lock_file(self, deadline: float) -> bool:
        self._descriptor = os.open(self._path(), os.O_RDONLY | os.O_CREAT, 0o666)
        return lock_descriptor(self._descriptor, deadline - time.monotonic())
