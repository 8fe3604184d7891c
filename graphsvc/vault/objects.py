"""New git objects.

A commit rewrites the listing of every folder on a page's path. Splicing those as bytes, and storing them without
compression until they are packed, is what keeps a write quick in a folder of 30,000 files.
"""

import hashlib
import re
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from graphsvc.errors import Conflict

FILE_MODE = 0o100644
EXECUTABLE_MODE = 0o100755
FOLDER_MODE = 0o40000
_ENTRY = re.compile(rb"(40000|1[026]0[0-7]{3}) ([^\0/]+)\0(.{20})", re.DOTALL)
_ENTRY_RUN = re.compile(rb"(?:[0-7]+ [^\0]+\0.{20}){1,64}+", re.DOTALL)


class Entry(NamedTuple):
    mode: int
    id: str


class Listing:
    """One tree object, kept as runs of entries so that a change touches only its own run."""

    def __init__(self, runs: list[bytes]) -> None:
        self.runs = runs

    @classmethod
    def parse(cls, data: bytes) -> "Listing":
        return cls(_ENTRY_RUN.findall(data))

    def get(self, name: bytes, *, is_folder: bool) -> Entry | None:
        key = name + b"/" * is_folder
        for match in _ENTRY.finditer(self.runs[self._run_of(key)] if self.runs else b""):
            if _sort_key(match) == key:
                return Entry(int(match[1], 8), match[3].hex())
        return None

    def set(self, name: bytes, entry: Entry | None, *, is_folder: bool) -> None:
        key = name + b"/" * is_folder
        place = self._run_of(key)
        entries = {_sort_key(match): match[0] for match in _ENTRY.finditer(b"".join(self.runs[place : place + 1]))}
        entries[key] = b"%o %b\0%b" % (entry.mode, name, bytes.fromhex(entry.id)) if entry else b""
        self.runs[place : place + 1] = _ENTRY_RUN.findall(b"".join(entries[key] for key in sorted(entries)))

    def _run_of(self, key: bytes) -> int:
        return max(bisect_right(self.runs, key, key=lambda run: _sort_key(next(_ENTRY.finditer(run)))) - 1, 0)


def _sort_key(entry: re.Match[bytes]) -> bytes:
    return entry[2] + b"/" if entry[1] == b"40000" else entry[2]


class ObjectBatch:
    """The objects of one commit, ready to be stored."""

    def __init__(self, read_listing: Callable[[str], Listing]) -> None:
        self._read_listing = read_listing
        self.loose: dict[str, bytes] = {}  # by id, as git stores them
        self.listings: dict[str, Listing] = {}

    def add(self, kind: bytes, data: bytes) -> str:
        framed = b"%b %d\0%b" % (kind, len(data), data)
        object_id = hashlib.sha1(framed, usedforsecurity=False).hexdigest()
        self.loose[object_id] = zlib.compress(framed, 0 if kind == b"tree" else 1)
        return object_id

    def edit_tree(self, tree: str | None, edits: Mapping[bytes, Entry | None]) -> str:
        """The id of the tree with these paths set or removed."""
        return self._add_listing(self._edited(tree, edits))

    def _edited(self, tree: str | None, edits: Mapping[bytes, Entry | None]) -> Listing:
        listing = Listing(list(self._read_listing(tree).runs) if tree else [])
        below: defaultdict[bytes, dict[bytes, Entry | None]] = defaultdict(dict)
        for path, entry in edits.items():
            name, _, rest = path.partition(b"/")
            if rest:
                below[name][rest] = entry
            else:
                _put(listing, name, entry, is_folder=False)
        for name, inner_edits in below.items():
            before = listing.get(name, is_folder=True)
            inner = self._edited(before.id if before else None, inner_edits)
            _put(listing, name, Entry(FOLDER_MODE, self._add_listing(inner)) if inner.runs else None, is_folder=True)
        return listing

    def _add_listing(self, listing: Listing) -> str:
        tree = self.add(b"tree", b"".join(listing.runs))
        self.listings[tree] = listing
        return tree


def _put(listing: Listing, name: bytes, entry: Entry | None, *, is_folder: bool) -> None:
    if entry and listing.get(name, is_folder=not is_folder):
        raise Conflict(
            f"{name.decode()!r} was a {'file' if is_folder else 'folder'} in the last commit. "
            "Commit its removal with git, then try again."
        )
    listing.set(name, entry, is_folder=is_folder)
