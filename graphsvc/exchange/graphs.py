"""The graph in the formats that other tools read."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from graphsvc.records import Edge

if TYPE_CHECKING:
    import networkx

GraphFormat = Literal["jsonl", "json", "graphml", "csv", "dot", "mermaid"]

_CSV_COLUMNS = ("source", "type", "target", "since", "until", "ended", "source_title", "target_title")
_CSV_EVIDENCE = ("page", "line", "text", "rule")
# The apostrophe is here so that taking one off the front of a cell always gives the text back.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_LINE_BREAKS = re.compile("[\x7f-\x9f\u2028\u2029]")
_MERMAID_MARKUP = re.compile(r"[^\w ]")
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


class Vertex(Struct):
    slug: str
    title: str
    type: str
    date: str | None
    status: str | None


Writer = Callable[[list[Vertex], Iterable[Edge]], Iterator[str]]


class Format(NamedTuple):
    write: Writer
    media_type: str
    suffix: str


def _jsonl(nodes: list[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    for kind, records in (("node", nodes), ("edge", edges)):
        for record in records:
            yield _json({"kind": kind, **msgspec.structs.asdict(record)})


def _node_link(nodes: list[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    import networkx

    yield _json(networkx.node_link_data(_network(nodes, edges, msgspec.structs.asdict), edges="edges"))


def _graphml(nodes: list[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    import networkx

    def scalars(record: Struct) -> dict[str, Any]:
        fields = {name: value for name, value in msgspec.structs.asdict(record).items() if value not in (None, [])}
        return {name: _json(value).strip() if isinstance(value, list) else value for name, value in fields.items()}

    file = io.BytesIO()
    networkx.write_graphml_xml(_network(nodes, edges, scalars), file)
    yield _NOT_IN_XML.sub("\ufffd", file.getvalue().decode()).replace("\r", "&#13;")


def _csv(nodes: list[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    titles = {node.slug: node.title for node in nodes}
    yield _csv_row([*_CSV_COLUMNS, *(f"evidence_{name}" for name in _CSV_EVIDENCE)])
    for edge in edges:
        cited = [getattr(edge.evidence[0], name) if edge.evidence else "" for name in _CSV_EVIDENCE]
        tenure = [edge.since or "", edge.until or "", str(edge.ended).lower()]
        yield _csv_row([edge.source, edge.type, edge.target, *tenure, titles[edge.source], titles[edge.target], *cited])


def _dot(nodes: list[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    yield "digraph graphsvc {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n"
    for node in nodes:
        label = _dot_string(node.title.replace("&", "&amp;"))
        yield f"  {_dot_string(node.slug)} [label={label}, type={_dot_string(node.type)}];\n"
    for edge in edges:
        style = ", style=dashed" if edge.ended else ""
        yield f"  {_dot_string(edge.source)} -> {_dot_string(edge.target)} [label={_dot_string(edge.type)}{style}];\n"
    yield "}\n"


def _mermaid(nodes: list[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    ids = {node.slug: f"n{number}" for number, node in enumerate(nodes)}
    yield "flowchart LR\n"
    for node in nodes:
        yield f"  {ids[node.slug]}[{_mermaid_string(node.title)}]\n"
    for edge in edges:
        arrow = "-.->" if edge.ended else "-->"
        yield f"  {ids[edge.source]} {arrow}|{_mermaid_string(edge.type)}| {ids[edge.target]}\n"


def _network(
    nodes: list[Vertex], edges: Iterable[Edge], attributes: Callable[[Any], dict[str, Any]]
) -> "networkx.MultiDiGraph[str]":
    import networkx

    network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    network.add_nodes_from((node.slug, attributes(node)) for node in nodes)
    for number, edge in enumerate(edges):
        fields = attributes(edge)
        network.add_edge(fields.pop("source"), fields.pop("target"), f"e{number}", **fields)
    return network


def _json(value: object) -> str:
    """On one line, even for a reader that splits lines by Unicode's rules."""
    return _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", msgspec.json.encode(value).decode()) + "\n"


def _csv_row(cells: list[Any]) -> str:
    row = io.StringIO()
    # Every cell is quoted, so that a spreadsheet which splits at semicolons cannot start a cell inside one.
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(f"'{cell}" if _FORMULA.match(str(cell)) else cell for cell in cells)
    return row.getvalue()


def _dot_string(text: str) -> str:
    return '"' + _CONTROLS.sub(lambda match: f"&#{ord(match[0])};", text.translate(_DOT_ESCAPES)) + '"'


def _mermaid_string(text: str) -> str:
    return '"' + _MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", text) + '"'


FORMATS: dict[GraphFormat, Format] = {
    "jsonl": Format(_jsonl, "application/jsonl", "jsonl"),
    "json": Format(_node_link, "application/json", "json"),
    "graphml": Format(_graphml, "application/graphml+xml", "graphml"),
    "csv": Format(_csv, "text/csv", "csv"),
    "dot": Format(_dot, "text/vnd.graphviz", "dot"),
    "mermaid": Format(_mermaid, "text/plain", "mmd"),
}
