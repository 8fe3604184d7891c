"""The graph in other tools' formats, with any title surviving the trip."""

import csv
import html
import io
import json
import re

import networkx
import pytest

from graphsvc.service.export import ExportQuery, export_graph

TITLES = [
    '=HYPERLINK("x")',
    "'quoted",
    'a "b" \\n & <c> &amp; \\',
    "end; #1 | `x` --> {y} %%",
    "青岚 Зорвин 🙂",
    '-1,"2"',
]
HOSTILE = {
    f"t{n}.md": f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---\n[[hub]]" for n, title in enumerate(TITLES)
}
PAGES = {
    "people/mirela.md": "- works_at [[brume]] (2019 to 2022)\n- advises [[okko]]\n",
    "orgs/brume.md": "",
    "orgs/okko.md": "- acquired [[orgs/tal]]\n",
    "orgs/tal.md": "",
    "index.md": "- [[mirela]]\n- [[tal]]\n",
}


def titles_in_dot(text):
    labels = re.findall(r'^  "t\d" \[label="((?:[^"\\]|\\.)*)", type="note"\];$', text, re.MULTILINE)
    return [html.unescape(re.sub(r"\\(.)", r"\1", label)) for label in labels]


def titles_in_mermaid(text):
    labels = re.findall(r'^  n\d\["([\w #;]*)"\]$', text, re.MULTILINE)[1:]
    return [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]


def titles_in(network):
    assert network.number_of_edges() == len(TITLES)
    return [title for _, title in network.nodes("title")][1:]


READERS = {
    "jsonl": lambda text: [row["title"] for row in map(json.loads, text.splitlines()) if row["kind"] == "node"][1:],
    "json": lambda text: titles_in(networkx.node_link_graph(json.loads(text))),
    "graphml": lambda text: titles_in(networkx.parse_graphml(text)),
    "csv": lambda text: [row["source_title"].removeprefix("'") for row in csv.DictReader(io.StringIO(text))],
    "dot": titles_in_dot,
    "mermaid": titles_in_mermaid,
}


@pytest.mark.parametrize("name", READERS)
def test_any_title_survives(cli, save, name):
    save(HOSTILE | {"hub.md": ""})
    assert READERS[name](cli("export", "--format", name).stdout) == TITLES


def test_no_cell_is_a_formula(cli, save):
    save(HOSTILE | {"hub.md": "", "@page.md": "+1 for [[hub]]"})
    cells = [cell for row in csv.reader(io.StringIO(cli("export", "--format", "csv").stdout)) for cell in row]
    assert {"'@page", "'+1 for hub"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_a_control_character_does_not_break_the_xml(cli, save):
    save({"a.md": '---\ntitle: "a\\x01b"\n---\n'})
    assert networkx.parse_graphml(cli("export", "--format", "graphml").stdout).nodes["a"]["title"] == "a\ufffdb"


@pytest.mark.parametrize("name", ["json", "graphml"])
def test_networkx_reads_the_same_graph_as_jsonl(open_vault, name):
    service = open_vault(PAGES | {"a&'b'.md": "Ask <[[mirela]]> & co.\u2028\n"})
    exported = {each: "".join(export_graph(service, ExportQuery(each, when="ever"))) for each in ("jsonl", name)}
    rows = [json.loads(line) for line in exported["jsonl"].splitlines()]
    text = exported[name]
    network = networkx.node_link_graph(json.loads(text)) if name == "json" else networkx.parse_graphml(text)
    assert list(network) == [row["slug"] for row in rows if row["kind"] == "node"]
    read = {
        (source, edge["type"], target): (edge["ended"], edge.get("until"), edge["evidence"])
        for source, target, edge in network.edges(data=True)
    }
    for row in (row for row in rows if row["kind"] == "edge"):
        ended, until, evidence = read.pop((row["source"], row["type"], row["target"]))
        assert (ended, until) == (row["ended"], row["until"])
        assert (evidence if name == "json" else json.loads(evidence)) == row["evidence"]
    assert not read


@pytest.mark.parametrize("name", READERS)
def test_an_export_comes_in_pieces_that_join_up(open_vault, monkeypatch, name):
    service = open_vault(PAGES)
    [whole] = export_graph(service, ExportQuery(name))
    for size in ("export._RECORDS_A_PIECE", "export._SOURCES_AT_ONCE", "listing._LINES_AT_ONCE"):
        monkeypatch.setattr(f"graphsvc.service.{size}", 2)
    pieces = list(export_graph(service, ExportQuery(name)))
    assert len(pieces) > 2
    assert "".join(pieces) == whole


def test_neighbourhood_time_and_type(open_client):
    client = open_client(PAGES)
    cases = [
        ({"around": "people/mirela"}, ["advises"]),
        ({"around": "people/mirela", "hops": 2}, ["acquired", "advises"]),
        ({"around": "people/mirela", "when": "2020"}, ["advises", "works_at"]),
        ({"when": "past"}, ["works_at"]),
        ({"type": ["acquired", "mentions"]}, ["mentions", "mentions", "acquired"]),
    ]
    for query, edges in cases:
        exported = client.get("/v1/export", params={"format": "json", **query}).json()
        assert [edge["type"] for edge in exported["edges"]] == edges
        assert all(edge["evidence"] for edge in exported["edges"])


def test_refusals_are_problem_documents(open_client):
    client = open_client(PAGES)
    cases = [({"around": "x"}, 404), ({"when": "x"}, 400), ({"format": "x"}, 400)]
    for query, status in cases:
        assert client.get("/v1/export", params=query).json()["status"] == status


def test_an_export_is_the_callers_own(open_vault, scoped):
    exported = "".join(export_graph(scoped(open_vault(PAGES), "orgs"), ExportQuery(when="ever")))
    assert "acquired" in exported
    assert "mirela" not in exported
