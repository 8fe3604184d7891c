"""One model's vectors by the content they came from, shared by all of a vault's indexes and processes."""

import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import apsw
import msgspec
import numpy as np
from numpy.typing import NDArray

from graphsvc.index import database
from graphsvc.index.database import json_list
from graphsvc.retrieval.vectors.codes import Words, codes_of
from graphsvc.retrieval.vectors.encoder import Floats

Keys = NDArray[np.int64]

_SCAN_FROM_KEYS = 5000
_CACHE_KB = 2000  # keys are hashes, so only the upper pages of a table are read twice
_MOST_PHRASES = 5000
_CHOSEN = "json_each(?) AS chosen CROSS JOIN"
_TABLES = """
CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);  -- sqlite-vec int8
-- `entry` is the key again and then the vector's code, so that any number of rows can be read as one array.
CREATE TABLE IF NOT EXISTS codes (key INTEGER PRIMARY KEY, entry BLOB NOT NULL, added INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS phrases (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);  -- float32
"""


class VectorCache:
    def __init__(self, path: Path) -> None:
        import sqlite_vec

        self.path = path
        self._writer, self._writing = database.connect(path, writable=True), threading.Lock()
        self._writer.pragma("cache_size", -_CACHE_KB)
        self._writer.execute(_TABLES)
        self._reader, self._reading = database.connect(path, writable=False), threading.Lock()
        self._reader.pragma("cache_size", -_CACHE_KB)
        self._reader.enable_load_extension(True)
        self._reader.load_extension(sqlite_vec.loadable_path())
        self._reader.enable_load_extension(False)
        self._inode = path.stat().st_ino
        self._dimensions: int | None = None

    def is_in_place(self) -> bool:
        try:
            return self.path.stat().st_ino == self._inode
        except FileNotFoundError:
            return False

    def version(self) -> int:
        """Differs after every change."""
        with self._reading:
            return int(self._reader.pragma("data_version"))

    def fits(self, vectors: Floats) -> bool:
        if self._dimensions is None:
            with self._reading:
                self._dimensions = self._reader.execute("SELECT length(vector) FROM vectors LIMIT 1").get
        return self._dimensions in (None, vectors.shape[-1])

    def put(self, keys: Sequence[int], vectors: Floats) -> None:
        entries = np.column_stack([np.array(keys, np.int64).view(np.uint64), codes_of(vectors)])
        now = time.time_ns() // 1_000_000
        with self._transaction() as db:
            db.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(keys, map(_as_int8, vectors), strict=True)
            )
            rows = [(key, entry.tobytes(), now) for key, entry in zip(keys, entries, strict=True)]
            db.executemany("INSERT OR IGNORE INTO codes VALUES (?, ?, ?)", rows)

    def codes(self, keys: Keys) -> tuple[NDArray[np.bool_], Words]:
        """Which of these sorted keys have a vector, and the codes of those."""
        select = "SELECT count(*), CAST(group_concat(entry, '') AS BLOB) FROM"
        with self._reading:
            if len(keys) >= _SCAN_FROM_KEYS:
                count, joined = self._reader.execute(
                    f"{select} codes WHERE key BETWEEN ? AND ?", keys[[0, -1]].tolist()
                ).get
            else:
                query = f"{select} {_CHOSEN} codes ON codes.key = chosen.value"
                count, joined = self._reader.execute(query, (json_list(keys.tolist()),)).get
        if not count:
            return np.zeros(len(keys), bool), np.zeros((0, 0), np.uint64)
        entries = np.frombuffer(joined, np.uint64).reshape(count, -1)
        stored = entries[:, 0].astype(np.int64)
        order = np.argsort(stored, kind="stable")
        places = order[np.searchsorted(stored[order], keys).clip(max=count - 1)]
        found = stored[places] == keys
        return found, entries[places[found], 1:]

    def similarities(self, keys: Keys, query: Floats) -> Floats:
        """The cosine of each key's vector with the query, or NaN where there is no vector."""
        with self._reading:
            distances = self._reader.execute(
                "SELECT json_group_array(iif(vector IS NULL, -1, CAST(1e6 * coalesce("
                "vec_distance_cosine(vec_int8(coalesce(vector, ?1)), vec_int8(?1)), 1) + 1 AS INTEGER)))"
                " FROM json_each(?2) AS chosen LEFT JOIN vectors ON vectors.key = chosen.value",
                (_as_int8(query), json_list(keys.tolist())),
            ).get
        millionths = np.array(msgspec.json.decode(distances), np.float32)
        return np.where(millionths < 0, np.float32("nan"), 1 - millionths / 1e6)

    def phrases(self, keys: Collection[int]) -> dict[int, Floats]:
        select = f"SELECT phrases.key, vector FROM {_CHOSEN} phrases ON phrases.key = chosen.value"
        with self._reading:
            rows = list(self._reader.execute(select, (json_list(keys),)))
        return {key: np.frombuffer(vector, np.float32) for key, vector in rows}

    def put_phrases(self, vectors: Mapping[int, Floats]) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM phrases WHERE (SELECT count(*) FROM phrases) > ?", (_MOST_PHRASES,))
            rows = [(key, vector.tobytes()) for key, vector in vectors.items()]
            db.executemany("INSERT OR REPLACE INTO phrases VALUES (?, ?)", rows)

    def growth(self) -> tuple[int, int]:
        """How many vectors there are, and how many the last `keep_only` left."""
        with self._writing:
            return self._writer.execute("SELECT count(*) FROM codes").get, self._writer.pragma("user_version")

    def keep_only(self, used: Keys, spare: int) -> None:
        """Drop the other vectors but for the newest `spare`, which an undo or a switch of branch may want back."""
        with self._transaction() as db:
            listed = db.execute("SELECT json_group_array(key ORDER BY added DESC) FROM codes").get
            keys = np.array(msgspec.json.decode(listed), np.int64)
            unused = keys[~np.isin(keys, used)][spare:].tolist()
            for table in ("codes", "vectors"):
                db.execute(f"DELETE FROM {table} WHERE key IN (SELECT value FROM json_each(?))", (json_list(unused),))
            db.pragma("user_version", len(keys) - len(unused))

    @contextmanager
    def _transaction(self) -> Iterator[apsw.Connection]:
        with self._writing:
            self._writer.execute("BEGIN IMMEDIATE")
            try:
                yield self._writer
                self._writer.execute("COMMIT")
            finally:
                if self._writer.in_transaction:
                    self._writer.execute("ROLLBACK")


def _as_int8(vector: Floats) -> bytes:
    """A cosine ignores scale, so each vector is stretched over the whole range."""
    stretched: Floats = np.rint(vector * (127 / max(float(np.abs(vector).max()), 1e-12)))
    return stretched.astype(np.int8).tobytes()
