"""A page made ready to read, with each link leading where the index says that it does."""

from functools import cache
from typing import Any

from msgspec import Struct

from extractors.model import Ref
from graphsvc.index.graph import Graph, no_such_page
from graphsvc.index.lookup import Candidate, Lookup
from graphsvc.index.naming import NameKind
from graphsvc.index.resolve import Resolver
from graphsvc.retrieval.search.succession import standing
from graphsvc.service.core import Service
from graphsvc.service.rendering import Element, Resolve, render
from graphsvc.service.subgraph import PageCard, cards
from graphsvc.service.walks import PageLabel

MAX_SHOWN_CHARACTERS = 200_000
_MOST_VALUES = 100


class Property(Struct):
    key: str
    values: list[Element]


class PageView(Struct):
    """For an entry, `body` is the whole of its `page`, in which it starts at `line`."""

    node: PageCard
    page: str
    line: int
    successor: PageLabel | None
    writable: bool
    properties: list[Property]
    body: list[Element | str]
    truncated: bool


def view_page(service: Service, slug: str) -> PageView:
    from extractors.header import read_header

    with service.reading() as graph:
        node = graph.node(slug)
        data = service.read_file(node.page)
        if data is None:
            raise no_such_page(slug)
        header = read_header("\n".join(line.decode("utf-8-sig", "replace") for line in data.splitlines()) + "\n")
        resolve = _resolver(graph, node.page)
        successor = standing(graph, [node.id])[node.id].successor
        return PageView(
            cards(graph, [node.id])[0],
            node.page,
            node.line,
            PageLabel.of(successor) if successor else None,
            service.grant.write.covers(node.page),
            [
                Property(field.key, [Element("span", render(text, resolve)) for text in _texts(field.value)])
                for field in header.fields
            ],
            render(header.body[:MAX_SHOWN_CHARACTERS], resolve, header.body_line),
            len(header.body) > MAX_SHOWN_CHARACTERS,
        )


def _resolver(graph: Graph, page: str) -> Resolve:
    resolver = Resolver(Lookup(graph.db), graph.config)
    row = graph.db.execute("SELECT id, slug, type, type_known, role FROM nodes WHERE slug = ?", (page,)).get
    holder = Candidate._make([*row, NameKind.PATH])

    @cache
    def resolve(ref: Ref) -> str | None:
        found = resolver.resolve(ref, holder, ())
        return found[0].slug if len(found) == 1 else None

    return resolve


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {', '.join(_texts(each))}" for key, each in value.items()][:_MOST_VALUES]
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)][:_MOST_VALUES]
    return [str(value)]
