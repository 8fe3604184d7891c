import json
import zipfile

from graphsvc.service.tokens import Tokens
from scripts.crash_test import git


def test_a_restored_vault_has_history_edits_and_tokens(cli, root, save, write, tmp_path):
    write({"a": "one", "gone": "x", "kept": "x"})
    write({"a": "two"})
    save({"a.md": "not committed", "n/new.md": "untracked", "graphsvc.toml": ""})
    (root / "gone.md").unlink()
    secret = Tokens(root).create("bot", ["/"])
    assert cli("backup", tmp_path / "b.zip").returncode == 0
    assert cli("restore", tmp_path / "b.zip", copy := tmp_path / "copy").returncode == 0
    for command in (("log",), ("status", "--porcelain"), ("diff",), ("branch",)):
        assert git(copy, *command) == git(root, *command)
    assert (copy / "n/new.md").read_text() == "untracked"
    assert Tokens(copy).authenticate(secret).name == "bot"
    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0
    assert "not empty" in cli("restore", tmp_path / "b.zip", copy).stderr


def test_pages_that_git_overlooks_are_backed_up(cli, root, save, write, tmp_path):
    write({"skipped": "committed", "same": "committed"})
    (tmp_path / "ignore").write_text("*.local.md\nscratch/\n")
    git(root, "config", "core.excludesFile", str(tmp_path / "ignore"))
    git(root, "update-index", "--assume-unchanged", "skipped.md")
    pages = {"plans.local.md": "mine", "scratch/idea.md": "mine", "skipped.md": "edited"}
    assert git(save(pages), "status", "--porcelain") == ""
    cli("backup", tmp_path / "b.zip")
    cli("restore", tmp_path / "b.zip", tmp_path / "copy")
    assert {name: (tmp_path / "copy" / name).read_text() for name in pages} == pages
    assert "files/same.md" not in zipfile.ZipFile(tmp_path / "b.zip").namelist()


def test_sources_and_a_vault_with_no_repository(cli, save, write, tmp_path):
    (tmp_path / "source").mkdir()
    save({"graphsvc.toml": '[sources.src]\npath = "../source"', "a.md": "never committed"})
    write({"src/s": "text"})
    cli("backup", tmp_path / "b.zip")
    cli("restore", tmp_path / "b.zip", tmp_path / "copy")
    assert (tmp_path / "copy/vault/a.md").read_text() == "never committed"
    assert cli("show", "src/s", "--vault", tmp_path / "copy/vault").stdout == "text"


def test_a_bad_backup_restores_nothing(cli, tmp_path):
    (tmp_path / "cut.zip").write_text("PK")
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as archive:
        manifest = {"format": 1, "vault": ".", "repositories": [], "files": ["../../x"], "deleted": []}
        archive.writestr("manifest.json", json.dumps(manifest))
    assert "damaged" in cli("restore", tmp_path / "cut.zip", tmp_path / "copy").stderr
    assert "outside" in cli("restore", tmp_path / "odd.zip", tmp_path / "copy").stderr
    assert not (tmp_path / "copy").exists()


def test_a_backup_overwrites_no_other_file(cli, save):
    root = save({"a.md": "text"})
    assert cli("backup", "a.md").returncode == 2
    assert (root / "a.md").read_text() == "text"


def test_a_backup_replaces_an_earlier_one_and_no_other_archive(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("manifest.json", "{}")
    assert cli("backup", tmp_path / "photos.zip").returncode == 2
    assert [cli("backup", tmp_path / "b.zip").returncode for _ in range(2)] == [0, 0]


def test_a_shallow_clone_can_be_restored(cli, root, write, tmp_path):
    write({"a": "one"})
    write({"a": "two"})
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    write({"a": "three"}, folder=tmp_path / "shallow")
    assert cli("backup", "--vault", tmp_path / "shallow", tmp_path / "b.zip").returncode == 0
    assert cli("restore", tmp_path / "b.zip", tmp_path / "copy").returncode == 0
    assert git(tmp_path / "copy", "show", "HEAD~:a.md") == "two"
    git(tmp_path / "copy", "fsck")
