"""The edges that differ between two states of an index."""

from collections.abc import Collection

from msgspec import Struct

from graphsvc.index.graph import Graph, Triple
from graphsvc.records import Edge


class EdgeChanges(Struct):
    added: list[Edge] = []
    removed: list[Edge] = []
    changed: list[Edge] = []  # still there, with other periods: ended, reopened or dated


def compare(before: Graph, after: Graph, touched: Collection[Triple]) -> EdgeChanges:
    old, new = before.edges(touched), after.edges(touched)
    return EdgeChanges(
        _ordered([edge for triple, edge in new.items() if triple not in old]),
        _ordered([edge for triple, edge in old.items() if triple not in new]),
        _ordered([edge for triple, edge in new.items() if triple in old and edge.periods != old[triple].periods]),
    )


def _ordered(edges: list[Edge]) -> list[Edge]:
    return sorted(edges, key=lambda edge: (edge.source, edge.type, edge.target))
