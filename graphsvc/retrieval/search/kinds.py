"""Which type of page a question is after, as a factor on the scores of each type."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import takewhile

from extractors.names import name_words
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.terms import STOP_WORDS

_STATED = 1.5
_GUESS_POWER = 0.4
_OPENING = re.compile(r"(?:(?:the|that|which|what|any|our|those) )+")
_PRONOUNS = {"who": "who", "someone": "somebody", "somebody": "somebody", "anyone": "somebody"}
_PHRASE_WORDS = 3


def type_factors(graph: Graph, question: str, nearest_types: Iterable[str]) -> dict[str, float]:
    """The type that the question opens with, else those that are more common near it than in the vault at large."""
    population = dict(graph.db.execute("SELECT type, nodes FROM population WHERE nodes"))
    if stated := _stated(graph, name_words(question), population.keys()):
        return dict.fromkeys(stated, _STATED)
    near = Counter(nearest_types)
    expected = near.total() / max(sum(population.values()), 1)
    return {kind: ((near[kind] + 1) / (expected * count + 1)) ** _GUESS_POWER for kind, count in population.items()}


def _stated(graph: Graph, words: str, present: Collection[str]) -> set[str]:
    """As in `someone who ...` or `that board meeting where ...`."""
    if pronoun := _PRONOUNS.get(words.partition(" ")[0]):
        return {name for name, declared in graph.schema.types.items() if pronoun in declared.asks}.intersection(present)
    opening = _OPENING.match(words)
    phrase = takewhile(lambda word: word not in STOP_WORDS, words[opening.end() :].split()) if opening else ()
    names = [graph.schema.type_named(word) or word.removesuffix("s") for word in list(phrase)[:_PHRASE_WORDS]]
    return set([name for name in names if name in present][-1:])
