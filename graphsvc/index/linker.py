"""Brings claims and edges up to date after nodes and names have changed, touching only what is affected."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

import apsw

from extractors.model import Claim
from graphsvc.config import Config
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Triple
from graphsvc.index.judge import Outcome, judge
from graphsvc.index.lookup import Candidate, Lookup, watch_key
from graphsvc.index.naming import NameKind
from graphsvc.index.pool import Statement, pool
from graphsvc.index.resolve import Resolver
from graphsvc.index.when import encode_periods

_CHUNK = 5000
_BY_PLACE = attrgetter("page", "id")


class Linker:
    """Lives for one transaction. Told what changes as pages are stored; `finish` then does the work."""

    def __init__(self, db: apsw.Connection, config: Config, *, remember: bool) -> None:
        self.touched: set[Triple] = set()  # if `remember`: every edge that may have been added, removed or changed
        self.names_changed = False
        self._db = db
        self._config = config
        self._remember = remember
        self._has_claims = bool(db.execute("SELECT 1 FROM claims LIMIT 1").get)
        self._changed_keys: set[str] = set()
        self._pairs: set[int] = set()
        self._signatures: Counter[tuple[str, str, str]] = Counter()
        db.execute("CREATE TEMP TABLE IF NOT EXISTS unjudged (page INTEGER PRIMARY KEY, claims BLOB)")

    def change_names(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.names_changed = True
            if self._has_claims:
                self._changed_keys.add(watch_key(key))

    def add_claims(self, pages: list[tuple[int, bytes]]) -> None:
        """They wait on disk until every page is in, so that each is resolved once."""
        self._db.executemany("INSERT INTO unjudged VALUES (?, ?)", pages)

    def remove_claims(self, page: int) -> None:
        ids = claims.claim_ids(page)
        removed = self._db.execute("DELETE FROM claims WHERE id BETWEEN ? AND ? RETURNING pair", ids)
        self._pairs.update(pair for (pair,) in removed if pair)
        self._db.execute("DELETE FROM watches WHERE claim BETWEEN ? AND ?", ids)

    def detach(self, node: int) -> None:
        """Drop a node's edges before it goes or changes type. Those that still hold are pooled again."""
        rows = self._db.execute("SELECT pair FROM edges WHERE source = ?1 OR target = ?1", (node,))
        pairs = {pair for (pair,) in rows}
        self._delete_edges(json_list(pairs))
        self._pairs |= pairs

    def finish(self) -> None:
        lookup = Lookup(self._db)
        for chunk in _chunks(self._watching()):
            self._judge(self._withdraw(chunk), lookup)
        self._judge(self._unjudged(), lookup)
        self._db.execute("DELETE FROM unjudged")
        for chunk in _chunks(sorted(self._pairs)):
            self._pool(chunk)
        self._db.executemany(
            "INSERT INTO signatures VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET edges = edges + excluded.edges",
            [(*signature, change) for signature, change in self._signatures.items() if change],
        )
        self._db.execute("DELETE FROM signatures WHERE edges = 0")

    def _watching(self) -> list[int]:
        rows = self._db.execute(
            "SELECT DISTINCT claim FROM json_each(?) AS changed JOIN watches ON watches.key = changed.value ORDER BY 1",
            (json_list(self._changed_keys),),
        )
        return [claim for (claim,) in rows]

    def _withdraw(self, ids: str) -> Iterator[tuple[int, Claim, Candidate]]:
        """Take claims out of the index, to be judged afresh."""
        rows = list(
            self._db.execute(
                "SELECT claims.id, claim, pair, nodes.id, slug, nodes.type, type_known, role"
                " FROM json_each(?) AS chosen JOIN claims ON claims.id = chosen.value"
                f" JOIN nodes ON nodes.id = claims.id >> {claims.POSITION_BITS}",
                (ids,),
            )
        )
        self._db.execute("DELETE FROM claims WHERE id IN (SELECT value FROM json_each(?))", (ids,))
        self._db.execute("DELETE FROM watches WHERE claim IN (SELECT value FROM json_each(?))", (ids,))
        for claim_id, claim, pair, *page in rows:
            if pair:
                self._pairs.add(pair)
            yield claim_id, claims.decode_claim(claim), Candidate._make([*page, NameKind.PATH])

    def _unjudged(self) -> Iterator[tuple[int, Claim, Candidate]]:
        rows = self._db.execute(
            "SELECT claims, id, slug, type, type_known, role FROM unjudged CROSS JOIN nodes ON id = unjudged.page"
        )
        for encoded, *node in rows:
            page = Candidate._make([*node, NameKind.PATH])
            for claim_id, claim in enumerate(claims.decode_claims(encoded), claims.claim_ids(page.id)[0]):
                yield claim_id, claim, page

    def _judge(self, unjudged: Iterator[tuple[int, Claim, Candidate]], lookup: Lookup) -> None:
        resolver, schema = Resolver(lookup, self._config), self._config.schema
        rows: list[tuple[Any, ...]] = []
        watches: list[tuple[int, str]] = []
        for claim_id, claim, page in unjudged:
            lookup.watched.clear()
            outcome, source, target = judge(claim, page, resolver, schema)
            pair = None
            if outcome is Outcome.RESOLVED and source and target:
                pair = claims.pair_key(source, target)
                self._pairs.add(pair)
            rows.append((claim_id, claims.encode(claim), outcome, source, target, pair))
            watches += [(claim_id, key) for key in lookup.watched]
            if len(rows) == _CHUNK:
                self._insert_claims(rows, watches)
                rows, watches = [], []
        self._insert_claims(rows, watches)

    def _insert_claims(self, rows: list[tuple[Any, ...]], watches: list[tuple[int, str]]) -> None:
        self._db.executemany("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._db.executemany("INSERT INTO watches VALUES (?, ?)", watches)

    def _pool(self, pairs: str) -> None:
        self._delete_edges(pairs)
        rows = self._db.execute(
            "SELECT pair, claims.id, slug, source, target, claim FROM json_each(?) AS chosen"
            " CROSS JOIN claims ON pair = chosen.value"
            f" CROSS JOIN nodes ON nodes.id = claims.id >> {claims.POSITION_BITS}",
            (pairs,),
        )
        schema, edges = self._config.schema, []
        for pair, group in groupby(rows, itemgetter(0)):
            statements = [Statement(row[1], row[2], row[3], row[4], claims.decode_claim(row[5])) for row in group]
            statements.sort(key=_BY_PLACE)
            for edge in pool(statements, schema):
                periods, evidence = encode_periods(edge.periods), json_list(edge.evidence)
                edges.append((edge.source, edge.type, edge.target, periods, evidence, pair))
        self._db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?)", edges)
        self._count_signatures(pairs, 1)
        if self._remember:
            self.touched.update(edge[:3] for edge in edges)

    def _delete_edges(self, pairs: str) -> None:
        if not self._has_claims:
            return
        self._count_signatures(pairs, -1)
        removed = list(
            self._db.execute(
                "DELETE FROM edges WHERE pair IN (SELECT value FROM json_each(?)) RETURNING source, type, target",
                (pairs,),
            )
        )
        if self._remember:
            self.touched.update(removed)

    def _count_signatures(self, pairs: str, sign: int) -> None:
        rows = self._db.execute(
            "SELECT edges.type, sources.type, targets.type, count(*) FROM json_each(?) AS chosen"
            " CROSS JOIN edges ON pair = chosen.value CROSS JOIN nodes AS sources ON sources.id = source"
            " CROSS JOIN nodes AS targets ON targets.id = target GROUP BY 1, 2, 3",
            (pairs,),
        )
        for relation, source_type, target_type, count in rows:
            self._signatures[relation, source_type, target_type] += sign * count


def _chunks(numbers: list[int]) -> Iterator[str]:
    return (json_list(numbers[start : start + _CHUNK]) for start in range(0, len(numbers), _CHUNK))
