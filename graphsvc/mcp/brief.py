"""Edges and their evidence in few bytes."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from graphsvc.records import Edge
from graphsvc.service.clipping import clip

QUOTE_LENGTH = 200
MOST_LISTED = 30


class Fact(Struct, omit_defaults=True):
    """An edge, with the best sentence behind it and that sentence's `page:line`."""

    edge: str
    at: str = ""
    quote: str = ""


def spell(edge: Edge) -> str:
    """Such as `people/ila -works_at-> orgs/tolvex (2019 to 2021)`."""
    return f"{edge.source} -{edge.type}-> {edge.target}" + (f" ({edge.timing})" if edge.timing else "")


def cite(path: list[Edge], cited: set[str]) -> list[Fact]:
    """An edge that is already in `cited` is named without its sentence."""
    facts = []
    for edge in path:
        fact = Fact(spell(edge))
        if edge.evidence and fact.edge not in cited:
            cited.add(fact.edge)
            best = edge.evidence[0]
            fact.at, fact.quote = f"{best.page}:{best.line}", quoted(best.text)
        facts.append(fact)
    return facts


def quoted(text: str) -> str:
    return clip(text, QUOTE_LENGTH)


def few(items: Iterable[str]) -> list[str]:
    first = list(islice(items, MOST_LISTED + 1))
    return [*first[:MOST_LISTED], "… and more"] if len(first) > MOST_LISTED else first
