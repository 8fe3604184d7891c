"""Noun phrases: where one starts and ends, which name is its head, and which others are listed with it."""

import re
from collections.abc import Container

from extractors.prose.chunks import Chunk
from extractors.prose.tags import NAMES, NOUN_PHRASE, NOUNS, PREPOSITIONS, VERBS

_ASIDES = re.compile(r"(?:<[^<>]{0,24}>|T|a(?=[,n;T])){0,3}")
_ASIDE_BEFORE = re.compile(r"<[^<>]{0,24}>$")
_SEPARATOR = re.compile(r"(,?n|,)(?:,[Ta],)?a{0,2}(x{0,2}Q)?")
# What may trail an item without ending the list: "at A in Leeds, B and C", "on A for logins and on B".
_TRAILER = re.compile(
    r"[^,;wrcQbhm]{1,12}?(?=,?na?x{0,2}Q)|(?:[oypzQ][dxkRNEC]{1,6}T?){1,3}(?=,n)|p[EC](?=,d?E)"
    r"|z[dxR]{1,5}T?(?=,?n)|,[wr][^,;]{1,24}(?=,n)|pd?[xkN]{1,3}(?=nd?Ep)|t[Vb][^,;EC]{0,6}(?=,nd?E)"
)
_APPOSITION = re.compile(r"[EC>],d?[xkECR]{0,6}R[opt]$")
_EXAMPLES = re.compile(r"(?:o[xk]{1,2})?,?i(?=d?E)")
_MAX_LIST = 40


class Phrases:
    """The chunks of one sentence, with their tags as a string.

    The string ends in `;;`, so that a look one or two chunks past either end of the sentence finds a boundary.
    """

    def __init__(self, chunks: list[Chunk]) -> None:
        self.chunks = chunks
        self.tags = "".join([chunk.tag for chunk in chunks]) + ";;"

    def is_pronoun(self, at: int) -> bool:
        return self.tags[at] == "E" and self.chunks[at].ref is None

    def start_of(self, at: int) -> int:
        """Where the phrase that holds `at` starts."""
        tags = self.tags
        while at > 0 and tags[at - 1] in NOUN_PHRASE and tags[at] != "d" and not self.is_pronoun(at):
            if self.is_pronoun(at - 1) and tags[at] != "s":
                break
            at -= 1
        return at

    def end_of(self, start: int) -> int:
        """Just past the phrase that starts at `start`."""
        tags = self.tags
        if tags[start] not in NOUN_PHRASE:
            return start
        at = start + 1
        if self.is_pronoun(start) and tags[at] != "s":
            return at
        while tags[at] in NOUNS + "s" and not self.is_pronoun(at):
            at += 1
        return at

    def head(self, start: int, end: int) -> int | None:
        """The name that the phrase is about: none in "Ila's brother" or "the Tolvex office"."""
        last = end - 1
        if last < start:
            return None
        if self.tags[last] in NAMES:
            return last
        word = self.chunks[last].word
        if last > start and (word.types or "transparent" in word.marks):
            if self.tags[last - 1] in NAMES and self.chunks[start].word.text not in ("a", "an"):
                return last - 1
            if self.tags[last - 1] == "s" and word.text.endswith(("assets", "shares", "stock")):
                return last - 2
        return None

    def list_from(self, start: int, tags: str, subjects: Container[int]) -> list[int]:
        """The heads of the list that starts here. It stops at a phrase that is the subject of the next verb."""
        heads: list[int] = []
        unconfirmed: list[int] = []  # after a comma, a name is part of the list only if an "and" is still to come
        at, separator = start, "n"
        for _ in range(_MAX_LIST):
            head, end = self._read(at)
            if end == at or (at > start and head in subjects):
                break
            if head is not None:
                unconfirmed.append(head)
            if "n" in separator:
                heads += unconfirmed
                unconfirmed = []
            end = _end(_ASIDES, tags, end)
            joined = _SEPARATOR.match(tags, _end(_TRAILER, tags, end))
            if not joined or any("negation" in each.word.marks for each in self.chunks[joined.end(1) : joined.end()]):
                break
            if self.chunks[joined.end(1) - 1].word.text in ("along with", "together with"):
                break  # these pair the subject with another as often as the object
            if at > start and separator == "n" and joined[1] == "," and not joined[2]:
                break
            if (
                at == start
                and joined[1] == ",n"
                and joined.start() == end
                and not joined[2]
                and self._is_inside_aside(start)
            ):
                break
            at, separator = joined.end(), joined[1]
        return heads + unconfirmed if len(unconfirmed) > 1 and tags[end] == ";" and tags[at - 1] == "," else heads

    def _is_inside_aside(self, start: int) -> bool:
        """In "A, a unit of B, and C", the comma after B closes the apposition."""
        return _APPOSITION.search(self.tags, max(0, start - 12), start) is not None

    def _read(self, start: int) -> tuple[int | None, int]:
        end = self.end_of(start)
        head = self.head(start, end)
        if head is not None or end == start:
            return head, end
        word = self.chunks[end - 1].word
        is_source = self.tags[end] == "o" or (
            self.tags[end] == "p" and self.chunks[end].word.text in ("from", "in", "at")
        )
        if is_source and "transparent" in word.marks:
            return self._read(end + 1)
        if (examples := _EXAMPLES.match(self.tags, end)) and (self.tags[end] != "o" or "quantity" in word.marks):
            return self._read(examples.end())  # "a few startups, among them Tolvex"
        if word.types and self.tags[end + 1] in NAMES and "calling" in self.chunks[end].word.marks:
            return self._read(end + 1)  # "a company called Tolvex"
        is_definite = (
            "s" in self.tags[start:end]
            or bool(word.types)
            or (self.tags[end - 1] == "R" and self.chunks[start].word.text == "the")
        )
        if self.tags[end] in ",:" and self.tags[end + 1] == "E":
            is_counted = any("counting" in chunk.word.marks for chunk in self.chunks[start:end])
            if (is_definite and self.tags[end + 2] in ",;<T") or (is_counted and self.tags[end + 2] in ",n<"):
                return end + 1, end + 2  # "its rival, Quarn", "two friends, Ila and Oren"
        return None, end

    def subject_ending(self, last: int) -> tuple[list[int], int]:
        """The heads of the list of phrases that ends at `last`, and where it starts."""
        head, start = self._read_back(last)
        heads = [] if head is None else [head]
        seen_and = False
        while len(heads) < _MAX_LIST and (self.tags[start - 1] == "n" or (seen_and and self.tags[start - 1] == ",")):
            if self.is_pronoun(start) and self.chunks[start].word.text != "i":
                break
            before = start - (3 if self.tags[start - 2 : start] == ",n" else 2)
            if self.tags[before] not in NOUNS + ">":
                break
            head, opening = self._read_back(before)
            if self.tags[opening - 1] in VERBS + PREPOSITIONS + "bha" or (self.tags[opening - 1] == "c" and seen_and):
                break
            if not seen_and and before == start - 3 and not (self.tags[opening - 1] == "," and head is not None):
                break
            if head is None and self.tags[before] == "E" and self.chunks[opening].word.text != "the":
                return [], opening  # in "purchases of A and B", B belongs with A
            if head is not None:
                heads.insert(0, head)
            start, seen_and = opening, True
        return heads, start

    def _read_back(self, last: int) -> tuple[int | None, int]:
        """The head of "Ila from Tolvex" is Ila, and "the CEO of Tolvex" has none."""
        while True:
            last = self.before_aside(last)
            start = self.start_of(last)
            if self.tags[max(0, start - 2) : start] == "ao" or self._stands_for_next(start - 2):
                return self.head(start, last + 1), self.start_of(start - 2)  # "most of this", "ownership of Pump"
            is_attached = self.tags[start - 1] in "opy" and self.tags[start - 2] in NOUNS
            if not is_attached or self.is_pronoun(last) or self.tags[last - 1 : last + 1] in ("EE", "CE"):
                return self.head(start, last + 1), start
            last = start - 2

    def _stands_for_next(self, at: int) -> bool:
        return at >= 0 and self.tags[at + 1] == "o" and "transparent" in self.chunks[at].word.marks

    def before_aside(self, at: int) -> int:
        aside = _ASIDE_BEFORE.search(self.tags, max(0, at - 26), at + 1) if self.tags[at] == ">" else None
        return max(0, aside.start() - 1) if aside else at


def _end(pattern: re.Pattern[str], tags: str, at: int) -> int:
    found = pattern.match(tags, at)
    return found.end() if found else at
