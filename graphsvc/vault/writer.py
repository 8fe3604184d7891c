"""A write as a transaction over files and repositories: it happens whole, or is undone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pygit2

from graphsvc.errors import GraphsvcError, StorageFailure
from graphsvc.vault.commits import KEEPS_EDITS
from graphsvc.vault.feed import ChangeFeed
from graphsvc.vault.files import read_if_present, version_of
from graphsvc.vault.filters import refuse_filtered
from graphsvc.vault.ignore import work_tree_of
from graphsvc.vault.intent import Intent, Step
from graphsvc.vault.layout import Layout
from graphsvc.vault.races import RecentWrites
from graphsvc.vault.repository import Repository, create_repository, temporary_beside


class Change(NamedTuple):
    slug: str
    path: bytes
    old: bytes | None
    new: bytes | None


@contextmanager
def storage_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except (OSError, pygit2.GitError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageFailure(
            f"Could not {doing}: {cause}. Nothing was half-written. Check the disk's free space and permissions."
        ) from error


class Writer:
    """Only the holder of the vault's lock uses it."""

    def __init__(self, layout: Layout, intent: Intent, feed: ChangeFeed, wait_seconds: float) -> None:
        self._layout = layout
        self._intent = intent
        self._feed = feed
        self._wait_seconds = wait_seconds
        self._repositories: dict[Path, Repository] = {}
        self._recent: defaultdict[Repository, RecentWrites] = defaultdict(RecentWrites)

    def repository(self, work_tree: Path) -> Repository:
        known = self._repositories.get(work_tree)
        if known is None or not known.folder.exists():
            known = self._repositories[work_tree] = Repository(work_tree, self._wait_seconds)
        return known

    def repository_for(self, slug: str) -> Repository:
        """The nearest repository round a page. One is made for its mount if there is none."""
        work_tree = work_tree_of(self._layout.path_of(slug).parent)
        if work_tree is None:
            create_repository(work_tree := self._layout.mount_of(slug).folder)
        return self.repository(work_tree)

    def commit(self, contents: Mapping[str, bytes | None], message: str, author: str | None) -> str:
        with storage_errors("write to the vault"):
            self.reconcile()
            changes: defaultdict[Repository, list[Change]] = defaultdict(list)
            in_each_folder = {slug.rpartition("/")[0]: slug for slug in contents}
            repositories = {folder: self.repository_for(slug) for folder, slug in in_each_folder.items()}
            for slug, new in contents.items():
                repository, file = repositories[slug.rpartition("/")[0]], self._layout.path_of(slug)
                changes[repository].append(Change(slug, repository.path_of(file), read_if_present(file), new))
            if changes:
                return self._transact(changes, message, author)
            return next((self.repository(top).head().commit or "" for top in self._layout.work_trees()), "")

    def record(self, repository: Repository, files: Iterable[Path], message: str, author: str | None) -> str:
        """Commits files as they are on disk."""
        changes = []
        for file in files:
            data = read_if_present(file)
            changes.append(Change(self._layout.slug_of(str(file)) or "", repository.path_of(file), data, data))
        return self._transact({repository: changes}, message, author)

    def is_watchful(self) -> bool:
        return any(list(self._recent.values()))  # a copy, as this alone is asked without the lock

    def reconcile(self) -> None:
        for repository, recent in list(self._recent.items()):
            if undone := recent.undone(repository):
                self.record(repository, undone, "Put back what a simultaneous git command undid", None)

    def _transact(self, changes: Mapping[Repository, list[Change]], message: str, author: str | None) -> str:
        try:
            commit = self._apply(changes, message, author)
        except BaseException:
            with suppress(OSError, pygit2.GitError, GraphsvcError):  # the next holder of the lock tries again
                self.settle()
            raise
        self._feed.announce(change.slug for group in changes.values() for change in group if change.slug)
        self._intent.clear()
        return commit

    def _apply(self, changes: Mapping[Repository, list[Change]], message: str, author: str | None) -> str:
        self._intent.record(
            [
                Step(
                    str(repository.work_tree), change.slug, change.path, version_of(change.old), version_of(change.new)
                )
                for repository, group in changes.items()
                for change in group
            ]
        )
        with ExitStack() as stack:
            for repository in sorted(changes, key=lambda repository: repository.work_tree):
                stack.enter_context(repository.locked())
                repository.refuse_during_operation()
                self._recent[repository].before_write(repository)
            before = {repository: _keep_uncommitted(repository, group) for repository, group in changes.items()}
            commits = []
            for repository, group in changes.items():
                contents = {change.path: change.new for change in group}
                replace = {change.path: version_of(change.old) for change in group if change.old != change.new}
                commits.append(repository.write(contents, message, author, replace=replace) or "")
            for (repository, group), commit in zip(changes.items(), commits, strict=True):
                for change in group:
                    self._recent[repository].add(
                        commit, change.path, before[repository][change.path], version_of(change.new)
                    )
                self._recent[repository].after_write(repository)
        return commits[0]

    def settle(self) -> None:
        """Finishes an interrupted write if every repository has its commit, and otherwise undoes it."""
        steps: defaultdict[Repository, list[Step]] = defaultdict(list)
        for step in self._intent.steps():
            if Path(step.work_tree, ".git").exists():
                steps[self.repository(Path(step.work_tree))].append(step)
        committed = all(_is_committed(repository, group) for repository, group in steps.items())
        for repository, group in steps.items():
            repository.free_locks()
            for step in group:
                temporary_beside(repository.file_of(step.path)).unlink(missing_ok=True)
            if not committed:
                _undo(repository, group)
        self._feed.announce(step.slug for group in steps.values() for step in group if step.slug)
        self._intent.clear()


def _keep_uncommitted(repository: Repository, changes: list[Change]) -> dict[bytes, set[str | None]]:
    """Commits the text that a write would wipe out: what a person staged for these pages, then what they saved.

    Gives the versions that each page had until now.
    """
    staged, saved, earlier = {}, {}, {}
    refuse_filtered(repository.work_tree, repository.shared_folder, [change.path for change in changes])
    for _, path, old, new in changes:
        committed, in_index, on_disk = repository.committed(path), repository.staged(path), version_of(old)
        earlier[path] = {committed, in_index, on_disk}
        if in_index not in (None, committed, on_disk, version_of(new), version_of(b"")):
            staged[path] = repository.content(in_index)
        if old != new and (on_disk != committed or path in staged):
            saved[path] = old
    for contents in (staged, saved):
        if contents:
            repository.write(contents, KEEPS_EDITS, None)
    return earlier


def _is_committed(repository: Repository, steps: list[Step]) -> bool:
    landed = [repository.committed(step.path) == step.new for step in steps if step.old != step.new]
    # A page that had uncommitted edits may match by chance, so its file must agree as well.
    arrived = (repository.on_disk(step.path) != step.old for step in steps if step.old != step.new)
    return not landed or (any(landed) and any(arrived))


def _undo(repository: Repository, steps: list[Step]) -> None:
    """Puts back the old text wherever the new has arrived. A file that someone has edited since is left alone."""
    # The old text is in git before any file is replaced, and files change before the branch does.
    kept = [step for step in steps if step.old != step.new and (not step.old or step.old in repository.git)]
    replace = {step.path: step.new for step in kept if repository.on_disk(step.path) == step.new}
    if replace:
        with repository.locked():
            repository.refuse_during_operation()
            contents = {step.path: repository.content(step.old) for step in kept if step.path in replace}
            repository.write(contents, "Undo an interrupted write", None, replace=replace, files_last=True)
