"""The whole graph, or one page's neighbourhood, in another tool's format."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from extractors.model import Role
from graphsvc.errors import InvalidInput
from graphsvc.exchange.graphs import FORMATS, GraphFormat, Vertex
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.records import Edge
from graphsvc.retrieval.ranges import time_of
from graphsvc.retrieval.walk_steps import check_relation
from graphsvc.service.core import Service
from graphsvc.service.listing import page_lines, select_nodes

MAX_HOPS = 6
_SOURCES_AT_ONCE = 100
_RECORDS_A_PIECE = 2000


class ExportQuery(Struct, forbid_unknown_fields=True):
    format: GraphFormat = "jsonl"
    around: Annotated[str | None, Meta(description="Only this page's neighbourhood.")] = None
    hops: Annotated[int, Meta(ge=1, le=MAX_HOPS)] = 1
    types: Annotated[list[str], Meta(description="Only edges of these relations.")] = []
    when: str = "now"


def export_graph(service: Service, query: ExportQuery) -> Iterator[str]:
    """Pieces of text, from one snapshot and in order of slug. Any error comes before the first."""
    if not 1 <= query.hops <= MAX_HOPS:
        raise InvalidInput(f"hops: give a number from 1 to {MAX_HOPS}.")
    with service.reading() as graph:
        for relation in query.types:
            check_relation(graph, relation, "type")
        wanted = (
            f"{time_of(query.when).sql()} AND (:types = '[]' OR edges.type IN (SELECT value FROM json_each(:types)))"
        )
        types = json_list(query.types)
        if query.around is None:
            ids = select_nodes(graph, None, entries=True)
        else:
            ids = _neighbourhood(graph, graph.node(query.around).id, query.hops, wanted, types)
        nodes = (Vertex(line.slug, line.title, line.type, line.date, line.status) for line in page_lines(graph, ids))
        pieces = FORMATS[query.format].write(nodes, _edges(graph, ids, wanted, types))
        while text := "".join(islice(pieces, _RECORDS_A_PIECE)):
            yield text


def _neighbourhood(graph: Graph, start: int, hops: int, wanted: str, types: str) -> list[int]:
    """A catalogue or template is nobody's neighbour."""
    reached, frontier = {start}, {start}
    for _ in range(hops):
        steps = (
            f"SELECT {far} FROM json_each(:ids) AS chosen CROSS JOIN edges ON {near} = chosen.value"
            f" CROSS JOIN nodes ON nodes.id = {far} WHERE role = '{Role.CONTENT}' AND {wanted}"
            for near, far in (("source", "target"), ("target", "source"))
        )
        rows = graph.db.execute(" UNION ".join(steps), {"ids": json_list(frontier), "types": types})
        frontier = {node for (node,) in rows} - reached
        reached |= frontier
    return [node.id for node in sorted(graph.nodes(reached).values(), key=lambda node: node.slug)]


def _edges(graph: Graph, ids: list[int], wanted: str, types: str) -> Iterator[Edge]:
    """Those between the nodes, in their order."""
    place = {node: position for position, node in enumerate(ids)}
    for start in range(0, len(ids), _SOURCES_AT_ONCE):
        found = graph.db.execute(
            "SELECT source, edges.type, target FROM json_each(:ids) AS chosen"
            f" CROSS JOIN edges ON source = chosen.value WHERE {wanted}",
            {"ids": json_list(ids[start : start + _SOURCES_AT_ONCE]), "types": types},
        )
        rows = sorted((row for row in found if row[2] in place), key=lambda row: (place[row[0]], row[1], place[row[2]]))
        yield from map(graph.edges(rows).__getitem__, rows)
