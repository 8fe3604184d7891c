"""Writing files so that they survive a crash."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

# The disk takes in this many files at once, and the descriptors stay well within a process's usual limit.
_MOST_UNSYNCED = 64


def flush(paths: Iterable[Path | str]) -> None:
    """Waits until these files or folders are on the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Replacements:
    """Files written under temporary names, to be moved into place later. Leaving `with` discards those that were not.

    Whatever needs room on the disk happens in `add`, so a full disk stops a write before anything shows.
    """

    def __init__(self) -> None:
        self._moves: list[tuple[Path | str, Path | str]] = []
        self._removals: list[Path] = []
        self._unsynced: list[int] = []
        self._folders: set[str] = set()

    def __enter__(self) -> "Replacements":
        return self

    def __exit__(self, *_: object) -> None:
        while self._unsynced:
            os.close(self._unsynced.pop())
        for temporary, _target in self._moves:
            Path(temporary).unlink(missing_ok=True)

    def add(self, target: Path | str, temporary: Path | str, pieces: Iterable[bytes], mode: int = 0o666) -> None:
        if len(self._unsynced) >= _MOST_UNSYNCED:
            self.sync_contents()
        self._make_folder(os.path.dirname(target))
        self._moves.append((temporary, target))
        self._unsynced.append(descriptor := os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode))
        for number, piece in enumerate(pieces):
            rest = memoryview(piece)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            if number == 0:
                _start_writing_back(descriptor)

    def remove(self, target: Path) -> None:
        self._removals.append(target)

    def sync_contents(self) -> None:
        for descriptor in self._unsynced:
            os.fsync(descriptor)
        while self._unsynced:
            os.close(self._unsynced.pop())

    def move(self) -> None:
        self.sync_contents()
        for temporary, target in self._moves:
            try:
                os.replace(temporary, target)
            except FileNotFoundError:  # git removes the object folders that it has emptied
                self._make_folder(os.path.dirname(target))
                os.replace(temporary, target)
            self._folders.add(os.path.dirname(target))
        for target in self._removals:
            target.unlink()
            self._folders.add(os.path.dirname(target))
        self._moves, self._removals = [], []

    def sync_names(self) -> None:
        for folder in self._folders:
            with suppress(FileNotFoundError):
                flush([folder])
        self._folders.clear()

    def _make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self._make_folder(parent := os.path.dirname(folder))
            Path(folder).mkdir(exist_ok=True)
            self._folders.add(parent)


def _start_writing_back(descriptor: int) -> None:
    """Sends a file to the disk without waiting, so that the syncs of several files share one journal commit."""
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
