"""Locks that a killed process cannot leave in the way, and that are never taken from a live one."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from graphsvc.errors import Busy
from graphsvc.locking import keep_trying, lock_descriptor

_OWNER = "held-by-graphsvc"


@cache
def _queue(folder: Path) -> threading.Lock:
    """Threads of one process wait their turn here, so that only one of them polls."""
    return threading.Lock()


@contextmanager
def folder_lock(folder: Path, seconds: float) -> Iterator[None]:
    """Excludes other threads and processes. The lock is on the folder itself, so there is no file to delete."""
    busy = Busy(f"Another writer has held the vault for over {seconds:g} s. Try again when it has finished.")
    with ExitStack() as stack:
        if not (queue := _queue(folder)).acquire(timeout=seconds):
            raise busy
        stack.callback(queue.release)
        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        if not lock_descriptor(descriptor, seconds):
            raise busy
        yield


def free_git_lock(file: Path) -> None:
    """Removes the lock if it is ours. The caller holds the `folder_lock` of the repository, so its maker is dead."""
    lock = f"{file}.lock"
    if os.path.islink(lock) and os.readlink(lock) == _OWNER:
        os.unlink(lock)


@contextmanager
def git_lock(file: Path, seconds: float) -> Iterator[None]:
    """Takes git's own lock on one of its files. The caller holds the `folder_lock` of the repository.

    Ours is a symbolic link that names us, made in one step. So one that a killed writer left is known for what it
    is, and one that a git command holds is never touched.
    """
    lock = f"{file}.lock"
    free_git_lock(file)
    if not keep_trying(lambda: os.symlink(_OWNER, lock), FileExistsError, seconds):
        raise Busy(
            f"A git command has held {file.name}.lock for over {seconds:g} s. "
            "Let it finish or, if none is running, delete that file from the .git folder."
        )
    try:
        yield
    finally:
        Path(lock).unlink(missing_ok=True)
