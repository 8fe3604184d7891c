"""Brings an index's tables up to date with a set of pages. Nothing else writes to them."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import apsw

from graphsvc.config import Config
from graphsvc.errors import GraphsvcError
from graphsvc.index import fulltext
from graphsvc.index.database import json_list
from graphsvc.index.graph import Triple
from graphsvc.index.linker import Linker
from graphsvc.index.loading import File, load
from graphsvc.index.storing import PageStore
from graphsvc.vault import Stamp, digest

Progress = Callable[[int, int], None]  # files done, files to do
Extracted = Mapping[tuple[str, str], File]  # files that are already extracted, by slug and digest

# A file this fresh could change again without its mtime moving, so the next scan reads it once more.
_SETTLED_NS = 50_000_000
_READ_AGAIN = -1
MANY_FILES = 2000


class PageSource(Protocol):
    def scan(self) -> dict[str, Stamp]: ...
    def stamp(self, slug: str) -> Stamp | None: ...
    def read(self, slug: str) -> bytes | None: ...


@dataclass(frozen=True)
class PageFilter:
    """The pages that an index holds: those in or under one of `prefixes`, where the empty prefix covers all."""

    prefixes: tuple[str, ...] = ("",)
    private: bool = True

    @classmethod
    def of(cls, prefixes: Collection[str], *, private: bool) -> "PageFilter":
        """Leaves out prefixes that others cover, so that filters for the same pages are equal."""
        needed = {each for each in prefixes if not cls(tuple(set(prefixes) - {each})).covers(each)}
        return cls(tuple(sorted(needed)), private)

    def under(self, folder: str) -> "PageFilter":
        """Those of its pages that are in this folder."""
        whole = PageFilter((f"{folder}/",), self.private)
        return (
            whole if self.covers(f"{folder}/") else PageFilter(tuple(filter(whole.covers, self.prefixes)), self.private)
        )

    def covers(self, slug: str) -> bool:
        """A prefix is whole path segments: `pub` covers `pub/a`, and not `public/a`."""
        return any(
            not prefix or slug == prefix or slug.startswith(prefix.rstrip("/") + "/") for prefix in self.prefixes
        )


@dataclass
class Update:
    """What one pass did."""

    stored: int = 0
    removed: int = 0
    touched: set[Triple] = field(default_factory=set)


@dataclass
class Indexer:
    db: apsw.Connection
    source: PageSource
    config: Config
    pages: PageFilter

    def update(
        self,
        slugs: Collection[str] | None,
        *,
        progress: Progress | None = None,
        extracted: Extracted | None = None,
        remember_edges: bool = False,
    ) -> Update:
        """Take in these pages, or with None every file that has changed. The caller holds a transaction."""
        changed, gone = self._survey() if slugs is None else self._inspect(slugs)
        update = Update()
        if not changed and not gone:
            return update
        linker = Linker(self.db, self.config, remember=remember_edges)
        store = PageStore(self.db, linker, private=self.pages.private)
        files = self._read(changed, gone, extracted or {})
        for batch in load(files, len(changed) - len(extracted or ()), self.config):
            store.store(batch)
            update.stored += len(batch)
            if progress:
                progress(update.stored, len(changed))
        for slug in gone:
            store.remove(slug)
        update.removed = len(gone)
        if store.changed:
            linker.finish()
            if update.stored >= MANY_FILES:
                fulltext.merge(self.db)
            self._advance("generation")
            if linker.names_changed:
                self._advance("names_generation")
        update.touched = linker.touched
        return update

    def _survey(self) -> tuple[dict[str, Stamp], list[str]]:
        changed = self.source.scan()
        if "" not in self.pages.prefixes:
            changed = {slug: stamp for slug, stamp in changed.items() if self.pages.covers(slug)}
        gone = []
        for slug, mtime_ns, size in self.db.execute("SELECT slug, mtime_ns, size FROM files"):
            stamp = changed.get(slug)
            if stamp is None:
                gone.append(slug)
            elif stamp == (mtime_ns, size):
                del changed[slug]
        return changed, gone

    def _inspect(self, slugs: Collection[str]) -> tuple[dict[str, Stamp], list[str]]:
        changed = {slug: stamp for slug in slugs if self.pages.covers(slug) and (stamp := self.source.stamp(slug))}
        absent = json_list(slug for slug in slugs if slug not in changed)
        rows = self.db.execute("SELECT slug FROM files WHERE slug IN (SELECT value FROM json_each(?))", (absent,))
        return changed, [slug for (slug,) in rows]

    def _read(self, changed: dict[str, Stamp], gone: list[str], extracted: Extracted) -> Iterator[File]:
        """The files whose bytes are new. One that has vanished since the scan joins `gone`."""
        for slug, (mtime_ns, size) in sorted(changed.items()):
            settled = abs(time.time_ns() - mtime_ns) > _SETTLED_NS
            file = File(slug, mtime_ns, size if settled else _READ_AGAIN)
            try:
                data = self.source.read(slug)
            except OSError as error:
                # Mending a file's permissions leaves its stamp as it was.
                data, file.size, file.error = b"", _READ_AGAIN, error.strerror or str(error)
            except GraphsvcError as error:
                data, file.error = b"", str(error)
            if data is None:
                gone.append(slug)
                continue
            file.data, file.digest = data, file.error or digest(data)
            self.db.execute(
                "UPDATE files SET mtime_ns = ?, size = ? WHERE slug = ? AND digest = ?",
                (file.mtime_ns, file.size, slug, file.digest),
            )
            if not self.db.changes():
                if known := extracted.get((slug, file.digest)):
                    file.data, file.page, file.claims = b"", known.page, known.claims
                yield file

    def _advance(self, counter: str) -> None:
        self.db.execute("UPDATE meta SET value = value + 1 WHERE key = ?", (counter,))
