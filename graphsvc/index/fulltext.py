"""The passages of each node, and the full-text indexes over them."""

import apsw

from extractors.model import Node

TABLES = """
CREATE TABLE passages (id INTEGER PRIMARY KEY, node INTEGER NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX passages_by_node ON passages (node);
"""


def store(db: apsw.Connection, nodes: list[tuple[int, Node]]) -> None:
    rows = [(node_id, passage.line, passage.text) for node_id, node in nodes for passage in node.passages]
    db.executemany("INSERT INTO passages (node, line, text) VALUES (?, ?, ?)", rows)


def remove(db: apsw.Connection, node_id: int) -> None:
    """Called while the node's rows in `nodes` and `details` are still the old ones."""
    db.execute("DELETE FROM passages WHERE node = ?", (node_id,))
