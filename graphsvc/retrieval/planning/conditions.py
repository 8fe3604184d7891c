"""Which answers bear out a few words, such as "keeps bees" or "in Lisbon", in their text or frontmatter."""

import re
from collections.abc import Iterator

import msgspec

from extractors.names import name_words
from graphsvc.errors import InvalidInput, LimitExceeded
from graphsvc.index.fulltext import read_passages, spell
from graphsvc.index.graph import Graph, Triple
from graphsvc.records import Evidence
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.words import Word, split_words
from graphsvc.retrieval.search.finding import find
from graphsvc.retrieval.vectors import Vectors

FEW_ANSWERS = 200  # up to this many are all read; of more, only those that search finds
_MAX_READ = 5000
_SAMPLE = 10
_LABEL_LENGTH = 40
_OWN_KEYS = ("title", "type")
RULE = "condition"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_CLAUSE_END = re.compile(r"[,;()]|\b(?:and|but|with|while)\b")
_DENIALS = {"not", "never", "longer", "cannot", "t", "no"}
_MIN_SHARE = 0.4
_MIN_SIMILARITY = 0.4


def bearing_out(
    graph: Graph,
    paths: dict[int, list[Triple]],
    text: str,
    vectors: Vectors | None,
    *,
    every_word: bool = False,
    field: str = "having",
) -> dict[int, Evidence]:
    """Those of the answers that match best, if that is well enough, each with the sentence that shows it."""
    terms = [word for word in split_words(f"a {spell(text)}")[1:] if not word.function]
    if not terms:
        raise InvalidInput(f"plan.{field}: {text!r} has no word to look for. Leave it empty, or give a content word.")
    nodes = list(paths)
    if len(nodes) > FEW_ANSWERS:
        nodes = [hit.id for hit in find(graph, text, None, among=nodes, limit=_MAX_READ + 1)]
    if len(nodes) > _MAX_READ:
        raise LimitExceeded(
            f"plan.{field}: over {_MAX_READ:,} answers hold words of {text!r}. Narrow them, or use filters."
        )
    said = {node: list(_sentences(graph, node, paths[node])) for node in nodes}
    held = {node: [(_held(terms, each.text), each) for each in sentences] for node, sentences in said.items()}
    found = {node: set().union(*(matched for matched, _ in each)) for node, each in held.items()}
    # A name or number in the condition is its point; a verb is often put another way.
    needed = {at for at, term in enumerate(terms) if every_word or term.capital or term.text.isdigit()}
    weights = [3 if at in needed else 0.5 if _verbal(term, at, terms) else 1 for at, term in enumerate(terms)]
    shares = {node: sum(weights[at] for at in each) / sum(weights) for node, each in found.items() if needed <= each}
    best = max(shares.values(), default=0)
    if best >= _MIN_SHARE:
        kept = [node for node in paths if node in shares and (needed or shares[node] >= best - 0.26)]
        return {node: max(held[node], key=lambda each: len(each[0]))[1] for node in kept}
    return _by_meaning(said, text, vectors) if vectors and not needed else {}


def is_field_value(graph: Graph, text: str, types: frozenset[str]) -> bool:
    """Whether the frontmatter of some page of these types has the words, as `role: Engineer` has "engineers"."""
    terms = [word for word in split_words(spell(text)) if not word.function]
    for hit in find(graph, text, None, types=types, limit=_SAMPLE):
        fields = msgspec.json.decode(graph.db.execute("SELECT fields FROM details WHERE node = ?", (hit.id,)).get)
        values = (value for key, value in fields.items() if key not in _OWN_KEYS and isinstance(value, str))
        if any(len(value) < _LABEL_LENGTH and len(_held(terms, value)) == len(terms) for value in values):
            return True
    return False


def _verbal(term: Word, at: int, terms: list[Word]) -> bool:
    return term.stem in english.LIGHT_VERBS or (at == 0 and len(terms) > 1 and term.text != term.stem)


def _held(terms: list[Word], sentence: str) -> set[int]:
    """The positions of the terms that a sentence holds, in some form, and does not deny."""
    plain = name_words(spell(sentence)).split()
    stems = list(map(english.stem, plain))
    return {
        position
        for position, term in enumerate(terms)
        for at, stem in enumerate(stems)
        if _akin(term, stem) and _DENIALS.isdisjoint(plain[max(0, at - 2) : at])
    }


def _akin(term: Word, stem: str) -> bool:
    """As "remotely" is to "remote". A name must match whole."""
    if term.stem == stem or (term.stem in english.LEADING and stem in english.LEADING):
        return True
    shared = english.shared_letters(term.stem, stem)
    return not term.capital and shared >= max(4, 0.7 * min(len(term.stem), len(stem)), len(term.stem) - 4)


def _sentences(graph: Graph, node: int, path: list[Triple]) -> Iterator[Evidence]:
    """The answer's frontmatter and text, and the clauses about it in what states its last edge."""
    row = graph.nodes([node])[node]
    tags, fields = graph.db.execute("SELECT tags, fields FROM details WHERE node = ?", (node,)).get
    yield Evidence(row.page, row.line, row.title, RULE)
    for key, value in (msgspec.json.decode(fields) | {"tags": msgspec.json.decode(tags)}).items():
        if value and key not in _OWN_KEYS:
            yield Evidence(
                row.page, row.line, f"{key}: {', '.join(map(str, value)) if isinstance(value, list) else value}", RULE
            )
    for passage in read_passages(graph.db, node):
        for sentence in filter(None, _SENTENCE_END.split(passage.text)):
            yield Evidence(row.page, passage.line, sentence, RULE)
    name = name_words(row.title).split()[:1]
    for edge in graph.edges(path[-1:]).values():
        for evidence in edge.evidence:
            for clause in _CLAUSE_END.split(evidence.text) if evidence.page != row.page else ():
                if name and name[0] in name_words(clause).split():
                    yield Evidence(evidence.page, evidence.line, clause.strip(), RULE)


def _by_meaning(said: dict[int, list[Evidence]], text: str, vectors: Vectors) -> dict[int, Evidence]:
    sentences = [(node, each) for node, listed in said.items() for each in listed[1:13]]
    embedded = vectors.embed([text, *(each.text[:300] for _, each in sentences)]) if 0 < len(sentences) <= 120 else None
    if embedded is None:
        return {}
    similarities: list[float] = (embedded[1:] @ embedded[0]).tolist()
    floor = max(_MIN_SIMILARITY, max(similarities) - 0.05)
    ranked = sorted(zip(similarities, sentences, strict=True), key=lambda each: each[0])
    close = {node: sentence for similarity, (node, sentence) in ranked if similarity >= floor}
    return {node: close[node] for node in said if node in close}
