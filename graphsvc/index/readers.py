"""Connections that read one index file, and what is cached from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from graphsvc.config import Config
from graphsvc.index import database
from graphsvc.index.graph import Cache, Graph

_IDLE_CONNECTIONS = 4


class Readers:
    """A file that is replaced gets new `Readers`. Connections that are in use close when their reads have finished."""

    def __init__(self, path: Path, config: Config) -> None:
        self._path = path
        self._config = config
        self._idle: list[apsw.Connection] = []
        self._cache: Cache = {}

    def connection(self) -> apsw.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return database.connect(self._path, writable=False)

    @contextmanager
    def snapshot(self, db: apsw.Connection | None = None) -> Iterator[Graph]:
        db = db or self.connection()
        db.execute("BEGIN")
        try:
            yield Graph(db, self._config, self._cache)
        finally:
            if db.in_transaction:
                db.execute("ROLLBACK")
            # A cursor that was left unfinished would pin this snapshot for the connection's next reader.
            if len(self._idle) < _IDLE_CONNECTIONS and db.txn_state() == apsw.SQLITE_TXN_NONE:
                self._idle.append(db)
