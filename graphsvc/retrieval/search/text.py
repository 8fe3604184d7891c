"""The text arm: BM25 over whole nodes and the stretches of long ones."""

import math
from collections.abc import Collection

import msgspec

from graphsvc.index.database import json_list
from graphsvc.index.fulltext import STRETCH_BITS
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.terms import Term, terms_of

_SCORE = "bm25(words, 4.0, 1.0, 1.0)"  # names, fields, body
_NODE = f"(words.rowid >> {STRETCH_BITS})"


class TextSearch:
    def __init__(self, graph: Graph, text: str) -> None:
        self._graph = graph
        self.terms = terms_of(text)
        count = "SELECT count(*) FROM words WHERE words MATCH ?"
        self._rows = {term: graph.db.execute(count, (term.phrase,)).get for term in self.terms}
        self._total = graph.db.execute("SELECT count(*) FROM labels").get

    def weight(self, term: Term) -> float:
        return math.log(1 + (self._total + 1) / (self._rows[term] + 0.5))

    def best(self, depth: int, among: Collection[int] | None) -> dict[int, float]:
        if not self.terms:
            return {}
        within = "" if among is None else f"AND {_NODE} IN (SELECT value FROM json_each(:among))"
        found = self._graph.db.execute(
            f"WITH scored AS MATERIALIZED (SELECT {_NODE} AS node, -{_SCORE} AS score FROM words"
            f" WHERE words MATCH :terms {within}) SELECT json_group_array(json_array(node, score)) FROM"
            " (SELECT node, max(score) AS score FROM scored JOIN nodes ON id = node GROUP BY node"
            " ORDER BY 2 DESC, slug LIMIT :depth)",
            {"terms": " OR ".join(t.phrase for t in self.terms), "among": json_list(among or ()), "depth": depth},
        ).get
        return dict(msgspec.json.decode(found))

    def coverage(self, ids: Collection[int]) -> dict[int, float]:
        """The share of the terms that each node holds, where a rare term counts for more."""
        shares = dict.fromkeys(ids, 0.0)
        total = sum(map(self.weight, self.terms))
        rows = json_list(node << STRETCH_BITS for node in ids)
        select = f"SELECT {_NODE} FROM words WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"
        for term in self.terms:
            for (node,) in self._graph.db.execute(select, (term.phrase, rows)):
                shares[node] += self.weight(term) / total
        return {node: round(share, 4) for node, share in shares.items()}
