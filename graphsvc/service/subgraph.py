"""Some pages, and the edges among them."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct

from extractors.schema import UNTYPED
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, Triple
from graphsvc.records import Edge
from graphsvc.retrieval.search.succession import standing
from graphsvc.service.core import Service
from graphsvc.service.walks import PageLabel

MAX_PAGES = 500
MAX_EDGES = 2000


class SubgraphQuery(Struct, forbid_unknown_fields=True):
    slugs: Annotated[list[str], Meta(max_length=MAX_PAGES)]


class PageCard(PageLabel):
    """`status` is `superseded` or `stale` where that is so, else as the page states it."""

    date: str | None
    degree: int  # its edges in the whole graph


class Subgraph(Struct):
    """`total` counts the edges. Where `edges` is cut, stated relations are kept before plain links."""

    pages: list[PageCard]
    edges: list[Edge]
    total: int


def subgraph(service: Service, query: SubgraphQuery) -> Subgraph:
    with service.reading() as graph:
        ids = [node.id for slug in dict.fromkeys(query.slugs) if (node := graph.find(slug))]
        triples = triples_among(graph, ids)
        edges = graph.edges(triples[:MAX_EDGES])
        return Subgraph(cards(graph, ids), [edges[triple] for triple in triples[:MAX_EDGES]], len(triples))


def triples_among(graph: Graph, ids: Collection[int]) -> list[Triple]:
    """Stated relations first, then in order of slug."""
    # The unary plus keeps SQLite from probing the index once for each pair of pages.
    rows = graph.db.execute(
        "SELECT source, edges.type, target FROM json_each(?1) AS chosen CROSS JOIN edges ON source = chosen.value"
        " CROSS JOIN nodes AS sources ON sources.id = source CROSS JOIN nodes AS targets ON targets.id = target"
        " WHERE +target IN (SELECT value FROM json_each(?1))"
        " ORDER BY edges.type = ?2, sources.slug, edges.type, targets.slug",
        (json_list(ids), UNTYPED),
    )
    return list(rows)


def cards(graph: Graph, ids: Collection[int]) -> list[PageCard]:
    """In the order given."""
    degrees = dict(
        graph.db.execute(
            "SELECT value, (SELECT count(*) FROM edges WHERE source = value)"
            " + (SELECT count(*) FROM edges WHERE target = value) FROM json_each(?)",
            (json_list(ids),),
        )
    )
    standings = standing(graph, ids)
    return [
        PageCard(node.slug, node.title, node.type, standings[node.id].status, node.date, degrees[node.id])
        for node in graph.nodes(ids).values()
    ]
