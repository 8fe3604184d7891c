"""One caller's view of a vault: the only way to read its graph and its files, and the only way to write."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from graphsvc.config import Config
from graphsvc.errors import GraphsvcError, NotAllowed, StorageFailure, TooLarge
from graphsvc.index.changes import EdgeChanges
from graphsvc.index.graph import Graph
from graphsvc.index.indexer import Progress, Update
from graphsvc.index.loading import File, load, read_page
from graphsvc.index.store import Index
from graphsvc.records import Edge
from graphsvc.service.grant import OWNER, Grant
from graphsvc.service.workspace import Workspace
from graphsvc.vault import check_size, digest

Changes = Mapping[str, bytes | None]  # the new bytes of each page, or None to delete it
MAX_LISTED_EDGES = 1000


class Written(Struct):
    """What a write did. `edges_changed` are still there with other periods, such as one that has ended."""

    commit: str
    etags: dict[str, str]  # of each page that was written
    edges_added: list[Edge]
    edges_removed: list[Edge]
    edges_changed: list[Edge]
    warnings: list[str]


@dataclass(frozen=True)
class Service:
    """Cheap to make: a server makes one for each request."""

    workspace: Workspace
    grant: Grant = OWNER
    project: str | None = None  # the folder that `grant.read` has been narrowed to for this call

    @classmethod
    @contextmanager
    def open(cls, root: Path, *, vectors: bool = True) -> Iterator["Service"]:
        with closing(Workspace(root, vectors=vectors)) as workspace:
            yield cls(workspace)

    @property
    def config(self) -> Config:
        return self.workspace.config

    @property
    def scope(self) -> str:
        """Where this call looked, in words."""
        vault = f"vault {self.workspace.root.name}"
        return f"project {self.project} in {vault}" if self.project else vault

    @property
    def index(self) -> Index:
        return self.workspace.index(self.grant.read)

    def refresh(self, progress: Progress | None = None) -> Update:
        """Look at every file, and take in those that have changed."""
        return self.index.catch_up(rescan=True, progress=progress)

    def wait_for_vectors(self, progress: Progress | None = None) -> None:
        self.workspace.semantics.wait(self.index, progress)

    def reading(self) -> AbstractContextManager[Graph]:
        """A snapshot that holds every write that has returned, in any process, and only pages of this grant."""
        return self.index.reading()

    def read_file(self, slug: str) -> bytes | None:
        """A page's bytes as they are on disk now. None if it is missing or hidden, with nothing to tell which."""
        if not self.grant.read.covers(slug):
            return None
        vault = self.workspace.vault
        if self.grant.read.private:  # others are not told why a slug is bad: a private page may lie on its path
            vault.check_slug(slug)
        try:
            data = vault.read(slug)
        except (OSError, TooLarge) as error:
            if not self.grant.read.private:
                return None
            raise error if isinstance(error, TooLarge) else StorageFailure(f"{slug}: {error.strerror}") from None
        return data if data is not None and self.may_read(slug, data) else None

    def may_read(self, slug: str, data: bytes) -> bool:
        """Whether this grant may see this version of a page."""
        if not self.grant.read.covers(slug):
            return False
        try:
            return self.grant.read.private or not read_page(slug, data, self.config).private
        except GraphsvcError:
            return False

    def write(self, prepare: Callable[[], Changes], message: str) -> Written:
        """Make one commit, all or nothing. `prepare` runs under the vault's lock, so what it reads stays true."""
        with (
            self.workspace.semantics.giving_way(),
            self.workspace.writing() as vault,
            (index := self.index).exclusive(),
        ):
            if not index.ready:  # a build is long enough for a page to be saved after its version was checked
                index.catch_up()
            changes = prepare()
            for slug, data in changes.items():
                self.check_writable(slug)
                check_size(slug, len(data or b""))
            files = self._extract({slug: data for slug, data in changes.items() if data is not None})
            warnings = [
                f"{file.slug}:{note.line}: {note.message}" for file in files if file.page for note in file.page.warnings
            ]
            # Edges are reported against the files that are being replaced, even if those were edited a moment ago.
            with index.awaiting_write(changes):
                commit = vault.commit(changes, message, self.grant.name)
                try:
                    edges = index.take_in(changes, {(file.slug, file.digest): file for file in files})
                except StorageFailure as error:
                    edges = EdgeChanges()
                    warnings.append(f"The pages are saved and committed, but their edges are not known yet. {error}")
            self.workspace.remember(files)
            self.workspace.semantics.wake(index)
        listed = [edges.added, edges.removed, edges.changed]
        if max(map(len, listed)) > MAX_LISTED_EDGES:
            warnings.append(
                f"{len(edges.added)} edges were added, {len(edges.removed)} removed and {len(edges.changed)} changed."
                f" The first {MAX_LISTED_EDGES} of each are listed."
            )
        added, removed, changed = (each[:MAX_LISTED_EDGES] for each in listed)
        return Written(commit, {file.slug: file.digest for file in files}, added, removed, changed, warnings)

    def check_writable(self, slug: str) -> None:
        if not self.grant.write.prefixes:
            raise NotAllowed("Writing is not allowed here: the server or your token is read-only.")
        if self.project and not self.grant.read.covers(slug):
            raise NotAllowed(
                f"{slug!r} is outside the project {self.project}. Put it under {self.project}/, or use the project *."
            )
        if not self.grant.write.covers(slug):
            raise NotAllowed(f"You may not write {slug!r}. Ask for a token whose --write covers it.")
        vault = self.workspace.vault
        vault.check_slug(slug)
        if not self.grant.read.private and vault.stamp(slug) and self.read_file(slug) is None:
            raise NotAllowed(f"You may not write {slug!r}. Choose another slug.")

    def _extract(self, pages: Mapping[str, bytes]) -> list[File]:
        """Refuses a page that the index could not take in, or that this caller could not read back."""
        unread = (File(slug, 0, len(data), digest(data), data) for slug, data in pages.items())
        files = [file for batch in load(unread, len(pages), self.config) for file in batch]
        for file in files:
            page = file.page or read_page(file.slug, pages[file.slug], self.config)  # which raises the cause
            if page.private and not self.grant.read.private:
                raise NotAllowed(f"{file.slug} is marked private. Writing it takes a token made with --private.")
        return files
