"""Cues for words that the lexicon lacks: slips of the keyboard, and words close in meaning."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue, cues_for
from graphsvc.retrieval.planning.lexicon import Lexicon, Naming, Sense
from graphsvc.retrieval.planning.words import Word
from graphsvc.retrieval.vectors import Vectors

_MAX_UNKNOWN = 5
_TYPE_SIMILARITY = 0.62
# A declared relation has many wordings already, so a word that is none of them must be close.
_DECLARED_SIMILARITY = 0.55
_LEARNED_SIMILARITY = 0.33


def mend_slips(words: list[Word], lexicon: Lexicon) -> None:
    """Give a long unknown word the stem of the lexicon's word that it is one slip from."""
    for word in words:
        if 5 < len(word.text) < 25 and word.content and not (word.named or word.capital or _known(word, lexicon)):
            close = (each for each in lexicon.stems_by_start.get(word.stem[:2], ()) if _is_slip(word.stem, each))
            word.stem = min(close, default=word.stem)


def unknown_words(words: list[Word], cues: list[Cue], lexicon: Lexicon) -> list[int]:
    """Those that stand for nothing in use in this vault. None if they are too many for a question about relations."""
    unknown = [
        at
        for at, word in enumerate(words)
        if not (word.function or word.mark or word.named or word.capital) and word.text.isalpha()
        if word.stem not in english.LIGHT_VERBS and not any(cue.at == at and _in_use(cue, lexicon) for cue in cues)
    ]
    return unknown if len(unknown) <= _MAX_UNKNOWN else []


def guess_cues(words: list[Word], unknown: list[int], lexicon: Lexicon, vectors: Vectors) -> Iterator[Cue]:
    if not unknown or not lexicon.glosses:
        return
    glosses = list(lexicon.glosses)
    if lexicon.gloss_vectors is None:
        lexicon.gloss_vectors = vectors.embed(glosses, keep=True)
    asked = vectors.embed([words[at].text for at in unknown])
    if asked is None or lexicon.gloss_vectors is None:
        return
    for at, similarities in zip(unknown, asked @ lexicon.gloss_vectors.T, strict=True):
        senses: list[Sense] = []
        namings: list[Naming] = []
        close = [(float(similarities[row]), glosses[row]) for row in (similarities >= _LEARNED_SIMILARITY).nonzero()[0]]
        for similarity, gloss in sorted(close, reverse=True)[:6]:
            key = lexicon.glosses[gloss]
            cost = max(0.1, 0.85 - round(similarity, 2))
            if similarity >= _TYPE_SIMILARITY:
                namings += [Naming(each.type, cost / 2, True) for each in lexicon.namings.get(key, ()) if not each.cost]
            senses += [
                replace(sense, cost=sense.cost + cost, particles=(), lead="")
                for sense in lexicon.senses.get(key, ())
                if sense.cost < 0.1 and similarity >= (_LEARNED_SIMILARITY if sense.unsure else _DECLARED_SIMILARITY)
            ]
        if namings:
            senses = [sense for sense in senses if sense.cost <= 2 * namings[0].cost]
        yield from cues_for(words, at, at + 1, senses, namings, guessed=True)


def _in_use(cue: Cue, lexicon: Lexicon) -> bool:
    meanings = [*(sense.move.relation for sense in cue.senses), *(naming.type for naming in cue.namings)]
    return not lexicon.in_use.isdisjoint(meanings)


def _known(word: Word, lexicon: Lexicon) -> bool:
    return word.stem in lexicon.stems or word.stem in english.LIGHT_VERBS or english.verb_of(word.stem) in lexicon.stems


def _is_slip(typed: str, meant: str) -> bool:
    """One letter changed in a short word is as often another word: "sounded", "banked"."""
    if not english.is_slip(typed, meant):
        return False
    return len(meant) > 6 or sorted(typed) == sorted(meant) or (len(typed) != len(meant) and len(meant) > 4)
