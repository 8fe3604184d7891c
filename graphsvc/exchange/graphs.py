"""The graph in the formats that other tools read, a piece at a time, so that none is held in memory whole."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from graphsvc.records import Edge

GraphFormat = Literal["jsonl", "json", "graphml", "csv", "dot", "mermaid"]

_CSV_COLUMNS = ("source", "type", "target", "since", "until", "ended", "source_title", "target_title")
_CSV_EVIDENCE = ("page", "line", "text", "rule")
# The apostrophe is here so that taking one off the front of a cell always gives the text back.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
_XML_MARKUP = re.compile("[&<>\x00-\x1f\ufffe\uffff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_LINE_BREAKS = re.compile("[\x80-\x9f\u2028\u2029]")
_MERMAID_MARKUP = re.compile(r"[^\w ]")
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


class Vertex(Struct):
    slug: str
    title: str
    type: str
    date: str | None
    status: str | None


Writer = Callable[[Iterable[Vertex], Iterable[Edge]], Iterator[str]]  # reads all the nodes first


class Format(NamedTuple):
    write: Writer
    media_type: str
    suffix: str


def _jsonl(nodes: Iterable[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    for kind, records in (("node", nodes), ("edge", edges)):
        for record in records:
            yield f'{{"kind":"{kind}",{_json(record)[1:]}\n'


def _node_link(nodes: Iterable[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    yield '{"directed":true,"multigraph":true,"graph":{},"nodes":['
    for number, node in enumerate(nodes):
        yield f'{"," if number else ""}{_json(node)[:-1]},"id":{_json(node.slug)}}}'
    yield '],"edges":['
    for number, edge in enumerate(edges):
        yield f'{"," if number else ""}{_json(edge)[:-1]},"key":"e{number}"}}'
    yield "]}\n"


def _graphml(nodes: Iterable[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    edge_keys = [name for name in Edge.__struct_fields__ if name not in ("source", "target")]
    yield '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, names in (("node", Vertex.__struct_fields__), ("edge", edge_keys)):
        for name in names:
            kind = "boolean" if name == "ended" else "string"
            yield f'  <key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '  <graph edgedefault="directed">\n'
    for node in nodes:
        yield f"    <node id={_xml_attribute(node.slug)}>{_xml_data('node', asdict(node))}</node>\n"
    for number, edge in enumerate(edges):
        fields = asdict(edge)
        ends = f"source={_xml_attribute(fields.pop('source'))} target={_xml_attribute(fields.pop('target'))}"
        yield f'    <edge {ends} id="e{number}">{_xml_data("edge", fields)}</edge>\n'
    yield "  </graph>\n</graphml>\n"


def _csv(nodes: Iterable[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    titles = {node.slug: node.title for node in nodes}
    yield _csv_row([*_CSV_COLUMNS, *(f"evidence_{name}" for name in _CSV_EVIDENCE)])
    for edge in edges:
        cited = [getattr(edge.evidence[0], name) if edge.evidence else "" for name in _CSV_EVIDENCE]
        tenure = [edge.since or "", edge.until or "", str(edge.ended).lower()]
        yield _csv_row([edge.source, edge.type, edge.target, *tenure, titles[edge.source], titles[edge.target], *cited])


def _dot(nodes: Iterable[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    yield "digraph graphsvc {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n"
    for node in nodes:
        label = _dot_string(node.title.replace("&", "&amp;"))
        yield f"  {_dot_string(node.slug)} [label={label}, type={_dot_string(node.type)}];\n"
    for edge in edges:
        style = ", style=dashed" if edge.ended else ""
        yield f"  {_dot_string(edge.source)} -> {_dot_string(edge.target)} [label={_dot_string(edge.type)}{style}];\n"
    yield "}\n"


def _mermaid(nodes: Iterable[Vertex], edges: Iterable[Edge]) -> Iterator[str]:
    ids = {}
    yield "flowchart LR\n"
    for number, node in enumerate(nodes):
        ids[node.slug] = f"n{number}"
        yield f"  n{number}[{_mermaid_string(node.title)}]\n"
    for edge in edges:
        arrow = "-.->" if edge.ended else "-->"
        yield f"  {ids[edge.source]} {arrow}|{_mermaid_string(edge.type)}| {ids[edge.target]}\n"


def _json(value: object) -> str:
    """On one line, even for a reader that splits lines by Unicode's rules."""
    text = msgspec.json.encode(value).decode()
    return text if text.isascii() else _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _xml_data(owner: str, fields: dict[str, Any]) -> str:
    """GraphML has no null and no list, so the one is left out and the other is JSON."""
    return "".join(
        f'<data key="{owner}_{name}">{_xml_text(value if isinstance(value, str) else _json(value))}</data>'
        for name, value in fields.items()
        if value not in (None, [])
    )


def _xml_attribute(text: str) -> str:
    return '"' + _xml_text(text).replace('"', "&quot;") + '"'


def _xml_text(text: str) -> str:
    return _XML_MARKUP.sub(lambda match: f"&#{ord(match[0])};" if match[0] in "&<>\t\n\r" else "\ufffd", text)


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
