"""Writes the rows that come from one page alone, and tells the linker what that changes for the others."""

from collections import defaultdict
from typing import Any

import apsw
import msgspec

from extractors.model import Node
from extractors.names import name_words
from graphsvc.index import fulltext
from graphsvc.index.linker import Linker
from graphsvc.index.loading import File
from graphsvc.index.naming import names_of
from graphsvc.index.tails import tails_of


class PageStore:
    """Lives for one transaction."""

    def __init__(self, db: apsw.Connection, linker: Linker, *, private: bool) -> None:
        self.changed = False  # stays so if only pages that this index may not hold came or went
        self._db = db
        self._linker = linker
        self._private = private
        self._empty = not db.execute("SELECT 1 FROM files LIMIT 1").get
        self._rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def remove(self, slug: str) -> None:
        for node_id in self._clear(slug).values():
            self._remove_node(node_id)

    def store(self, files: list[File]) -> None:
        texts: list[tuple[int, Node]] = []
        unjudged: list[tuple[int, bytes]] = []
        for file in files:
            former = {} if self._empty else self._clear(file.slug)
            self._rows["files"].append((file.slug, file.mtime_ns, file.size, file.digest))
            page = file.page
            if page is None:
                # Nobody can tell whether an unreadable page is private.
                if self._private:
                    self._rows["warnings"].append((file.slug, 1, file.error, True))
            elif self._private or not page.private:
                ids = [self._store_node(file.slug, node, page.timeline_line, former) for node in page.nodes]
                texts += zip(ids, page.nodes, strict=True)
                unjudged.append((ids[0], file.claims))
                self._rows["events"] += [(ids[0], each.line, each.date, each.text, each.source) for each in page.events]
                self._rows["warnings"] += [(file.slug, note.line, note.message, False) for note in page.warnings]
            for node_id in former.values():
                self._remove_node(node_id)
        self.changed |= bool(texts or self._rows["warnings"])
        for table, rows in self._rows.items():
            if rows:
                self._db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        self._rows.clear()
        fulltext.store(self._db, texts)
        self._linker.add_claims(unjudged)

    def _clear(self, slug: str) -> dict[str, int]:
        """Delete all of a page but its nodes and names, which others refer to. Returns the nodes by slug."""
        self._db.execute("DELETE FROM files WHERE slug = ?1; DELETE FROM warnings WHERE slug = ?1", (slug, slug))
        nodes: dict[str, int] = dict(self._db.execute("SELECT slug, id FROM nodes WHERE page = ?", (slug,)))
        self.changed |= bool(nodes) or self._private
        for node_id in nodes.values():
            fulltext.remove(self._db, node_id)
            self._db.execute("DELETE FROM details WHERE node = ?", (node_id,))
        if slug in nodes:
            self._db.execute("DELETE FROM events WHERE page = ?", (nodes[slug],))
            self._linker.remove_claims(nodes[slug])
        return nodes

    def _store_node(self, page: str, node: Node, timeline_line: int | None, former: dict[str, int]) -> int:
        slug = f"{page}#{node.anchor}" if node.anchor else page
        names = names_of(page, node)
        former_names: set[tuple[str, int]] = set()
        nature = (node.type, node.type_known, node.role)
        if (node_id := former.pop(slug, None)) is not None:
            former_names = self._take_names(node_id)
            if nature != self._db.execute("SELECT type, type_known, role FROM nodes WHERE id = ?", (node_id,)).get:
                self._linker.detach(node_id)
                self._linker.change_names(key for key, _ in names)
        self._linker.change_names(key for key, _ in former_names.symmetric_difference(names))
        self._db.execute(
            "INSERT OR REPLACE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (node_id, slug, page, node.title, *nature, node.line, node.date, node.status),
        )
        node_id = self._db.last_insert_rowid()
        self._rows["names"] += [(key, kind, node_id, name_words(key)) for key, kind in names]
        self._rows["tails"] += [(words, node_id) for words in tails_of(node)]
        tags, fields = msgspec.json.encode(node.tags).decode(), msgspec.json.encode(node.fields).decode()
        self._rows["details"].append((node_id, node.summary, tags, fields, timeline_line))
        return node_id

    def _remove_node(self, node_id: int) -> None:
        self._linker.detach(node_id)
        self._linker.change_names(key for key, _ in self._take_names(node_id))
        self._db.execute("DELETE FROM nodes WHERE id = ?", (node_id,))

    def _take_names(self, node_id: int) -> set[tuple[str, int]]:
        self._db.execute("DELETE FROM tails WHERE node = ?", (node_id,))
        return set(self._db.execute("DELETE FROM names WHERE node = ? RETURNING key, kind", (node_id,)))
