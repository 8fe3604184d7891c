"""Whether a page is still current, and what has taken its place."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, NodeRow

SUPERSEDED = "superseded"
STALE = "stale"
STALE_AFTER = "stale_after"
_RETIRED = (SUPERSEDED, "deprecated")

Successors = dict[int, list[NodeRow]]  # the nodes that directly replace each one, newest first


class Standing(NamedTuple):
    status: str | None  # `superseded` or `stale` where that is so, else as stated
    successor: NodeRow | None  # the newest of those that nothing has replaced in turn
    stale_after: str | None


def standing(graph: Graph, ids: Iterable[int]) -> dict[int, Standing]:
    rows = list(
        graph.db.execute(
            "SELECT nodes.id, status, (SELECT min(magnitude) FROM facets WHERE node = nodes.id AND facets.key = ?)"
            " FROM json_each(?) AS chosen CROSS JOIN nodes ON nodes.id = chosen.value",
            (STALE_AFTER, json_list(ids)),
        )
    )
    successors = successors_of(graph, [row[0] for row in rows])
    today = date.today().isoformat()
    found = {}
    for node, status, magnitude in rows:
        stale_after = f"{magnitude:.0f}" if isinstance(magnitude, float) else magnitude
        if node in successors or (status or "").startswith((SUPERSEDED, "superceded")):
            status = SUPERSEDED
        elif stale_after and stale_after < today[: len(stale_after)] and status not in _RETIRED:
            status = STALE
        later = (each for each in _newest_first(successors, node, set()) if each.id not in successors)
        found[node] = Standing(status, max(later, key=_recency, default=None), stale_after)
    return found


def succession_relations(graph: Graph) -> str:
    return json_list(name for name, relation in graph.schema.relations.items() if relation.succession)


def successors_of(graph: Graph, ids: Collection[int]) -> Successors:
    """For those of the nodes that have been replaced, and for their successors in turn."""
    successors: Successors = {}
    relations, seen, frontier = succession_relations(graph), set(ids), set(ids)
    while pairs := list(
        graph.db.execute(
            "SELECT DISTINCT target, source FROM json_each(?) AS chosen CROSS JOIN json_each(?) AS relation"
            " CROSS JOIN edges ON target = chosen.value AND edges.type = relation.value",
            (json_list(frontier), relations),
        )
    ):
        nodes = graph.nodes({newer for _, newer in pairs})
        for older, newer in sorted(pairs, key=lambda pair: _recency(nodes[pair[1]]), reverse=True):
            successors.setdefault(older, []).append(nodes[newer])
        frontier = nodes.keys() - seen
        seen |= frontier
    return successors


def successors_first(
    graph: Graph, scores: dict[int, float], limit: int, may_enter: Callable[[int], bool]
) -> dict[int, float]:
    """The first `limit` of a ranking, where what replaces a page comes just before it, with its score.

    The end of a chain is brought in even if it was not ranked: a new decision often shares few words with the old.
    """
    best = list(scores)[:limit]
    successors = successors_of(graph, best)
    ordered: dict[int, float] = {}
    visited: set[int] = set()
    for node in best:
        for newer in _newest_first(successors, node, visited):
            if (newer.id in scores or newer.id not in successors) and may_enter(newer.id):
                ordered.setdefault(newer.id, scores[node])
        ordered.setdefault(node, scores[node])
    return dict(list(ordered.items())[:limit])


def _newest_first(successors: Successors, node: int, visited: set[int]) -> Iterator[NodeRow]:
    """All that comes after a node, each before the ones that it replaces. A cycle is gone round once."""
    visited.add(node)
    path: list[tuple[NodeRow | None, Iterator[NodeRow]]] = [(None, iter(successors.get(node, ())))]
    while path:
        newer = next((each for each in path[-1][1] if each.id not in visited), None)
        if newer:
            visited.add(newer.id)
            path.append((newer, iter(successors.get(newer.id, ()))))
        elif done := path.pop()[0]:
            yield done


def _recency(node: NodeRow) -> tuple[str, str]:
    return node.date or "", node.slug
