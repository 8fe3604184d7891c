"""Listing edges, a page at a time."""

import base64
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from graphsvc.errors import InvalidInput
from graphsvc.index.graph import Graph
from graphsvc.records import Edge
from graphsvc.retrieval.ranges import time_of
from graphsvc.service.core import Service

MAX_EDGES = 500
_Position = tuple[str, str, str]


class EdgeQuery(Struct, forbid_unknown_fields=True):
    source: str | None = None
    target: str | None = None
    type: str | None = None
    when: str = "now"
    limit: Annotated[int, Meta(ge=1, le=MAX_EDGES)] = 100
    cursor: str | None = None


class EdgeList(Struct):
    """In order of source, type and target. `next_cursor` is null on the last page."""

    edges: list[Edge]
    next_cursor: str | None


def list_edges(service: Service, query: EdgeQuery) -> EdgeList:
    after = _decode(query.cursor) if query.cursor else ("", "", "")
    with service.reading() as graph:
        triples = _triples(graph, query, after)
        found = graph.edges(triples[: query.limit])
    edges = [found[triple] for triple in triples[: query.limit]]
    return EdgeList(edges, _encode(edges[-1]) if len(triples) > query.limit else None)


def _triples(graph: Graph, query: EdgeQuery, after: _Position) -> list[tuple[int, str, int]]:
    conditions = [
        time_of(query.when).sql(),
        "sources.slug >= ?1",
        "(sources.slug, edges.type, targets.slug) > (?1, ?2, ?3)",
    ]
    values: list[str | int] = [*after, query.limit + 1]
    for column, value in (("sources.slug", query.source), ("targets.slug", query.target), ("edges.type", query.type)):
        if value is not None:
            values.append(value)
            conditions.append(f"{column} = ?{len(values)}")
    # Start from the end that is given. With neither, going through sources in slug order can stop at the limit.
    joined = (
        "nodes AS targets CROSS JOIN edges CROSS JOIN nodes AS sources"
        if query.target is not None and query.source is None
        else "nodes AS sources CROSS JOIN edges CROSS JOIN nodes AS targets"
    )
    rows = graph.db.execute(
        f"SELECT source, edges.type, target FROM {joined} WHERE source = sources.id AND target = targets.id"
        f" AND {' AND '.join(conditions)} ORDER BY sources.slug, edges.type, targets.slug LIMIT +?4",
        values,
    )
    return list(rows)


def _encode(last: Edge) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode((last.source, last.type, last.target))).decode().rstrip("=")


def _decode(cursor: str) -> _Position:
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=_Position)
    except (ValueError, msgspec.DecodeError) as error:
        raise InvalidInput("cursor: pass the next_cursor of the previous reply, unchanged.") from error
