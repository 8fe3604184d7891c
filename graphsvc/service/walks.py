"""Walks that the caller spells out, the paths between two pages, and the neighbours of one."""

from itertools import groupby
from typing import Annotated, Literal

from msgspec import Meta, Struct

from graphsvc.index.graph import Graph, NodeRow
from graphsvc.records import Edge
from graphsvc.retrieval.paths import MAX_PATH_LENGTH, connect
from graphsvc.retrieval.planning.plan import Slugs
from graphsvc.retrieval.ranges import time_of
from graphsvc.retrieval.walk import MAX_WALK_EDGES, Answer, Visit, Walker, prove
from graphsvc.retrieval.walk_steps import Step, check_relation, read_steps
from graphsvc.service.core import Service

MAX_ANSWERS = 5000
MAX_NEIGHBOURS = 500
MaxAnswers = Annotated[int, Meta(ge=1, le=MAX_ANSWERS)]
Direction = Literal["out", "in", "both"]


class WalkQuery(Struct, forbid_unknown_fields=True):
    start: str | Slugs
    steps: Annotated[list[str | Step], Meta(min_length=1)]
    when: str = "now"
    max_answers: MaxAnswers = 50
    max_edges: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_WALK_EDGES)] | None, Meta(description="Stop after following this many edges.")
    ] = None


class Walked(Struct):
    """`total` counts the pages reached. `truncated` is true if `answers` may not be all that the steps reach."""

    answers: list[Answer]
    total: int
    truncated: bool
    warnings: list[str]


class PathQuery(Struct, forbid_unknown_fields=True):
    source: str
    target: str
    when: str = "ever"
    limit: Annotated[int, Meta(ge=1, le=20)] = 3
    max_length: Annotated[int, Meta(ge=1, le=MAX_PATH_LENGTH)] = MAX_PATH_LENGTH


class PageLabel(Struct):
    slug: str
    title: str
    type: str
    status: str | None

    @classmethod
    def of(cls, node: NodeRow) -> "PageLabel":
        return cls(node.slug, node.title, node.type, node.status)


class Paths(Struct):
    """Each path runs from source to target, best first. `pages` names every page on them."""

    paths: list[list[Edge]]
    pages: list[PageLabel]


class NeighbourQuery(Struct, forbid_unknown_fields=True):
    slug: str
    type: str | None = None
    direction: Direction = "both"
    when: str = "now"
    limit: Annotated[int, Meta(ge=0, le=MAX_NEIGHBOURS)] = 50
    offset: Annotated[int, Meta(ge=0, le=1 << 31)] = 0


class Neighbour(PageLabel):
    edge: Edge


class NeighbourGroup(Struct):
    """The edges of one relation in one direction. `count` is all of them; `neighbours` is cut to the limit."""

    type: str
    direction: Literal["out", "in"]
    count: int
    neighbours: list[Neighbour]


class Neighbourhood(Struct):
    page: PageLabel
    groups: list[NeighbourGroup]


def walk(service: Service, query: WalkQuery) -> Walked:
    slugs = [query.start] if isinstance(query.start, str) else query.start
    with service.reading() as graph:
        walker = Walker(graph, max_edges=query.max_edges)
        starts = [Visit.at(graph.node(slug)) for slug in dict.fromkeys(slugs)]
        visits = walker.walk(starts, read_steps(graph, query.steps, query.when))
        answers = prove(graph, [(visit.id, visit.path()) for visit in visits[: query.max_answers]])
    warnings = cut_warnings(len(answers), len(visits))
    if walker.stopped:
        warnings.append(f"The walk stopped at max_edges ({query.max_edges}), so there may be more answers.")
    return Walked(answers, len(visits), bool(warnings), warnings)


def cut_warnings(shown: int, total: int) -> list[str]:
    return [f"These are the first {shown} of {total} answers. Raise max_answers for more."] if shown < total else []


def find_paths(service: Service, query: PathQuery) -> Paths:
    with service.reading() as graph:
        ends = [graph.node(query.source).id, graph.node(query.target).id]
        paths = connect(graph, ends[0], ends[1], time_of(query.when), query.limit, query.max_length)
        edges = graph.edges({triple for path in paths for triple in path})
        nodes = graph.nodes({*ends, *(end for source, _, target in edges for end in (source, target))})
    pages = [PageLabel.of(node) for node in sorted(nodes.values(), key=lambda node: node.slug)]
    return Paths([[edges[triple] for triple in path] for path in paths], pages)


def neighbours(service: Service, query: NeighbourQuery) -> Neighbourhood:
    """A page's edges by relation and direction, each group in order of slug."""
    with service.reading() as graph:
        page = graph.node(query.slug)
        if query.type is not None:
            check_relation(graph, query.type, "type")
        groups = [
            group
            for direction in ("out", "in")
            if query.direction in (direction, "both")
            for group in _groups(graph, page.id, direction == "out", query)
        ]
    return Neighbourhood(PageLabel.of(page), sorted(groups, key=lambda group: group.type))


def _groups(graph: Graph, node: int, outward: bool, query: NeighbourQuery) -> list[NeighbourGroup]:
    near, far = ("source", "target") if outward else ("target", "source")
    rows = graph.db.execute(
        f"SELECT edges.type, {far} FROM edges CROSS JOIN nodes ON id = {far} WHERE {near} = ?1"
        f" AND (?2 IS NULL OR edges.type = ?2) AND {time_of(query.when).sql()} ORDER BY edges.type, slug",
        (node, query.type),
    )
    groups = []
    for relation, members in groupby(list(rows), key=lambda row: row[0]):
        others = [other for _, other in members]
        shown = {
            other: (node, relation, other) if outward else (other, relation, node)
            for other in others[query.offset : query.offset + query.limit]
        }
        pages, edges = graph.nodes(shown), graph.edges(shown.values())
        listed = [
            Neighbour(page.slug, page.title, page.type, page.status, edges[shown[other]])
            for other, page in pages.items()
        ]
        groups.append(NeighbourGroup(relation, "out" if outward else "in", len(others), listed))
    return groups
