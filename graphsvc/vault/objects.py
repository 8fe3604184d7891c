"""New git objects.

A commit rewrites the listing of every folder on a page's path. Splicing those as bytes, and storing them without
compression until they are packed, is what keeps a write quick in a folder of 30,000 files.
"""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import pygit2

from graphsvc.errors import Conflict
from graphsvc.vault.runs import RUN_LENGTH, Runs

FILE_MODE = 0o100644
EXECUTABLE_MODE = 0o100755
FOLDER_MODE = 0o40000
_ID_BYTES = 20
_LISTINGS_KEPT = 64
_ENTRY = re.compile(rb"([0-7]+) ([^\0]+)\0.{20}", re.DOTALL)
_ENTRY_RUN = re.compile(rb"(?>(?:[0-7]+ [^\0]+\0.{20}){1,%d})" % RUN_LENGTH, re.DOTALL)


class Entry(NamedTuple):
    mode: int
    id: str


class Listing(NamedTuple):
    """One tree object. A folder's name ends in a slash here, which is also how git sorts it."""

    entries: Runs

    @classmethod
    def parse(cls, data: bytes) -> "Listing":
        return cls(Runs.of(_unpack, _ENTRY_RUN.findall(data)))

    def get(self, name: bytes) -> Entry | None:
        raw = self.entries.get(name)
        return Entry(int(raw.partition(b" ")[0], 8), raw[-_ID_BYTES:].hex()) if raw else None

    def changed(self, edits: Mapping[bytes, Entry | None]) -> "Listing":
        """A copy with these names set, or with None removed."""
        records = {name: _encode(name, entry) if entry else None for name, entry in edits.items()}
        listing = Listing(self.entries.changed(records))
        for name in edits:
            bare = name.removesuffix(b"/")
            if listing.entries.get(bare + b"/") and listing.entries.get(bare):
                raise Conflict(
                    f"{bare.decode()!r} was a {'folder' if name == bare else 'file'} in the last commit. "
                    "Commit its removal with git, then try again."
                )
        return listing


def _unpack(run: bytes) -> Iterator[tuple[bytes, bytes]]:
    for match in _ENTRY.finditer(run):
        yield match[2] + b"/" if int(match[1], 8) == FOLDER_MODE else match[2], match[0]


def _encode(name: bytes, entry: Entry) -> bytes:
    return b"%o %b\0%b" % (entry.mode, name.removesuffix(b"/"), bytes.fromhex(entry.id))


class Listings:
    """A repository's trees. The last few are kept, since a big one takes long to read."""

    def __init__(self, git: pygit2.Repository) -> None:
        self._git = git
        self._kept: dict[str, Listing] = {}

    def get(self, tree: str) -> Listing:
        known = self._kept.pop(tree, None)
        return self.keep(tree, known or Listing.parse(self._git.odb.read(tree)[1]))

    def keep(self, tree: str, listing: Listing) -> Listing:
        self._kept[tree] = listing
        if len(self._kept) > _LISTINGS_KEPT:
            del self._kept[next(iter(self._kept))]
        return listing

    def find(self, tree: str | None, path: bytes) -> Entry | None:
        """The file at a path below a tree."""
        *folders, name = path.split(b"/")
        for folder in folders:
            entry = self.get(tree).get(folder + b"/") if tree else None
            tree = entry.id if entry else None
        return self.get(tree).get(name) if tree else None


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
        listing = self._read_listing(tree) if tree else Listing.parse(b"")
        here: dict[bytes, Entry | None] = {}
        below: defaultdict[bytes, dict[bytes, Entry | None]] = defaultdict(dict)
        for path, entry in edits.items():
            name, slash, rest = path.partition(b"/")
            if slash:
                below[name + slash][rest] = entry
            else:
                here[name] = entry
        for folder, inner_edits in below.items():
            before = listing.get(folder)
            inner = self._edited(before.id if before else None, inner_edits)
            here[folder] = Entry(FOLDER_MODE, self._add_listing(inner)) if inner.entries.runs else None
        return listing.changed(here)

    def _add_listing(self, listing: Listing) -> str:
        tree = self.add(b"tree", b"".join(listing.entries.runs))
        self.listings[tree] = listing
        return tree
