"""A block cut into sentences, each with its own links."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from extractors.blocks import Block

# What is longer is no sentence that anybody wrote. Cutting it bounds the work that one sentence can cause.
MAX_SENTENCE = 1500

_BREAK = re.compile(r"""[.!?]["'”’)]{0,2}(\s+)|(\n)(?=[A-Z])""")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?i:mrs?|ms|dr|prof|st|jr|sr|vs|no|approx|dept|univ|gen|e\.g|i\.e|ph\.d|[bm]\.sc"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec))$"
)
_COMPANY_SUFFIX = re.compile(r"\b(?:Inc|Ltd|Co|Corp|Bros)$")
_OPENER = re.compile(r"(?:The|It|Its|He|She|They|We|In|On|His|Her|This|A|As|After|Before|Prior|From|Since)\b")
_UNFINISHED = re.compile(
    r"(?:[,&]|\b(?:and|or|the|an?|at|of|by|to|in|on|for|with|from|as|is|was|[a-z]{2,20}(?:ed|ing)))$"
)


def sentence_spans(block: Block) -> Iterator[tuple[int, int]]:
    text = block.text
    link_starts = [link.start for link in block.links]
    start = 0
    for found in _BREAK.finditer(text):
        end, after = found.span(found.lastindex or 0)
        nearest = bisect_right(link_starts, end) - 1
        link_end = block.links[nearest].end if nearest >= 0 else -1
        if link_end <= end and _ends_sentence(text, found.start(), after, end == link_end):
            yield from _bounded(start, end)
            start = after
    yield from _bounded(start, len(text))


def _ends_sentence(text: str, mark: int, after: int, closes_link: bool) -> bool:
    before = text[max(0, mark - 24) : mark]
    if text[mark] == "\n":
        # A wrapped line goes on, even into a name. Notes written one to a line have short lines and no full stops.
        is_short = mark < 60 or text.find("\n", mark - 60, mark) >= 0
        is_note = is_short and not text.endswith(".")
        return before.endswith("  ") or (is_note and not _UNFINISHED.search(before.rstrip()))
    if text[mark] != ".":
        return True
    if closes_link or _COMPANY_SUFFIX.search(before[-5:]) or _ABBREVIATION.search(before[-7:]):
        return _OPENER.match(text, after) is not None
    return not before.endswith((".", "etc"))


def _bounded(start: int, end: int) -> Iterator[tuple[int, int]]:
    for cut in range(start, end, MAX_SENTENCE):
        yield cut, min(end, cut + MAX_SENTENCE)
