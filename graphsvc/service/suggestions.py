"""Completing the name of a page as it is typed."""

from msgspec import Struct

from extractors.names import name_words
from graphsvc.index.tails import TAIL_WORDS
from graphsvc.service.core import Service
from graphsvc.service.subgraph import PageCard, cards

_CONSIDERED = 200


class Suggestions(Struct):
    pages: list[PageCard]


def suggest(service: Service, typed: str, limit: int) -> Suggestions:
    words = name_words(typed)
    with service.reading() as graph:
        ids = [node.id] if (node := graph.find(typed.strip())) else []
        if words:
            rows = graph.db.execute(
                "SELECT node FROM tails CROSS JOIN nodes ON id = node WHERE words >= ?1 AND words < ?1 || char(1114111)"
                " ORDER BY words, slug LIMIT +?2",
                (" ".join(words.split()[:TAIL_WORDS]), _CONSIDERED),
            )
            ids += [found for (found,) in rows]
        pages = cards(graph, dict.fromkeys(ids))

    def closeness(page: PageCard) -> tuple[bool, bool, bool, int, str]:
        title = name_words(page.title)
        return page.slug != typed.strip(), title != words, not title.startswith(words), -page.degree, page.slug

    return Suggestions(sorted(pages, key=closeness)[:limit])
