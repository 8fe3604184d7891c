"""A batch is one commit, all or nothing."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.errors import NotAllowed, NotFound
from graphsvc.service.edit_kinds import AppendDecision, AppendEvent, Put, SetField
from graphsvc.service.edits import apply_edits


def test_a_batch_is_one_commit(open_client, git, root):
    client = open_client({"old.md": "Old\n"})
    client.put("/v1/pages/old", content="Older\n")
    commits = int(git("rev-list", "--count", "HEAD"))
    edits = [
        {"op": "put", "slug": "a", "text": "See [[b]].\n"},
        {"op": "put", "slug": "b", "text": "B\n", "create": True},
        {"op": "set_field", "slug": "b", "key": "tags", "value": ["x"]},
        {"op": "delete", "slug": "old"},
    ]
    reply = client.post("/v1/edits", json={"edits": edits, "message": "Tidy\nup"}).json()
    assert reply["created"] == ["a", "b"]
    assert [edge["target"] for edge in reply["edges_added"]] == ["b"]
    assert int(git("rev-list", "--count", "HEAD")) == commits + 1
    assert git("log", "-1", "--format=%H %s").strip() == f"{reply['commit']} Tidy up"
    assert client.get("/v1/pages/b").headers["etag"] == f'"{reply["etags"]["b"]}"'
    assert not (root / "old.md").exists()


def test_one_bad_edit_stops_them_all(open_client, root):
    client = open_client({"a.md": "A\n"})
    cases = [
        ({"op": "append_event", "slug": "missing", "text": "x"}, 404),
        ({"op": "set_summary", "slug": "a", "text": "x", "version": "stale"}, 412),
        ({"op": "put", "slug": "a", "text": "x", "create": True}, 412),
        ({"op": "put", "slug": "../out", "text": "x"}, 400),
        ({"op": "shuffle", "slug": "a"}, 400),
    ]
    for bad, status in cases:
        reply = client.post("/v1/edits", json={"edits": [{"op": "put", "slug": "new", "text": "x"}, bad]})
        assert reply.status_code == status
        assert "edits[1]" in reply.json()["detail"]
        assert [path.name for path in root.glob("*.md")] == ["a.md"]


def test_a_version_is_of_the_page_before_the_batch(open_vault):
    service = open_vault()
    version = apply_edits(service, [Put("a", "A\n")]).etags["a"]
    edits = [SetField("a", "x", 1, version=version), SetField("a", "y", 2, version=version)]
    assert apply_edits(service, edits).etags["a"] != version


def test_concurrent_appends_all_land(open_vault, root):
    service = open_vault({"a.md": "# A\n"})

    def append(number):
        return apply_edits(service, [AppendEvent("a", f"Entry {number}."), AppendDecision("decisions", f"Do {number}")])

    with ThreadPoolExecutor(8) as threads:
        entries = {written.created[-1] for written in threads.map(append, range(16))}
    assert entries == {f"decisions#D-{number}" for number in range(1, 17)}
    assert all(f"Entry {number}." in (root / "a.md").read_text() for number in range(16))


def test_a_batch_never_writes_outside_the_grant(open_vault, scoped, root):
    agent = scoped(open_vault({"hr/pay.md": "Pay\n", "pub/closed.md": "---\nvisibility: private\n---\n"}), "pub")
    with pytest.raises(NotAllowed):
        apply_edits(agent, [Put("pub/a", "A"), Put("hr/b", "B")])
    assert not (root / "pub/a.md").exists()
    for slug in ("hr/pay", "hr/none", "pub/closed", "pub/none"):
        with pytest.raises(NotFound, match="There is no page"):
            apply_edits(agent, [AppendEvent(slug, "x")])
