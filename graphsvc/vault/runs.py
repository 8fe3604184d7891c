"""Sorted records that stay packed as bytes, which is how git's index and its folder listings are changed quickly."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

RUN_LENGTH = 64

Unpack = Callable[[bytes], Iterator[tuple[bytes, bytes]]]  # each record of a run, after its sort key


@dataclass(frozen=True)
class Runs:
    """Records in short runs, so that a look or a change unpacks only the run that it concerns."""

    unpack: Unpack
    runs: list[bytes]
    first_keys: list[bytes]

    @classmethod
    def of(cls, unpack: Unpack, runs: list[bytes]) -> "Runs":
        return cls(unpack, runs, [next(unpack(run))[0] for run in runs])

    def get(self, key: bytes) -> bytes | None:
        return self._records(self._place(key)).get(key)

    def changed(self, edits: Mapping[bytes, bytes | None]) -> "Runs":
        """A copy with these records set, or with None removed."""
        by_place: defaultdict[int, dict[bytes, bytes | None]] = defaultdict(dict)
        for key, record in edits.items():
            by_place[self._place(key)][key] = record
        runs, first_keys = list(self.runs), list(self.first_keys)
        for place in sorted(by_place, reverse=True):
            kept = sorted((key, record) for key, record in (self._records(place) | by_place[place]).items() if record)
            step = RUN_LENGTH if len(kept) > 2 * RUN_LENGTH else 2 * RUN_LENGTH
            records = [record for _, record in kept]
            runs[place : place + 1] = [b"".join(records[at : at + step]) for at in range(0, len(kept), step)]
            first_keys[place : place + 1] = [key for key, _ in kept[::step]]
        return Runs(self.unpack, runs, first_keys)

    def _place(self, key: bytes) -> int:
        return max(bisect_right(self.first_keys, key) - 1, 0)

    def _records(self, place: int) -> dict[bytes, bytes]:
        return _unpacked(self.unpack, self.runs[place]) if self.runs else {}


@lru_cache(maxsize=32)
def _unpacked(unpack: Unpack, run: bytes) -> dict[bytes, bytes]:
    return dict(unpack(run))
