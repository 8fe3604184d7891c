"""Listing pages in order of slug, each with one line about it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from extractors.names import field_key
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.restated import is_restated
from graphsvc.retrieval.search.filters import matching, path_prefix
from graphsvc.retrieval.search.options import Filters
from graphsvc.retrieval.search.succession import standing
from graphsvc.service.core import Service

MAX_PAGES = 1000
_LINES_AT_ONCE = 1000


class PageQuery(Struct, forbid_unknown_fields=True):
    filters: Filters | None = None
    entries: Annotated[bool, Meta(description="List the entries of decision logs and meetings too.")] = False
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGES)] = 100
    cursor: str | None = None


class PageLine(Struct):
    slug: str
    title: str
    type: str
    date: str | None
    status: str | None
    successor: str | None
    summary: str
    tags: list[str]


class PageList(Struct):
    """`next_cursor` is null on the last page."""

    pages: list[PageLine]
    next_cursor: str | None


def list_pages(service: Service, query: PageQuery) -> PageList:
    with service.reading() as graph:
        ids = select_nodes(graph, query.filters, entries=query.entries, after=query.cursor or "", limit=query.limit + 1)
        pages = list(page_lines(graph, ids[: query.limit]))
    return PageList(pages, pages[-1].slug if len(ids) > query.limit else None)


def every_page(service: Service, filters: Filters, *, entries: bool) -> PageList:
    with service.reading() as graph:
        return PageList(list(page_lines(graph, select_nodes(graph, filters, entries=entries))), None)


def select_nodes(
    graph: Graph, filters: Filters | None, *, entries: bool = False, after: str = "", limit: int = -1, role: str = ""
) -> list[int]:
    """In order of slug. One folder and one type are tested row by row, so that a short list can stop early."""
    filters, folder, kinds = filters or Filters(), "", []
    if isinstance(filters.path, str):
        folder = path_prefix(filters.path)
        filters = replace(filters, path=())
    if isinstance(filters.type, str):
        kinds = [filters.type, graph.schema.type_named(filters.type) or field_key(filters.type)]
        filters = replace(filters, type=())
    passing = matching(graph, filters)
    conditions = {
        "slug >= max(:after, :folder) AND slug != :after": True,
        f"(slug = page OR (:entries AND NOT {is_restated(graph.schema)}))": True,
        # "0" is the character after "/".
        "slug < :folder || '0' AND (page = :folder OR page >= :folder || '/')": folder,
        "type IN (SELECT value FROM json_each(:kinds))": kinds,
        "role = :role": role,
        "+id IN (SELECT value FROM json_each(:passing))": passing is not None,
    }
    where = " AND ".join(condition for condition, applies in conditions.items() if applies)
    values = {"after": after, "folder": folder, "entries": entries, "role": role, "limit": limit}
    values |= {"kinds": json_list(kinds), "passing": json_list(passing or ())}
    return [
        node for (node,) in graph.db.execute(f"SELECT id FROM nodes WHERE {where} ORDER BY slug LIMIT +:limit", values)
    ]


def page_lines(graph: Graph, ids: Sequence[int]) -> Iterator[PageLine]:
    """In the order given."""
    for start in range(0, len(ids), _LINES_AT_ONCE):
        chosen = ids[start : start + _LINES_AT_ONCE]
        standings = standing(graph, chosen)
        rows = graph.db.execute(
            "SELECT nodes.id, slug, title, nodes.type, date, summary, tags FROM json_each(?) AS chosen"
            " CROSS JOIN nodes ON nodes.id = chosen.value CROSS JOIN details ON node = nodes.id",
            (json_list(chosen),),
        )
        for node, slug, title, kind, date, summary, tags in list(rows):
            status, successor, _ = standings[node]
            newer = successor.slug if successor else None
            yield PageLine(slug, title, kind, date, status, newer, summary, msgspec.json.decode(tags))
