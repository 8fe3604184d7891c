"""BM25 from FTS5, over whole nodes and the stretches of long ones."""

import math
from collections.abc import Collection
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from graphsvc.index.database import json_list
from graphsvc.index.fulltext import STRETCH_BITS, STRETCH_MASK
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.terms import Term, terms_of

_Ids = NDArray[np.int64]
_SCORE = "-bm25(words, 4.0, 1.0, 1.0)"  # names, fields, body
_SCALE = 1e12  # whole numbers cross from SQLite much faster than floats
_UNKNOWN = np.zeros(0, np.int64)
_KNOWN_ROWS = 10_000_000  # if every term were as common as it may be; most are far rarer
_COMMON_TERMS = 3
_SCORED_ROWS = 1000  # scoring a row costs ten times as much as listing it, so past this they are sifted first


class TextSearch:
    def __init__(self, graph: Graph, text: str) -> None:
        self._db = graph.db
        total = self._db.execute("SELECT total(rows) FROM population").get
        # A term that a quarter of a large vault holds costs the most and says the least, so it is left out.
        self._too_common = max(int(total) // 4, _SCORED_ROWS)
        self._known: dict[str, _Ids | None] = graph.cached("postings", graph.generation, dict)
        self._postings = {term: self._rows_with(term.phrase) for term in terms_of(text)}
        self._rows = {term: self._too_common if rows is None else len(rows) for term, rows in self._postings.items()}
        self._weights = {term: math.log(1 + (total - rows + 0.5) / (rows + 0.5)) for term, rows in self._rows.items()}
        self.weights = {term: weight for term, weight in self._weights.items() if self._rows[term]}  # those that occur
        self.stretches: dict[int, int] = {}  # the best of each long node that `best` has given, from 0

    def best(self, depth: int, among: Collection[int] | None) -> dict[int, float]:
        """Each node's score is that of its best row. They come best first, and ties go by slug."""
        if not self.weights:
            return {}
        for phrases in self._attempts():
            rows, scores = self._score(phrases, self._sift(phrases, depth, among))
            if len(rows) >= depth:
                break
        order = np.argsort(-scores, kind="stable")
        rows, scores = rows[order], scores[order]
        nodes, firsts = np.unique(rows >> STRETCH_BITS, return_index=True)
        if len(nodes) > depth:
            kept = scores[firsts] >= scores[np.partition(firsts, depth - 1)[depth - 1]]
            nodes, firsts = nodes[kept], firsts[kept]
        best = self._db.execute(
            "SELECT json_group_array(json_array(node, score)) FROM (SELECT nodes.id AS node, value ->> 1 AS score"
            " FROM json_each(?) CROSS JOIN nodes ON nodes.id = value ->> 0 ORDER BY score DESC, slug LIMIT ?)",
            (json_list(zip(nodes.tolist(), scores[firsts].tolist(), strict=True)), depth),
        ).get
        for row in np.lexsort((rows, -scores)) if (rows & STRETCH_MASK).any() else ():
            if stretch := int(rows[row]) & STRETCH_MASK:
                self.stretches.setdefault(int(rows[row]) >> STRETCH_BITS, stretch - 1)
        return {node: score / _SCALE for node, score in msgspec.json.decode(best)}

    def coverage(self, ids: Collection[int]) -> dict[int, float]:
        """The share of the terms that each node holds, where a rare term counts for more."""
        shares = dict.fromkeys(ids, 0.0)
        total = sum(self._weights.values())
        rows = json_list(node << STRETCH_BITS for node in ids)
        for term, weight in self.weights.items():
            # A seek for each row beats a pass over the term's rows only when those are many.
            column = "rowid" if self._rows[term] > 200 * len(ids) else "+rowid"
            select = f"SELECT rowid FROM words WHERE words MATCH ? AND {column} IN (SELECT value FROM json_each(?))"
            for (row,) in self._db.execute(select, (term.phrase, rows)):
                shares[row >> STRETCH_BITS] += weight / total
        return {node: round(share, 4) for node, share in shares.items()}

    def _rows_with(self, phrase: str) -> _Ids | None:
        """None if they are too many. Questions share most of their words, so this is kept until the next write."""
        if (rows := self._known.get(phrase, _UNKNOWN)) is _UNKNOWN:
            if len(self._known) > _KNOWN_ROWS // self._too_common:
                self._known.clear()
            listed = self._list(phrase, self._too_common)
            rows = self._known[phrase] = listed if len(listed) < self._too_common else None
        return rows

    def _list(self, phrase: str, limit: int = -1) -> _Ids:
        select = "SELECT json_group_array(rowid) FROM (SELECT rowid FROM words WHERE words MATCH ? LIMIT ?)"
        return _array(self._db.execute(select, (phrase, limit)).get)

    def _attempts(self) -> list[dict[str, Term]]:
        """Where every term is too common, only the nodes that are named for one stand out, if there are enough."""
        if telling := {term.phrase: term for term in self.weights if self._rows[term] < self._too_common}:
            return [telling]
        few = list(self.weights)[:_COMMON_TERMS]
        return [{f"names: {term.phrase}": term for term in few}, {term.phrase: term for term in few}]

    def _sift(self, phrases: dict[str, Term], depth: int, among: Collection[int] | None) -> _Ids | None:
        """The rows that hold the most and rarest of the terms, with all that tie. None stands for every row."""
        terms = phrases.values()
        if among is None and (len(terms) == 1 or sum(self._rows[term] for term in terms) <= _SCORED_ROWS):
            return None
        listed = [
            self._list(phrase) if (known := self._postings[term]) is None else known for phrase, term in phrases.items()
        ]
        rows = np.concatenate(listed)
        weights = np.repeat([round(1000 * self.weights[term]) for term in terms], [len(each) for each in listed])
        if among is not None:
            passing = np.isin(rows >> STRETCH_BITS, np.fromiter(among, np.int64, len(among)))
            rows, weights = rows[passing], weights[passing]
        order = np.argsort(rows, kind="stable")
        firsts = np.flatnonzero(np.diff(rows[order], prepend=-1))
        rows, held = rows[order[firsts]], np.add.reduceat(weights[order], firsts)
        whole = held[rows & STRETCH_MASK == 0]
        wanted = max(_SCORED_ROWS // 4, 2 * depth)
        return rows if len(whole) <= wanted else rows[held >= np.partition(whole, -wanted)[-wanted]]

    def _score(self, phrases: Collection[str], rows: _Ids | None) -> tuple[_Ids, _Ids]:
        # With `+`, FTS5 does not run the query anew for each row. The LIMIT keeps bm25 out of the aggregate.
        sifted = "" if rows is None else "AND +rowid IN (SELECT value FROM json_each(:rows))"
        found, scores = self._db.execute(
            "SELECT json_group_array(row), json_group_array(score) FROM (SELECT rowid AS row,"
            f" CAST({_SCALE} * {_SCORE} AS INTEGER) AS score FROM words WHERE words MATCH :terms {sifted} LIMIT -1)",
            {
                "terms": " OR ".join(phrases),
                "rows": None if rows is None else json_list(rows.tolist()),
            },
        ).get
        return _array(found), _array(scores)


def _array(listed: Any) -> _Ids:
    return np.array(msgspec.json.decode(listed), np.int64)
