"""Pages as they were at a commit. Nothing here takes a lock or changes git."""

import os
import re
import stat
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pygit2

from graphsvc.errors import NotFound, StorageFailure
from graphsvc.vault.files import Stamp, check_size
from graphsvc.vault.layout import Layout
from graphsvc.vault.objects import Listings
from graphsvc.vault.reports import differing_paths

_NAME = re.compile(r"\w[\w./@^~-]{0,200}")
_CACHE_BYTES = 1 << 20  # libgit2 would keep 256 MB of commits, and each write makes one that is soon not wanted


def open_git(work_tree: Path) -> pygit2.Repository:
    pygit2.settings.cache_max_size(_CACHE_BYTES)
    try:
        return pygit2.Repository(work_tree, pygit2.enums.RepositoryOpenFlag.NO_SEARCH)
    except pygit2.GitError as error:
        raise StorageFailure(f"The git repository cannot be opened: {error}") from error


def branch_of(git: pygit2.Repository) -> str:
    """The full name of the branch that is checked out, or "HEAD" if none is."""
    target = git.references["HEAD"].target
    return target if isinstance(target, str) else "HEAD"


def head_of(git: pygit2.Repository) -> str | None:
    return None if git.head_is_unborn else str(git.head.target)


def contains(git: pygit2.Repository, commit: str) -> bool:
    """Whether the commit is checked out, or is an ancestor of the one that is."""
    head = head_of(git)
    if head is None or head == commit:
        return head == commit
    return isinstance(git.get(commit), pygit2.Commit) and git.descendant_of(head, commit)


@dataclass
class Revision:
    """One repository's pages at one commit (None: before the first), as a source for the indexer."""

    layout: Layout
    work_tree: Path
    git: pygit2.Repository
    commit: pygit2.Commit | None

    @classmethod
    def find(cls, layout: Layout, name: str, work_trees: list[Path]) -> "Revision":
        for work_tree in work_trees if _NAME.fullmatch(name) else ():
            git = open_git(work_tree)
            try:
                return cls(layout, work_tree, git, git.revparse_single(name).peel(pygit2.Commit))
            except (KeyError, ValueError, pygit2.GitError):
                continue
        raise no_such_commit(name)

    def parent(self) -> "Revision":
        return Revision(
            self.layout, self.work_tree, self.git, next(iter(self.commit.parents), None) if self.commit else None
        )

    @property
    def id(self) -> str | None:
        return str(self.commit.id) if self.commit else None

    def unlike(self, commit: str | None) -> set[str]:
        """The slugs whose files are not as they are at another commit, if only in their permissions."""
        paths = differing_paths(self.work_tree, self.id, commit)
        return {slug for path in paths if (slug := self.layout.slug_of(f"{self.work_tree}/{path}"))}

    def version(self, slug: str) -> str | None:
        """The id of a page's text."""
        file, top = str(self.layout.path_of(slug)), os.path.join(self.work_tree, "")
        if self.commit is None or not file.startswith(top):
            return None
        entry = self._listings.find(str(self.commit.tree_id), os.fsencode(file.removeprefix(top)))
        return entry.id if entry and stat.S_ISREG(entry.mode) else None

    def scan(self) -> dict[str, Stamp]:
        return {slug: stamp for slug in self.unlike(None) if (stamp := self.stamp(slug))}

    def stamp(self, slug: str) -> Stamp | None:
        return (0, 0) if self.version(slug) else None

    def read(self, slug: str) -> bytes | None:
        if (version := self.version(slug)) is None:
            return None
        blob = self.git[version].peel(pygit2.Blob)
        check_size(slug, blob.size)
        return blob.data

    @cached_property
    def _listings(self) -> Listings:
        return Listings(self.git)


def no_such_commit(name: str) -> NotFound:
    return NotFound(f"There is no commit {name[:80]!r}. A page's history lists the ids of its commits.")
