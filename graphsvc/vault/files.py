"""Versions of a file, and writing files so that they survive a crash."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphsvc.config import STATE_FOLDER
from graphsvc.errors import TooLarge

MAX_PAGE_BYTES = 5 * 1024 * 1024


class Stamp(NamedTuple):
    """What tells, without reading a file, that it has changed."""

    mtime_ns: int
    size: int


def digest(data: bytes) -> str:
    """The id that git gives these bytes, which is also a page's ETag."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def check_size(slug: str, size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise TooLarge(f"{slug} comes to {size:,} bytes, and a page may have 5 MB ({MAX_PAGE_BYTES:,}). Split it.")


def version_of(data: bytes | None) -> str | None:
    return None if data is None else digest(data)


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def delete_database(path: Path) -> None:
    """An SQLite file goes with its log, which a new file of the same name would take for its own."""
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def state_folder(root: Path) -> Path:
    folder = root / STATE_FOLDER
    if not (folder / ".gitignore").exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    return folder


def flush(paths: Iterable[Path]) -> None:
    """Waits until these files or folders are on the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Replacements:
    """Files written under temporary names, to be moved into place later.

    Whatever needs room on the disk happens in `add`, so a full disk stops a write before anything shows.
    """

    def __init__(self) -> None:
        self._moves: list[tuple[Path, Path]] = []
        self._removals: list[Path] = []
        self._unsynced: list[Path] = []
        self._folders: set[Path] = set()

    def add(self, target: Path, temporary: Path, data: bytes, mode: int = 0o666) -> None:
        self._make_folder(target.parent)
        self._moves.append((temporary, target))
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            self._unsynced.append(temporary)
            _start_writing_back(descriptor)
        finally:
            os.close(descriptor)

    def sync_contents(self) -> None:
        flush(self._unsynced)
        self._unsynced.clear()

    def move(self) -> None:
        self.sync_contents()
        for temporary, target in self._moves:
            try:
                os.replace(temporary, target)
            except FileNotFoundError:  # git removes the object folders that it has emptied
                self._make_folder(target.parent)
                os.replace(temporary, target)
            self._folders.add(target.parent)
        for target in self._removals:
            target.unlink()
            self._folders.add(target.parent)
        self._moves, self._removals = [], []

    def remove(self, target: Path) -> None:
        self._removals.append(target)

    def sync_names(self) -> None:
        for folder in self._folders:
            with suppress(FileNotFoundError):
                flush([folder])
        self._folders.clear()

    def discard(self) -> None:
        for temporary, _ in self._moves:
            temporary.unlink(missing_ok=True)

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            folder.mkdir(exist_ok=True)
            self._folders.add(folder.parent)


def _start_writing_back(descriptor: int) -> None:
    """Sends a file to the disk without waiting, so that the syncs of several files share one journal commit."""
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
