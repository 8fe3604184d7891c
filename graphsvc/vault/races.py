"""Noticing that a git command, running at the same moment as a write, has undone it.

`git commit` reads the index before it takes the lock. If a write of ours fits in between, git writes its stale copy
back, and the person's next commit carries the old text. The file is never touched, so it can be committed again.
"""

import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

import pygit2

from graphsvc.vault.commits import COMMITTER
from graphsvc.vault.repository import Repository
from graphsvc.vault.revisions import contains

# Git holds its copy for milliseconds. A change that comes much later is one that somebody meant.
WATCH_SECONDS = 5.0
_MOST_COMMITS_BACK = 100


class _Write(NamedTuple):
    time: float
    commit: str
    path: bytes
    earlier: set[str | None]
    version: str | None


class _State(NamedTuple):
    index_time: int | None
    commit: str | None


class RecentWrites:
    def __init__(self) -> None:
        self._writes: deque[_Write] = deque()
        self._left: _State | None = None  # when this process last wrote or checked
        self._disturbed = False

    def __bool__(self) -> bool:
        return bool(self._writes)

    def add(self, commit: str, path: bytes, earlier: set[str | None], version: str | None) -> None:
        self._writes.append(_Write(time.monotonic(), commit, path, earlier, version))

    def before_write(self, repository: Repository) -> None:
        """Call both of these while holding git's locks."""
        self._disturbed |= _git_has_run(repository, self._left)

    def after_write(self, repository: Repository) -> None:
        self._left = _state(repository)

    def undone(self, repository: Repository) -> list[Path]:
        """The files that are as we wrote them, while git has gone back to an earlier version."""
        while self._writes and time.monotonic() - self._writes[0].time > WATCH_SECONDS:
            self._writes.popleft()
        if not self._writes or not (self._disturbed or _git_has_run(repository, self._left)):
            return []
        self._left, self._disturbed = _state(repository), False
        if repository.operation() or not contains(repository.git, self._writes[-1].commit):
            self._writes.clear()  # a reset, a merge or another branch is no accident
        earlier: dict[bytes, set[str | None]] = {}
        for write in self._writes:
            earlier.setdefault(write.path, set()).update(write.earlier)
        latest = {write.path: write.version for write in self._writes}
        return [
            repository.file_of(path)
            for path, version in latest.items()
            if {repository.staged(path), repository.committed(path)} & (earlier[path] - {version})
            and repository.on_disk(path) == version
        ]


def _state(repository: Repository) -> _State:
    stamp = repository.staging_stamp()
    return _State(stamp.mtime_ns if stamp else None, repository.head().commit)


def _git_has_run(repository: Repository, since: _State | None) -> bool:
    """Our writes, in any process, keep the index's time as it was and sign as the committer."""
    now = _state(repository)
    if since is None or now.index_time != since.index_time:
        return True
    commit = now.commit
    for _ in range(_MOST_COMMITS_BACK):
        if commit is None or commit == since.commit:
            break
        found = repository.git[commit].peel(pygit2.Commit)
        if found.committer.name != COMMITTER or len(found.parent_ids) != 1:
            break
        commit = str(found.parent_ids[0])
    return commit != since.commit
