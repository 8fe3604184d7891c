"""Whole pages over HTTP."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from graphsvc.service import workspace

TOLVEX = {"companies/tolvex.md": "# Tolvex\n", "companies/quarn.md": "# Quarn\n"}


def triples(edges):
    return [(edge["source"], edge["type"], edge["target"]) for edge in edges]


def git(root, *arguments):
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout


def test_a_write_is_committed_and_lists_the_edges_gained_and_lost(open_client, root):
    client = open_client(TOLVEX)
    first = client.put("/v1/pages/people/ila", content="---\ncompany: Tolvex\n---\n")
    assert first.status_code == 201
    assert triples(first.json()["edges_added"]) == [("people/ila", "works_at", "companies/tolvex")]
    second = client.put("/v1/pages/people/ila", content="---\ncompany: Quarn\n---\n")
    assert second.status_code == 200
    assert triples(second.json()["edges_added"]) == [("people/ila", "works_at", "companies/quarn")]
    assert triples(second.json()["edges_removed"]) == [("people/ila", "works_at", "companies/tolvex")]
    assert second.json()["commit"] == git(root, "rev-parse", "HEAD").strip()
    gone = client.delete("/v1/pages/people/ila").json()
    assert gone["edges_removed"][0]["evidence"][0] | {"rule": ""} == {
        "page": "people/ila",
        "line": 2,
        "text": "company: Quarn",
        "rule": "",
    }
    assert client.get("/v1/pages/people/ila").status_code == 404


def test_a_link_becomes_an_edge_when_its_page_is_written(open_client):
    client = open_client({"ideas/a.md": "See [[Nowhere]]."})
    assert client.get("/v1/edges").json()["edges"] == []
    written = client.put("/v1/pages/places/Nowhere", content="Here.").json()
    assert triples(written["edges_added"]) == [("ideas/a", "mentions", "places/Nowhere")]


def test_a_page_comes_back_byte_for_byte_under_its_own_name(start_server, root):
    client, data = start_server("--vault", root, "--no-vectors"), b"\xef\xbb\xbf---\r\ntitle: A\r\n---\r\ne\xcc\x81  "
    for slug in ["Specs/Pump 2.0", "n/Зорвин", "100% done", "a%20b", "why?", "plan-/x", "a+b&c"]:
        etag = client.put(f"/v1/pages/{quote(slug)}", content=data).headers["etag"]
        read = client.get(f"/v1/pages/{quote(slug)}")
        assert (read.content, read.headers["etag"]) == (data, etag)
        assert (root / f"{slug}.md").read_bytes() == data
        assert client.get(f"/v1/pages/{quote(slug)}", headers={"If-None-Match": etag}).status_code == 304


def test_a_stale_version_is_refused_and_the_newer_text_stays(open_client):
    client = open_client({"a.md": "one"})
    read = {"If-Match": client.get("/v1/pages/a").headers["etag"]}
    assert client.put("/v1/pages/a", content="two", headers=read).status_code == 200
    assert client.put("/v1/pages/a", content="three", headers=read).status_code == 412
    assert client.delete("/v1/pages/a", headers=read).status_code == 412
    assert client.put("/v1/pages/a", content="three", headers={"If-None-Match": "*"}).status_code == 412
    assert client.put("/v1/pages/b", content="three", headers={"If-Match": "*"}).status_code == 412
    assert client.get("/v1/pages/a").text == "two"


def test_of_sixteen_writers_with_one_etag_one_wins(start_server, save):
    client = start_server("--vault", save({"a.md": "start"}), "--no-vectors")
    read = {"If-Match": client.get("/v1/pages/a").headers["etag"]}
    with ThreadPoolExecutor(16) as pool:
        codes = list(pool.map(lambda n: client.put("/v1/pages/a", content=str(n), headers=read).status_code, range(16)))
    assert sorted(codes) == [200] + [412] * 15
    assert client.get("/v1/pages/a").text == str(codes.index(200))


def test_a_full_queue_answers_503_and_reads_carry_on(open_client, monkeypatch):
    monkeypatch.setattr(workspace, "MAX_QUEUED_WRITES", 1)
    client, holding, release = open_client({"a.md": "one"}), threading.Event(), threading.Event()

    def slow_write():
        with client.workspace.writing():
            holding.set()
            release.wait()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(slow_write)
        holding.wait()
        refused, read = client.put("/v1/pages/b", content="x"), client.get("/v1/edges")
        release.set()
    assert (refused.status_code, refused.headers["retry-after"], read.status_code) == (503, "1", 200)
    assert client.put("/v1/pages/b", content="x").status_code == 201


@pytest.mark.parametrize(
    ("slug", "content", "status", "cause"),
    [
        ("%2E%2E/outside", b"x", 400, ".."),
        (".git/hooks/x", b"x", 400, ".git"),
        ("a.md", b"x", 400, "no .md"),
        ("linked/x", b"x", 400, "link"),
        ("a", "é".encode("utf-16"), 400, "UTF-8"),
        ("a", b"x" * (5 * 1024 * 1024 + 1), 413, "5 MB"),
        ("a", b"---\nk: " + b"[" * 500 + b"]" * 500 + b"\n---\n", 422, "frontmatter"),
    ],
    ids=range(7),
)
def test_a_bad_write_is_refused_with_its_cause(open_client, root, tmp_path, slug, content, status, cause):
    (root / "linked").symlink_to(tmp_path)
    reply = open_client().put(f"/v1/pages/{slug}", content=content)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert cause.lower() in reply.json()["detail"].lower()
    assert not list(tmp_path.glob("*.md")) and not list(root.glob("*.md"))


def test_edges_come_a_page_at_a_time_in_one_order(open_client):
    client = open_client({"hub.md": "", **{f"n{n}.md": "[[hub]] [[n0]]" for n in range(7)}})
    listed, cursor = [], None
    while not listed or cursor:
        page = client.get("/v1/edges", params={"limit": 3} | ({"cursor": cursor} if cursor else {})).json()
        listed, cursor = listed + triples(page["edges"]), page["next_cursor"]
    assert listed == sorted(set(listed)) and len(listed) == 13
    assert len(client.get("/v1/edges", params={"target": "hub", "type": "mentions"}).json()["edges"]) == 7


@pytest.mark.parametrize(
    "bad", [{"limit": 501}, {"when": "soon"}, {"when": "2026-02-30"}, {"cursor": "zz"}, {"sorce": "a"}]
)
def test_a_bad_parameter_is_named(open_client, bad):
    reply = open_client().get("/v1/edges", params=bad)
    assert reply.status_code == 400
    assert next(iter(bad)) in reply.json()["detail"]
