"""The codes of one index's vectors, in memory, kept current by reading only what has changed."""

import threading
from typing import Any, TypeVar

import apsw
import msgspec
import numpy as np
from numpy.typing import NDArray

from graphsvc.index.excerpts import KEY_BYTES
from graphsvc.process import give_back_memory
from graphsvc.retrieval.vectors.cache import Keys, VectorCache

Places = NDArray[np.intp]
_Array = TypeVar("_Array", bound=NDArray[Any])
_FEW_ROWS = 100
_SPARE = 8  # an array grows by one part in this many
_ROWS_AT_ONCE = 20_000


class Matrix:
    """Each revision of a node is a run of rows, one for each excerpt with the lead first. Hold `lock` to use it.

    Until a lead has its vector it may have a sketch: the vector of its first words, cached under the key's complement.
    The arrays have room to spare: `run_count` and `row_count` say how much of them is in use.
    """

    def __init__(self, cache: VectorCache) -> None:
        self.cache = cache
        self.lock = threading.Lock()
        self._cache_version: int | None = None
        self.revision = self.run_count = self.row_count = self._dead_rows = 0
        self.nodes: Places = np.zeros(0, np.intp)  # by run; 0 once the node has changed or gone
        self.starts: Places = np.zeros(1, np.intp)  # by run, and one more
        self.runs: Places = np.zeros(0, np.intp)  # by row
        self.keys: Keys = np.zeros(0, np.int64)  # by row
        self.waiting = np.zeros(0, bool)  # by row: its vector has yet to be computed
        self.blank = np.zeros(0, bool)  # by row: it is waiting, and has no sketch either
        self.codes = np.zeros((0, 0), np.uint64)  # by word and then row, so that a scan reads memory in order

    @property
    def pending(self) -> int:
        return int(np.count_nonzero(self.waiting))

    def catch_up(self, db: apsw.Connection) -> None:
        """With the index, and with the vectors that any thread or process has computed since."""
        if (latest := db.execute("SELECT coalesce(max(revision), 0) FROM excerpts").get) > self.revision:
            self._take_in(db, latest)
        if self.pending and (version := self.cache.version()) != self._cache_version:
            self._cache_version = version
            self.look_ahead(_FEW_ROWS)

    def _take_in(self, db: apsw.Connection, latest: int) -> None:
        nodes, sizes, keys = read_keys(db, self.revision)
        for run in np.flatnonzero(np.isin(self.nodes[: self.run_count], nodes)):
            self.nodes[run] = 0
            rows = slice(*self.starts[run : run + 2])
            self.waiting[rows] = self.blank[rows] = False
            self._dead_rows += rows.stop - rows.start
        if self._dead_rows > self.row_count // (2 * _SPARE):  # before the room runs out, so that rewrites need no more
            self._close_gaps()
        nodes, sizes, first, room = nodes[sizes > 0], sizes[sizes > 0], self.row_count, len(self.keys)
        self.nodes = _appended(self.nodes, self.run_count, nodes)
        self.starts = _appended(self.starts, self.run_count + 1, first + np.cumsum(sizes))
        self.runs = _appended(self.runs, first, np.repeat(self.run_count + np.arange(len(nodes)), sizes))
        self.keys = _appended(self.keys, first, keys)
        self.waiting = _appended(self.waiting, first, np.ones(len(keys), bool))
        self.blank = _appended(self.blank, first, np.ones(len(keys), bool))
        self.revision, self.run_count, self.row_count = latest, self.run_count + len(nodes), first + len(keys)
        self.look_up(np.arange(first, self.row_count))
        if len(self.keys) > max(room, _ROWS_AT_ONCE):
            give_back_memory()

    def _close_gaps(self) -> None:
        """Drop the dead runs, in place."""
        are_live = self.nodes[: self.run_count] > 0
        sizes = np.diff(self.starts[: self.run_count + 1])[are_live]
        rows = np.flatnonzero(are_live[self.runs[: self.row_count]])
        for column in (self.keys, self.waiting, self.blank, *self.codes):
            column[: len(rows)] = column[rows]
            column[len(rows) : self.row_count] = 0
        self.nodes[: len(sizes)] = self.nodes[: self.run_count][are_live]
        self.starts[1 : len(sizes) + 1] = np.cumsum(sizes)
        self.runs[: len(rows)] = np.repeat(np.arange(len(sizes)), sizes)
        self.run_count, self.row_count, self._dead_rows = len(sizes), len(rows), 0

    def look_up(self, rows: Places) -> None:
        """Take in the vectors and sketches of those rows that the cache has."""
        self.waiting[rows[self._look_up(rows, self.keys[rows])]] = False
        rows = rows[self.blank[rows]]
        leads = rows[self.starts[self.runs[rows]] == rows]
        self._look_up(leads, ~self.keys[leads])

    def _look_up(self, rows: Places, keys: Keys) -> NDArray[np.bool_]:
        """Which of them were found."""
        order, are_found = np.argsort(keys), np.zeros(len(rows), bool)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = order[start : start + _ROWS_AT_ONCE]
            found, codes = self.cache.codes(keys[some])
            words = codes.shape[1] or len(self.codes)
            if self.codes.shape != (words, len(self.keys)):
                former, self.codes = self.codes, np.zeros((words, len(self.keys)), np.uint64)
                self.codes[: former.shape[0], : former.shape[1]] = former
            if len(codes):
                self.codes[:, rows[some[found]]] = codes.T
                are_found[some[found]] = True
        self.blank[rows[are_found]] = False
        return are_found

    def look_ahead(self, count: int) -> None:
        """Take in the rows that are next, and ever more of them for as long as someone else has computed them all."""
        while len(rows := self.next_rows(count)):
            lacking = self.blank if len(self.pending_leads()) else self.waiting
            self.look_up(rows)
            if lacking[rows].any():
                break
            count *= 2

    def pending_leads(self) -> Places:
        """Those of the nodes that cannot be found by meaning at all."""
        return self._leads_that_are(self.blank)

    def next_rows(self, count: int) -> Places:
        """Leads before other passages, and the latest writes before the backlog."""
        for lacking in (self.blank, self.waiting):
            if len(rows := self._leads_that_are(lacking)):
                return rows[-count:]
        return np.flatnonzero(self.waiting)[-count:]

    def keys_in_cache(self, rows: Places) -> Keys:
        return np.where(self.waiting[rows], ~self.keys[rows], self.keys[rows])

    def forget(self, rows: Places) -> None:
        self.waiting[rows] = self.blank[rows] = True

    def nodes_of(self, rows: Places) -> Places:
        return self.nodes[self.runs[rows]]

    def _leads_that_are(self, marked: NDArray[np.bool_]) -> Places:
        leads = self.starts[: self.run_count]
        return leads[marked[leads]]


def read_keys(db: apsw.Connection, after: int = 0) -> tuple[Places, Places, Keys]:
    """The nodes with a later revision, how many excerpts each has, and all their keys."""
    nodes, lengths, keys = db.execute(
        "SELECT json_group_array(node), json_group_array(length(keys)), CAST(group_concat(keys, '') AS BLOB)"
        " FROM excerpts WHERE revision > ?",
        (after,),
    ).get
    ids, sizes = (np.array(msgspec.json.decode(listed), np.intp) for listed in (nodes, lengths))
    return ids, sizes // KEY_BYTES, np.frombuffer(keys or b"", np.int64)


def _appended(array: _Array, used: int, more: NDArray[Any]) -> _Array:
    needed = used + len(more)
    if needed > len(array):
        array = np.concatenate([array[:used], np.zeros(len(more) + needed // _SPARE + 64, array.dtype)])  # type: ignore[assignment]
    array[used:needed] = more
    return array
