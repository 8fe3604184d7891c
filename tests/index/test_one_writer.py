"""Only the indexer writes to an index."""

import random
import re
import sys

import apsw
import pytest

from tests.access import probes

PAGES = {"people/ila.md": "Ila works at [[tolvex]].", "companies/tolvex.md": "# Tolvex", "people/oren.md": "[[ila]]"}


def test_a_reader_cannot_write(open_vault):
    with open_vault(PAGES).reading() as graph, pytest.raises(apsw.ReadOnlyError):
        graph.db.execute("DELETE FROM edges")


def test_every_change_to_an_index_comes_from_the_index_package(open_client, monkeypatch):
    writers = set()

    def note_writer(cursor, sql, bindings):
        if re.search(r"\b(INSERT|UPDATE|DELETE|REPLACE|CREATE|DROP)\b", sql):
            writers.add(sys._getframe(1).f_globals["__name__"])
        return True

    def trace(db):
        if "/.graphsvc/index/" in db.filename:
            db.exec_trace = note_writer

    monkeypatch.setattr(apsw, "connection_hooks", [trace])
    client = open_client(PAGES)
    draw = probes.Draw(random.Random(1), [name.removesuffix(".md") for name in PAGES])
    for name, make in probes.ALL.items():
        probes.send(client, name, make(draw))
    assert "graphsvc.index.linker" in writers
    assert {module.rpartition(".")[0] for module in writers} == {"graphsvc.index"}
