"""One index file, shared by threads and processes, and current whenever it is read."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import apsw

from graphsvc.config import STATE_FOLDER, Config
from graphsvc.errors import Busy, StorageFailure
from graphsvc.garbage import give_back_memory
from graphsvc.index import database
from graphsvc.index.changes import EdgeChanges, compare
from graphsvc.index.graph import Cache, Graph
from graphsvc.index.indexer import MANY_FILES, Extracted, Indexer, PageFilter, Progress, Update
from graphsvc.locking import FileLock
from graphsvc.vault import Stamp, Vault
from graphsvc.vault.files import delete_database

INDEX_FOLDER = f"{STATE_FOLDER}/index"
_IDLE_CONNECTIONS = 4


class _Reader(NamedTuple):
    """A connection, with the pool and the cache of the file that it has open."""

    db: apsw.Connection
    idle: list[apsw.Connection]
    cache: Cache


class Index:
    """`patience` is how many seconds a caller waits while another thread or process is updating it."""

    def __init__(self, name: str, vault: Vault, config: Config, pages: PageFilter, patience: float) -> None:
        self.name = name
        self.path = vault.root / INDEX_FOLDER / f"{name}.sqlite"
        self.progress = (0, 0)  # files done and to do in the pass that this process is running
        self._vault = vault
        self._config = config
        self._pages = pages
        self._patience = patience
        self._lock = FileLock(self._lock_file)
        self._writer: apsw.Connection | None = None
        self._idle: list[apsw.Connection] = []
        self._cache: Cache = {}
        self._inode: int | None = None
        self._position: str | None = None  # None until this process has looked at every file once

    @property
    def ready(self) -> bool:
        return self._position is not None and self.progress == (0, 0)

    def keep_up(self, progress: Progress | None = None) -> None:
        """Costs two calls of `stat` if nothing has changed."""
        if self._position != self._vault.feed.position() or self._inode != _inode(self.path):
            self.catch_up(progress=progress)

    @contextmanager
    def reading(self) -> Iterator[Graph]:
        try:
            with self._snapshot(self._current_reader()) as graph:
                yield graph
        except database.DAMAGED as error:
            self.drop()
            raise Busy("The index was damaged and has been dropped. Ask again, and it is rebuilt.") from error

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keeps every other thread and process from updating the index. Reads carry on."""
        try:
            is_held = self._lock.acquire(self._patience)
        except OSError as error:
            raise _unwritable(error.strerror) from error
        if not is_held:
            done, total = self.progress
            raise Busy(
                f"The index is being updated{f' ({done} of {total} files)' if total else ''}. Try again shortly."
            )
        try:
            yield
        except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
            raise _unwritable(error) from error
        finally:
            self._lock.release()

    def catch_up(self, also: Collection[str] = (), *, rescan: bool = False, progress: Progress | None = None) -> Update:
        """Take in what the feed has announced and the pages `also`, or with `rescan` every file that has changed."""
        with self.exclusive():
            try:
                with self._updating(also, rescan=rescan, progress=progress) as update:
                    return update
            except database.DAMAGED:
                return self.rebuild(progress)

    def trust_feed(self) -> None:
        """Skip the look at every file with which a process otherwise starts, unless the index has yet to be built."""
        with self.exclusive():
            self._position = self._open().execute("SELECT value FROM meta WHERE key = 'position'").get

    def drop(self) -> None:
        """Delete the file. Whoever needs it again builds it."""
        with self.exclusive():
            self._discard()

    def rebuild(self, progress: Progress | None = None) -> Update:
        with self.exclusive():
            self._discard()
            with self._updating((), progress=progress) as update:
                return update

    def take_in(self, slugs: Collection[str], extracted: Extracted) -> EdgeChanges:
        """Catch up after a write, and say what that did to the edges."""
        with self.exclusive():
            try:
                with self._updating(slugs, extracted=extracted) as update, self._snapshot(self._reader()) as before:
                    return compare(before, Graph(self._open(), self._config, {}), update.touched)
            except database.DAMAGED as error:
                self._discard()
                raise StorageFailure("The index was damaged. The next read rebuilds it.") from error

    @contextmanager
    def supposing(self, pages: Mapping[str, bytes | None]) -> Iterator[tuple[Graph, EdgeChanges]]:
        """The graph as it would be with these pages written or deleted. Nothing is kept."""
        with self.exclusive():
            self.catch_up(pages)
            db = self._open()
            db.execute("BEGIN IMMEDIATE")
            try:
                update = Indexer(db, _Drafts(pages), self._config, self._pages).update(pages, remember_edges=True)
                after = Graph(db, self._config, {})
                with self._snapshot(self._reader()) as before:
                    changes = compare(before, after, update.touched)
                yield after, changes
            finally:
                db.execute("ROLLBACK")

    def close(self) -> None:
        """Connections that are in use close when their readers have finished."""
        self._idle, self._cache, self._writer, self._inode, self._position = [], {}, None, None, None

    @contextmanager
    def _updating(
        self,
        also: Collection[str],
        *,
        rescan: bool = False,
        progress: Progress | None = None,
        extracted: Extracted | None = None,
    ) -> Iterator[Update]:
        """Yields before the commit, while readers still see the old state."""

        def report(done: int, total: int) -> None:
            self.progress = (done, total) if total > len(also) + 1 else (0, 0)
            if progress:
                progress(done, total)

        db = self._open()
        stored: str | None = db.execute("SELECT value FROM meta WHERE key = 'position'").get
        slugs, position = None, self._vault.feed.position()
        if stored is not None and self._position is not None and not rescan:
            slugs, position = self._vault.feed.since(stored)
        try:
            with database.in_bulk(db) if slugs is None else nullcontext(), db:
                yield Indexer(db, self._vault, self._config, self._pages).update(
                    None if slugs is None else slugs.union(also),
                    progress=report,
                    extracted=extracted,
                    remember_edges=extracted is not None,
                )
                if position != stored:
                    db.execute("UPDATE meta SET value = ? WHERE key = 'position'", (position,))
            self._position = position
        finally:
            if self.progress[1] >= MANY_FILES:
                give_back_memory()
            self.progress = (0, 0)

    def _current_reader(self) -> _Reader:
        """The file can go between catching up and opening it, and the one in its place may still be empty."""
        self.keep_up()
        with suppress(apsw.CantOpenError):
            reader = self._reader()
            if self._inode == _inode(self.path) and self._position is not None:
                return reader
        with self.exclusive():
            self.catch_up()
            return self._reader()

    def _reader(self) -> _Reader:
        idle, cache = self._idle, self._cache
        try:
            return _Reader(idle.pop(), idle, cache)
        except IndexError:
            return _Reader(database.connect(self.path, writable=False), idle, cache)

    @contextmanager
    def _snapshot(self, reader: _Reader) -> Iterator[Graph]:
        db, idle, cache = reader
        db.execute("BEGIN")
        try:
            yield Graph(db, self._config, cache)
        finally:
            if db.in_transaction:
                db.execute("ROLLBACK")
            # A cursor that was left unfinished would pin this snapshot for the connection's next reader.
            if len(idle) < _IDLE_CONNECTIONS and db.txn_state() == apsw.SQLITE_TXN_NONE:
                idle.append(db)

    def _open(self) -> apsw.Connection:
        """The connection that writes. An index that is missing or outdated is started afresh."""
        if self._writer is None or self._inode != _inode(self.path):
            self.close()
            fingerprint = database.fingerprint_of(self._config)
            db = database.connect(self.path, writable=True) if self.path.exists() else None
            if db is None or database.stored_fingerprint(db) != fingerprint:
                self._discard()
                db = database.connect(self.path, writable=True)
                database.create_tables(db, fingerprint)
            self._writer, self._inode = db, _inode(self.path)
        return self._writer

    def _discard(self) -> None:
        self.close()
        delete_database(self.path)

    def _lock_file(self) -> Path:
        self._vault.state_folder()
        self.path.parent.mkdir(exist_ok=True)
        return self.path.with_suffix(".lock")


@dataclass
class _Drafts:
    """Unsaved pages, as a `PageSource`."""

    pages: Mapping[str, bytes | None]

    def scan(self) -> dict[str, Stamp]:
        return {slug: stamp for slug in self.pages if (stamp := self.stamp(slug))}

    def stamp(self, slug: str) -> Stamp | None:
        data = self.pages[slug]
        return None if data is None else (time.time_ns(), len(data))

    def read(self, slug: str) -> bytes | None:
        return self.pages[slug]


def _unwritable(cause: object) -> StorageFailure:
    return StorageFailure(
        f"The index in {STATE_FOLDER}/ cannot be written: {cause}. Check the disk's free space and permissions."
    )


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
