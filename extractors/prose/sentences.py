"""A block cut into sentences, each with its own links."""

import re
from collections.abc import Iterator
from functools import lru_cache

from extractors.blocks import Block

# What is longer is no sentence that anybody wrote. Cutting it bounds the work that one sentence can cause.
MAX_SENTENCE = 1500

# A `plain` full stop follows a word too long for an abbreviation. One class comes first, which `re` scans for quickly.
_BREAK = re.compile(
    r"""[.!?\n](?:(?<=[a-z]{5}\.)(?<!approx\.)(?P<plain>\s+)|(?<!\n)["'”’)]{0,2}(\s+)|(?<=(\n))(?=[A-Z]))"""
)
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?i:mrs?|ms|dr|prof|st|jr|sr|vs|no|approx|dept|univ|gen|e\.g|i\.e|ph\.d|[bm]\.sc"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)|\b(?:Inc|Ltd|Co|Corp|Bros))$"
)
_OPENER = re.compile(r"(?:The|It|Its|He|She|They|We|In|On|His|Her|This|A|As|After|Before|Prior|From|Since)\b")
_UNFINISHED = re.compile(
    r"(?:[,&]|\b(?:and|or|the|an?|at|of|by|to|in|on|for|with|from|as|is|was|[a-z]{2,20}(?:ed|ing)))$"
)


def sentence_spans(block: Block) -> list[tuple[int, int]]:
    text = block.text
    links = block.links[::-1]
    spans = []
    start, link_end = 0, -1
    for found in _BREAK.finditer(text):
        end, after = found.span(found.lastindex or 0)
        while links and links[-1].start <= end:
            link_end = links.pop().end
        is_plain = found.lastgroup == "plain" and link_end < end
        if is_plain or (link_end <= end and _ends_sentence(text, found.start(), after, end == link_end)):
            spans.append((start, end))
            start = after
    spans.append((start, len(text)))
    return spans if len(text) <= MAX_SENTENCE else [piece for span in spans for piece in _bounded(*span)]


def _ends_sentence(text: str, mark: int, after: int, closes_link: bool) -> bool:
    before = text[max(0, mark - 24) : mark]
    if text[mark] == "\n":
        # A wrapped line goes on, even into a name. Notes written one to a line have short lines and no full stops.
        is_short = mark < 60 or text.find("\n", mark - 60, mark) >= 0
        is_note = is_short and not text.endswith(".")
        return before.endswith("  ") or (is_note and not _UNFINISHED.search(before.rstrip()))
    if text[mark] != ".":
        return True
    if closes_link or _is_abbreviation(before.rpartition(" ")[2]):
        return _OPENER.match(text, after) is not None
    return not before.endswith((".", "etc"))


@lru_cache(maxsize=1 << 12)
def _is_abbreviation(word: str) -> bool:
    return _ABBREVIATION.search(word) is not None


def _bounded(start: int, end: int) -> Iterator[tuple[int, int]]:
    for cut in range(start, end, MAX_SENTENCE):
        yield cut, min(end, cut + MAX_SENTENCE)
