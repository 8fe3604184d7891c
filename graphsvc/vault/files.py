"""Versions of a file, and the folder for what can be worked out again."""

import hashlib
import os
from pathlib import Path

from graphsvc.config import STATE_FOLDER
from graphsvc.errors import TooLarge

MAX_PAGE_BYTES = 5 * 1024 * 1024

Stamp = tuple[int, int]  # a file's time in nanoseconds and its size, which tell that it has changed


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
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def delete_database(path: Path) -> None:
    """An SQLite file goes with its log, which a new file of the same name would take for its own."""
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def state_folder(root: Path) -> Path:
    folder = root / STATE_FOLDER
    if not os.path.exists(f"{folder}/.gitignore"):
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    return folder
