"""The index looks after itself: it follows files and settings, and recovers from loss or damage."""

import json
import shutil

import pytest

from graphsvc.errors import InvalidConfig
from graphsvc.index import database, loading
from graphsvc.service.core import Service
from graphsvc.service.edges import EdgeQuery, list_edges
from graphsvc.service.pages import delete_page, put_page
from graphsvc.service.status import status

PAGES = {"people/ila.md": '---\npatron: "[[tolvex]]"\n---\n', "companies/tolvex.md": "# Tolvex"}


def edge_types(service):
    return [edge.type for edge in list_edges(service, EdgeQuery()).edges]


def index(cli, *arguments):
    return json.loads(cli("index", "--no-vectors", "--json", *arguments).stdout)


def test_only_changed_files_are_read(cli, save):
    root = save(PAGES)
    assert [index(cli)["read"], index(cli)["read"]] == [2, 0]
    save({"a.md": "one", "b.md": "two"})
    (root / "people/ila.md").unlink()
    one = index(cli, "a.md")
    assert (one["read"], one["removed"], one["pages"], one["edges"]) == (1, 0, 3, 1)
    rest = index(cli)
    assert (rest["read"], rest["removed"], rest["edges"]) == (1, 1, 0)
    assert cli("index", "/elsewhere/a.md").returncode == 2


def test_indexing_changes_no_page_and_makes_no_repository(cli, save):
    root = save(PAGES)
    index(cli)
    assert sorted(path.name for path in root.iterdir()) == [".graphsvc", "companies", "people"]


def test_one_unreadable_file_is_named_and_stops_nothing(cli, save):
    save(PAGES | {"old.md": b"caf\xe9"})
    done = cli("index", "--no-vectors")
    assert done.returncode == 0 and "2 pages, 1 edges" in done.stdout
    assert "old.md" in done.stderr and "UTF-8" in done.stderr


@pytest.mark.parametrize("flags", [(), ("--rebuild",)])
@pytest.mark.parametrize("start", [0, 4096])
def test_a_corrupt_index_is_rebuilt(cli, save, flags, start):
    file = save(PAGES) / ".graphsvc/index/full.sqlite"
    index(cli)
    sound = file.read_bytes()
    file.write_bytes(sound[:start] + b"\x07" * (len(sound) - start))
    assert index(cli, *flags)["edges"] == 1


def test_the_index_may_be_deleted_while_it_is_in_use(open_vault, root):
    service = open_vault(PAGES | {"gone.md": "x"})
    delete_page(service, "gone")
    shutil.rmtree(root / ".graphsvc")
    assert (edge_types(service), status(service).pages) == (["patron"], 2)


def test_an_index_from_other_code_is_rebuilt(cli, save, monkeypatch):
    save(PAGES)
    index(cli)
    monkeypatch.setattr(database, "_code_digest", lambda: b"a later release")
    assert index(cli)["read"] == 2


def test_a_change_of_settings_counts_at_once(open_vault, save):
    service = open_vault(PAGES)
    save({"graphsvc.toml": '[relations.backed_by]\nkeys = ["patron"]\n'})
    assert edge_types(service) == ["backed_by"]
    save({"graphsvc.toml": '[relations.backed_by]\nkyes = ["patron"]\n'})
    with pytest.raises(InvalidConfig, match=r"relations\.backed_by.*kyes"):
        edge_types(service)
    save({"graphsvc.toml": 'untrusted = ["people"]\n'})
    assert edge_types(service) == ["mentions"]


def test_a_write_by_another_holder_is_seen_by_the_next_read(open_vault, root):
    reader = open_vault(PAGES)
    with Service.open(root, vectors=False) as writer:
        put_page(writer, "people/ila", b"[[tolvex]]")
        assert edge_types(reader) == ["mentions"]
        writer.index.rebuild()
        delete_page(writer, "people/ila")
    assert edge_types(reader) == []


def test_worker_processes_build_the_same_graph(open_vault, monkeypatch):
    service = open_vault({f"n{n}.md": f"[[n{n // 2}]]" for n in range(30)} | {"bad.md": b"\xff"})
    alone = list_edges(service, EdgeQuery()), status(service)
    monkeypatch.setattr(loading, "_PARALLEL_FROM_FILES", 1)
    monkeypatch.setattr(loading, "_BATCH_FILES", 4)
    service.index.rebuild()
    assert (list_edges(service, EdgeQuery()), status(service)) == alone
