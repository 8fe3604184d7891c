import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.config import Config
from graphsvc.config.storage import GitConfig
from graphsvc.errors import Busy, Conflict, StorageFailure
from graphsvc.vault import Vault, packing
from scripts.crash_test import assert_sound, git, side_by_side

IMPATIENT = Config(git=GitConfig(lock_wait_seconds=0.05))


def test_any_sequence_of_writes_leaves_what_git_would(root):
    chance, vault = random.Random(1), Vault(root, Config())
    names = [
        f"{folder}{name}{number}" for folder in ("", "a/", "a-/", "a/b/") for name in "aé " for number in range(90)
    ]
    for size in (400, 1, 30, 400, 900, 1, 1):
        with vault.locked():
            texts = {slug: chance.choice([None, b"", chance.randbytes(9)]) for slug in chance.sample(names, size)}
            vault.commit(texts | {"a": b"beside its folder"}, "Write", None)
        assert_sound(root)
    with vault.locked():
        vault.commit(dict.fromkeys(vault.scan()), "Delete everything", None)
    assert_sound(root)
    assert git(root, "ls-tree", "-rt", "HEAD") == ""


def test_the_same_text_makes_no_commit(write):
    assert write({"a": "one"}) == write({"a": "one"})


def test_an_author_cannot_forge_a_header(root, write):
    write({"a": "one"}, author="Eve <x>\nparent 0")
    assert_sound(root)
    assert git(root, "log", "--format=%ae|%P") == "|\n"


@pytest.mark.parametrize("new", ["ours", None])
def test_staged_and_saved_text_is_in_history_before_it_is_lost(root, save, write, new):
    write({"a": "first"})
    git(save({"a.md": "staged"}), "add", "a.md")
    save({"a.md": "saved"})
    write({"a": new})
    assert [git(root, "show", f"HEAD~{back}:a.md") for back in (1, 2, 3)] == ["saved", "staged", "first"]
    assert_sound(root)


@pytest.mark.parametrize("form", [(), ("--index-version", "4"), ("--split-index",), ("--untracked-cache",)])
def test_a_vault_in_a_bigger_repository(root, save, write, form):
    git(save({"app.py": "1", "wiki/old.md": "old"}), "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    git(save({"app.py": "2", "planned.py": ""}), "add", "app.py")
    git(root, "add", "--intent-to-add", "planned.py")
    git(root, "update-index", *form)
    write({"new": "text"}, folder=root / "wiki")
    assert git(root, "show", "--name-only", "--format=") == "wiki/new.md\n"
    assert git(root, "status", "--porcelain") == "M  app.py\n A planned.py\n"
    git(root, "commit", "-am", "Theirs")
    assert git(root, "show", "HEAD:wiki/new.md") == "text"
    assert_sound(root)


def test_a_vault_that_its_surroundings_ignore_gets_its_own_repository(root, save, write):
    git(save({".gitignore": "*", "wiki/a.md": ""}), "init")
    write({"a": "text"}, folder=root / "wiki")
    assert git(root / "wiki", "show", "HEAD:a.md") == "text"


def test_a_linked_work_tree_with_packed_refs(root, write, tmp_path):
    first = write({"a": "one"})
    git(root, "worktree", "add", "-b", "team/side", str(tmp_path / "side"))
    git(root, "pack-refs", "--all")
    second = write({"a": "two"}, folder=tmp_path / "side")
    assert git(root, "rev-parse", "main", "team/side").split() == [first, second]
    assert_sound(tmp_path / "side")


def test_a_detached_head_and_a_branch_with_no_commit(root, write):
    first = write({"a": "one"})
    git(root, "switch", "--detach")
    second = write({"a": "two"})
    assert git(root, "rev-parse", "main", "HEAD").split() == [first, second]
    git(root, "switch", "--orphan", "team/fresh")
    third = write({"b": "three"})
    assert git(root, "rev-list", "team/fresh").split() == [third]
    assert_sound(root)


def test_a_submodule_gets_the_commit(root, write, tmp_path):
    write({"a": "one"})
    git(tmp_path, "init", "code")
    git(tmp_path / "code", "-c", "protocol.file.allow=always", "submodule", "add", str(root), "wiki")
    commit = write({"a": "two"}, folder=tmp_path / "code/wiki")
    assert git(tmp_path / "code/wiki", "rev-parse", "HEAD").strip() == commit
    assert_sound(tmp_path / "code/wiki")


@pytest.mark.parametrize("setting", ["true", "input"])
def test_git_converting_line_ends_changes_no_byte(root, write, setting):
    write({"a": "one\n"})
    git(root, "config", "core.autocrlf", setting)
    (root / "a.md").unlink()
    git(root, "restore", "a.md")
    write({"a": "two\r\n", "b": "three\n"})
    assert [(root / name).read_bytes() for name in ("a.md", "b.md")] == [b"two\r\n", b"three\n"]
    assert_sound(root)


def test_permissions_are_kept(root, write):
    write({"a": "one"})
    (root / "a.md").chmod(0o600)
    write({"a": "two"})
    assert (root / "a.md").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_no_write_during_a_merge_or_rebase(root, write, operation):
    write({"a": "base"})
    git(root, "branch", "side")
    write({"a": "main"})
    git(root, "switch", "side")
    write({"a": "side"})
    git(root, operation, "main", check=False)
    with pytest.raises(Conflict, match=operation):
        write({"b": "text"})
    git(root, operation, "--abort")
    write({"b": "text"})
    assert_sound(root)


def test_a_page_that_git_would_encrypt_is_not_committed_in_the_clear(save, write):
    save({".gitattributes": "hr/** filter=crypt"})
    with pytest.raises(Conflict, match="crypt"):
        write({"a": "text", "hr/pay": "text"})


def test_a_live_lock_is_not_stolen(root):
    with Vault(root, Config()).locked(), pytest.raises(Busy, match="held"), Vault(root, IMPATIENT).locked():
        pass


def test_a_lock_of_gits_is_not_stolen(root, write):
    write({"a": "one"})
    (lock := root / ".git/index.lock").touch()
    vault = Vault(root, IMPATIENT)
    with vault.locked(), pytest.raises(Busy, match=r"index\.lock"):
        vault.commit({"a": b"two"}, "Write", None)
    assert lock.exists()
    assert vault.read("a") == b"one"


def test_sixteen_writers_with_one_etag(open_client, root):
    client = open_client()
    headers = {"If-Match": client.put("/v1/pages/a", content="start").headers["ETag"]}
    with ThreadPoolExecutor(16) as pool:
        codes = list(
            pool.map(lambda n: client.put("/v1/pages/a", content=str(n), headers=headers).status_code, range(16))
        )
    assert sorted(codes) == [200] + [412] * 15
    assert (root / "a.md").read_text() == str(codes.index(200))


@pytest.mark.parametrize("then_commits", [False, True])
def test_a_write_that_a_racing_git_command_undid_is_put_back(root, write, then_commits):
    write({"a": "one"})
    vault, stale = Vault(root, Config()), (root / ".git/index").read_bytes()
    with vault.locked():
        vault.commit({"a": b"two", "b": b"new"}, "Write", None)
    (root / ".git/index").write_bytes(stale)
    if then_commits:
        git(root, "commit", "-m", "Theirs")
    vault.reconcile()
    assert git(root, "show", "HEAD:a.md", "HEAD:b.md") == "twonew"
    assert_sound(root)


def test_a_reset_is_no_race(root, write):
    first, vault = write({"a": "one"}), Vault(root, Config())
    with vault.locked():
        vault.commit({"a": b"two"}, "Write", None)
    git(root, "reset", first)
    vault.reconcile()
    assert git(root, "rev-parse", "HEAD").strip() == first


def test_the_server_and_git_commit_side_by_side(root, start_server):
    git(root, "init")
    assert min(side_by_side(root, start_server("--vault", root, "--no-vectors"), seconds=2)) > 0


def test_the_repository_is_packed_as_it_grows(root, write, monkeypatch, eventually):
    monkeypatch.setattr(packing, "PACK_AFTER_BYTES", 110_000)
    for number in range(9):  # three blocks each, so the last one starts the packing and none comes too late for it
        write({"a": str(number)})
    eventually(lambda: git(root, "count-objects").startswith("0 objects"))
    write({"a": "after"})
    assert_sound(root)


def test_a_conflict_in_one_page_is_kept_while_another_is_written(root, save, write):
    write({"a": "base", "b": "base"})
    git(save({"a.md": "stashed"}), "stash")
    write({"a": "committed"})
    git(root, "stash", "pop", check=False)
    unmerged = git(root, "ls-files", "--unmerged")
    write({"b": "text"})
    assert git(root, "ls-files", "--unmerged") == unmerged != ""
    with pytest.raises(Conflict, match="unresolved"):
        write({"a": "text"})


@pytest.mark.parametrize("kept", [0, 40])
def test_a_damaged_index_of_gits_is_named(root, write, kept):
    write({"a": "one"})
    os.truncate(root / ".git/index", kept)
    with pytest.raises(StorageFailure, match="damaged"):
        write({"a": "two"})


def test_a_folder_does_not_replace_a_committed_file(root, save, write):
    git(save({"notes": "a file"}), "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    (root / "notes").unlink()
    with pytest.raises(Conflict, match="was a file"):
        write({"notes/a": "text"})
