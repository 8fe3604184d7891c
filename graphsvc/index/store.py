"""One index file, shared by threads and processes, and current whenever it is read."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import apsw

from graphsvc.config import STATE_FOLDER, Config
from graphsvc.errors import Busy, StorageFailure
from graphsvc.index import database
from graphsvc.index.changes import EdgeChanges, compare
from graphsvc.index.graph import Graph
from graphsvc.index.indexer import MANY_FILES, Extracted, Indexer, PageFilter, Progress, Update
from graphsvc.index.readers import Readers
from graphsvc.locking import FileLock
from graphsvc.process import give_back_memory
from graphsvc.vault import Stamp, Vault
from graphsvc.vault.files import delete_database

INDEX_FOLDER = f"{STATE_FOLDER}/index"


class Index:
    """`patience` is how many seconds a caller waits while another thread or process is updating it.

    `recent` holds the latest writes of this process, so that its indexes need not each extract them again.
    """

    def __init__(
        self, name: str, vault: Vault, config: Config, pages: PageFilter, patience: float, recent: Extracted
    ) -> None:
        self.name = name
        self.path = vault.root / INDEX_FOLDER / f"{name}.sqlite"
        self.progress = (0, 0)  # files done and to do in the pass that this process is running
        self._vault = vault
        self._config = config
        self._pages = pages
        self._patience = patience
        self._recent = recent
        self._lock = FileLock(self._lock_file)
        self._writer: apsw.Connection | None = None
        self._readers = Readers(self.path, config)
        self._is_awaiting_write = False
        self._inode: int | None = None
        self._position: str | None = None  # None until this process has looked at every file once

    @property
    def ready(self) -> bool:
        return self._position is not None and self.progress == (0, 0)

    def keep_up(self, progress: Progress | None = None) -> None:
        """Costs two calls of `stat` if nothing has changed."""
        if self._is_awaiting_write:
            return
        if self._position != self._vault.feed.position() or self._inode != _inode(self.path):
            self.catch_up(progress=progress)

    @contextmanager
    def reading(self) -> Iterator[Graph]:
        try:
            with self._current_snapshot() as graph:
                yield graph
        except database.DAMAGED as error:
            self.drop()
            raise Busy("The index was damaged and has been dropped. Ask again, and it is rebuilt.") from error

    @contextmanager
    def as_it_stands(self) -> Iterator[Graph]:
        """For a process that leaves every update to another, which has just called `keep_up`."""
        if self._inode != (inode := _inode(self.path)):
            self.close()
            self._inode = inode
        with self._readers.snapshot() as graph:
            if graph.position is None or graph.fingerprint != self._fingerprint:
                raise Busy("The index is being built, or was built with other settings. Try again shortly.")
            yield graph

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

    @contextmanager
    def awaiting_write(self, slugs: Collection[str]) -> Iterator[None]:
        """Catch up, and let reads go on from there: until this write of `slugs` returns, no other can.

        The caller holds the vault's lock.
        """
        with self.exclusive():
            self.catch_up(slugs)
            self._is_awaiting_write = True
            try:
                yield
            finally:
                self._is_awaiting_write = False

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
                with self._updating(slugs, extracted=extracted) as update, self._readers.snapshot() as before:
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
                with self._readers.snapshot() as before:
                    changes = compare(before, after, update.touched)
                yield after, changes
            finally:
                db.execute("ROLLBACK")

    def close(self) -> None:
        self._readers, self._writer, self._inode, self._position = Readers(self.path, self._config), None, None, None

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
                    extracted={**self._recent, **(extracted or {})},
                    remember_edges=extracted is not None,
                )
                if position != stored:
                    db.execute("UPDATE meta SET value = ? WHERE key = 'position'", (position,))
            self._position = position
        finally:
            if self.progress[1] >= MANY_FILES:
                give_back_memory()
            self.progress = (0, 0)

    def _current_snapshot(self) -> AbstractContextManager[Graph]:
        """The file can go between catching up and opening it, and the one in its place may still be empty."""
        self.keep_up()
        with suppress(apsw.CantOpenError):
            readers = self._readers
            db = readers.connection()
            if self._inode == _inode(self.path) and self._position is not None:
                return readers.snapshot(db)
        with self.exclusive():
            self.catch_up()
            return self._readers.snapshot(self._readers.connection())

    @cached_property
    def _fingerprint(self) -> str:
        return database.fingerprint_of(self._config)

    def _open(self) -> apsw.Connection:
        """The connection that writes. An index that is missing or outdated is started afresh."""
        if self._writer is None or self._inode != _inode(self.path):
            self.close()
            db = database.connect(self.path, writable=True) if self.path.exists() else None
            if db is None or database.stored_fingerprint(db) != self._fingerprint:
                self._discard()
                db = database.connect(self.path, writable=True)
                database.create_tables(db, self._fingerprint)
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
