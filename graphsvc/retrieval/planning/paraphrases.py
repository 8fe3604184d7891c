"""The last resort for an idiom: compare the question with plain ones that the schema's wordings make.

What a reading has understood is replaced by its type, so that "who put up the cash for Ila's firm?" is compared as
"who put up the cash for the company". It must be closer to some relation's questions than to ones that name none.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from extractors.schema import Relation
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.lexicon import LOOSE, Sense, spelled_out
from graphsvc.retrieval.planning.readings import Link, Reading
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.vectors import Vectors
from graphsvc.retrieval.walk_steps import Move

_MARGIN = 0.1
_MARGIN_WITH_NO_RIVAL = 0.05
_MAX_WORDS = 12
_LOOSE_PHRASES = 6


def paraphrased(wording: Wording, reading: Reading, vectors: Vectors) -> Reading | None:
    """The reading with one more step, for which the rest of the question stands."""
    rest = [
        at
        for at, word in enumerate(wording.words)
        if wording.asking(at) and at >= min(wording.asker or 0, reading.left)
    ]
    outside = [wording.words[at] for at in rest if not reading.left <= at < reading.right]
    if wording.asks not in ("who", "whom", "whose", "what", "which") or len(outside) > _MAX_WORDS:
        return None
    if any(word.named or word.capital or word.mark is Mark.UNREAL for word in outside):
        return None
    kind = min(reading.types)
    asker = "who" if wording.wants_somebody else "what"
    is_subject = wording.texts[wording.before_word(reading.left)] in english.DO | english.HAVE
    plain = [
        (move, question)
        for move in _moves(wording, reading)
        for question in _plain_questions(wording, move, asker, kind, is_subject=is_subject)
    ]
    neutral = [f"{asker} {verb} the {kind}" for verb in english.NEUTRAL_VERBS]
    known = vectors.embed([*neutral, *(question for _, question in plain)], keep=True) if plain else None
    asked = vectors.embed([_outline(wording, reading, rest, kind)]) if known is not None else None
    if known is None or asked is None:
        return None
    similarities: list[float] = (known @ asked[0]).tolist()
    best, (move, _) = max(zip(similarities[len(neutral) :], plain, strict=True))
    margin = _MARGIN if any(other != move for other, _ in plain) else _MARGIN_WITH_NO_RIVAL
    reach = wording.ends.reach(move, reading.types)
    if not reach or best - max(similarities[: len(neutral)]) < margin:
        return None
    verb = next((at for at in rest if wording.words[at].content and not reading.covers(at)), rest[0])
    whole = replace(
        reading, used=reading.used | sum(1 << at for at in rest if wording.words[at].mark in (None, Mark.NOT))
    )
    return whole.extended([Link(move, verb, reach.types, Sense(move, False, LOOSE))], reading)


def _moves(wording: Wording, reading: Reading) -> Iterator[Move]:
    ends = wording.ends
    named = frozenset(naming.type for naming in wording.head.namings) if wording.head else frozenset()
    goal = named or (ends.agents if wording.wants_somebody else ends.used_types - ends.persons)
    return (move for move, _, _ in ends.unspoken(reading.types, goal) if move.relation in ends.used_relations)


def _plain_questions(wording: Wording, move: Move, asker: str, kind: str, *, is_subject: bool) -> Iterator[str]:
    relation = wording.ends.relation(move.relation)
    verbs, roles = _wordings(relation, move.forward if is_subject else not move.forward)
    for verb in spelled_out(verbs):
        yield f"{asker} does the {kind} {verb}" if is_subject else f"{asker} {verb.replace('be ', 'is ')} the {kind}"
    if not is_subject:
        yield from (f"{asker} is the {role} of the {kind}" for role in roles)


def _wordings(relation: Relation, of_source: bool) -> tuple[list[str], tuple[str, ...]]:
    """The verbs and roles of one end."""
    phrases, loose, asks, roles = (
        (relation.phrases, relation.loose_phrases, relation.asks, relation.roles)
        if of_source
        else (relation.inverse_phrases, relation.inverse_loose_phrases, relation.inverse_asks, relation.inverse_roles)
    )
    return [*phrases, *loose[:_LOOSE_PHRASES], *(each for each in asks if not each.startswith("the "))], roles


def _outline(wording: Wording, reading: Reading, positions: list[int], kind: str) -> str:
    parts = []
    for at in positions:
        word = wording.words[at]
        if at == reading.left:
            parts.append(f" {kind}" if wording.texts[at - 1] == "the" else f" the {kind}")
        elif not reading.left <= at < reading.right and word.mark in (None, Mark.NOT):
            parts.append(("'" if word.gap == "'" else " ") + word.text)
    return "".join(parts).strip()
