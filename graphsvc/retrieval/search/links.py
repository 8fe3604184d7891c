"""What the graph adds to a reading list: the pages near those that a question names or that lead the results."""

from collections.abc import Collection, Iterable

import msgspec

from extractors.model import Role
from extractors.schema import UNTYPED
from graphsvc.index.claims import pair_key
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.when import When
from graphsvc.retrieval.search.results import Related

MOST_RELATED = 25  # for each result

_LINKS = f"""
SELECT nodes.id, slug, title, nodes.type, summary, step FROM (
    SELECT target AS other, type AS relation, '>' || type AS step, periods FROM edges WHERE source = :node
    UNION ALL SELECT source, type, '<' || type, periods FROM edges WHERE target = :node
) CROSS JOIN nodes ON nodes.id = other CROSS JOIN details ON details.node = other
WHERE {{condition}} AND role = '{Role.CONTENT}' ORDER BY relation = :untyped, step GLOB '<*', step, slug LIMIT +:most
"""


def linked_with(graph: Graph, seeds: Collection[int], candidates: Iterable[int]) -> list[int]:
    """Those of the candidates that share an edge with a seed, in the same order. A hub costs no more than a leaf."""
    pairs = [(node, pair_key(seed, node)) for node in candidates for seed in seeds if seed != node]
    linked = graph.db.execute(
        "SELECT json_group_array(value ->> 0) FROM json_each(?)"
        " WHERE EXISTS (SELECT 1 FROM edges WHERE pair = value ->> 1)",
        (json_list(pairs),),
    ).get
    return list(dict.fromkeys(msgspec.json.decode(linked)))


def around(graph: Graph, node: int, most: int) -> list[int]:
    return [other for other, _ in _links(graph, node, most)]


def relations(graph: Graph, node: int, names: Collection[str] | None) -> list[Related]:
    """The node's current edges of these types, or of any but the untyped. One too many shows that there are more."""
    return [related for _, related in _links(graph, node, MOST_RELATED + 1, typed=names is None, names=names)]


def neighbours(graph: Graph, node: int, hops: int) -> list[Related]:
    """Nearest first, and each once. One too many shows that there are more."""
    found: dict[int, Related] = {}
    frontier = [node]
    for _ in range(hops):
        reached = len(found)
        for start in frontier:
            for other, related in _links(graph, start, 4 * MOST_RELATED):
                if other != node and other not in found:
                    related.via = found[start].slug if start in found else None
                    found[other] = related
                if len(found) > MOST_RELATED:
                    return list(found.values())
        frontier = list(found)[reached:]
    return list(found.values())


def _links(
    graph: Graph, node: int, most: int, *, typed: bool = False, names: Collection[str] | None = None
) -> list[tuple[int, Related]]:
    """Typed before untyped, and outgoing before incoming."""
    conditions = [When().sql()]
    if typed:
        conditions.append("relation != :untyped")
    if names is not None:
        conditions.append("relation IN (SELECT value FROM json_each(:names))")
    values = {"node": node, "most": most, "untyped": UNTYPED, "names": json_list(names or ())}
    rows = graph.db.execute(_LINKS.format(condition=" AND ".join(conditions)), values)
    return [(row[0], Related(*row[1:])) for row in rows]
