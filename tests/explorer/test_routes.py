"""The routes that the explorer draws from, and its own files."""

import pytest

from graphsvc.explorer import STATIC
from graphsvc.service import subgraph


def elements(nodes):
    for node in nodes:
        if isinstance(node, dict):
            yield node
            yield from elements(node.get("children", []))


def rendered(client, slug):
    return list(elements(client.get(f"/v1/view/{slug}").json()["body"]))


def test_every_file_is_served_without_a_token_under_a_strict_policy(open_client):
    client = open_client({"a.md": "# A"})
    client.workspace.tokens.create("reader", ["/"])
    files = [f"/static/{path.relative_to(STATIC).as_posix()}" for path in STATIC.rglob("*.*") if path.suffix != ".json"]
    for address in ["/", *files]:
        policy = client.get(address).raise_for_status().headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
    assert client.get("/v1/hubs").status_code == 401


@pytest.mark.parametrize("name", ["..%2F__init__.py", "%2E%2E/%2E%2E/evaluation/report.css", "base", "none.js", "%00"])
def test_nothing_else_is_served(open_client, name):
    assert open_client().get(f"/static/{name}").status_code == 404


def test_links_lead_where_the_index_says(open_client):
    text = "[[Kiln]] [[b/kiln|the oven]] [rel](b/kiln.md) [[Gone]] [web](https://example.org)\n\n|h|\n|-|\n|[[kiln|cell]]|\n"
    client = open_client({"a.md": text, "b/kiln.md": "# Kiln"})
    links = [each for each in rendered(client, "a") if each["tag"] in ("page", "wanted", "a")]
    assert [(each["children"][0], each.get("slug") or each.get("href")) for each in links] == [
        ("Kiln", "b/kiln"),
        ("the oven", "b/kiln"),
        ("rel", "b/kiln"),
        ("Gone", None),
        ("web", "https://example.org"),
        ("cell", "b/kiln"),
    ]


def test_html_stays_text_and_only_web_addresses_become_links(open_client):
    text = "<iframe src=x></iframe>\n\n<!-- aside -->\n\n[a](JavaScript:x) [b](data:text/html,x) ![c](https://example.org/c.png)"
    found = rendered(open_client({"a.md": text}), "a")
    assert [each["tag"] for each in found] == ["pre", "p", "span", "span", "image"]
    assert found[0]["children"] == ["<iframe src=x></iframe>\n"]
    assert not any("href" in each for each in found)


def test_a_page_reads_the_same_however_it_was_saved(open_client):
    text = "---\nowner: '[[a]]'\n---\n# Title\n\nOne\ntwo.\n"
    client = open_client({"a.md": text, "b.md": "\ufeff" + text.replace("\n", "\r\n")})
    clean, other = (client.get(f"/v1/view/{slug}").json() for slug in "ab")
    assert (clean["body"], clean["properties"]) == (other["body"], other["properties"])
    assert [block["line"] for block in clean["body"]] == [4, 6]


def test_deep_and_long_pages_are_cut_down(open_client):
    client = open_client({"deep.md": ">" * 3000 + " core", "long.md": "word word\n\n" * 20_000})
    deep = rendered(client, "deep")
    assert len(deep) < 30 and deep[-1]["children"] == ["core"]
    assert client.get("/v1/view/long").json()["truncated"]


def test_names_are_completed_from_any_word_with_whole_names_first(open_client):
    client = open_client({"a.md": "# Old Ferry Road", "b.md": "# Ferry", "c.md": "---\naliases: [Férrier]\n---\n# Bo"})

    def suggested(text):
        return [page["slug"] for page in client.get("/v1/suggest", params={"q": text}).json()["pages"]]

    assert suggested("FERR") == ["b", "a", "c"]
    assert suggested("ferry ro") == ["a"]
    assert suggested("c") == ["c"]
    assert suggested(' "* ') == []


def test_a_subgraph_keeps_stated_relations_when_it_is_cut(open_client, monkeypatch):
    client = open_client({"a.md": "[[b]] [[d]]", "b.md": "- depends_on [[c]]", "c.md": "", "d.md": ""})
    monkeypatch.setattr(subgraph, "MAX_EDGES", 1)
    found = client.post("/v1/subgraph", json={"slugs": ["a", "b", "c", "missing"]}).json()
    assert [(page["slug"], page["degree"]) for page in found["pages"]] == [("a", 2), ("b", 2), ("c", 1)]
    assert ([edge["type"] for edge in found["edges"]], found["total"]) == (["depends_on"], 2)


def test_hubs_and_communities_leave_out_catalogues(open_client):
    stars = {f"{hub}-{n}.md": f"[[{hub}]]" for hub, size in (("east", 4), ("west", 3)) for n in range(size)}
    catalogue = "".join(f"- [{name}]({name})\n" for name in stars)
    client = open_client(stars | {"east.md": "[[west]]", "west.md": "", "index.md": catalogue})
    assert [page["slug"] for page in client.get("/v1/hubs?limit=2").json()["pages"]] == ["east", "west"]
    found = client.get("/v1/communities").json()
    assert [(each["size"], each["members"][0]["slug"]) for each in found["communities"]] == [(5, "east"), (4, "west")]
    assert found["hubs"][0]["page"]["slug"] == "east"


def test_a_line_is_traced_to_the_commit_that_wrote_it(open_client, save):
    client = open_client()
    first, second = (client.put("/v1/pages/a", content=text).json()["commit"] for text in ("old\n", "new\nold\n"))
    client.post("/v1/rename", json={"slug": "a", "to": "b"})
    save({"b.md": "new\nold\nunsaved\n"})
    versions = [client.get(f"/v1/blame/b?line={line}").json()["version"] for line in (1, 2, 3)]
    assert [version and version["commit"] for version in versions] == [second, first, None]
    assert "no line 4" in client.get("/v1/blame/b?line=4").json()["detail"]
