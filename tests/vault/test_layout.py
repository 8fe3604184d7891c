import os

import pytest

from graphsvc.config import Config, load_config
from graphsvc.errors import InvalidInput, TooLarge
from graphsvc.vault import MAX_PAGE_BYTES, Vault
from scripts.crash_test import assert_sound, git


@pytest.mark.parametrize(
    "slug",
    ["", "../x", "/x", "a//b", "a/", ".git/x", "a/.GIT/x", "git~1/x", "a#b", "a\\b", "a\0", "a\nb", "x" * 300,
     "link/x", "alias", "page.md/x", "drafts/x", "secret"],
)  # fmt: skip
def test_slugs_that_are_refused(save, tmp_path, slug):
    root = save({"page.md": "", ".gitignore": "secret.md"})
    (root / "link").symlink_to(tmp_path)
    (root / "alias.md").symlink_to(root / "page.md")
    vault = Vault(root, Config(exclude=("drafts/",)))
    with pytest.raises(InvalidInput, match="slug"):
        vault.check_slug(slug)
    assert vault.read(slug) is None
    assert list(vault.scan()) == ["page"]


@pytest.mark.parametrize(
    "rules",
    ["a/", "*.md\n!keep.md", "/x.md", "a/**\n!a/keep.md", "a/*\n!a/b/", "*\n!*/\n!keep.md", "**/b", "k*", "x.[m]d",
     "a\n!a/keep.md", "x.md\n!a", "\ufeffx.md\r\n", "[\n\\", "a/**/x.md", "x.md\n!a/"],
)  # fmt: skip
def test_ignored_files_are_those_that_git_ignores(save, rules):
    slugs = [f"{folder}{name}" for folder in ("", "a/", "a/b/", "c/", "c/b/") for name in ("x", "keep")]
    root = save({f"{slug}.md": "" for slug in slugs} | {".gitignore": rules, "c/.gitignore": "!x.md\nb/keep.md"})
    git(root, "init")
    expected = {name[:-3] for name in git(root, "ls-files", "-o", "--exclude-standard", "*.md").split()}
    vault = Vault(root, Config())
    assert set(vault.scan()) == {slug for slug in slugs if vault.stamp(slug)} == expected


def test_odd_names_do_not_stop_the_rest(save):
    root = save(
        {"C# notes.md": "", "n/Зорвин.md": "", os.fsdecode(b"caf\xe9.md"): "", ".trash/x.md": "", "d.md/e.md": ""}
    )
    os.mkfifo(root / "pipe.md")
    vault = Vault(root, Config())
    assert set(vault.scan()) == {"C# notes", "n/Зорвин", "d.md/e"}
    assert list(vault.skipped) == ["caf\\udce9.md"]


def test_a_page_past_the_limit_is_refused(save):
    with pytest.raises(TooLarge, match="big"):
        Vault(save({"big.md": bytes(MAX_PAGE_BYTES + 1)}), Config()).read("big")


def test_each_source_commits_to_its_own_repository(save, write, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    root = save({"graphsvc.toml": '[sources.ops]\npath = "../elsewhere"\n[sources.lab]\npath = "in"', "in/plan.md": ""})
    write({"ops/plan": "theirs", "plan": "ours"})
    assert set(Vault(root, load_config(root)).scan()) == {"plan", "ops/plan", "lab/plan"}
    assert git(tmp_path / "elsewhere", "show", "HEAD:plan.md") == "theirs"
    assert git(root, "show", "HEAD:plan.md") == "ours"
    assert_sound(tmp_path / "elsewhere")
    with pytest.raises(InvalidInput, match="source"):
        write({"in/plan": "by its other path"})


def test_an_extension_in_capitals_is_named(save):
    vault = Vault(save({"n/Plan.MD": "", "n/plan.mdx": ""}), Config())
    assert vault.scan() == {}
    assert list(vault.skipped) == ["n/Plan.MD"]


@pytest.mark.parametrize("slug", ["hr/Exit", "HR/exit", "HR/new"])
def test_a_slug_is_spelled_as_the_files_are_where_the_disk_ignores_case(open_vault, root, monkeypatch, slug):
    lstat = os.lstat

    def ignoring_case(path, **options):
        top, found, rest = os.fspath(path).partition(f"{root}/")
        return lstat(top + found + rest.lower(), **options)

    monkeypatch.setattr(os, "lstat", ignoring_case)
    service = open_vault({"hr/exit.md": "text"})
    assert service.read_file("hr/exit") == b"text"
    assert service.workspace.vault.stamp(slug) is None
    with pytest.raises(InvalidInput, match="letter case"):
        service.write(lambda: {slug: b"other"}, "Write")


def test_names_that_differ_in_case_are_two_pages_where_the_disk_tells_them_apart(save, write):
    root = save({"plan.md": "one"})
    if (root / "Plan.md").exists():
        pytest.skip("this disk ignores case")
    write({"Plan": "two"})
    assert [Vault(root, Config()).read(slug) for slug in ("plan", "Plan")] == [b"one", b"two"]
