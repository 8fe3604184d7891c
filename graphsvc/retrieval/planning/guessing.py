"""Cues for words that the lexicon lacks: slips of the keyboard, and words close in meaning."""

from collections.abc import Iterator

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue, cues_for
from graphsvc.retrieval.planning.lexicon import Lexicon, Naming, Sense
from graphsvc.retrieval.planning.words import Word
from graphsvc.retrieval.vectors import Vectors

_MAX_UNKNOWN = 5
_TYPE_SIMILARITY = 0.62
_DECLARED_SIMILARITY = (
    0.55  # a declared relation has many wordings already, so a word that is none of them must be close
)
_LEARNED_SIMILARITY = 0.33


def mend_slips(words: list[Word], lexicon: Lexicon) -> None:
    """Give a long unknown word the stem of the lexicon's word that it is one slip from."""
    for word in words:
        if word.content and not (word.named or word.capital) and 5 < len(word.text) < 25 and not _known(word, lexicon):
            close = lexicon.stems & english.slips_of(word.stem)
            word.stem = min((each for each in close if _is_slip(word.stem, each)), default=word.stem)


def guess_cues(words: list[Word], cues: list[Cue], lexicon: Lexicon, vectors: Vectors) -> Iterator[Cue]:
    useful = {cue.at for cue in cues if any(sense.move.relation in lexicon.in_use for sense in cue.senses)}
    useful |= {cue.at for cue in cues if any(naming.type in lexicon.in_use for naming in cue.namings)}
    unknown = [
        at
        for at, word in enumerate(words)
        if word.content and not (word.named or word.capital) and word.text.isalpha() and at not in useful
        if word.stem not in english.LIGHT_VERBS
    ]
    if not unknown or len(unknown) > _MAX_UNKNOWN or not lexicon.glosses:
        return
    glosses = list(lexicon.glosses)
    if lexicon.gloss_vectors is None:
        lexicon.gloss_vectors = vectors.embed(glosses, keep=True)
    asked = vectors.embed([words[at].text for at in unknown])
    if asked is None or lexicon.gloss_vectors is None:
        return
    for at, similarities in zip(unknown, (asked @ lexicon.gloss_vectors.T).tolist(), strict=True):
        senses: list[Sense] = []
        namings: list[Naming] = []
        for similarity, gloss in sorted(zip(similarities, glosses, strict=True), reverse=True)[:6]:
            key = lexicon.glosses[gloss]
            cost = max(0.1, 0.85 - round(similarity, 2))
            if similarity >= _TYPE_SIMILARITY:
                namings += [Naming(each.type, cost / 2, True) for each in lexicon.namings.get(key, ()) if not each.cost]
            senses += [
                sense._replace(cost=sense.cost + cost, particles=(), lead="")
                for sense in lexicon.senses.get(key, ())
                if sense.cost < 0.1 and similarity >= (_LEARNED_SIMILARITY if sense.unsure else _DECLARED_SIMILARITY)
            ]
        if namings:
            senses = [sense for sense in senses if sense.cost <= 2 * namings[0].cost]
        yield from cues_for(words, at, at + 1, senses, namings, guessed=True)


def _known(word: Word, lexicon: Lexicon) -> bool:
    return word.stem in lexicon.stems or word.stem in english.LIGHT_VERBS or english.verb_of(word.stem) in lexicon.stems


def _is_slip(typed: str, meant: str) -> bool:
    """One letter changed in a short word is as often another word: "sounded", "banked"."""
    likely = len(meant) > 6 or sorted(typed) == sorted(meant) or (len(typed) != len(meant) and len(meant) > 4)
    return likely and typed[:2] == meant[:2]
