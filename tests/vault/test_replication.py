from contextlib import ExitStack

import pytest

from graphsvc.errors import Busy, Conflict
from graphsvc.service import background, replication
from graphsvc.service.core import Service
from graphsvc.service.history import checkpoint
from graphsvc.service.pages import delete_page, put_page
from scripts.crash_test import assert_sound, git


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch=trunk", "remote.git")
    git(tmp_path, "clone", "remote.git", "one")
    return tmp_path / "remote.git"


@pytest.fixture
def nodes(remote, tmp_path):
    """A clone, and two empty folders, which have all synced one page."""
    with ExitStack() as stack:
        services = []
        for name in ("one", "two", "three"):
            (tmp_path / name).mkdir(exist_ok=True)
            services.append(stack.enter_context(Service.open(tmp_path / name, vectors=False)))
        put_page(services[0], "a", b"top\n\nmiddle\n\nbottom\n")
        for service in services:
            replication.sync(service, str(remote))
        yield services


def sync_all(remote, *services):
    return [replication.sync(service, str(remote)) for service in services][-1]


def test_edits_to_different_lines_merge(nodes, remote):
    one, two, _ = nodes
    put_page(one, "a", b"TOP\n\nmiddle\n\nbottom\n")
    put_page(two, "a", b"top\n\nmiddle\n\nBOTTOM\n")
    assert sync_all(remote, one, two, one) == replication.Synced(["a"], False, [])
    assert one.read_file("a") == two.read_file("a") == b"TOP\n\nmiddle\n\nBOTTOM\n"


@pytest.mark.parametrize("committed", [True, False])
def test_a_conflict_keeps_both_sides(nodes, remote, committed):
    one, two, three = nodes
    put_page(one, "a", b"from one")
    if committed:
        put_page(two, "a", b"from two")
    else:
        (two.workspace.root / "a.md").write_text("from two")
    [conflict] = sync_all(remote, one, two, one, three).conflicts
    for service in nodes:
        assert service.read_file("a") == b"from one"
        assert (service.workspace.root / conflict.copy).read_text() == "from two"
        assert_sound(service.workspace.root)
    (two.workspace.root / conflict.copy).unlink()
    assert replication.sync_conflicts(two) == []
    checkpoint(two)
    assert sync_all(remote, two, one).conflicts == []


def test_an_edit_outlives_a_deletion(nodes, remote):
    one, two, _ = nodes
    delete_page(one, "a")
    put_page(two, "a", b"edited")
    assert [conflict.slug for conflict in sync_all(remote, one, two, one).conflicts] == ["a"]
    assert one.read_file("a") == b"edited"


def test_a_conflict_in_another_kind_of_file_is_left_to_git(nodes, remote):
    for service in nodes[:2]:
        (service.workspace.root / "app.py").write_text(service.workspace.root.name)
        git(service.workspace.root, "add", ".")
        git(service.workspace.root, "commit", "-m", "Code")
    with pytest.raises(Conflict, match=r"app\.py"):
        sync_all(remote, *nodes)
    assert_sound(nodes[1].workspace.root)


def test_three_nodes_while_the_remote_goes_away_and_comes_back(nodes, remote, eventually, monkeypatch):
    monkeypatch.setattr(background, "_RETRY_SECONDS", 0.1)
    monkeypatch.setattr(replication, "_ATTEMPTS", 2)
    with ExitStack() as stack:
        for service in nodes:
            (service.workspace.root / "graphsvc.toml").write_text("[git]\nsync = true\nsync_seconds = 0.3")
            stack.enter_context(background.running(service.workspace, str(remote)))
        commit = put_page(nodes[0], "b", b"[[a]]")[0].commit
        replication.wait_for_commit(nodes[2].workspace, commit)
        with nodes[2].reading() as graph:
            assert graph.find("b")
        away = remote.rename(remote.with_name("away"))
        for number, service in enumerate(nodes):
            put_page(service, f"n{number}", b"written meanwhile")
        with pytest.raises(Busy, match="remote"):
            sync_all(remote, nodes[0])
        away.rename(remote)
        eventually(lambda: all(service.read_file(f"n{number}") for service in nodes for number in range(3)))


def test_a_commit_that_never_comes(nodes, monkeypatch):
    monkeypatch.setattr(replication, "COMMIT_WAIT_SECONDS", 0)
    with pytest.raises(Busy, match="not reached"):
        replication.wait_for_commit(nodes[0].workspace, "1" * 40)


def test_the_command(cli, nodes, remote, root):
    assert "no remote" in cli("sync").stderr
    assert "Pulled 1 page" in cli("sync", "../remote.git").stdout
    assert git(root, "branch", "--show-current") == "trunk\n"
