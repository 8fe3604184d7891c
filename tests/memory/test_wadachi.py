"""`graphsvc import wadachi`, on a brain with the tables and files of wadachi 0.16."""

import sqlite3
from contextlib import closing

import pytest

from graphsvc.service.importing import import_wadachi

TABLES = """
CREATE TABLE memories (id INTEGER PRIMARY KEY, title TEXT, project TEXT, filepath TEXT);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY, project TEXT, decision TEXT, rationale TEXT, alternatives TEXT, context TEXT,
    created_at TEXT
);
CREATE TABLE beliefs (
    memory_id INTEGER PRIMARY KEY, confidence REAL, status TEXT, valid_until TEXT, superseded_by INTEGER,
    review_reason TEXT
);
INSERT INTO memories VALUES (1, 'Deploy: by cron', 'global', 'global/cron.md');
INSERT INTO memories VALUES (12, 'Deploy: by queue', 'shop', 'projects/shop/queue.md');
INSERT INTO decisions VALUES (7, 'shop', 'Queues: yes', 'As [[#12]] says.', '', NULL, '2026-05-11T09:00:00+00:00');
INSERT INTO beliefs VALUES (1, 0.4, 'stale', NULL, 12, 'moved on');
"""
FILES = {
    "global/cron.md": "---\ntype: memory\ntitle: Deploy: by cron\n\nSee [[D7]].",
    "projects/shop/queue.md": "---\ntype: memory\ntitle: Deploy: by queue\n---\n\nUnlike [[#1]], not `[[#1]]`.",
}
EDGES = {
    ("global/cron", "mentions", "projects/shop/decisions/D7"),
    ("projects/shop/decisions/D7", "mentions", "projects/shop/queue"),
    ("projects/shop/queue", "supersedes", "global/cron"),
}


def run_sql(brain, script):
    with closing(sqlite3.connect(brain / "brain.db")) as db:
        db.executescript(script)


@pytest.fixture
def brain(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "brain" / name).parent.mkdir(parents=True)
        (tmp_path / "brain" / name).write_text(text)
    run_sql(tmp_path / "brain", TABLES)
    return tmp_path / "brain"


def test_a_brain_is_imported_in_place_and_only_once(cli, save, root, open_vault, triples, git):
    run_sql(save(FILES), TABLES)
    assert "Memories: 2. Decisions: 1." in cli("import", "wadachi").stdout
    assert triples(open_vault()) == EDGES
    assert (root / "projects/shop/queue.md").read_text().endswith("12\n---\n\nUnlike [[cron|#1]], not `[[#1]]`.")
    assert "date: 2026-05-11" in (root / "projects/shop/decisions/D7.md").read_text()
    head = git("rev-parse", "HEAD")
    assert cli("import", "wadachi").stdout == "There is nothing new to import.\n"
    assert git("rev-parse", "HEAD") == head


def test_a_brain_elsewhere_is_only_read_and_a_later_run_keeps_edits(open_vault, triples, brain, save, root):
    service = open_vault()
    import_wadachi(service, brain)
    assert triples(service) == EDGES
    assert {name: (brain / name).read_text() for name in FILES} == FILES
    edited = {name: (root / name).read_text() + "\nMine." for name in (*FILES, "projects/shop/decisions/D7.md")}
    save(edited)
    run_sql(brain, "INSERT INTO decisions VALUES (8, 'global', 'Keep it', '', '', '', '2026-06-01')")
    assert import_wadachi(service, brain).decisions == ["global/decisions/D8"]
    assert {name: (root / name).read_text() for name in edited} == edited


def test_rows_that_cannot_be_imported_are_named_and_stop_no_others(open_vault, brain, root):
    (brain.parent / "out.md").write_text("Outside")
    run_sql(brain, "INSERT INTO memories VALUES (2, '', '', '../out.md'), (3, '', '', 'global/gone.md')")
    imported = import_wadachi(open_vault({"global/cron.md": "Mine"}), brain)
    assert [warning.split()[0] for warning in imported.warnings] == ["global/cron", "../out", "global/gone"]
    assert imported.memories == ["projects/shop/queue"]
    assert (root / "global/cron.md").read_text() == "Mine"


def test_a_folder_that_is_no_brain_is_refused(cli, save):
    assert "has no brain.db" in cli("import", "wadachi").stderr
    save({"brain.db": "not a database, but long enough to be taken for one"})
    assert "cannot be read as a wadachi database" in cli("import", "wadachi").stderr
