"""A lock that threads and processes share, and that the OS releases when its holder dies."""

import fcntl
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path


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
        if self._try_lock():
            return True
        from tenacity import Retrying, retry_if_result, stop_after_delay, wait_random_exponential

        return Retrying(
            retry=retry_if_result(lambda held: not held),
            stop=stop_after_delay(deadline - time.monotonic()),
            wait=wait_random_exponential(0.001, max=0.02),
            retry_error_callback=lambda _: False,
        )(self._try_lock)

    def _try_lock(self) -> bool:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True
