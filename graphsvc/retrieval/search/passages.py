"""BM25 over the passages of the few nodes that lead: it rewards terms that occur together, and picks the snippet."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import msgspec

from graphsvc.index.database import json_list
from graphsvc.index.fulltext import stretch_length
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.terms import plain
from graphsvc.retrieval.search.text import TextSearch
from graphsvc.retrieval.vectors import Match

_SNIPPET_CHARS = 240
_LONG_WORD = 25
_USUAL_BYTES = 500
_TELLING_SHARE = 1 / 3  # of the terms' weight: with less, the passage that is nearest in meaning is the better one
_SENTENCE_BREAK = re.compile(r"[.!?\n。！？](?:\s+|(?<![.!?]))")


class Best(NamedTuple):
    text: str = ""
    line: int | None = None
    score: float = 0
    share: float = 0  # of the terms' weight that it holds


class Passages:
    """For one question. It reads a node at most once, and of a long node only the best stretch."""

    def __init__(self, graph: Graph, search: TextSearch) -> None:
        self._db = graph.db
        self._stretches = search.stretches
        self._terms = [(term.start, weight) for term, weight in search.weights.items()]
        self._weight = sum(search.weights.values()) or 1
        self._best: dict[int, Best] = {}

    def by_words(self, ids: Iterable[int]) -> dict[int, Best]:
        """A node with none of the terms gives its lead."""
        wanted = list(ids)
        if unread := [node for node in wanted if node not in self._best]:
            self._read(unread)
        return {node: self._best.get(node, Best()) for node in wanted}

    def to_show(self, ids: Iterable[int], near: Mapping[int, Match]) -> dict[int, Best]:
        best = self.by_words(ids)
        weak = [(node, near[node].excerpt) for node in best if node in near and best[node].share < _TELLING_SHARE]
        nearest = self._db.execute(
            "SELECT excerpts.node, text, line FROM json_each(?) AS chosen CROSS JOIN excerpts"
            " ON excerpts.node = chosen.value ->> 0 CROSS JOIN passages ON passages.id ="
            " (SELECT min(id) FROM passages WHERE node = excerpts.node) + (excerpts.passages ->> (chosen.value ->> 1))",
            (json_list(weak),),
        )
        return best | {node: Best(text, line) for node, text, line in nearest}

    def snippet(self, text: str) -> str:
        """The passage from its best sentence on."""
        if len(text) <= _SNIPPET_CHARS:
            return " ".join(text.split())
        start = self._best_start(text)
        end = start + _SNIPPET_CHARS
        if end < len(text):
            end = _gap_before(text, end)
        return f"{'…' if start else ''}{' '.join(text[start:end].split())}{'…' if end < len(text) else ''}"

    def _read(self, ids: list[int]) -> None:
        spans = self._db.execute(
            "SELECT json_group_array(json_array(value, (SELECT min(id) FROM passages WHERE node = value),"
            " (SELECT max(id) FROM passages WHERE node = value))) FROM json_each(?)",
            (json_list(ids),),
        ).get
        stretches = []
        for node, first, last in msgspec.json.decode(spans):
            if first is not None:
                length = stretch_length(last - first + 1)
                start = first + length * self._stretches.get(node, 0)
                stretches.append((start, min(last, start + length - 1)))
        rows = self._db.execute(
            "SELECT json_group_array(json_array(node, line, heading, text)) FROM json_each(?)"
            " CROSS JOIN passages ON passages.id BETWEEN value ->> 0 AND value ->> 1",
            (json_list(stretches),),
        ).get
        for node, line, heading, text in msgspec.json.decode(rows):
            words = plain(f"{heading} {text}")
            half = 1.2 * (0.25 + 0.75 * len(words) / _USUAL_BYTES)  # the count that earns half of a term's weight
            score = held = 0.0
            for start, weight in self._terms:
                if count := words.count(start):
                    score += weight * count / (count + half)
                    held += weight
            if node not in self._best or score > self._best[node].score:
                self._best[node] = Best(text, line, score, held / self._weight)

    def _best_start(self, text: str) -> int:
        words = plain(text)
        terms = [term for term in self._terms if term[0] in words]
        best, most = 0, 0.0
        for start, end in _sentences(text) if terms else ():
            words = plain(text[start:end])
            held = [weight for term, weight in terms if term in words]
            if len(held) == len(terms):
                return start
            if sum(held) > most:
                best, most = start, sum(held)
        return best


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """A long one may be entered half-way, so that the words that were found are in view."""
    start = 0
    for end in chain(map(re.Match.end, _SENTENCE_BREAK.finditer(text)), [len(text)]):
        for at in range(start, end, _SNIPPET_CHARS - 2 * _LONG_WORD):
            yield at if at == start else _gap_before(text, at), min(end, at + _SNIPPET_CHARS - _LONG_WORD)
        start = end


def _gap_before(text: str, position: int) -> int:
    gap = text.rfind(" ", position - _LONG_WORD, position + 1)
    return position if gap < 0 else gap
