"""A write as a transaction over files and repositories: it happens whole, or is undone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pygit2

from graphsvc.errors import GraphsvcError, StorageFailure
from graphsvc.vault.feed import ChangeFeed
from graphsvc.vault.files import read_if_present, version_of
from graphsvc.vault.ignore import enclosing_repository
from graphsvc.vault.intent import Intent, Step
from graphsvc.vault.layout import Layout
from graphsvc.vault.objects import Entry
from graphsvc.vault.repository import Repository, create_repository, temporary_beside


class _Change(NamedTuple):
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

    def repository(self, work_tree: Path) -> Repository:
        known = self._repositories.get(work_tree)
        if known is None or not known.folder.exists():
            known = self._repositories[work_tree] = Repository(work_tree, self._wait_seconds)
        return known

    def repository_for(self, slug: str) -> Repository:
        """The nearest repository round a page. One is made for its mount if there is none."""
        work_tree = enclosing_repository(self._layout.path_of(slug).parent)[0]
        if work_tree is None:
            create_repository(work_tree := self._layout.mount_of(slug).folder)
        return self.repository(work_tree)

    def commit(self, contents: Mapping[str, bytes | None], message: str, author: str | None) -> str:
        with storage_errors("write to the vault"):
            changes: defaultdict[Repository, list[_Change]] = defaultdict(list)
            for slug, new in contents.items():
                repository, file = self.repository_for(slug), self._layout.path_of(slug)
                path = repository.path_of(file)
                repository.refuse_filtered(path)
                changes[repository].append(_Change(slug, path, read_if_present(file), new))
            if not changes:
                work_tree = enclosing_repository(self._layout.mounts[-1].folder)[0]
                return (work_tree and self.repository(work_tree).head().commit) or ""
            try:
                commit = self._apply(changes, message, author)
            except BaseException:
                with suppress(OSError, pygit2.GitError, GraphsvcError):  # the next holder of the lock tries again
                    self.settle()
                raise
            self._feed.announce(contents)
            self._intent.clear()
            return commit

    def _apply(self, changes: Mapping[Repository, list[_Change]], message: str, author: str | None) -> str:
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
            for repository, group in changes.items():
                _keep_uncommitted(repository, group)
            commits = [
                repository.write(
                    {change.path: change.new for change in group},
                    message,
                    author,
                    replace={change.path for change in group if change.old != change.new},
                )
                for repository, group in changes.items()
            ]
        return commits[0] or ""

    def settle(self) -> None:
        """Finishes an interrupted write if every repository has its commit, and otherwise undoes it."""
        steps: defaultdict[Repository, list[Step]] = defaultdict(list)
        for step in self._intent.steps():
            if Path(step.work_tree, ".git").exists():
                steps[self.repository(Path(step.work_tree))].append(step)
        committed = all(_is_committed(repository, group) for repository, group in steps.items())
        for repository, group in steps.items():
            with repository.locked():
                for step in group:
                    temporary_beside(repository.file_of(step.path)).unlink(missing_ok=True)
                if not committed:
                    _undo(repository, group)
        self._feed.announce(step.slug for group in steps.values() for step in group)
        self._intent.clear()


def _id(entry: Entry | None) -> str | None:
    return entry.id if entry else None


def _keep_uncommitted(repository: Repository, changes: list[_Change]) -> None:
    """Commits the text that a write would wipe out: what a person staged for these pages, then what they saved."""
    tree, staging = repository.head().tree, repository.staging()
    staged, saved = {}, {}
    for _, path, old, new in changes:
        committed, in_index = _id(repository.entry(tree, path)), _id(staging.get(path))
        if in_index not in (None, committed, version_of(old), version_of(new), version_of(b"")):
            staged[path] = repository.content(in_index)
        if old != new and (version_of(old) != committed or path in staged):
            saved[path] = old
    for contents in (staged, saved):
        if contents:
            repository.write(contents, "Keep edits made outside graphsvc", None)


def _is_committed(repository: Repository, steps: list[Step]) -> bool:
    tree = repository.head().tree
    landed = [_id(repository.entry(tree, step.path)) == step.new for step in steps if step.old != step.new]
    return any(landed) or not landed


def _undo(repository: Repository, steps: list[Step]) -> None:
    """Puts back the old text wherever the new has arrived. A file that someone has edited since is left alone."""
    tree, staging = repository.head().tree, repository.staging()
    contents, replace = {}, set()
    for step in steps:
        on_disk = version_of(read_if_present(repository.file_of(step.path)))
        in_git = (_id(staging.get(step.path)), _id(repository.entry(tree, step.path)))
        # The old text is in git before anything is replaced. If it is not, nothing was.
        if step.old != step.new and step.new in (on_disk, *in_git) and (not step.old or step.old in repository.git):
            contents[step.path] = repository.content(step.old)
            if on_disk == step.new:
                replace.add(step.path)
    if contents:
        repository.refuse_during_operation()
        repository.write(contents, "Undo an interrupted write", None, replace=replace)
