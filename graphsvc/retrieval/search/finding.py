"""Hybrid search as a step in answering: a decision by its topic, or a condition on some answers."""

from collections.abc import Collection
from typing import NamedTuple

from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.filters import matching
from graphsvc.retrieval.search.fusion import Fusion
from graphsvc.retrieval.search.options import Filters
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
    fusion = Fusion(graph, text, limit, among)
    fusion.add_text()
    if vectors:
        fusion.add_vector(vectors)
    scores = fusion.scores()
    return [
        Hit(node, scores[node], coverage, fusion.near[node].similarity if node in fusion.near else None)
        for node, coverage in fusion.words.coverage(list(scores)[:limit]).items()
    ]
