"""Writes a wadachi brain into the folder that is named, for `graphsvc import` to be timed on."""

import sys
from contextlib import closing
from pathlib import Path

import apsw

_MEMORIES = 100  # and as many decisions
_TABLES = """
CREATE TABLE memories (id INTEGER PRIMARY KEY, filepath);
CREATE TABLE beliefs (memory_id, confidence, status, valid_until, superseded_by, review_reason);
CREATE TABLE decisions (id INTEGER PRIMARY KEY, project, decision, rationale, alternatives, context, created_at);
"""


def write_brain(folder: Path) -> None:
    """Its one project is named after the folder, so that several can be imported into one vault."""
    project = f"projects/{folder.name}"
    (folder / project).mkdir(parents=True)
    with closing(apsw.Connection(str(folder / "brain.db"))) as db, db:
        db.execute(_TABLES)
        for number in range(1, _MEMORIES + 1):
            path = f"{project}/memory-{number}.md"
            (folder / path).write_text(f"---\ntitle: Memory {number}\n---\n\nIt follows [[#{number - 1}]].\n", "utf-8")
            db.execute("INSERT INTO memories VALUES (?, ?)", (number, path))
            decision = (number, folder.name, f"Choice {number}", f"See [[#{number}]].")
            db.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, NULL, NULL, '2026-01-01')", decision)


if __name__ == "__main__":
    write_brain(Path(sys.argv[1]))
