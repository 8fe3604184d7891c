"""Where a sentence speaks of time: dates with the words that govern them, ranges and durations."""

import re

from extractors.dates import MONTHS, find_dates

_MONTH = "|".join(month.title() for month in MONTHS)
_LEAD = re.compile(
    r"\b(?:(?:(?:right )?up (?=until|till)|ever )?"
    r"(?:in|on|since|from|until|till|through|between|as of|starting(?: in| on)?|effective|around|by|during|at) )?"
    r"(?:(?:the )?(?:(?:early|mid|late|end|start|beginning|of|spring|summer|autumn|fall|winter)[ -]){1,3})?$",
    re.IGNORECASE,
)
_JOINED = re.compile(r"\s?(?:-{1,2}|[\u2010-\u2015→]|to|and)?\s?")
_TAIL = re.compile(
    r"\s?(?:[-\u2010-\u2015→]|to)\s?(?:the )?(?:present|now|today|date|\d\d)\b|\s?[-\u2010-\u2015](?=\))| onwards?"
)
_UNDATED = re.compile(
    rf"\b(?:(?:[Ii]n|[Oo]n|[Ss]ince|[Uu]ntil|[Aa]s of|[Ll]ast|[Tt]his) (?:\d\d? )?(?:{_MONTH})\b(?: \d\d?\b)?"
    r"|[Ss]ince then|[Ff]rom then(?: on)?|[Aa]t (?:which|that) point|[Tt](?:hat|he) same (?:day|week|month|year)"
    r"|[Ff]or (?:[a-z\d-]{1,12} ){1,3}(?:years?|months?|decades?)"
    r"|\w{1,8} (?:years?|months?|weeks?) (?:ago|later|earlier))\b"
)
_MONTH_START = "|".join(dict.fromkeys(month[:3].title() for month in MONTHS))
_MAY_BE_UNDATED = re.compile(rf"year|month|decade|week| then| point|same day|{_MONTH_START}")
_REACH = 48


def time_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for date in find_dates(text):
        floor = max(date.start - _REACH, spans[-1][1] if spans else 0)
        lead = _LEAD.search(text, floor, max(floor, date.start))
        tail = _TAIL.match(text, date.end)
        start, end = lead.start() if lead else date.start, tail.end() if tail else date.end
        if spans and (start <= spans[-1][1] or _JOINED.fullmatch(text, spans[-1][1], start)):
            start = spans.pop()[0]
        spans.append((start, end))
    if _MAY_BE_UNDATED.search(text):
        undated = [found.span() for found in _UNDATED.finditer(text)]
        for start, end in undated:
            if all(end <= at or to <= start for at, to in spans):
                joined = next((span for span in spans if span[0] == end + 1), None)  # "from then until 2024"
                spans = [span for span in spans if span != joined] + [(start, joined[1] if joined else end)]
    return spans
