"""What to read about a question or a page, cut to a budget: catalogue lines, summaries, decisions, then evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from extractors.model import Role
from extractors.schema import UNTYPED
from graphsvc.editing.quoting import one_line
from graphsvc.errors import InvalidInput
from graphsvc.index.database import json_list
from graphsvc.index.fulltext import read_passages
from graphsvc.index.graph import Graph, NodeRow
from graphsvc.records import Edge
from graphsvc.retrieval.ranges import time_of
from graphsvc.retrieval.search.filters import allowed
from graphsvc.retrieval.search.options import Filters
from graphsvc.service.clipping import clip
from graphsvc.service.core import Service
from graphsvc.service.listing import PageLine, page_lines
from graphsvc.service.questions import Query, ask
from graphsvc.service.timeline import TimelineQuery, read_timeline

MAX_BUDGET = 200_000
# English prose runs at about four bytes a token, and slugs, dates and other scripts at about three.
BYTES_PER_TOKEN = 3
_TOKENS_PER_PAGE = 200  # of the budget, for each page in the catalogue
_FEWEST_PAGES, _MOST_PAGES = 3, 100
_LINE_CHARACTERS, _PASSAGE_CHARACTERS = 140, 600

Layer = Literal["catalogue", "summaries", "decisions", "evidence"]


class ContextQuery(Struct, forbid_unknown_fields=True):
    """Give a `question` or a `slug`."""

    question: str | None = None
    slug: str | None = None
    budget: Annotated[int, Meta(ge=1, le=MAX_BUDGET, description="In tokens, counted as three bytes each.")] = 2000
    when: str | None = None
    filters: Filters | None = None


class Citation(Struct):
    layer: Layer
    slug: str
    line: int


class Pack(Struct):
    """`text` is Markdown with a citation on each item. `truncated` is true if a larger budget would hold more."""

    text: str
    tokens: int
    budget: int
    truncated: bool
    citations: list[Citation]
    warnings: list[str]


class _Item(NamedTuple):
    slug: str
    line: int
    text: str


@dataclass
class _Findings:
    pages: list[NodeRow]  # best first
    main: list[NodeRow]  # those whose decisions and evidence are wanted
    paths: dict[str, list[Edge]] = field(default_factory=dict)  # why each page is here, if edges say so
    excerpts: list[_Item] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def count_tokens(text: str) -> int:
    return -(-len(text.encode()) // BYTES_PER_TOKEN)


def context(service: Service, query: ContextQuery) -> Pack:
    if (query.question is None) == (query.slug is None):
        raise InvalidInput("Give either a question or a slug.")
    if not 0 < query.budget <= MAX_BUDGET:
        raise InvalidInput(f"budget: give a number of tokens from 1 to {MAX_BUDGET}.")
    count = min(max(query.budget // _TOKENS_PER_PAGE, _FEWEST_PAGES), _MOST_PAGES)
    found = _about_question(service, query, count) if query.slug is None else None
    with service.reading() as graph:
        found = found or _about_page(graph, query, count)
        layers: dict[Layer, Iterable[_Item]] = {
            "catalogue": _catalogue(graph, found),
            "summaries": (item for page in found.pages[: max(2, count // 3)] for item in _passages(graph, page)[:1]),
            "decisions": _decisions(graph, found, query.filters, count),
            "evidence": _evidence(graph, found, count),
        }
        return _pack(layers, query.budget, found.warnings)


def _pack(layers: dict[Layer, Iterable[_Item]], budget: int, warnings: list[str]) -> Pack:
    """A layer is entered only if all of those above it have fitted."""
    room, truncated = budget * BYTES_PER_TOKEN, False
    pieces: list[str] = []
    citations: list[Citation] = []
    seen: set[str] = set()
    for layer, items in layers.items():
        heading = ("\n" if pieces else "") + f"## {layer.capitalize()}\n"
        for slug, line, text in items:
            place = slug if layer == "catalogue" else f"{slug.partition('#')[0]}:{line}"
            piece = f"{heading}- {one_line(text)} [{place}]\n"
            if layer != "catalogue" and text in seen:
                continue
            if len(piece.encode()) > room:
                truncated = True
                break
            seen.add(text)
            room -= len(piece.encode())
            pieces.append(piece)
            citations.append(Citation(layer, slug, line))
            heading = ""
        if truncated:
            break
    text = "".join(pieces)
    if truncated and not text:
        warnings.append("The budget is too small for one catalogue line. Try 100 tokens or more.")
    return Pack(text, count_tokens(text), budget, truncated, citations, warnings)


def _about_question(service: Service, query: ContextQuery, count: int) -> _Findings:
    asked = Query(question=query.question or "", limit=count, max_answers=count, when=query.when, filters=query.filters)
    reply = ask(service, asked)
    with service.reading() as graph:
        pages = [page for result in reply.results if (page := graph.find(result.slug))]
    paths = {answer.slug: answer.path for answer in reply.answers}
    excerpts = [_Item(each.slug, each.line, each.snippet) for each in reply.results if each.line and each.snippet]
    named = reply.plan.start if reply.plan else []
    main = [page for rank, page in enumerate(pages) if rank < max(1, count // 3) or page.slug in named]
    return _Findings(pages, main, paths, excerpts, reply.warnings)


def _about_page(graph: Graph, query: ContextQuery, count: int) -> _Findings:
    """The page, then its neighbours: typed edges before plain links, and one of each relation in turn."""
    page = graph.node(query.slug or "")
    holds = time_of(query.when or "now").sql()
    rows = list(
        graph.db.execute(
            "SELECT other, source, relation, target FROM ("
            f" SELECT target AS other, source, type AS relation, target FROM edges WHERE source = ?1 AND {holds}"
            f" UNION ALL SELECT source, source, type, target FROM edges WHERE target = ?1 AND {holds}"
            ") CROSS JOIN nodes ON id = other WHERE role = ?2 ORDER BY relation = ?3,"
            " row_number() OVER (PARTITION BY relation, source = ?1 ORDER BY date DESC, slug),"
            " relation, slug, source != ?1",
            (page.id, Role.CONTENT, UNTYPED),
        )
    )
    others = allowed(graph, query.filters, dict.fromkeys(row[0] for row in rows))[: count - 1]
    nodes = graph.nodes(others)
    edges = graph.edges(row[1:] for row in rows if row[0] in nodes)
    paths: dict[str, list[Edge]] = {}
    for row in rows:
        if row[0] in nodes:
            paths.setdefault(nodes[row[0]].slug, []).append(edges[row[1:]])
    return _Findings([page, *(nodes[other] for other in others)], [page], paths)


def _catalogue(graph: Graph, found: _Findings) -> Iterator[_Item]:
    for page, line in zip(found.pages, page_lines(graph, [page.id for page in found.pages]), strict=True):
        path = "; ".join(map(_describe_edge, found.paths.get(page.slug, [])))
        said = path or clip(line.summary, _LINE_CHARACTERS)
        yield _Item(page.slug, page.line, _describe_page(line) + (f": {said}" if said else ""))


def _decisions(graph: Graph, found: _Findings, filters: Filters | None, count: int) -> Iterator[_Item]:
    """Those that are listed, in the main pages, or linked with them: current ones first, then the newest."""
    kinds = sorted(graph.schema.records)
    ids = {page.id for page in found.pages if page.type in kinds}
    for page in found.main:
        rows = graph.db.execute(
            "SELECT id FROM (SELECT target AS other FROM edges WHERE source = ?1"
            " UNION ALL SELECT source FROM edges WHERE target = ?1 UNION ALL SELECT id FROM nodes WHERE page = ?2)"
            " CROSS JOIN nodes ON id = other WHERE type IN (SELECT value FROM json_each(?3))",
            (page.id, page.slug, json_list(kinds)),
        )
        ids.update(node for (node,) in rows)
    nodes = list(graph.nodes(allowed(graph, filters, ids)).values())
    nodes.sort(key=lambda node: (node.date or "", node.page, node.line), reverse=True)
    lines = zip(nodes, page_lines(graph, [node.id for node in nodes]), strict=True)
    for node, line in sorted(lines, key=lambda each: each[1].successor is not None)[: max(2, count // 2)]:
        said = clip(line.summary, 2 * _LINE_CHARACTERS) if line.summary != line.title else ""
        yield _Item(node.slug, node.line, _describe_page(line) + (f": {said}" if said else ""))


def _evidence(graph: Graph, found: _Findings, count: int) -> Iterator[_Item]:
    """The sentences behind the edges, the passages that matched, recent events, then the rest of the main pages."""
    for path in found.paths.values():
        for edge in path:
            yield from (_Item(each.page, each.line, clip(each.text, _PASSAGE_CHARACTERS)) for each in edge.evidence[:1])
    yield from found.excerpts
    for page in found.main:
        for entry in read_timeline(graph, TimelineQuery(page.slug, limit=count)).entries:
            if entry.kind == "event":
                origin = f" ({entry.source})" if entry.source else ""
                yield _Item(entry.slug, entry.line, f"{entry.date}{origin}: {clip(entry.text, _PASSAGE_CHARACTERS)}")
    for page in found.main:
        yield from _passages(graph, page)[1:]


def _passages(graph: Graph, page: NodeRow) -> list[_Item]:
    """Those above the timeline."""
    end = graph.db.execute("SELECT timeline_line FROM details WHERE node = ?", (page.id,)).get
    passages = (each for each in read_passages(graph.db, page.id) if not end or not page.line <= end <= each.line)
    return [_Item(page.slug, each.line, clip(each.text, _PASSAGE_CHARACTERS)) for each in passages if each.text.strip()]


def _describe_page(line: PageLine) -> str:
    status = f"{line.status} by {line.successor}" if line.successor else line.status
    return f"{clip(line.title, _LINE_CHARACTERS)} ({', '.join(filter(None, (line.type, line.date, status)))})"


def _describe_edge(edge: Edge) -> str:
    return f"{edge.source} {edge.type} {edge.target}" + (f" ({edge.timing})" if edge.timing else "")
