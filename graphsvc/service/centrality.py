"""The pages that hold the graph together, and the groups that they fall into."""

from typing import TYPE_CHECKING

from msgspec import Struct

from extractors.model import Role
from extractors.schema import UNTYPED
from graphsvc.index.graph import Graph
from graphsvc.service.core import Service
from graphsvc.service.subgraph import PageCard, cards, triples_among

if TYPE_CHECKING:
    import networkx

MAX_SURVEYED = 2000
_MOST_EDGES = 20_000
_MOST_RANKED = 10
_MOST_COMMUNITIES = 12
_MOST_MEMBERS = 40
_PLAIN_LINK_WEIGHT = 0.3
_TOTAL_WEIGHT = 1 << 22
_PADDING = -1
_DAMPING = 0.85
_ROUNDS = 80  # which leave an error of about _DAMPING ** _ROUNDS


class Hubs(Struct):
    pages: list[PageCard]


class Ranked(Struct):
    page: PageCard
    pagerank: float


class Community(Struct):
    """`members` are the first of its `size` pages by PageRank."""

    size: int
    members: list[PageCard]


class Communities(Struct):
    """Worked out on the `surveyed` pages that have the most edges. The largest communities come first."""

    surveyed: int
    hubs: list[Ranked]
    communities: list[Community]


def hubs(service: Service, kind: str | None, limit: int) -> Hubs:
    with service.reading() as graph:
        return Hubs(cards(graph, _best_connected(graph, kind)[:limit]))


def communities(service: Service) -> Communities:
    with service.reading() as graph:
        return graph.cached("communities", graph.generation, lambda: _survey(graph))


def _best_connected(graph: Graph, kind: str | None) -> list[int]:
    """Catalogues link to everything and say nothing, so they are left out."""

    def rank() -> list[int]:
        rows = graph.db.execute(
            "SELECT id FROM nodes WHERE role = ?1 AND (?2 IS NULL OR type = ?2) ORDER BY"
            " (SELECT count(*) FROM edges WHERE source = id) + (SELECT count(*) FROM edges WHERE target = id) DESC,"
            " slug LIMIT +?3",
            (Role.CONTENT, kind, MAX_SURVEYED),
        )
        return [node for (node,) in rows]

    # A caller can make up any number of types, and only the declared ones are kept.
    is_kept = kind is None or kind in graph.schema.types
    return graph.cached(f"hubs {kind or ''}", graph.generation, rank) if is_kept else rank()


def _survey(graph: Graph) -> Communities:
    import networkx

    # Pages go by their place in this list, so that the result does not depend on row ids.
    ids = _best_connected(graph, None)
    place = {node: position for position, node in enumerate(ids)}
    network: networkx.Graph[int] = networkx.Graph()
    for source, relation, target in reversed(triples_among(graph, ids)[:_MOST_EDGES]):
        network.add_edge(place[source], place[target], weight=_PLAIN_LINK_WEIGHT if relation == UNTYPED else 1)
    if not network:
        return Communities(len(ids), [], [])
    rank = pagerank(network)

    def by_rank(group: set[int]) -> list[int]:
        return sorted(group, key=lambda position: (-rank[position], position))

    def described(positions: list[int]) -> list[PageCard]:
        return cards(graph, [ids[position] for position in positions])

    groups = sorted(_louvain(network), key=lambda each: (-len(each), min(each)))
    best = by_rank(set(network))[:_MOST_RANKED]
    return Communities(
        len(ids),
        [Ranked(page, round(rank[position], 6)) for position, page in zip(best, described(best), strict=True)],
        [Community(len(group), described(by_rank(group)[:_MOST_MEMBERS])) for group in groups[:_MOST_COMMUNITIES]],
    )


def pagerank(network: "networkx.Graph[int]") -> dict[int, float]:
    """Of nodes that all have an edge. The one in networkx needs scipy, which would stay in the server's memory."""
    import numpy as np

    links = np.array(
        [(one, other, link["weight"]) for one, near in network.adjacency() for other, link in near.items()]
    )
    nodes, ends = np.unique(links[:, :2].astype(int), return_inverse=True)
    (sources, targets), weights = ends.T, links[:, 2]
    shares = weights / np.bincount(sources, weights)[sources]
    rank = np.full(len(nodes), 1 / len(nodes))
    for _ in range(_ROUNDS):
        rank = (1 - _DAMPING) / len(nodes) + _DAMPING * np.bincount(targets, rank[sources] * shares)
    return dict(zip(nodes.tolist(), rank.tolist(), strict=True))


def _louvain(network: "networkx.Graph[int]") -> list[set[int]]:
    """Rounding can make networkx move a page between two equally good groups for ever.

    With whole weights that add up to a power of two, its arithmetic is exact.
    """
    import networkx

    scale = _TOTAL_WEIGHT / network.size("weight")
    exact: networkx.Graph[int] = networkx.Graph()
    for one, other, attributes in network.edges(data=True):
        exact.add_edge(one, other, weight=int(attributes["weight"] * scale))
    exact.add_edge(_PADDING, _PADDING, weight=_TOTAL_WEIGHT - exact.size("weight"))
    return [group for group in networkx.community.louvain_communities(exact, seed=0) if _PADDING not in group]
