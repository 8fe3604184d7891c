"""Following steps from some pages, and keeping one path that proves each page reached."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any

from msgspec import Struct

from extractors.model import Role
from graphsvc.errors import LimitExceeded
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, NodeRow, Triple
from graphsvc.records import Edge, Evidence
from graphsvc.retrieval.ties import fits, spans_of
from graphsvc.retrieval.walk_steps import Hop, Move, Repeat

MAX_WALK_EDGES = 500_000
MAX_WALK_SECONDS = 5
_BATCH = 16  # visits whose edges are read together, unless they have more than...
_BATCH_EDGES = 1000
_order = attrgetter("depth", "slug")
_by_slug = itemgetter(3, 2, 1)
_Rows = list[list[Any]]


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
        """The unseen pages one edge away, which are then seen, and for `!` the visits from which no edge leads."""
        ordered = sorted(frontier, key=_order)
        # A catalogue links to everything, so a path through one would say nothing.
        passable = [visit for visit in ordered if visit.role == Role.CONTENT or not visit.depth]
        stuck = [visit for visit in ordered if visit.role != Role.CONTENT and visit.depth]
        arrivals = []
        for visits, rows in self._follow(passable, hop, until):
            self._spend(len(rows))
            rows = self._in_time(visits, rows, hop) if hop.dated or hop.ended else rows
            if hop.repeat is Repeat.TO_END and (rows or not self.stopped):
                leading = {row[0] for row in rows}
                stuck += [visit for at, visit in enumerate(visits) if at not in leading]
            for at, move, relation, slug, far, kind, role in rows:
                near = visits[at]
                if far not in seen:
                    seen.add(far)
                    edge = hop.moves[move].edge(near.id, relation, far)
                    arrivals.append(Visit(slug, far, kind, role, near, edge, near.depth + 1))
        return arrivals, stuck

    def _in_time(self, visits: list[Visit], rows: _Rows, hop: Hop) -> _Rows:
        arrivals = [
            (far, hop.moves[move].edge(visits[at].id, relation, far)) for at, move, relation, _, far, *_ in rows
        ]
        spans = spans_of(self._graph, arrivals)
        return [row for row, each in zip(rows, spans, strict=True) if fits(each, hop.dated, hop.ended)]

    def _follow(self, frontier: list[Visit], hop: Hop, until: int | None) -> Iterator[tuple[list[Visit], _Rows]]:
        """Some visits at a time, with their edges in an order that does not depend on ids."""
        select = _hop_query(hop.moves, hop.when.sql())
        for start in range(0, len(frontier), _BATCH):
            batch = frontier[start : start + _BATCH]
            if len(batch) > 1:
                room = min(self._room(until), _BATCH_EDGES)
                if len(rows := self._edges(batch, select, room + 1)) <= room:
                    yield batch, sorted(rows)
                    continue
            for visit in batch:
                room = self._room(until)
                rows = self._edges([visit], select, room + 1)
                if until is not None and len(rows) > room:
                    self.stopped = True
                    first = self._edges([visit], f"SELECT * FROM ({select}) ORDER BY slug, relation, move", room)
                    yield [visit], sorted(first, key=_by_slug)
                    return
                yield [visit], sorted(rows)

    def _edges(self, visits: list[Visit], select: str, limit: int) -> _Rows:
        ids = json_list([visit.id for visit in visits])
        select += " LIMIT +?2"  # with a bare parameter there, SQLite would compile the statement again for each call
        return self._graph.rows("at, move, relation, slug, far, type, role", select, (ids, limit))

    def _room(self, until: int | None) -> int:
        return (MAX_WALK_EDGES if until is None else until) - self._followed

    def _spend(self, edges: int) -> None:
        self._followed += edges
        if self._followed > MAX_WALK_EDGES or time.monotonic() > self._deadline:
            raise LimitExceeded(
                f"The walk is past its limit of {MAX_WALK_EDGES:,} edges or {MAX_WALK_SECONDS} seconds."
                " Name the relations, take fewer steps, or set max_edges."
            )


def prove(graph: Graph, paths: Sequence[tuple[int, list[Triple]]]) -> list[Answer]:
    """The answers for these nodes, with the periods and sentences of each edge on their paths."""
    if not paths:
        return []
    select = "SELECT key, slug, title, nodes.type FROM json_each(?) CROSS JOIN nodes ON nodes.id = value"
    labels = sorted(graph.rows("key, slug, title, type", select, (json_list(node for node, _ in paths),)))
    edges = graph.edges({triple for _, path in paths for triple in path})
    return [
        Answer(slug, title, kind, [edges[triple] for triple in path])
        for (_, slug, title, kind), (_, path) in zip(labels, paths, strict=True)
    ]


@lru_cache(maxsize=1024)
def _hop_query(moves: tuple[Move, ...], when: str) -> str:
    selects = []
    for position, (relation, forward) in enumerate(moves):
        near, far = ("source", "target") if forward else ("target", "source")
        # A relation's name is safe to inline: it has been checked.
        typed = f" AND edges.type = '{relation}'" if relation else ""
        selects.append(
            f"SELECT key AS at, {position} AS move, edges.type AS relation, slug, {far} AS far, nodes.type, role"
            f" FROM json_each(?1) CROSS JOIN edges ON {near} = value{typed} AND {when}"
            f" CROSS JOIN nodes ON nodes.id = {far}"
        )
    return " UNION ALL ".join(selects)
