"""Words that commas or brackets set apart: "Ila's report, the one in Lisbon, ..."."""

from typing import NamedTuple

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.sentence import Sentence

_OPENS_REASON = {"so", "because", "since"}
_PAUSES = set(",()")
_STAND_INS = {"one", "ones", "those", "person", "people", "guy", "folks"}
_PLACING = {"in", "from", "at", "with", "based", "living", "located"}


class Aside(NamedTuple):
    words: list[int]  # the positions of those that say something
    singles_out: bool  # as "the one who ..." does
    narrows: bool


def stretches_of(sentence: Sentence) -> list[list[int]]:
    """The words' positions, parted at each pause."""
    stretches: list[list[int]] = []
    for at, word in enumerate(sentence.words):
        inside_name = word.named and sentence.words[at - 1].named and "," not in word.gap
        paused = not (inside_name or _PAUSES.isdisjoint(word.gap)) or sentence.texts[at] in _OPENS_REASON
        if not stretches or paused or word.clause != sentence.words[at - 1].clause:
            stretches.append([])
        stretches[-1].append(at)
    return stretches


def aside_of(sentence: Sentence, stretch: list[int]) -> Aside:
    words, texts = sentence.words, sentence.texts
    opening = next((at for at in stretch if not words[at].mark and texts[at] not in english.ARTICLES), stretch[0])
    stand_ins = [at for at in stretch if at <= opening and texts[at] in _STAND_INS]
    definite = texts[stretch[0]] == "the" and texts[stretch[-1]] in _STAND_INS  # "the Lisbon one"
    singles_out = bool(stand_ins) or definite
    placed = texts[opening] in _PLACING and any(words[at].capital for at in stretch)
    said = [at for at in stretch if words[at].content and texts[at] not in _STAND_INS | _PLACING]
    ours = not english.SPEAKERS.isdisjoint(texts[at] for at in stretch)
    return Aside(said, singles_out, (singles_out or placed or texts[stretch[0]] == "only") and not ours)
