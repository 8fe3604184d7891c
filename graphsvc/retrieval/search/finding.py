"""Hybrid search as a step in answering: a decision by its topic, or a condition on some answers."""

from collections.abc import Collection
from typing import NamedTuple

from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.filters import matching
from graphsvc.retrieval.search.fusion import DEPTH, best_first, fuse, ranks_of
from graphsvc.retrieval.search.options import Filters
from graphsvc.retrieval.search.text import TextSearch
from graphsvc.retrieval.vectors import Vectors


class Hit(NamedTuple):
    """Something always ranks first, so it is `coverage` and `similarity` that tell a match from noise."""

    id: int
    score: float
    coverage: float  # the share of the words that the node holds, from 0 to 1, where rare words count for more
    similarity: float | None  # the cosine with its nearest passage; None without a vector


def find(
    graph: Graph,
    text: str,
    vectors: Vectors | None,
    *,
    types: Collection[str] = (),
    among: Collection[int] | None = None,
    limit: int = 10,
) -> list[Hit]:
    """The nodes that best match a text, whether or not they are still current."""
    if (typed := matching(graph, Filters(type=tuple(types)))) is not None:
        among = typed if among is None else typed.intersection(among)
    depth = max(DEPTH, limit)
    words = TextSearch(graph, text)
    near = vectors.nearest(graph, text, depth, among) if vectors else {}
    by_meaning = best_first(graph, {node: match.score for node, match in near.items()})
    scores = best_first(graph, fuse({"text": ranks_of(words.best(depth, among)), "vector": ranks_of(by_meaning)}))
    return [
        Hit(node, scores[node], coverage, near[node].similarity if node in near else None)
        for node, coverage in words.coverage(list(scores)[:limit]).items()
    ]
