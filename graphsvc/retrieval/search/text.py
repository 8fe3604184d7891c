"""BM25 from FTS5, over whole nodes and the stretches of long ones."""

import math
from collections.abc import Collection

import msgspec
import numpy as np

from graphsvc.index.database import json_list
from graphsvc.index.fulltext import STRETCH_BITS, STRETCH_MASK
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.postings import Ids, Postings, as_ids
from graphsvc.retrieval.search.terms import Term, terms_of

_SCORE = "-bm25(words, 4.0, 1.0, 1.0)"  # names, fields, body
_SCALE = 1e12  # whole numbers cross from SQLite much faster than floats
_COMMON_TERMS = 3
_SCORED_ROWS = 1000  # scoring a row costs ten times as much as listing it, so past this they are sifted first


class TextSearch:
    def __init__(self, graph: Graph, text: str) -> None:
        self._db = graph.db
        total = self._db.execute("SELECT total(rows) FROM population").get
        # A term that a quarter of a large vault holds costs the most and says the least, so it is left out.
        self._too_common = max(int(total) // 4, _SCORED_ROWS)
        self._postings = Postings(graph)
        self._listed = {term: self._postings.first(term.phrase, self._too_common) for term in terms_of(text)}
        self._rows = {term: len(rows) for term, rows in self._listed.items()}
        self._weights = {term: math.log(1 + (total - rows + 0.5) / (rows + 0.5)) for term, rows in self._rows.items()}
        self.weights = {term: weight for term, weight in self._weights.items() if self._rows[term]}  # those that occur
        self.stretches: dict[int, int] = {}  # the best of each long node that `best` has given, from 0

    def best(self, depth: int, among: Collection[int] | None, needed: int | None = None) -> dict[int, float]:
        """Each node's score is that of its best row. They come best first, and ties go by slug.

        Past the first `needed`, nodes that are only filler may be left out.
        """
        if not self.weights:
            return {}
        for phrases in self._attempts():
            rows, scores = self._score(phrases, self._sift(phrases, depth, needed or depth, among))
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
            " FROM json_each(?) CROSS JOIN nodes ON nodes.id = value ->> 0 ORDER BY score DESC, slug LIMIT +?)",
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

    def _attempts(self) -> list[dict[str, Term]]:
        """Where every term is too common, only the nodes that are named for one stand out, if there are enough."""
        if telling := {term.phrase: term for term in self.weights if self._rows[term] < self._too_common}:
            return [telling]
        few = list(self.weights)[:_COMMON_TERMS]
        return [{f"names: {term.phrase}": term for term in few}, {term.phrase: term for term in few}]

    def _sift(self, phrases: dict[str, Term], depth: int, needed: int, among: Collection[int] | None) -> Ids | None:
        """The rows that hold the most and rarest of the terms. Those that tie stay or go together.

        None stands for every row.
        """
        terms = phrases.values()
        if among is None and (len(terms) == 1 or sum(self._rows[term] for term in terms) <= _SCORED_ROWS):
            return None
        listed = [
            self._listed[term] if self._rows[term] < self._too_common else self._postings.read(phrase)
            for phrase, term in phrases.items()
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
        if len(whole) <= wanted:
            return rows
        cut = np.partition(whole, -wanted)[-wanted]
        # A crowd that ties on a common word or two is only filler, if there are pages that hold more.
        is_filler = among is None and (whole == cut).sum() > wanted and (whole > cut).sum() >= needed
        sifted: Ids = rows[held > cut if is_filler else held >= cut]
        return sifted

    def _score(self, phrases: Collection[str], rows: Ids | None) -> tuple[Ids, Ids]:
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
        return as_ids(found), as_ids(scores)
