"""The vault: pages to read without a lock, and one way to change them."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graphsvc.config import Config
from graphsvc.errors import GraphsvcError, InvalidInput
from graphsvc.vault.feed import ChangeFeed
from graphsvc.vault.files import Stamp, check_size, state_folder
from graphsvc.vault.intent import Intent
from graphsvc.vault.layout import Layout
from graphsvc.vault.locking import folder_lock

if TYPE_CHECKING:
    from graphsvc.vault.log import CommitLog
    from graphsvc.vault.writer import Writer


class Vault:
    def __init__(self, root: Path, config: Config) -> None:
        self.root = root
        self.config = config
        self.layout = Layout(root, config)
        self.feed = ChangeFeed(root)

    def state_folder(self) -> Path:
        """`.graphsvc/`, made if it is missing. It may be deleted at any time."""
        return state_folder(self.root)

    def scan(self) -> dict[str, Stamp]:
        """Every page, by slug."""
        return self.layout.scan()

    @property
    def skipped(self) -> dict[str, str]:
        """The files and folders that the last scan could not take in, each with the reason."""
        return self.layout.skipped

    def stamp(self, slug: str) -> Stamp | None:
        try:
            status = self.layout.locate(slug)[1]
        except (InvalidInput, OSError):
            return None
        return (status.st_mtime_ns, status.st_size) if status else None

    def read(self, slug: str) -> bytes | None:
        try:
            path, status = self.layout.locate(slug)
            if status is None:
                return None
            check_size(slug, status.st_size)
            with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb", buffering=0) as file:
                return file.readall()
        except (InvalidInput, FileNotFoundError):
            return None

    def check_slug(self, slug: str) -> None:
        """Refuses a slug that no page may be written to."""
        self.layout.check_writable(slug)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The one lock for all writers, in any thread or process. It is not re-entrant."""
        with folder_lock(self.root, self.config.git.lock_wait_seconds):
            self._settle()
            yield

    def recover(self) -> None:
        """Finishes or undoes a write whose process died. It does nothing while a live writer holds the lock."""
        if self._intent.exists():
            # Pages stay readable if it cannot be done now, and the next write says why.
            with suppress(GraphsvcError), folder_lock(self.root, 0):
                self._settle()

    def commit(self, changes: Mapping[str, bytes | None], message: str, author: str | None) -> str:
        """Writes pages (None deletes one) and commits them, all or nothing.

        The caller holds the lock, and has passed each page through `check_slug` and `check_size`.
        """
        return self.writer.commit(changes, message, author)

    def reconcile(self) -> None:
        """Puts back any of our latest writes that a git command, running at the same moment, has undone."""
        if "writer" in vars(self) and self.writer.is_watchful():
            with self.locked():
                self.writer.reconcile()

    def last_commit_times(self, slugs: Collection[str]) -> dict[str, float]:
        """In seconds since the epoch. A page that was never committed is left out."""
        return self.log.last_times(slugs)

    @cached_property
    def log(self) -> "CommitLog":
        from graphsvc.vault.log import CommitLog

        return CommitLog(self.layout, self.state_folder, self.config)

    @cached_property
    def writer(self) -> "Writer":
        from graphsvc.vault.writer import Writer

        return Writer(self.layout, self._intent, self.feed, self.config.git.lock_wait_seconds)

    @cached_property
    def _intent(self) -> Intent:
        return Intent(self.root.resolve())

    def _settle(self) -> None:
        if self._intent.exists():
            from graphsvc.vault.writer import storage_errors

            with storage_errors("clear up after an interrupted write"):
                self.writer.settle()
