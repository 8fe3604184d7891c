"""Reading many short rows at once."""

from typing import Any

import msgspec

from graphsvc.index.graph import Graph


def fetch_rows(graph: Graph, columns: str, select: str, values: tuple[str | int, ...]) -> list[list[Any]]:
    """These columns of what `select` gives, in no order. They come as one value, as each row would give up the GIL."""
    packed = graph.db.execute(f"SELECT json_group_array(json_array({columns})) FROM ({select})", values).get
    rows: list[list[Any]] = msgspec.json.decode(packed)
    return rows
