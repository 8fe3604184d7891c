"""Git's index (the staging area), changed one entry at a time.

It must follow each of our commits, or a person's next commit would undo ours. A library parses and writes out every
entry to change one, which takes longer than the whole of a write may. The format is in gitformat-index(5).
"""

import hashlib
import os
import shutil
import struct
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from graphsvc.errors import Conflict, StorageFailure
from graphsvc.vault.command import run_git
from graphsvc.vault.files import read_if_present
from graphsvc.vault.objects import Entry

_HEADER = struct.Struct(">4sII")
_ENTRY = struct.Struct(">10I20sH")
_EXTENSION = struct.Struct(">4sI")
_CHECKSUM_BYTES = 20
_LONGEST_NAME = 0xFFF
_HAS_MORE_FLAGS = 0x4000
_STAGE = 0x3000
_RUN_LENGTH = 64
# The other optional extensions are caches that a changed entry would make wrong. Git builds them again.
_KEPT_EXTENSIONS = (b"REUC",)


class _UnusualIndex(StorageFailure):
    """The index is compressed, split or sparse."""


class StagingArea:
    """The index as runs of entries, sorted by path."""

    def __init__(self, data: bytes | None) -> None:
        self._version, self._count, self._extensions = 2, 0, b""
        self._runs: list[bytes] = []
        if data is not None:
            self._parse(data)

    def _parse(self, data: bytes) -> None:
        signature, self._version, self._count = _HEADER.unpack_from(data)
        if signature != b"DIRC" or self._version not in (2, 3):
            raise _UnusualIndex("Git's index is damaged. Delete .git/index and run `git reset`.")
        start = end = _HEADER.size
        for number in range(1, self._count + 1):
            end = _entry_end(data, end)
            if number % _RUN_LENGTH == 0 or number == self._count:
                self._runs.append(data[start:end])
                start = end
        while end < len(data) - _CHECKSUM_BYTES:
            name, size = _EXTENSION.unpack_from(data, end)
            start, end = end, end + _EXTENSION.size + size
            if not name[:1].isupper():
                raise _UnusualIndex(f"Git's index has the extension {name!r}, which is not supported.")
            if name in _KEPT_EXTENSIONS:
                self._extensions += data[start:end]

    def get(self, path: bytes) -> Entry | None:
        """What is staged for a path. A path with an unresolved conflict is refused."""
        for place in self._places(path):
            for raw in _entries(self._runs[place]):
                if _path(raw) == path:
                    fields = _ENTRY.unpack_from(raw)
                    if fields[11] & _STAGE:
                        raise Conflict(f"Git has an unresolved conflict in {path.decode()}. Resolve it, then retry.")
                    return Entry(fields[6], fields[10].hex())
        return None

    def set(self, path: bytes, entry: Entry | None, status: os.stat_result | None) -> None:
        place = next(iter(self._places(path)), 0)
        before = list(_entries(b"".join(self._runs[place : place + 1])))
        after = [raw for raw in before if _path(raw) != path]
        if entry:
            after.insert(bisect_right(after, path, key=_path), _encode(path, entry, status))
        self._count += len(after) - len(before)
        step = _RUN_LENGTH if len(after) > 2 * _RUN_LENGTH else 2 * _RUN_LENGTH
        self._runs[place : place + 1] = [b"".join(after[at : at + step]) for at in range(0, len(after), step)]

    def encode(self) -> bytes:
        parts = [_HEADER.pack(b"DIRC", self._version, self._count), *self._runs, self._extensions]
        checksum = hashlib.sha1(usedforsecurity=False)
        for part in parts:
            checksum.update(part)
        return b"".join([*parts, checksum.digest()])

    def _places(self, path: bytes) -> list[int]:
        return [max(bisect_right(self._runs, path, key=_path) - 1, 0)] if self._runs else []


def _name_start(data: bytes, start: int) -> int:
    return start + _ENTRY.size + (2 if data[start + _ENTRY.size - 2] & (_HAS_MORE_FLAGS >> 8) else 0)


def _entry_end(data: bytes, start: int) -> int:
    """An entry is padded with one to eight zero bytes to a multiple of eight."""
    return start + ((data.index(0, _name_start(data, start)) - start + 8) & ~7)


def _entries(run: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(run):
        end = _entry_end(run, start)
        yield run[start:end]
        start = end


def _path(raw: bytes) -> bytes:
    start = _name_start(raw, 0)
    return raw[start : raw.index(0, start)]


def _encode(path: bytes, entry: Entry, status: os.stat_result | None) -> bytes:
    """Without a status, git compares the file's contents the next time it looks."""
    numbers = [0, 0, 0, 0, 0, 0, entry.mode, 0, 0, 0]
    if status:
        times = (*divmod(status.st_ctime_ns, 10**9), *divmod(status.st_mtime_ns, 10**9))
        numbers = [*times, status.st_dev, status.st_ino, entry.mode, status.st_uid, status.st_gid, status.st_size]
    fields = _ENTRY.pack(*(n & 0xFFFFFFFF for n in numbers), bytes.fromhex(entry.id), min(len(path), _LONGEST_NAME))
    return fields + path + bytes(8 - (len(fields) + len(path)) % 8)


def read_staging_area(work_tree: Path, index: Path) -> StagingArea:
    try:
        return StagingArea(read_if_present(index))
    except _UnusualIndex:
        # Git writes the same entries out in the plain form, into a copy.
        copy = index.with_name("graphsvc-index")
        Path(f"{copy}.lock").unlink(missing_ok=True)
        shutil.copy2(index, copy)
        try:
            plain = ("-c", "index.sparse=false", "-c", "core.splitIndex=false", "update-index", "--no-split-index")
            run_git(work_tree, *plain, "--index-version", "2", "--force-write-index", GIT_INDEX_FILE=str(copy))
            return StagingArea(copy.read_bytes())
        finally:
            copy.unlink()
