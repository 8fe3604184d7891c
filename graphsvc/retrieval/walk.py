"""Following steps from some pages, and keeping one path that proves each page reached."""

import time
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from extractors.model import Role
from graphsvc.errors import LimitExceeded
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, NodeRow, Triple
from graphsvc.records import Edge, Evidence
from graphsvc.retrieval.walk_steps import Hop, Move, Repeat

MAX_WALK_EDGES = 500_000
MAX_WALK_SECONDS = 5
_order = attrgetter("depth", "slug")


class Answer(Struct, omit_defaults=True, gc=False):
    """`path` is the edges that prove it, from the start onwards. `quote` is where it meets a condition in words."""

    slug: str
    title: str
    type: str
    path: list[Edge]
    quote: Evidence | None = None


class Visit(Struct, gc=False):
    """A page as a walk reached it: by `edge`, from the visit `before`."""

    slug: str
    id: int
    type: str
    role: str
    before: "Visit | None" = None
    edge: Triple | None = None
    depth: int = 0

    @classmethod
    def at(cls, node: NodeRow) -> "Visit":
        return cls(node.slug, node.id, node.type, node.role)

    @property
    def origin(self) -> "Visit":
        visit = self
        while visit.before:
            visit = visit.before
        return visit

    def path(self) -> list[Triple]:
        edges, visit = [], self
        while visit.before and visit.edge:
            edges.append(visit.edge)
            visit = visit.before
        return edges[::-1]


class Walker:
    """Walks that share one allowance of edges and time.

    Past `max_edges`, if it is given, it stops and `stopped` is set. Past the fixed limits it refuses.
    """

    def __init__(self, graph: Graph, avoid: Collection[int] = (), max_edges: int | None = None) -> None:
        self.stopped = False
        self._graph = graph
        self._avoid = avoid
        self._max_edges = max_edges
        self._followed = 0
        self._deadline = time.monotonic() + MAX_WALK_SECONDS

    def walk(self, starts: Iterable[Visit], hops: Sequence[Hop]) -> list[Visit]:
        """The pages that the hops reach, nearest first and then by slug."""
        frontier = list(starts)
        for position, hop in enumerate(hops):
            frontier = self._take(frontier, hop, share=len(hops) - position)
            if hop.type is not None:
                frontier = [visit for visit in frontier if visit.type == hop.type]
        return sorted(frontier, key=_order)

    def _take(self, frontier: list[Visit], hop: Hop, share: int) -> list[Visit]:
        # Each step still to come keeps its share of `max_edges`, so that a cut walk reaches its last step.
        until = None if self._max_edges is None else self._followed + -(self._followed - self._max_edges) // share
        if hop.repeat is Repeat.ONCE:
            return self._cross(frontier, hop, set(self._avoid), until)[0]
        seen = set(self._avoid)
        if hop.repeat is Repeat.TO_END:
            seen.update(visit.id for visit in frontier)
        reached: list[Visit] = []
        ends: list[Visit] = []
        while frontier:
            frontier, stuck = self._cross(frontier, hop, seen, until)
            reached += frontier
            ends += stuck
        return ends if hop.repeat is Repeat.TO_END else reached

    def _cross(
        self, frontier: list[Visit], hop: Hop, seen: set[int], until: int | None
    ) -> tuple[list[Visit], list[Visit]]:
        """The unseen pages one edge away, which are then seen, and the visits from which no edge leads."""
        execute, query = self._graph.db.execute, _hop_query(hop.moves, hop.when.sql())
        arrivals: dict[int, tuple[Visit, Triple]] = {}
        stuck = []
        for visit in sorted(frontier, key=_order):
            room = (MAX_WALK_EDGES if until is None else until) - self._followed
            # A catalogue links to everything, so a path through one would say nothing.
            passable = visit.role == Role.CONTENT or not visit.depth
            rows = list(execute(f"{query} LIMIT ?2", (visit.id, room + 1))) if passable else []
            if not rows:
                stuck.append(visit)
                continue
            if cut := until is not None and len(rows) > room:
                first = f"SELECT hop.* FROM ({query}) AS hop CROSS JOIN nodes ON id = far ORDER BY slug, 2, 3 LIMIT ?2"
                rows = list(execute(first, (visit.id, room)))
            self._spend(len(rows))
            for far, relation, forward in rows:
                if far not in seen:
                    seen.add(far)
                    arrivals[far] = visit, (visit.id, relation, far) if forward else (far, relation, visit.id)
            if cut:
                self.stopped = True
                break
        return self._visits(arrivals), stuck

    def _visits(self, arrivals: dict[int, tuple[Visit, Triple]]) -> list[Visit]:
        visits = []
        for slug, node, kind, role in self._graph.db.execute(
            "SELECT slug, nodes.id, nodes.type, role FROM json_each(?) CROSS JOIN nodes ON nodes.id = value",
            (json_list(arrivals),),
        ):
            before, edge = arrivals[node]
            visits.append(Visit(slug, node, kind, role, before, edge, before.depth + 1))
        return visits

    def _spend(self, edges: int) -> None:
        self._followed += edges
        if self._followed > MAX_WALK_EDGES or time.monotonic() > self._deadline:
            raise LimitExceeded(
                f"The walk is past its limit of {MAX_WALK_EDGES:,} edges or {MAX_WALK_SECONDS} seconds."
                " Name the relations, take fewer steps, or set max_edges."
            )


def prove(graph: Graph, paths: Sequence[tuple[int, list[Triple]]]) -> list[Answer]:
    """The answers for these nodes, with the periods and sentences of each edge on their paths."""
    labels = graph.db.execute(
        "SELECT slug, title, nodes.type FROM json_each(?) CROSS JOIN nodes ON nodes.id = value",
        (json_list(node for node, _ in paths),),
    )
    edges = graph.edges({triple for _, path in paths for triple in path})
    return [
        Answer(slug, title, kind, [edges[triple] for triple in path])
        for (slug, title, kind), (_, path) in zip(labels, paths, strict=True)
    ]


@lru_cache(maxsize=1024)
def _hop_query(moves: tuple[Move, ...], when: str) -> str:
    """Rows come by move and then by relation, so the edge that proves a page does not depend on ids."""
    selects = []
    for relation, forward in moves:
        near, far = ("source", "target") if forward else ("target", "source")
        # A relation's name is safe to inline: it has been checked.
        typed = f" AND type = '{relation}'" if relation else ""
        selects.append(f"SELECT {far} AS far, type, {int(forward)} FROM edges WHERE {near} = ?1{typed} AND {when}")
    return " UNION ALL ".join(selects)
