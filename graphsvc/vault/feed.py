"""How every index, in every process, learns which pages have changed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from graphsvc.config import STATE_FOLDER
from graphsvc.vault.files import state_folder

MAX_FEED_BYTES = 4 * 1024 * 1024
_SLUGS = msgspec.json.Decoder(list[str])


class ChangeFeed:
    """An append-only file with a list of slugs on each line.

    Its first line is a random name, so that a position in an earlier file is never taken for one in this file.
    Whatever is in doubt means "rescan", so it is always safe to delete.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._path = root / STATE_FOLDER / "changes"
        self._last_seen: tuple[tuple[int, int, int], str] | None = None

    def announce(self, slugs: Iterable[str] | None) -> None:
        """Call it after the files have changed. None says that anything may have."""
        line = msgspec.json.encode(None if slugs is None else list(slugs)) + b"\n"
        if line == b"[]\n":
            return
        with suppress(OSError):
            if self._append(line) <= MAX_FEED_BYTES:
                return
        self._path.unlink(missing_ok=True)  # needs no room on the disk

    def position(self) -> str:
        """A value that differs after every announcement."""
        try:
            if not (status := self._status()):
                self._append(b"")
                status = os.stat(self._path)
            key = (status.st_ino, status.st_size, status.st_ctime_ns)
            seen = self._last_seen
            if seen is None or seen[0] != key:
                with self._path.open("rb") as file:
                    seen = self._last_seen = (key, _position(file.readline(), file.seek(0, os.SEEK_END)))
        except OSError:
            return _position(os.urandom(16), 0)
        return seen[1]

    def since(self, position: str) -> tuple[set[str] | None, str]:
        """The slugs announced after a position (None: rescan), and the position to ask from next."""
        offset = position.partition(":")[2]
        with suppress(OSError, ValueError, msgspec.DecodeError), self._path.open("rb") as file:
            name, start = file.readline(), int(offset)
            if _position(name, start) == position and start <= file.seek(0, os.SEEK_END):
                file.seek(start)
                lines = file.read()
                slugs = {slug for line in lines.splitlines() for slug in _SLUGS.decode(line)}
                return slugs, _position(name, start + len(lines))
        return None, self.position()

    def _status(self) -> os.stat_result | None:
        try:
            status = os.stat(self._path)
        except FileNotFoundError:
            return None
        return status if status.st_size else None

    def _append(self, line: bytes) -> int:
        state_folder(self._root)
        with self._path.open("ab") as file:
            file.write(line if file.tell() else os.urandom(8).hex().encode() + b"\n" + line)
            return file.tell()


def _position(name: bytes, offset: int) -> str:
    return f"{name[:16].hex()}:{offset}"
