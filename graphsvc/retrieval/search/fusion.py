"""Reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from graphsvc.index.graph import Graph

DEPTH = 40  # how many nodes each arm ranks, unless more are asked for
_OFFSET = 5
_WEIGHTS = {"text": 1.0, "vector": 1.0, "graph": 0.3}

Ranks = dict[str, dict[int, int]]  # for each arm, the rank of each node from 1


def ranks_of(ordered: Iterable[int]) -> dict[int, int]:
    return {node: rank for rank, node in enumerate(ordered, 1)}


def fuse(ranks: Ranks) -> dict[int, float]:
    """A node that is first in all three arms scores 1."""
    scores: defaultdict[int, float] = defaultdict(float)
    scale = (_OFFSET + 1) / sum(_WEIGHTS.values())
    for arm, ranked in ranks.items():
        for node, rank in ranked.items():
            scores[node] += scale * _WEIGHTS[arm] / (_OFFSET + rank)
    return dict(scores)


def best_first(graph: Graph, scores: Mapping[int, float]) -> dict[int, float]:
    """Ties go by slug, because ids depend on the order of writes. A node that this snapshot lacks is left out."""
    nodes = graph.nodes(scores)
    return {node: scores[node] for node in sorted(nodes, key=lambda node: (-scores[node], nodes[node].slug))}
