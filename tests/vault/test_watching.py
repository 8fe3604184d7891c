import shutil

import pytest

from graphsvc.service import watching
from scripts.crash_test import git


@pytest.fixture
def watched(open_vault, in_background, eventually):
    """Starts the watcher, and gives a function that waits until the graph's links are as stated."""

    def start(files):
        service = open_vault(files)
        feed = service.workspace.vault.feed
        position = feed.position()
        in_background(watching.watch, service.workspace)
        eventually(lambda: feed.position() != position)

        def links():
            with service.reading() as graph:
                query = "SELECT s.slug, t.slug FROM edges JOIN nodes s ON s.id = source JOIN nodes t ON t.id = target"
                return set(graph.db.execute(query))

        return lambda *expected: eventually(lambda: links() == set(expected))

    return start


def test_an_editors_save_is_an_update(watched, save, root):
    expect = watched({"t.md": "", "a.md": "[[t]]"})
    save({"t.tmp": "[[a]]"})
    (root / "t.tmp").replace(root / "t.md")
    expect(("a", "t"), ("t", "a"))


def test_folders_that_come_move_and_go(watched, save, root, tmp_path):
    expect = watched({"a.md": "[[t]]"})
    save({"new/deep/t.md": ""})
    expect(("a", "new/deep/t"))
    (root / "new").rename(root / "v1.0")
    expect(("a", "v1.0/deep/t"))
    save({"v1.0/deep/t.md": "[[a]]"})
    expect(("a", "v1.0/deep/t"), ("v1.0/deep/t", "a"))
    shutil.move(root / "v1.0", tmp_path / "outside")
    expect()


def test_a_branch_switch(watched, write, root):
    write({"a": "", "b": "[[a]]"})
    git(root, "switch", "-c", "side")
    write({"b": None, "c": "[[a]]"})
    expect = watched({})
    git(root, "switch", "main")
    expect(("b", "a"))


def test_settings_and_ignore_rules(watched, save, tmp_path):
    expect = watched({"a.md": "[[b]] [[s]]", "b.md": ""})
    save({".gitignore": "b.md"})
    expect()
    (tmp_path / "source").mkdir()
    save({"graphsvc.toml": '[sources.src]\npath = "../source"', "a.md": "[[src/s]]", "c.md": "[[a]]"})
    expect(("c", "a"))
    (tmp_path / "source/s.md").touch()
    expect(("c", "a"), ("a", "src/s"))


def test_outside_edits_are_committed_by_a_setting(watched, save, root, eventually, monkeypatch):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0)
    watched({"graphsvc.toml": "git.commit_outside_edits = true"})
    save({"a.md": "typed"})
    eventually(lambda: git(root, "show", "HEAD:a.md", check=False) == "typed")
