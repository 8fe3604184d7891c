"""Keeps a repository small: each commit stores whole folder listings, which packing turns into differences."""

import fcntl
import os
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from graphsvc.vault.command import git_environment

PACK_AFTER_BYTES = 48 * 1024 * 1024
_BLOCK_BYTES = 4096
# Geometric packing rewrites only the small packs, so its cost follows what was written and not the whole history.
# The versions of a listing lie side by side, so a narrow search for likenesses finds them, and sooner.
_REPACK = ("nice", "git", "repack", "-dlq", "--threads=1", "--window=4", "--geometric=2", "--no-write-bitmap-index")


class Packer:
    def __init__(self, work_tree: Path, own_folder: Path) -> None:
        self._work_tree = work_tree
        self._tally = own_folder / "unpacked-bytes"

    def count(self, objects: Iterable[bytes]) -> None:
        """Adds to the tally that all processes share, and starts packing in the background when it is due."""
        # The commit is safe whatever happens here. The tally is changed in place, as truncating it waits for the disk.
        with suppress(OSError), open(os.open(self._tally, os.O_RDWR | os.O_CREAT, 0o666), "r+b", buffering=0) as file:
            so_far = file.readall().strip()
            total = (int(so_far) if so_far.isdigit() else 0) + sum(max(len(each), _BLOCK_BYTES) for each in objects)
            if total > PACK_AFTER_BYTES and self._start():
                total = 0
            os.pwrite(file.fileno(), b"%20d" % total, 0)

    def _start(self) -> bool:
        running = os.open(self._tally.parent, os.O_RDONLY)
        try:
            fcntl.flock(running, fcntl.LOCK_EX | fcntl.LOCK_NB)  # git inherits it, and so holds it until it ends
            process = subprocess.Popen(
                _REPACK,
                cwd=self._work_tree,
                env=git_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[running],
                start_new_session=True,
            )
        except BlockingIOError:
            return False
        finally:
            os.close(running)
        threading.Thread(target=process.wait, daemon=True).start()
        return True
