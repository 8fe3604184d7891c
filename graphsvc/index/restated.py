"""A meeting's item that links a decision's own page only restates that decision, and is shown as no node of its own.

Only the index knows what a bare link means, so the item is stored as an entry, and `judge` gives its claims away.
"""

from collections.abc import Iterable

from extractors.schema import Schema
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph


def is_restated(schema: Schema) -> str:
    """An SQL condition on `nodes`. Every other item has at least the edge that places it in its meeting."""
    holders = ", ".join("'{}'".format(kind.replace("'", "''")) for kind in sorted(schema.entry_holders))
    return (
        "(nodes.slug != nodes.page AND NOT EXISTS (SELECT 1 FROM edges WHERE source = nodes.id)"
        f" AND (SELECT holder.type FROM nodes AS holder WHERE holder.slug = nodes.page) IN ({holders}))"
    )


def pages_of_restated(graph: Graph, ids: Iterable[int]) -> dict[int, int]:
    """The page that holds each of these nodes that is such an item."""
    rows = graph.db.execute(
        "SELECT nodes.id, whole.id FROM json_each(?) AS chosen CROSS JOIN nodes ON nodes.id = chosen.value"
        f" CROSS JOIN nodes AS whole ON whole.slug = nodes.page WHERE {is_restated(graph.schema)}",
        (json_list(ids),),
    )
    return dict(rows)
