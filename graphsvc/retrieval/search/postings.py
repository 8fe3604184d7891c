"""The rows of the full-text index that hold a phrase. Questions share most of their words, so the lists are kept."""

from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from graphsvc.index.fulltext import STRETCH_BITS
from graphsvc.index.graph import Graph

Ids = NDArray[np.int64]
_PAST_ALL = 1 << 62
_ROOM = 200  # in lists of the greatest length; most are far shorter
_ROWS_OF_OVERHEAD = 50


class _Listed(NamedTuple):
    revision: int
    rows: Ids  # in order: all that are below `end`
    end: int


_NOTHING = _Listed(-1, np.zeros(0, np.int64), 0)


class Postings:
    """For one snapshot. After a write, a list is read again only from the first node that has changed."""

    def __init__(self, graph: Graph) -> None:
        self._db = graph.db
        self._kept: dict[str, _Listed] = graph.cached("postings", None, dict)
        self._revision: int = self._db.execute("SELECT coalesce(max(revision), 0) FROM excerpts").get
        self._first_changes = {self._revision: _PAST_ALL}

    def first(self, phrase: str, count: int) -> Ids:
        revision, rows, end = self._kept.pop(phrase, _NOTHING)
        # A list from a later snapshot may have rows that this one lacks.
        end = min(end, self._first_change(revision)) if 0 <= revision <= self._revision else 0
        rows = rows[: rows.searchsorted(end)]
        if len(rows) < count and end < _PAST_ALL:
            rows = np.concatenate([rows, self.read(phrase, end, count - len(rows))])
            end = _PAST_ALL if len(rows) < count else int(rows[-1]) + 1
        self._kept[phrase] = _Listed(self._revision, rows, end)
        if revision < 0 and len(self._kept) % (_ROOM // 2) == 0:
            self._keep_latest(_ROOM * count)
        return rows[:count]

    def read(self, phrase: str, start: int = 0, count: int = -1) -> Ids:
        select = "SELECT rowid FROM words WHERE words MATCH ? AND rowid >= ? ORDER BY rowid LIMIT +?"
        return as_ids(self._db.execute(f"SELECT json_group_array(rowid) FROM ({select})", (phrase, start, count)).get)

    def _keep_latest(self, room: int) -> None:
        for phrase, listed in reversed(self._kept.copy().items()):
            room -= len(listed.rows) + _ROWS_OF_OVERHEAD
            if room < 0:
                self._kept.pop(phrase, None)

    def _first_change(self, since: int) -> int:
        if since not in self._first_changes:
            node = self._db.execute("SELECT min(+node) FROM excerpts WHERE revision > ?", (since,)).get
            self._first_changes[since] = node << STRETCH_BITS
        return self._first_changes[since]


def as_ids(listed: str) -> Ids:
    return np.array(msgspec.json.decode(listed), np.int64)
