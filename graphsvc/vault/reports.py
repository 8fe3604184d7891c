"""Reading what `git log` and `git diff-tree` report about files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graphsvc.vault.command import run_git

_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_PLAIN_FILES = ("100644", "100755")
_LOG = (
    *("log", "-z", "--raw", "--no-abbrev", "--root", "--reverse", "--date-order", "--full-history", "-M", "-l200"),
    *("--diff-merges=separate", "--no-show-signature", "--no-follow", "--no-relative", "--no-color"),
    *("--encoding=UTF-8", "--format=%H%x00%P%x00%aN%x00%at%x00%s"),
)


class FileChange(NamedTuple):
    """`before` and `after` are ids of its text; None is no plain file."""

    path: str
    before: str | None
    after: str | None
    moved_to: str | None


class Commit(NamedTuple):
    id: str
    is_merge: bool
    author: str
    time: int
    subject: str
    files: list[FileChange]  # of a merge, against each parent in turn


def logged_commits(work_tree: Path, revisions: str, pathspecs: list[str]) -> Iterator[Commit]:
    """Parents before children."""
    fields, commit = iter(run_git(work_tree, *_LOG, revisions, "--", *pathspecs).split(b"\0")), None
    for field in map(bytes.lstrip, fields):
        if commit and field.startswith(b":"):
            commit.files.append(_file_change(field, fields))
        elif field:
            parents, author, seconds, subject = next(fields), next(fields), next(fields), next(fields)
            if commit and commit.id == field.decode():  # a merge is listed once for each parent
                continue
            if commit:
                yield commit
            name, said = author.decode(errors="replace"), subject.decode(errors="replace")
            commit = Commit(field.decode(), b" " in parents, name, int(seconds or 0), said, [])
    if commit:
        yield commit


def differing_paths(work_tree: Path, one: str | None, other: str | None) -> list[str]:
    """The files in which two commits differ. None is the time before the first."""
    options = ("-r", "-z", "--name-only", "--no-renames")
    listed = run_git(work_tree, "diff-tree", *options, one or _EMPTY_TREE, other or _EMPTY_TREE, "--")
    return os.fsdecode(listed).split("\0")[:-1]


def _file_change(about: bytes, paths: Iterator[bytes]) -> FileChange:
    old_mode, new_mode, old_id, new_id, status = about[1:].decode().split()
    return FileChange(
        os.fsdecode(next(paths)),
        old_id if old_mode in _PLAIN_FILES else None,
        new_id if new_mode in _PLAIN_FILES else None,
        os.fsdecode(next(paths)) if status[0] == "R" else None,
    )
