"""Telling background work when no request wants the cores."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.005  # longer than a busy client takes between a reply and its next request


class Lulls:
    def __init__(self) -> None:
        self._requests: set[object] = set()
        self._quiet_at = 0.0

    @contextmanager
    def request(self) -> Iterator[None]:
        self._requests.add(request := object())
        try:
            yield
        finally:
            self._quiet_at = time.monotonic() + _QUIET_SECONDS
            self._requests.remove(request)

    def wait(self, seconds: float) -> bool:
        """Whether a lull came in that time."""
        deadline = time.monotonic() + seconds
        while self._requests or time.monotonic() < self._quiet_at:
            if time.monotonic() >= deadline:
                return False
            time.sleep(2 * _QUIET_SECONDS)
        return True
