"""Keeps a repository small: each commit stores whole folder listings, which packing turns into differences."""

import fcntl
import os
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from graphsvc.vault.command import git_environment
from graphsvc.vault.files import read_if_present

PACK_AFTER_BYTES = 48 * 1024 * 1024
_BLOCK_BYTES = 4096
# Geometric packing rewrites only the small packs, so its cost follows what was written and not the whole history.
_REPACK = ("nice", "git", "-c", "pack.threads=1", "repack", "-dlq", "--geometric=2", "--no-write-bitmap-index")


class Packer:
    def __init__(self, work_tree: Path, own_folder: Path) -> None:
        self._work_tree = work_tree
        self._tally = own_folder / "unpacked-bytes"

    def count(self, objects: Iterable[bytes]) -> None:
        """Adds to the tally that all processes share, and starts packing in the background when it is due."""
        with suppress(OSError):  # the commit is safe, and a later one tries again
            so_far = (read_if_present(self._tally) or b"").strip()
            total = (int(so_far) if so_far.isdigit() else 0) + sum(max(len(each), _BLOCK_BYTES) for each in objects)
            if total > PACK_AFTER_BYTES and self._start():
                total = 0
            with open(os.open(self._tally, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
                file.write(b"%20d" % total)  # in place, since truncating a file makes the disk wait for it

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
