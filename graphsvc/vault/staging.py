"""Git's index (the staging area), changed a few entries at a time.

It must follow each of our commits, or a person's next commit would undo ours. A library parses and writes out every
entry to change one, which takes longer than the whole of a write may. The format is in gitformat-index(5).
"""

import hashlib
import os
import re
import shutil
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from graphsvc.errors import Conflict, StorageFailure
from graphsvc.vault.command import run_git
from graphsvc.vault.files import read_if_present
from graphsvc.vault.objects import Entry
from graphsvc.vault.runs import RUN_LENGTH, Runs

_HEADER = struct.Struct(">4sII")
_FIELDS = struct.Struct(">10I20sH")
_EXTENSION = struct.Struct(">4sI")
_CHECKSUM_BYTES = 20
_LONGEST_NAME = 0xFFF
_FLAGS_AT = 60
_HAS_MORE_FLAGS = 0x40
_STAGE = 0x30
_CONFLICT_STAGES = (0x10, 0x20, 0x30)
# The fields, with two more bytes of flags if a flag says so, then a path and one to eight zero bytes that bring the
# entry to a multiple of eight.
_ENTRY = re.compile(rb"(?:.{60}[\x40-\x7f\xc0-\xff]...|.{56})(?>(?:.{7}[^\0])*).{7}\0", re.DOTALL)
# The other optional extensions are caches that a changed entry would make wrong. Git builds them again.
_KEPT_EXTENSIONS = (b"REUC",)


class _UnusualIndex(StorageFailure):
    """The index is compressed, split or sparse."""


class Staged(NamedTuple):
    """Without a status, git compares the file's contents the next time it looks."""

    entry: Entry
    status: os.stat_result | None


class StagingArea(NamedTuple):
    entries: Runs
    size: int = 0
    version: int = 2
    extensions: bytes = b""

    def get(self, path: bytes) -> Entry | None:
        """What is staged for a path. A path with an unresolved conflict is refused."""
        if raw := self.entries.get(_key(path)):
            fields = _FIELDS.unpack_from(raw)
            return Entry(fields[6], fields[10].hex())
        if any(self.entries.get(_key(path, stage)) for stage in _CONFLICT_STAGES):
            raise Conflict(f"Git has an unresolved conflict in {path.decode()}. Resolve it, then retry.")
        return None

    def changed(self, edits: Mapping[bytes, Staged | None]) -> "StagingArea":
        """A copy with these paths set, or with None removed."""
        size = self.size + sum(bool(staged) - bool(self.get(path)) for path, staged in edits.items())
        records = {_key(path): _encode(path, *staged) if staged else None for path, staged in edits.items()}
        return self._replace(entries=self.entries.changed(records), size=size)

    def encode(self) -> Iterator[bytes]:
        """The checksum comes apart, so that the rest can be on its way to the disk while it is worked out."""
        data = b"".join([_HEADER.pack(b"DIRC", self.version, self.size), *self.entries.runs, self.extensions])
        yield data
        yield hashlib.sha1(data, usedforsecurity=False).digest()


def read_staging_area(work_tree: Path, index: Path) -> StagingArea:
    if (data := read_if_present(index)) is None:
        return StagingArea(Runs.of(_unpack, []))
    try:
        return _parse(data)
    except _UnusualIndex:
        # Git writes the same entries out in the plain form, into a copy.
        copy = index.with_name("graphsvc-index")
        Path(f"{copy}.lock").unlink(missing_ok=True)
        shutil.copy2(index, copy)
        try:
            plain = ("-c", "index.sparse=false", "-c", "core.splitIndex=false", "update-index", "--no-split-index")
            run_git(work_tree, *plain, "--index-version", "2", "--force-write-index", GIT_INDEX_FILE=str(copy))
            return _parse(copy.read_bytes())
        finally:
            copy.unlink()


def _parse(data: bytes) -> StagingArea:
    damaged = "Git's index is damaged. Delete .git/index and run `git reset`."
    if len(data) < _HEADER.size or not data.startswith(b"DIRC"):
        raise StorageFailure(damaged)
    _, version, size = _HEADER.unpack_from(data)
    if version not in (2, 3):
        raise _UnusualIndex(f"Git's index has version {version}, which is not supported.")
    runs, extensions, end, last = [], b"", _HEADER.size, len(data) - _CHECKSUM_BYTES
    for done in range(0, size, RUN_LENGTH):
        pattern = re.compile(b"(?:%b){%d}" % (_ENTRY.pattern, min(RUN_LENGTH, size - done)), re.DOTALL)
        if not (run := pattern.match(data, end, last)):
            raise StorageFailure(damaged)
        runs.append(run[0])
        end = run.end()
    while end < last:
        name, length = _EXTENSION.unpack_from(data, end)
        start, end = end, end + _EXTENSION.size + length
        if not name[:1].isupper():
            raise _UnusualIndex(f"Git's index has the extension {name!r}, which is not supported.")
        if name in _KEPT_EXTENSIONS:
            extensions += data[start:end]
    return StagingArea(Runs.of(_unpack, runs), size, version, extensions)


def _key(path: bytes, stage: int = 0) -> bytes:
    return b"%b\0%c" % (path, stage)


def _unpack(run: bytes) -> Iterator[tuple[bytes, bytes]]:
    for match in _ENTRY.finditer(run):
        flags = (raw := match[0])[_FLAGS_AT]
        yield _key(raw[_FIELDS.size + (2 if flags & _HAS_MORE_FLAGS else 0) :].rstrip(b"\0"), flags & _STAGE), raw


def _encode(path: bytes, entry: Entry, status: os.stat_result | None) -> bytes:
    numbers = [0, 0, 0, 0, 0, 0, entry.mode, 0, 0, 0]
    if status:
        times = (*divmod(status.st_ctime_ns, 10**9), *divmod(status.st_mtime_ns, 10**9))
        numbers = [*times, status.st_dev, status.st_ino, entry.mode, status.st_uid, status.st_gid, status.st_size]
    fields = _FIELDS.pack(*(n & 0xFFFFFFFF for n in numbers), bytes.fromhex(entry.id), min(len(path), _LONGEST_NAME))
    return fields + path + bytes(8 - (len(fields) + len(path)) % 8)
