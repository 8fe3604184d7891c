"""Dated entries: `- **2031-04-09** | source — text`, `- Apr 2031: text`, `### 2031-04-09 — Title`."""

import re
from typing import NamedTuple

from extractors.dates import find_dates
from extractors.markdown import Kind, Part
from extractors.structure.notes import LINK
from extractors.structure.values import masked

_OPENS_WITH_DATE = re.compile(r"[\[(]?(?:\d|(?:[JFMASOND][a-z]{2,8}\.?|Q[1-4]) \d)")
_SEPARATOR = re.compile(r"[\])]?(?:\s*(?:(\|)|[:—–]|-+(?=\s))\s*|\s*$)")
_RANGE_GOES_ON = re.compile(r"(?:present|now|today|\d\d(?:\d\d)?\b(?![ ]?[a-z%])|[A-Z][a-z]{2,8}\.? \d{4}\b)", re.I)
_SOURCE = re.compile(r"([^\n]{1,80}?) (?:—|–|--) ")
_CITED_SOURCE = re.compile(r"\[Source: ([^\[\]]{1,200})\]")


class Dated(NamedTuple):
    date: str
    spelled: str  # the date as written, if it is ambiguous
    source: str
    text: str  # without the date and the source
    rest: Part  # what is left for other rules to read


def read_dated(part: Part, day_first: bool | None) -> Dated | None:
    text = part.text
    if not _OPENS_WITH_DATE.match(text):
        return None
    spans = find_dates(text[:40], day_first)
    if not spans or spans[0].start > 1 or any(link.start <= 1 and link.end > spans[0].end for link in part.links[:1]):
        return None
    span = spans[0]
    separator = _SEPARATOR.match(text, span.end)
    if separator is None:
        # "2031 was a good year" is a sentence, but an item that opens with a whole date is an entry.
        if part.kind is Kind.PARAGRAPH or (len(span.value) < len("YYYY-MM-DD") and not span.ambiguous):
            return None
        start = span.end + len(text[span.end : span.end + 3]) - len(text[span.end : span.end + 3].lstrip("]), "))
    elif separator.group().strip() in ("-", "–", "—") and _RANGE_GOES_ON.match(text, separator.end()):
        return None
    else:
        start = separator.end()
    rest, source = part.cut(start), ""
    said = rest.text
    if separator and separator[1] and (named := _SOURCE.match(masked(rest))):
        source, said = said[: named.end(1)], said[named.end() :]
        if LINK not in named[1] or not named[1].strip(LINK):
            rest = rest.cut(named.end())
    elif cited := _CITED_SOURCE.search(said):
        source = cited[1]
    return Dated(span.value, text[span.start : span.end] if span.ambiguous else "", source, said.strip(), rest)
