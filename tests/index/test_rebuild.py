"""The index is a function of the pages: however they got there, it equals a fresh build."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.service.core import Service
from graphsvc.service.edges import EdgeQuery, list_edges
from graphsvc.service.pages import delete_page, put_page
from graphsvc.service.rename import Rename, rename

# Few names, shared between files, titles and aliases, so that pages keep taking and losing each other's names.
SLUGS = ["people/ila", "people/oren", "orgs/tolvex", "orgs/quarn", "tolvex", "old/Tolvex", "decisions", "adr/0002-x"]
NAMES = ["Ila", "Oren", "Tolvex", "Quarn", "orgs/tolvex", "../orgs/quarn", "decisions#D-1", "Nowhere"]
HEADERS = ["", "type: person", "type: company", "type: team", "title: {}", "aliases: [{}]", 'company: "[[{}]]"']
LINES = [
    "She works at [[{}]].",
    "[[{}]] founded [[{}]] in 2019.",
    "{} reports to {}.",
    "- **2024-03-01** - Left [[{}]].",
    "Joined [[{}]] in May 2025.",
    "Lunch with [a friend]({}.md).",
    "- not works_at [[{}]]",
    "sponsor:: [[{}]]",
    "## D-1: Use {}",
    "Status: superseded by ADR-0002",
]

names = st.sampled_from(NAMES)


def filled(templates):
    return st.builds(str.format, st.sampled_from(templates), names, names)


texts = st.builds(
    lambda header, lines: f"---\n{header}\n---\n" + "\n\n".join(lines),
    filled(HEADERS),
    st.lists(filled(LINES), max_size=4),
)
operations = st.tuples(
    st.sampled_from(["put", "put", "put", "edit", "delete", "unlink", "rename"]), st.sampled_from(SLUGS), texts
)


def contents(service):
    with service.reading() as graph:
        tables = [
            graph.db.execute(query).fetchall()
            for query in (
                "SELECT slug, title, type, role, date, status FROM nodes ORDER BY slug",
                "SELECT key, kind, slug FROM names LEFT JOIN nodes ON id = node ORDER BY 1, 2, 3",
                "SELECT slug, claim, outcome FROM claims LEFT JOIN nodes n ON n.id = claims.id >> 24 ORDER BY 1, 2, 3",
                "SELECT * FROM signatures",
                "SELECT * FROM warnings ORDER BY 1, 2, 3",
                "SELECT (SELECT count(*) FROM edges), (SELECT count(*) FROM watches), (SELECT count(*) FROM events)",
            )
        ]
    return tables, list_edges(service, EdgeQuery(when="ever", limit=500))


def apply(service, action, slug, text):
    file = service.workspace.root / f"{slug}.md"
    if action == "put":
        return put_page(service, slug, text.encode())[0]
    if action == "delete" and file.exists():
        return delete_page(service, slug)
    if action == "rename" and file.exists():
        free = [other for other in SLUGS if not (service.workspace.root / f"{other}.md").exists()]
        if free:
            rename(service, Rename(slug, free[len(text) % len(free)]))
    elif action == "edit":
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
    else:
        file.unlink(missing_ok=True)
    service.refresh()
    return None


def triples(edges):
    return {(edge.source, edge.type, edge.target) for edge in edges}


@settings(max_examples=40)
@given(st.lists(operations, min_size=6, max_size=16))
def test_any_sequence_of_changes_gives_the_graph_of_a_rebuild(sequence):
    with tempfile.TemporaryDirectory() as scratch:
        lived, fresh = Path(scratch, "lived"), Path(scratch, "fresh")
        lived.mkdir()
        with Service.open(lived, vectors=False) as service:
            for operation in sequence:
                before = triples(contents(service)[1].edges)
                if written := apply(service, *operation):
                    after = triples(contents(service)[1].edges)
                    assert triples(written.edges_added) == after - before
                    assert triples(written.edges_removed) == before - after
            incremental = contents(service)
        shutil.copytree(lived, fresh, ignore=shutil.ignore_patterns(".*"))
        with Service.open(fresh, vectors=False) as service:
            assert incremental == contents(service)
