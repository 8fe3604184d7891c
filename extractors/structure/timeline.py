"""Dated entries: `- **2031-04-09** | source — text`, `- Apr 2031: text`, `### 2031-04-09 — Title`."""

import re
from functools import lru_cache
from typing import NamedTuple

from extractors.dates import DateSpan, find_dates
from extractors.parts import Kind, Part
from extractors.structure.notes import LINK
from extractors.structure.values import masked

_OPENS_WITH_DATE = re.compile(r"[\[(]?(?:\d|(?:[JFMASOND][a-z]{2,8}\.?|Q[1-4]) \d)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?=:? [^\d])")
_SEPARATOR = re.compile(r"[\])]?(?:\s*(?:(\|)|[:—–]|-+(?=\s))\s*|\s*$)")
_RANGE_GOES_ON = re.compile(r"(?:present|now|today|\d\d(?:\d\d)?\b(?![ ]?[a-z%])|[A-Z][a-z]{2,8}\.? \d{4}\b)", re.I)
_AFTER_SOURCE = re.compile(r" (?:—|–|--) ")
_LONGEST_SOURCE = 80
_CITED_SOURCE = re.compile(r"\[Source: ([^\[\]]{1,200})\]")


class Dated(NamedTuple):
    date: str
    spelled: str  # the date as written, if it is ambiguous
    source: str
    text: str  # without the date and the source
    rest: Part  # what is left for other rules to read


@lru_cache(maxsize=1 << 13)
def _first_date(text: str, day_first: bool | None) -> DateSpan | None:
    return next(iter(find_dates(text, day_first)), None)


def read_dated(part: Part, day_first: bool | None) -> Dated | None:
    text = part.text
    if not _OPENS_WITH_DATE.match(text):
        return None
    iso = _ISO_DATE.match(text)
    span = _first_date(iso.group() if iso else text[:40], day_first)
    if span is None or span.start > 1 or (part.links and part.links[0].start <= 1 and part.links[0].end > span.end):
        return None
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
    if separator and separator[1] and (dash := _AFTER_SOURCE.search(hidden := masked(rest), 1, _LONGEST_SOURCE)):
        source, said = said[: dash.start()], said[dash.end() :]
        if hidden.count(LINK, 0, dash.start()) in (0, dash.start()):  # else it says something of a page, and stays
            rest = rest.cut(dash.end())
    elif "[Source: " in said and (cited := _CITED_SOURCE.search(said)):
        source = cited[1]
    return Dated(span.value, text[span.start : span.end] if span.ambiguous else "", source, said.strip(), rest)
