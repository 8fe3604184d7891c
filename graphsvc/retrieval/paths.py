"""How two pages are connected: the best few paths, by stated relations and around hubs."""

import math
from itertools import islice, pairwise

from extractors.model import Role
from extractors.schema import UNTYPED
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.when import When

MAX_PATH_LENGTH = 6
_UNTYPED_COST = 4.0
_EDGES_A_LEVEL = 20_000
_PATHS_TRIED = 60


class _Side:
    """The pages around one end, widened a level at a time."""

    def __init__(self, origin: int) -> None:
        self.distance = {origin: 0}
        self.frontier = [origin]
        self.edges: set[Triple] = set()
        self.radius = 0

    def widen(self, graph: Graph, condition: str) -> None:
        self.radius += 1
        degrees = _degrees(graph, self.frontier)
        nodes = graph.nodes(self.frontier)
        passable = [node for node in nodes.values() if node.role == Role.CONTENT or self.radius == 1]
        self.frontier = []
        allowance = _EDGES_A_LEVEL
        # Hubs come last, so they are what is left out when the level is too large.
        for node in sorted(passable, key=lambda node: (degrees[node.id], node.slug)):
            if allowance < 0:
                break
            allowance -= degrees[node.id]
            for source, relation, target in graph.db.execute(
                f"SELECT source, type, target FROM edges WHERE source = ?1 AND {condition}"
                f" UNION ALL SELECT source, type, target FROM edges WHERE target = ?1 AND {condition}",
                (node.id,),
            ):
                self.edges.add((source, relation, target))
                if (far := target if source == node.id else source) not in self.distance:
                    self.distance[far] = self.radius
                    self.frontier.append(far)

    def leading_to(self, goals: set[int]) -> set[Triple]:
        """The edges on shortest ways from the origin to these pages."""
        kept, wanted = set(), set(goals)
        for edge in sorted(self.edges, key=lambda edge: -max(self.distance[edge[0]], self.distance[edge[2]])):
            near, far = sorted((edge[0], edge[2]), key=self.distance.__getitem__)
            if far in wanted and self.distance[near] < self.distance[far]:
                kept.add(edge)
                wanted.add(near)
        return kept


def connect(
    graph: Graph, source: int, target: int, when: When, limit: int, max_length: int = MAX_PATH_LENGTH
) -> list[list[Triple]]:
    """Paths from `source` to `target` along edges in either direction, best first."""
    if source == target:
        return []
    stated = _between(graph, source, target, f"type != '{UNTYPED}' AND {when.sql()}", max_length)
    edges = stated | _between(graph, source, target, when.sql(), min(max_length, 2) if stated else max_length)
    return _best_paths(graph, edges, source, target, limit, max_length) if edges else []


def _between(graph: Graph, source: int, target: int, condition: str, max_length: int) -> set[Triple]:
    """The edges of the shortest paths, and of those one edge longer."""
    sides = _Side(source), _Side(target)
    met: set[int] = set()
    for _ in range(max_length):
        last = bool(met)
        growing = [side for side in sides if side.frontier]
        if len(growing) < len(sides) and not met:
            break
        if growing:
            min(growing, key=lambda side: len(side.frontier)).widen(graph, condition)
        shared = graph.nodes(sides[0].distance.keys() & sides[1].distance.keys()).values()
        met = {node.id for node in shared if node.role == Role.CONTENT or node.id in (source, target)}
        if last:
            break
    return sides[0].leading_to(met) | sides[1].leading_to(met)


def _best_paths(
    graph: Graph, edges: set[Triple], source: int, target: int, limit: int, max_length: int
) -> list[list[Triple]]:
    import networkx

    nodes = graph.nodes({end for edge in edges for end in (edge[0], edge[2])})
    # Passing through a page costs more the more edges it has: that two people know the same hub says little.
    toll = {node: math.log2(degree) / 4 for node, degree in _degrees(graph, list(nodes)).items()}
    network: networkx.Graph[str] = networkx.Graph()
    for edge in sorted(edges, key=lambda edge: (edge[1] == UNTYPED, nodes[edge[0]].slug, edge[1], nodes[edge[2]].slug)):
        near, far = nodes[edge[0]], nodes[edge[2]]
        if not network.has_edge(near.slug, far.slug):
            cost = (_UNTYPED_COST if edge[1] == UNTYPED else 1) + toll[near.id] + toll[far.id]
            network.add_edge(near.slug, far.slug, cost=cost, edge=edge)
    ranked = networkx.shortest_simple_paths(network, nodes[source].slug, nodes[target].slug, weight="cost")
    short = (path for path in islice(ranked, _PATHS_TRIED) if len(path) <= max_length + 1)
    return [[network.edges[pair]["edge"] for pair in pairwise(path)] for path in islice(short, limit)]


def _degrees(graph: Graph, nodes: list[int]) -> dict[int, int]:
    return dict(
        graph.db.execute(
            "SELECT value, (SELECT count(*) FROM edges WHERE source = value)"
            " + (SELECT count(*) FROM edges WHERE target = value) FROM json_each(?)",
            (json_list(nodes),),
        )
    )
