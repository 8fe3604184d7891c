"""Ranks from each arm, and their reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from extractors.model import Role
from graphsvc.index.graph import Graph, NodeRow
from graphsvc.index.restated import pages_of_restated
from graphsvc.retrieval.search.kinds import type_factors
from graphsvc.retrieval.search.passages import Passages
from graphsvc.retrieval.search.text import TextSearch
from graphsvc.retrieval.vectors import Match, Vectors

DEPTH = 30  # how many nodes each arm ranks, unless more are asked for
# The usual offset of 60 lets two middling ranks beat a first, and the arms are each right where the other is blind.
_OFFSET = 2
_WEIGHTS = {"text": 1.2, "vector": 1.0, "graph": 0.3, "rerank": 2.0}
_READ_CLOSELY = 10
_PASSAGE_WEIGHT = 0.4
_TYPE_SAMPLE = 10
_NOT_CONTENT = 0.4  # a catalogue or a template has the words of many questions, and the answer to none


class Fusion:
    """Gathers the arms of one search."""

    def __init__(self, graph: Graph, text: str, depth: int, among: Collection[int] | None) -> None:
        self._graph = graph
        self._text = text
        self._depth = max(DEPTH, depth)
        self._needed = max(_READ_CLOSELY, depth)
        self._among = among
        self.words = TextSearch(graph, text)
        self.passages = Passages(graph, self.words)
        self.near: dict[int, Match] = {}
        self.nodes: dict[int, NodeRow] = {}
        self.ranks: dict[str, dict[int, int]] = {}  # for each arm, the rank of each node from 1

    def add(self, arm: str, ordered: Iterable[int]) -> None:
        ids = list(ordered)
        self.load(ids)
        entries = [node for node in ids if (row := self.nodes.get(node)) and row.slug != row.page]
        if pages := entries and pages_of_restated(self._graph, entries):
            shown = dict.fromkeys(pages.get(node, node) for node in ids)
            ids = [node for node in shown if self._among is None or node in self._among]
            self.load(ids)
        self.ranks[arm] = {node: rank for rank, node in enumerate(ids, 1)}

    def load(self, ids: Iterable[int]) -> None:
        if missing := [node for node in ids if node not in self.nodes]:
            self.nodes |= self._graph.nodes(missing)

    def add_text(self) -> None:
        scores = self.words.best(self._depth, self._among, self._needed)
        leaders = self.passages.by_words(islice(scores, _READ_CLOSELY))
        if best_passage := max((best.score for best in leaders.values()), default=0):
            scale = _PASSAGE_WEIGHT * max(scores.values()) / best_passage
            scores |= {node: scores[node] + scale * best.score for node, best in leaders.items()}
        self.add("text", sorted(scores, key=lambda node: -scores[node]))

    def add_vector(self, vectors: Vectors) -> None:
        self.near = vectors.nearest(self._graph, self._text, self._depth, self._among)
        scores = {node: match.score for node, match in self.near.items()}
        self.add("vector", islice(self._best_first(scores), self._depth))

    def scores(self) -> dict[int, float]:
        """Best first, and all below 1."""
        scores: defaultdict[int, float] = defaultdict(float)
        for arm, ranked in self.ranks.items():
            for node, rank in ranked.items():
                scores[node] += _WEIGHTS[arm] / (_OFFSET + rank)
        nearest = (self.nodes[node].type for node in islice(self.ranks.get("vector", ()), _TYPE_SAMPLE))
        factors = type_factors(self._graph, self._text, nearest) if len(self.ranks) > 1 else {}
        for node in scores:
            row = self.nodes[node]
            scores[node] *= factors.get(row.type, 1) * (1 if row.role == Role.CONTENT else _NOT_CONTENT)
        return self._best_first({node: score / (1 + score) for node, score in scores.items()})

    def _best_first(self, scores: Mapping[int, float]) -> dict[int, float]:
        """Ties go by slug, because ids depend on the order of writes. A node that this snapshot lacks is left out."""
        self.load(scores)
        known = (node for node in scores if node in self.nodes)
        return {node: scores[node] for node in sorted(known, key=lambda node: (-scores[node], self.nodes[node].slug))}
