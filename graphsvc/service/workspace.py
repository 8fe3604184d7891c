"""What one process holds open for one vault, whoever is calling."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphsvc.config import CONFIG_FILE, Config, load_config
from graphsvc.errors import Busy, InvalidInput
from graphsvc.index.indexer import PageFilter
from graphsvc.index.loading import File
from graphsvc.index.store import INDEX_FOLDER, Index
from graphsvc.service.grant import EVERY_PAGE, NO_PAGE, grant_of
from graphsvc.service.semantics import Semantics, open_semantics
from graphsvc.service.tokens import Tokens
from graphsvc.service.turns import Desk, Turns
from graphsvc.vault import Vault

MAX_QUEUED_WRITES = 48
_MOST_OPEN_INDEXES = 64
_RECENT_FILES = 100
_RECENT_FILE_BYTES = 20_000
_AS_LONG_AS_IT_TAKES = 24 * 3600.0


@dataclass
class _Opened:
    """All that depends on one version of `graphsvc.toml`."""

    stamp: tuple[int, ...]
    config: Config
    vault: Vault
    semantics: Semantics
    indexes: dict[PageFilter, Index] = field(default_factory=dict)
    recent: dict[tuple[str, str], File] = field(default_factory=dict)

    def close(self) -> None:
        self.semantics.close()
        for index in self.indexes.values():
            index.close()


class _Writing(threading.local):
    opened: _Opened | None = None  # what this thread's write began with


class Workspace:
    """Follows edits to `graphsvc.toml`.

    A server passes a short `patience`, so that callers hear of a long build, and how many `workers` it may start
    where the settings do not say.
    """

    def __init__(
        self, root: Path, *, vectors: bool = True, patience: float = _AS_LONG_AS_IT_TAKES, workers: int = 0
    ) -> None:
        if not root.is_dir():
            raise InvalidInput(f"The vault {root} is not a folder. Create it, or name another with --vault.")
        self.root = root.resolve()
        self._config_file = self.root / CONFIG_FILE
        self.tokens = Tokens(self.root)
        self._vectors = vectors
        self._patience = patience
        self._opening = threading.Lock()
        self._queue = threading.BoundedSemaphore(MAX_QUEUED_WRITES)
        self._workers = workers
        self._turns = Turns([str(self.root), "vectors" if vectors else "none"])
        self._writing = _Writing()
        self._opened = self._open(self._config_stamp())

    @property
    def config(self) -> Config:
        return self._current().config

    @property
    def vault(self) -> Vault:
        return self._current().vault

    @property
    def semantics(self) -> Semantics:
        return self._current().semantics

    def index(self, pages: PageFilter) -> Index:
        """Callers who may read the same pages share an index, and no others do."""
        opened = self._current()
        if index := opened.indexes.get(pages):
            return index
        with self._opening:
            if len(opened.indexes) >= _MOST_OPEN_INDEXES:  # the oldest is let go, and opened again if it is wanted
                del opened.indexes[next(each for each in opened.indexes if each != EVERY_PAGE)]
            index = Index(_name_of(pages), opened.vault, opened.config, pages, self._patience, opened.recent)
            return opened.indexes.setdefault(pages, index)

    def open_indexes(self) -> list[Index]:
        return list(self._current().indexes.values())

    def drop_unused_indexes(self) -> None:
        """Free the space of indexes that no token needs. One that is wanted again, such as a project's, is rebuilt."""
        used = {_name_of(grant_of(token, self.config).read) for token in self.tokens.all()} | {_name_of(EVERY_PAGE)}
        for file in (self.root / INDEX_FOLDER).glob("*.sqlite"):
            if file.stem not in used:
                Index(file.stem, self.vault, self.config, NO_PAGE, self._patience, {}).drop()

    @contextmanager
    def writing(self) -> Iterator[Vault]:
        """Queue for the vault's one lock. The settings stay as they are for its holder, and so does each index."""
        if not self._queue.acquire(blocking=False):
            raise Busy(f"{MAX_QUEUED_WRITES} writes are already waiting. Try again shortly, or send them as a batch.")
        try:
            with self.vault.locked():
                self._writing.opened = opened = self._current()
                yield opened.vault
        finally:
            self._writing.opened = None
            self._queue.release()

    def remember(self, files: Sequence[File]) -> None:
        """For the other indexes, which take these in when they are next read. The caller is `writing`."""
        recent = self._current().recent
        recent |= {(file.slug, file.digest): file for file in files[:_RECENT_FILES] if file.size <= _RECENT_FILE_BYTES}
        for key in list(recent)[:-_RECENT_FILES]:
            del recent[key]

    def in_turn(self, request: object, here: Desk) -> Any:
        """As `Turns.serve`."""
        workers = self.config.server.workers
        return self._turns.serve(request, here, self._workers if workers is None else workers)

    def close(self) -> None:
        self._turns.close()
        self._opened.close()

    def _current(self) -> _Opened:
        if self._writing.opened:
            return self._writing.opened
        stamp = self._config_stamp()
        if stamp != self._opened.stamp:
            with self._opening:
                if stamp != self._opened.stamp:
                    outdated, self._opened = self._opened, self._open(stamp)
                    outdated.semantics.close()
        return self._opened

    def _open(self, stamp: tuple[int, ...]) -> _Opened:
        config = load_config(self.root)
        vault = Vault(self.root, config)
        vault.recover()
        return _Opened(stamp, config, vault, open_semantics(vault, config, enabled=self._vectors))

    def _config_stamp(self) -> tuple[int, ...]:
        try:
            stat = self._config_file.stat()
        except FileNotFoundError:
            return ()
        return stat.st_mtime_ns, stat.st_size, stat.st_ino


def _name_of(pages: PageFilter) -> str:
    return "full" if pages == EVERY_PAGE else hashlib.sha256(repr(pages).encode()).hexdigest()[:16]
