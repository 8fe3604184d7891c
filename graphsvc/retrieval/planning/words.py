"""A question as a row of words, with their case, punctuation and marks."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

from extractors.names import name_words
from graphsvc.retrieval.planning.english import FUNCTION_WORDS, KNOWING, MARKS, MISSING, SPEAKERS, Mark, stem

_WORD = re.compile(r"[^\W_]+(?:(?<=\b[A-Za-z])(?:\+\+|#))?")
_CLAUSE_BREAK = re.compile(r"[?!;\n—]|[.:]\s|\s[-–]+\s")
_LONGEST_MARK = max(map(len, MARKS))
_MARK_STARTS = {phrase[0] for phrase in MARKS}


@dataclass(slots=True)
class Word:
    text: str  # folded, as names are
    stem: str
    written: str
    gap: str  # what stands between it and the word before
    start: int
    lower: bool
    capital: bool  # written with a capital where English would not need one
    function: bool
    named: bool = False  # surely part of a page's name, and so no part of the grammar
    mark: Mark | None = None
    clause: int = 0

    @property
    def plain(self) -> str:
        """The word as grammar sees it."""
        return "" if self.named else self.text

    @property
    def quoted(self) -> bool:
        return self.gap.endswith(('"', "“", "[", "`", " '"))

    @property
    def content(self) -> bool:
        return self.named or not (self.function or self.mark)


def split_words(question: str) -> list[Word]:
    words: list[Word] = []
    end = 0
    matches = list(_WORD.finditer(question))
    # Case says nothing in a question that is all in capitals, or in title case.
    cased = any(match[0].islower() for match in matches)
    for match in matches:
        written, start, lower = match[0], match.start(), match[0].islower()
        gap, end = question[end:start], match.end()
        capital = cased and not lower and bool(words) and written != "I" and not (written.isdigit() or _breaks(gap))
        for text, root in _forms(written):
            words.append(Word(text, root, written, gap, start, lower, capital, text in FUNCTION_WORDS))
            gap = ""
    return words


@lru_cache(maxsize=1 << 12)
def _forms(written: str) -> list[tuple[str, str]]:
    """The folded words in what is written as one, each with its stem."""
    acronyms = written[:-1].isupper() and written[-1] == "s"
    return [(text, stem(text[:-1] if acronyms and len(text) > 2 else text)) for text in name_words(written).split()]


def _breaks(gap: str) -> bool:
    """Whether a clause ends here."""
    return gap != " " and _CLAUSE_BREAK.search(gap) is not None


def tidy(question: str) -> str:
    return unicodedata.normalize("NFC", question).replace("’", "'").replace("‘", "'")


def mark_words(words: list[Word], cue_stems: Container[str]) -> None:
    """Give marks and clause numbers, once it is known which words are names. No word of `cue_stems` is padding."""
    clause = position = 0
    for before, word in pairwise(words):
        clause += _breaks(word.gap) and not (before.named and word.named)
        word.clause = clause
    texts = ["" if word.mark else word.plain for word in words]
    while position < len(words):
        length = 1
        if texts[position] in _MARK_STARTS:
            for size in range(min(_LONGEST_MARK, len(words) - position), 0, -1):
                if mark := MARKS.get(tuple(texts[position : position + size])):
                    if mark is Mark.PADDING and size == 1 and words[position].stem in cue_stems:
                        break
                    length = size
                    for word in words[position : position + size]:
                        word.mark = mark
                    break
        position += length
    for at, word in enumerate(words):
        # Those who missed a meeting are unknown, but not those of some group who did.
        if word.mark and word.stem in MISSING and not {"and", "but"}.isdisjoint(texts[max(0, at - 2) : at]):
            word.mark = Mark.NOT
        elif word.mark is Mark.NOT:
            _pad_own_doubt(words, at)


def _pad_own_doubt(words: list[Word], denial: int) -> None:
    """The "not" of "I don't remember anymore who ..." denies nothing that is asked."""
    before, after = words[max(0, denial - 3) : denial], words[denial + 1 : denial + 4]
    is_own = (denial < 2 and not any(word.content or word.text == "who" for word in before)) or any(
        word.plain in SPEAKERS for word in before
    )
    if is_own and (known := next((at for at, word in enumerate(after) if word.plain in KNOWING), None)) is not None:
        end = denial + known + 2
        lapsed = takewhile(lambda word: word.text in ("anymore", "any", "more", "longer"), words[end:])
        for word in (*words[denial:end], *lapsed):
            word.mark = Mark.PADDING


def spelled(words: list[Word]) -> str:
    """These words as the question wrote them."""
    parts = []
    for before, word in zip([None, *words], words, strict=False):
        if before is None or before.start != word.start:
            adjacent = before is not None and before.start + len(before.written) + len(word.gap) == word.start
            parts += [word.gap if adjacent else " ", word.written]
    return "".join(parts).strip()
