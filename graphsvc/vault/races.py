"""Noticing that a git command, running at the same moment as a write, has undone it.

`git commit` reads the index before it takes the lock. If a write of ours fits in between, git writes its stale copy
back, and the person's next commit carries the old text. The file is never touched, so it can be committed again.
"""

import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

from graphsvc.vault.files import read_if_present, version_of
from graphsvc.vault.repository import Repository

# Git holds its copy for milliseconds. A change that comes much later is one that somebody meant.
WATCH_SECONDS = 5.0


class _Write(NamedTuple):
    time: float
    commit: str
    path: bytes
    earlier: set[str | None]
    version: str | None


class RecentWrites:
    def __init__(self) -> None:
        self._writes: deque[_Write] = deque()
        self._left: object = None  # the state of git when this process last wrote to it or checked it
        self._disturbed = False

    def __bool__(self) -> bool:
        return bool(self._writes)

    def add(self, commit: str, path: bytes, earlier: set[str | None], version: str | None) -> None:
        self._writes.append(_Write(time.monotonic(), commit, path, earlier, version))

    def before_write(self, repository: Repository) -> None:
        """Call both of these while holding git's locks."""
        self._disturbed |= self._left != _state(repository)

    def after_write(self, repository: Repository) -> None:
        self._left = _state(repository)

    def undone(self, repository: Repository) -> list[Path]:
        """The files that are as we wrote them, while git has gone back to an earlier version."""
        while self._writes and time.monotonic() - self._writes[0].time > WATCH_SECONDS:
            self._writes.popleft()
        if not self._writes or (not self._disturbed and self._left == _state(repository)):
            return []
        self._left, self._disturbed = _state(repository), False
        if repository.operation() or not repository.contains(self._writes[-1].commit):
            self._writes.clear()  # a reset, a merge or another branch is no accident
        earlier: dict[bytes, set[str | None]] = {}
        for write in self._writes:
            earlier.setdefault(write.path, set()).update(write.earlier)
        latest = {write.path: write.version for write in self._writes}
        return [
            repository.file_of(path)
            for path, version in latest.items()
            if {repository.staged(path), repository.committed(path)} & (earlier[path] - {version})
            and version_of(read_if_present(repository.file_of(path))) == version
        ]


def _state(repository: Repository) -> object:
    return repository.staging_stamp(), repository.head().commit
