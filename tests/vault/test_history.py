import json
import shutil
from datetime import UTC, datetime

import pytest

from graphsvc.errors import NotAllowed, NotFound
from graphsvc.index.indexer import PageFilter
from graphsvc.service import diffs, history
from graphsvc.service.core import Service
from graphsvc.service.grant import NO_PAGE, Grant
from graphsvc.service.past import ChangedPage
from scripts.crash_test import assert_sound, git

PRIVATE = "---\nvisibility: private\n---\n"


def public_only(service):
    pages = PageFilter(("pub/",), private=False)
    return Service(service.workspace, Grant("bot", pages, pages))


def commits(service, slug):
    return [version.commit for version in history.page_history(service, slug).versions]


def triples(edges):
    return [(edge.source, edge.type, edge.target) for edge in edges]


def test_versions_over_http(open_client, write):
    client = open_client()
    first, second = write({"n/a": "one\r\n"}, author="mira"), write({"n/a": "two"}, author="bot")
    write({"other": "x"})
    third = write({"n/a": None}, author="bot")
    versions = client.get("/v1/history/n/a").json()["versions"]
    expected = [(third, "bot", "deleted"), (second, "bot", "changed"), (first, "mira", "added")]
    assert [(each["commit"], each["author"], each["action"]) for each in versions] == expected
    cursor = client.get("/v1/history/n/a?limit=2").json()["next_cursor"]
    assert client.get(f"/v1/history/n/a?cursor={cursor}").json()["versions"] == versions[2:]
    assert client.get(f"/v1/versions/n/a?commit={first}").content == b"one\r\n"
    assert client.post("/v1/restore", json={"slug": "n/a", "commit": first}).status_code == 200
    assert client.get("/v1/pages/n/a").content == b"one\r\n"
    for address in (f"versions/n/a?commit={third}", "versions/n/a?commit=--all", "history/nobody", "diff?after=nope"):
        assert client.get(f"/v1/{address}").status_code == 404


def test_reading_history_makes_no_repository(open_vault, root):
    service = open_vault({"a.md": "text"})
    assert commits(service, "a") == history.operation_log(service).operations == []
    assert not (root / ".git").exists()


def test_history_follows_a_rename(open_vault, write):
    text = "A page that is long enough to be known again.\n" * 5
    first, second = write({"old": text}), write({"old": None, "new": text + "More."})
    service = open_vault()
    assert commits(service, "new") == [second, first]
    assert history.page_at(service, "new", first).data == text.encode()
    assert history.operation_log(service).operations[0].pages == [ChangedPage("new", "renamed", "old")]


def test_history_follows_merges_resets_and_a_deleted_table(open_vault, write, root):
    service, base = open_vault(), write({"a": "base", "b": "base"})
    git(root, "switch", "-c", "side")
    side = write({"a": "side"})
    assert commits(service, "a") == [side, base]
    git(root, "switch", "main")
    main = write({"b": "main"})
    assert commits(service, "a") == [base]
    git(root, "merge", "side")
    for _ in range(2):
        assert (commits(service, "a"), commits(service, "b")) == ([side, base], [main, base])
        shutil.rmtree(root / ".graphsvc")
    assert list(service.workspace.vault.last_commit_times(["a", "nobody"])) == ["a"]


def test_the_log_by_date_page_and_author(open_vault, save, write, root):
    git(save({"old.md": "x", "app.py": ""}), "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "early", "--date", "2021-03-31T23:59:59Z")
    write({"a": "1", "b": "1"}, "both", "mira")
    write({"b": "2"}, "one", "bot")
    service = open_vault()

    def subjects(**filters):
        return [each.subject for each in history.operation_log(service, **filters).operations]

    assert subjects() == ["one", "both", "early"]
    assert subjects(until="March 2021") == subjects(since="2021-03-31", until="2021") == ["early"]
    assert subjects(since=str(datetime.now(UTC).year - 1)) == subjects(page="b") == ["one", "both"]
    assert subjects(author="Mira") == subjects(page="b", author="mira") == ["both"]
    assert subjects(cursor=history.operation_log(service, limit=1).next_cursor) == ["both", "early"]


def test_a_token_sees_nothing_of_hidden_pages(open_vault, write):
    moved = "Text that is moved out of a hidden folder.\n" * 5
    first = write({"pub/a": PRIVATE + "secret", "pub/later": "[[pub/a]]", "hr/secret": moved})
    second = write({"pub/a": "open", "pub/later": PRIVATE, "hr/secret": None, "pub/moved": moved}, "Move hr/secret")
    write({"hr/secret2": "[[pub/a]]", "pub/secret": PRIVATE})
    write({"pub/secret": None})
    service = public_only(open_vault())
    seen = [history.operation_log(service), history.page_history(service, "pub/moved")]
    seen += [diffs.diff_edges(service, None, first), diffs.diff_edges(service, first, "HEAD")]
    assert "secret" not in repr(seen)
    assert "later" not in repr(seen)
    assert [each.commit for each in seen[0].operations] == commits(service, "pub/a") == [second]
    assert diffs.diff_edges(service, None, "HEAD") == seen[3]
    assert seen[3].pages == ["pub/a", "pub/moved"]
    for slug in ("pub/a", "pub/later", "hr/secret", "pub/moved"):
        with pytest.raises(NotFound):
            history.page_at(service, slug, first)
    for slug in ("pub/later", "pub/secret", "hr/secret2"):
        with pytest.raises(NotFound):
            history.page_history(service, slug)


@pytest.mark.parametrize("in_place", [0, 100])
def test_the_diff_of_edges(open_vault, write, save, monkeypatch, in_place):
    monkeypatch.setattr(diffs, "_MOST_PAGES_IN_PLACE", in_place)
    companies = {f"companies/{name}": f"# {name}" for name in ("kesto", "lumo")}
    first = write(companies | {"people/mira": "- works_at [[kesto]]\n- advises [[lumo]]\n- invested_in [[nuvo]]"})
    mira = "- works_at [[kesto]] (until 2021)\n- invested_in [[nuvo]]"
    second = write({"people/mira": mira, "companies/nuvo": "# nuvo", "companies/lumo": None})
    write({"companies/kesto": None})
    service = open_vault({"people/mira.md": "Not committed."})
    diff = diffs.diff_edges(service, first, second)
    assert triples(diff.gained) == [("people/mira", "invested_in", "companies/nuvo")]
    assert triples(diff.lost) == [("people/mira", "advises", "companies/lumo")]
    assert triples(diff.ended) == [("people/mira", "works_at", "companies/kesto")]
    assert diffs.diff_edges(service, None, second) == diff
    assert len(diffs.diff_edges(service, None, first).gained) == 2
    assert diffs.as_markdown(diff).startswith("## Edges: 1 gained, 1 lost, 1 ended\n")
    with service.reading() as graph:
        assert graph.find("companies/kesto") is None


def test_a_checkpoint_takes_only_the_callers_pages(open_vault, write, save, root):
    write({"pub/gone": "x", "pub/a": "1"})
    (root / "pub/gone.md").unlink()
    owner = open_vault({"pub/a.md": "2", "pub/p.md": PRIVATE, "hr/b.md": "", "app.py": "", "graphsvc.toml": ""})
    with pytest.raises(NotAllowed):
        history.checkpoint(Service(owner.workspace, Grant(write=NO_PAGE)))
    assert history.checkpoint(public_only(owner)).pages == ["pub/a", "pub/gone"]
    assert history.checkpoint(owner).pages == ["graphsvc.toml", "hr/b", "pub/p"]
    assert git(root, "status", "--porcelain") == "?? app.py\n"


def test_the_commands(cli, save, root):
    save({"a.md": "[[b]]", "b.md": ""})
    assert "2 file" in cli("checkpoint", "-m", "Start").stdout
    save({"a.md": "Nothing."})
    cli("checkpoint")
    assert "Start" in cli("history", "a.md").stdout
    assert "changed a" in cli("log", "--page", "a").stdout
    assert "1 lost" in cli("diff", "HEAD~1", "HEAD").stdout
    assert cli("show", "a", "HEAD~1").stdout == "[[b]]"
    assert len(json.loads(cli("revert", "a", "HEAD~1", "--json").stdout)["edges_added"]) == 1
    assert cli("show", "a", "nope").returncode == 2
    assert_sound(root)


def test_pages_that_git_has_never_held_are_on_both_sides_of_a_diff(open_vault, write):
    commit = write({"people/mira": "- works_at [[kesto]]"})
    service = open_vault({"companies/kesto.md": "# kesto"})
    diff = diffs.diff_edges(service, None, commit)
    assert (diff.pages, triples(diff.gained)) == (["people/mira"], [("people/mira", "works_at", "companies/kesto")])


@pytest.mark.parametrize("later_pages", [3, 150])
def test_a_diff_leaves_out_the_pages_of_later_commits(open_vault, write, later_pages):
    write({"companies/lumo": "# lumo"})
    commit = write({"people/mira": "- works_at [[kesto]]\n- advises [[lumo]]\n- invested_in [[firm-1]]"})
    write({f"companies/firm-{number}": "" for number in range(later_pages)})
    service = open_vault({"companies/kesto.md": "# kesto"})
    assert [edge.target for edge in diffs.diff_edges(service, None, commit).gained] == [
        "companies/lumo",
        "companies/kesto",
    ]


def test_a_page_that_turns_private_has_no_past_under_its_former_names(open_vault, write):
    first = write({"pub/a": "a long enough text"})
    write({"pub/a": None, "pub/b": "a long enough text"})
    write({"pub/b": None, "pub/c": "a long enough text"})
    bot = public_only(open_vault())
    assert history.page_at(bot, "pub/a", first)
    write({"pub/c": PRIVATE + "a long enough text"})
    assert history.operation_log(bot).operations == []
    with pytest.raises(NotFound):
        history.page_at(bot, "pub/a", first)
