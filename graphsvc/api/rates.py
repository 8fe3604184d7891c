"""A limit on how fast each token may call."""

import math
import time

from graphsvc.errors import RateLimited

_BURST_SECONDS = 2


class RateLimiter:
    """A token bucket for each name. Used from the event loop alone, so it needs no lock."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def admit(self, name: str, rate: float) -> None:
        now, capacity = time.monotonic(), max(1, rate * _BURST_SECONDS)
        level, then = self._buckets.get(name, (capacity, now))
        level = min(capacity, level + (now - then) * rate)
        if level < 1:
            wait = math.ceil((1 - level) / rate)
            raise RateLimited(f"This token is limited to {rate:g} requests a second. Wait {wait} s.", wait)
        self._buckets[name] = (level - 1, now)
