"""A sentence as a row of chunks: names, times and words, each with a tag."""

import re
from functools import lru_cache

from msgspec import Struct

from extractors.blocks import Link
from extractors.model import Ref
from extractors.prose.inflect import VerbForm
from extractors.prose.lexicon import Lexicon, Word
from extractors.prose.names import KnownNames
from extractors.prose.times import time_spans
from extractors.prose.tokens import tokenizer_for

NO_WORD = Word("")
_PREPOSITION = re.compile(r" (?:of|at|from|in) ")
_PARTICLES = re.compile(r"(?:de|del|della|da|di|du|van|von|der|den|bin|ibn|al|la|le)\s[A-Z]")


class Chunk(Struct, gc=False):
    """`text[start:end]` of a sentence. A name has a `ref`; a pronoun has only its word."""

    tag: str
    start: int
    end: int
    word: Word = NO_WORD
    ref: Ref | None = None
    is_link: bool = False


EDGE = Chunk(";", 0, 0)  # what stands before a sentence's first chunk and after its last


def read_chunks(text: str, offset: int, links: list[Link], lexicon: Lexicon, names: KnownNames) -> list[Chunk]:
    """Words get their default tags here. `tagging.py` then settles those that depend on their neighbours.

    `offset` is where the sentence starts in the text that the links point into.
    """
    fixed = [Chunk("E", link.start - offset, link.end - offset, NO_WORD, link.ref, True) for link in reversed(links)]
    if times := time_spans(text):
        fixed += [
            Chunk("T", start, end)
            for start, end in times
            if not any(start < each.end and each.start < end for each in fixed)
        ]
        fixed.sort(key=lambda chunk: -chunk.start)
    chunks: list[Chunk] = []
    words = lexicon.words
    done, next_fixed = 0, fixed[-1].start if fixed else len(text)
    for spelled, end, phrase_end in tokenizer_for(lexicon).tokens(text):
        start = end - len(spelled)
        if start < done:
            continue
        if end > next_fixed:
            chunk = fixed.pop()
            if text[chunk.end : chunk.end + 1] == "-" and text[chunk.end + 1 : chunk.end + 2].islower():
                chunk = Chunk("x", start, chunk.end)  # "Berlin-based"
            elif chunk.is_link and chunks and chunks[-1].tag in "dzb" and _PREPOSITION.match(text, chunk.end):
                chunk = _as_noun(chunk, words.get(text[chunk.start : chunk.end].lower().partition(" of ")[0]))
            done, next_fixed = chunk.end, fixed[-1].start if fixed else len(text)
            chunks.append(chunk)
            continue
        if end < phrase_end <= next_fixed:
            done = end = phrase_end
            spelled = " ".join(text[start:end].split())
        word = words.get(spelled)
        if word and spelled != "-":
            if word.tag != '"':
                chunks.append(Chunk(word.tag or "x", start, end, word))
            continue
        word = word or words.get(spelled.lower())
        last, first = chunks[-1] if chunks else EDGE, spelled[0]
        if last.end == start and last.tag == "x" and first.isalnum() and not word:
            last.end = end  # "$5M"
        elif first.isupper():
            done = _add_capitalised(chunks, text, Chunk("C", start, end, word or NO_WORD), lexicon, names)
        elif word:
            if not (spelled == "-" and last.word.text == "ex"):
                chunks.append(Chunk(word.tag or "x", start, end, word))
        elif last.tag == "C" and _PARTICLES.match(text, start):
            last.end = end
        elif first.isalnum() or first in "$€£%#":
            word = _guess(spelled, lexicon)
            chunks.append(Chunk(word.tag or "x", start, end, word))
    for chunk in chunks:
        if chunk.tag == "C":
            chunk.ref = names.meaning(text[chunk.start : chunk.end])
    return chunks


def _as_noun(link: Chunk, word: Word | None) -> Chunk:
    """A title or degree is one even where it is linked: "a [[Master of Arts]] from"."""
    is_cue = word is not None and word.tag in "RN" and not (word.types or word.is_plural) and bool(word.noun_cues)
    return Chunk(word.tag, link.start, link.end, word) if word and is_cue else link


def _add_capitalised(chunks: list[Chunk], text: str, chunk: Chunk, lexicon: Lexicon, names: KnownNames) -> int:
    """Add a capitalised word as a word, a name or the rest of a name. Returns where it ends."""
    last = chunks[-1] if chunks else EDGE
    opens = last.tag in ":;<"
    goes_on = last.tag in "EC" and not last.is_link and text[last.end : chunk.start].isspace()
    known = names.at(text, chunk.start)
    if known and known[0] >= chunk.end and not (opens and known[0] == chunk.end and chunk.word.verb_cues):
        if not goes_on or known[0] > chunk.end or chunk.word.tag in ("R", "N"):
            chunks.append(Chunk("E", chunk.start, known[0], ref=known[1]))
            return known[0]
        chunk.word = NO_WORD
    word = chunk.word
    if word is NO_WORD and (opens or "-" in text[chunk.start : chunk.end]) and not known:
        word = _guess(text[chunk.start : chunk.end].lower(), lexicon)
    if word is not NO_WORD and _is_plain_word(word, last, opens, goes_on, text[chunk.end : chunk.end + 6]):
        chunks.append(Chunk(word.tag or "x", chunk.start, chunk.end, word))
    elif goes_on:
        last.tag, last.end, last.word = "C", chunk.end, word
    elif len(chunks) > 1 and chunks[-1].tag == "o" and chunks[-2].tag == "C" and chunks[-2].word.types:
        chunks.pop()  # "University of Tolvex"
        chunks[-1].end, chunks[-1].word = chunk.end, NO_WORD
    else:
        chunks.append(chunk)
    return chunk.end


def _is_plain_word(word: Word, last: Chunk, opens: bool, goes_on: bool, rest: str) -> bool:
    """Whether a capitalised word is meant as the word that it spells, as in a job title or a headline."""
    if word.types and (goes_on or (rest.startswith(" of ") and rest[4:5].isupper())):
        return False
    if opens:
        return bool(word.tag not in ("", "x", "k") or word.verb_tag or word.marks or not rest[1:2].isupper())
    if word.tag in ("R", "N"):
        return not (goes_on and word.is_plural)
    if word.verb_tag and last.is_link:
        return True
    return (
        word.text == "i"
        or not word.marks.isdisjoint(("honorifics", "plain", "former", "visit"))
        or (bool(word.types) and last.tag in "dE")
    )


@lru_cache(maxsize=1 << 15)
def _guess(spelled: str, lexicon: Lexicon) -> Word:
    """What a word outside the lexicon may be, going by its ending."""
    if "-" in spelled:
        prefix, _, last = spelled.partition("-")
        role = lexicon.words.get(last)
        return role if role and role.tag == "R" and prefix in ("co", "then", "vice", "interim") else NO_WORD
    if len(spelled) < 5:
        return NO_WORD
    if spelled.endswith("ed") and not spelled.endswith("eed"):
        return Word(spelled, verb_tag="V", form=VerbForm.PAST | VerbForm.PARTICIPLE)
    if spelled.endswith("ing") and not spelled.endswith("thing"):
        return Word(spelled, verb_tag="V", form=VerbForm.GERUND, marks={"guessed"})
    if spelled.endswith("ly") and not spelled.endswith(("mily", "upply", "embly", "early", "elly", "illy")):
        return Word(spelled, "a")
    return NO_WORD
