"""One consistent snapshot of an index, for reading."""

from collections.abc import Callable, Hashable, Iterable
from datetime import date
from typing import Any, NamedTuple, TypeVar

import apsw
import msgspec

from graphsvc.config import Config
from graphsvc.errors import NotFound
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.when import decode_periods, is_over
from graphsvc.records import Edge, Evidence, Period

Triple = tuple[int, str, int]
Cache = dict[str, tuple[Hashable, Any]]
MAX_EVIDENCE = 20
_Value = TypeVar("_Value")
_NODE_COLUMNS = "id, slug, page, title, type, role, line, date, status"


class NodeRow(NamedTuple):
    id: int
    slug: str
    page: str
    title: str
    type: str
    role: str
    line: int
    date: str | None
    status: str | None


class Graph:
    def __init__(self, db: apsw.Connection, config: Config, cache: Cache) -> None:
        self.db = db
        self.config = config
        self.schema = config.schema
        meta = dict(db.execute("SELECT key, value FROM meta"))
        self.fingerprint: str = meta["fingerprint"]
        self.position: str | None = meta["position"]  # how much of the change feed it has taken in
        self.generation: int = meta["generation"]  # rises with every change
        self.names_generation: int = meta["names_generation"]  # rises when a node comes, goes, or changes name or type
        self._cache = cache

    def cached(self, name: str, version: Hashable, build: Callable[[], _Value]) -> _Value:
        """What `build` gave for this index, kept for as long as `version` stays the same."""
        kept = self._cache.get(name)
        if kept is None or kept[0] != version:
            kept = self._cache[name] = (version, build())
        value: _Value = kept[1]
        return value

    def find(self, slug: str) -> NodeRow | None:
        row = self.db.execute(f"SELECT {_NODE_COLUMNS} FROM nodes WHERE slug = ?", (slug,)).get
        return NodeRow._make(row) if row else None

    def node(self, slug: str) -> NodeRow:
        if found := self.find(slug):
            return found
        raise no_such_page(slug)

    def nodes(self, ids: Iterable[int]) -> dict[int, NodeRow]:
        select = "SELECT nodes.* FROM json_each(?) AS chosen CROSS JOIN nodes ON nodes.id = chosen.value"
        return {row[0]: NodeRow._make(row) for row in self.rows(_NODE_COLUMNS, select, (json_list(ids),))}

    def rows(self, columns: str, select: str, values: tuple[str | int, ...]) -> list[list[Any]]:
        """These columns of what `select` gives, in no order. They come as one value: each row would give up the GIL."""
        packed = self.db.execute(f"SELECT json_group_array(json_array({columns})) FROM ({select})", values).get
        rows: list[list[Any]] = msgspec.json.decode(packed)
        return rows

    def edges(self, triples: Iterable[Triple]) -> dict[Triple, Edge]:
        """Those of the triples that are edges, with their periods and evidence."""
        rows = list(
            self.db.execute(
                "SELECT source, edges.type, target, sources.slug, targets.slug, periods, evidence"
                " FROM json_each(?) AS chosen CROSS JOIN edges"
                " ON source = chosen.value ->> 0 AND edges.type = chosen.value ->> 1 AND target = chosen.value ->> 2"
                " CROSS JOIN nodes AS sources ON sources.id = source"
                " CROSS JOIN nodes AS targets ON targets.id = target",
                (json_list(triples),),
            )
        )
        cited = [msgspec.json.decode(row[6])[:MAX_EVIDENCE] for row in rows]
        evidence = self._evidence(claim_id for ids in cited for claim_id in ids)
        today = date.today().isoformat()
        edges = {}
        for (source, relation, target, source_slug, target_slug, stored, _), ids in zip(rows, cited, strict=True):
            periods = [Period(each.since, each.until, is_over(each, today)) for each in decode_periods(stored)]
            last = periods[-1]
            proof = list(dict.fromkeys(evidence[claim_id] for claim_id in ids))
            edges[source, relation, target] = Edge(
                source_slug, relation, target_slug, last.since, last.until, last.ended, periods, proof
            )
        return edges

    def _evidence(self, ids: Iterable[int]) -> dict[int, Evidence]:
        rows = self.db.execute(
            "SELECT claims.id, slug, claim FROM json_each(?) AS chosen CROSS JOIN claims ON claims.id = chosen.value"
            f" CROSS JOIN nodes ON nodes.id = claims.id >> {claims.POSITION_BITS}",
            (json_list(ids),),
        )
        evidence = {}
        for claim_id, page, encoded in rows:
            claim = claims.decode_claim(encoded)
            evidence[claim_id] = Evidence(page, claim.line, claim.text, claim.rule)
        return evidence


def no_such_page(slug: str) -> NotFound:
    """One wording for a page that is missing and a page that is hidden."""
    return NotFound(f"There is no page {slug!r}. A slug is the file's path without .md, exactly as spelled.")
