"""Pages as they were at a commit. Nothing here takes a lock or changes git."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pygit2

from graphsvc.errors import NotFound, StorageFailure
from graphsvc.vault.command import run_git
from graphsvc.vault.files import Stamp, check_size
from graphsvc.vault.layout import Layout

_NAME = re.compile(r"\w[\w./@^~-]{0,200}")
_FILE_MODES = (b"100644", b"100755")


def open_git(work_tree: Path) -> pygit2.Repository:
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


def is_file_mode(mode: bytes) -> bool:
    return mode in _FILE_MODES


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

    @cached_property
    def blobs(self) -> dict[str, str]:
        """The id of each page's text, by slug."""
        if self.commit is None:
            return {}
        listed = run_git(self.work_tree, "ls-tree", "-rz", str(self.commit.id), *self.layout.pathspecs(self.work_tree))
        blobs = {}
        for line in listed.split(b"\0"):
            about, _, path = line.partition(b"\t")
            if is_file_mode(about[:6]) and (slug := self.layout.slug_of(f"{self.work_tree}/{os.fsdecode(path)}")):
                blobs[slug] = about[-40:].decode()
        return blobs

    def scan(self) -> dict[str, Stamp]:
        return dict.fromkeys(self.blobs, (0, 0))

    def stamp(self, slug: str) -> Stamp | None:
        return (0, 0) if slug in self.blobs else None

    def read(self, slug: str) -> bytes | None:
        if self.commit is None:
            return None
        try:
            blob = self.commit.tree[str(self.layout.path_of(slug).relative_to(self.work_tree))]
        except (KeyError, ValueError):
            return None
        if not isinstance(blob, pygit2.Blob) or not is_file_mode(b"%o" % blob.filemode):
            return None
        check_size(slug, blob.size)
        return blob.data


def no_such_commit(name: str) -> NotFound:
    return NotFound(f"There is no commit {name[:80]!r}. A page's history lists the ids of its commits.")
