"""The dates that a question gives."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from extractors.dates import MONTHS, find_dates
from graphsvc.index.when import is_date
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.mentions import POSSIBLE, Mention
from graphsvc.retrieval.planning.words import Word
from graphsvc.retrieval.ranges import THROUGH, limits_of

_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_BOUNDS = {"before": "before", "until": "before", "prior to": "before", "after": "after", "since": "since"}
_OPENING = re.compile(
    r"\b(between|from|in|on|during|around|as of|as at|back in|at|before|until|prior to|after|since) "
    r"(?:(?:the|of|early|mid|late|end|start|beginning|middle|spring|summer|autumn|fall|winter) )*$"
)
_RANGE_LINKS = {"to", "through", "until", "till", "-", "–", THROUGH}
_TIME_WORDS = {*MONTHS, "yesterday", "year", "years", "month"}
_BEFORE_MONTH = {"in", "during", "last", "this", "since", "before", "after", "until", "of", "from", "the"}


class Moment(NamedTuple):
    """`words[start:end]` give the year, month, day or range `value`."""

    start: int
    end: int
    value: str
    bound: str | None = None  # before, after or since

    @property
    def eve(self) -> str:
        """The last day before it."""
        return (date.fromisoformat(f"{limits_of(self.value)[0]}-01-01"[:10]) - timedelta(days=1)).isoformat()

    @property
    def morrow(self) -> str:
        """The first day after it."""
        last = limits_of(self.value)[1]
        later = date.fromisoformat(f"{last}-01-01"[:10]) + timedelta(days={4: 366, 7: 31, 10: 1}[len(last)])
        return f"{later.isoformat()[: len(last)]}-01-01"[:10]


def find_moments(question: str, words: list[Word], mentions: list[Mention], today: date) -> list[Moment]:
    """Marks their words, and leaves alone any date that is part of a name."""
    found = []
    for span in find_dates(question):
        inside = [position for position, word in enumerate(words) if span.start <= word.start < span.end]
        if inside:
            found.append(Moment(inside[0], inside[-1] + 1, span.value))
    for position in range(len(words)) if any(word.text in _TIME_WORDS for word in words) else ():
        taken = any(each.start <= position < each.end for each in found)
        if not taken and (moment := _yearless(words, position, today) or _relative(words, position, today)):
            found.append(moment)
    moments = []
    for moment in _with_ranges(words, sorted(found)):
        wider = (
            each for each in mentions if each.end - each.start > moment.end - moment.start and each.cost < POSSIBLE
        )
        if any(word.named for word in words[moment.start : moment.end]) or any(
            each.start <= moment.start and moment.end <= each.end for each in wider
        ):
            continue
        lead = " ".join(word.plain or "?" for word in words[max(0, moment.start - 6) : moment.start]) + " "
        opening = _OPENING.search(lead)
        if opening and opening[1] in ("between", "from") and THROUGH not in moment.value:
            opening = None
        # In "at the March meeting" the preposition is the meeting's.
        if not opening or (opening[0].endswith("the ") and any(word.content for word in words[moment.end :][:1])):
            start, bound = moment.start, None
        else:
            start, bound = moment.start - opening[0].count(" "), _BOUNDS.get(opening[1])
        for word in words[start : moment.end]:
            word.mark = Mark.DATE
        moments.append(moment._replace(start=start, bound=bound))
    return moments


def _with_ranges(words: list[Word], moments: list[Moment]) -> list[Moment]:
    """Two dates as one range: "between 2023 and 2024", "2023-2024", "from March to June 2024"."""
    joined: list[Moment] = []
    for second in moments:
        first = joined[-1] if joined and second.start - joined[-1].end < 2 else None
        if not first and second.start > 1 and (month := MONTHS.get(words[second.start - 2].plain)):
            first = Moment(second.start - 2, second.start - 1, f"{second.value[:4]}-{month:02}")
        if not first or THROUGH in first.value or not _is_range(words, first, second):
            joined.append(second)
            continue
        value = first.value
        if not any(len(word.text) == 4 and word.text.isdigit() for word in words[first.start : first.end]):
            value = _in_year_of(value, second.value) if MONTHS.keys() & _texts(words, first) else value
        if first in joined:
            joined.pop()
        joined.append(Moment(first.start, second.end, THROUGH.join(sorted((value, second.value)))))
    return joined


def _is_range(words: list[Word], first: Moment, second: Moment) -> bool:
    link = words[first.end].plain if first.end < second.start else words[second.start].gap.strip()
    if link in ("and", "or"):
        years = first.value.isdigit() and second.value == str(int(first.value) + 1)
        return years or any(word.plain == "between" for word in words[max(0, first.start - 2) : first.start])
    return link in _RANGE_LINKS


def _texts(words: list[Word], moment: Moment) -> set[str]:
    return {word.text for word in words[moment.start : moment.end]}


def _in_year_of(value: str, end: str) -> str:
    """A range that starts with no year starts at the last such time before its end."""
    dated = f"{int(end[:4]) - (len(end) > 4 and value[4 : len(end)] > end[4:])}{value[4:]}"
    return dated if is_date(dated) else dated[:7]


def _yearless(words: list[Word], position: int, today: date) -> Moment | None:
    """A day or month with no year is the last that there has been."""
    if not (month := MONTHS.get(words[position].plain)):
        return None
    texts = ["", "", *(word.plain for word in words), "", ""]
    here = position + 2
    for offset in (-1, 1, *([-2] if texts[here - 1] == "of" else []), *([2] if texts[here + 1] == "the" else [])):
        if (day := _DAY.fullmatch(texts[here + offset])) and is_date(f"2000-{month:02}-{int(day[1]):02}"):
            ending = f"-{month:02}-{int(day[1]):02}"
            year = next(
                year
                for year in range(today.year, today.year - 9, -1)
                if is_date(f"{year}{ending}") and f"{year}{ending}" <= today.isoformat()
            )
            first, last = sorted((position, position + offset))
            return Moment(first, last + 1, f"{year}{ending}")
    if texts[here - 1] not in _BEFORE_MONTH and not (texts[here - 1] in ("and", "to") and texts[here - 2] in MONTHS):
        return None
    year = today.year - (month > today.month)
    return Moment(position - (texts[here - 1] in ("last", "this")), position + 1, f"{year}-{month:02}")


def _relative(words: list[Word], position: int, today: date) -> Moment | None:
    last_month = today.replace(day=1) - timedelta(days=1)
    match [word.plain for word in words[position : position + 3]]:
        case ["yesterday", *_]:
            return Moment(position, position + 1, (today - timedelta(days=1)).isoformat())
        case [("last" | "this") as which, "year", *_]:
            return Moment(position, position + 2, str(today.year - (which == "last")))
        case [("last" | "this") as which, "month", *_]:
            return Moment(position, position + 2, (last_month if which == "last" else today).isoformat()[:7])
        case [count, "year" | "years", "ago"] if years := _count(count):
            return Moment(position, position + 3, f"{today.year - years}-{today.month:02}")
    return None


def _count(word: str) -> int | None:
    spelled = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    if word in spelled:
        return spelled.index(word) + 1
    return 1 if word == "a" else int(word) if word.isdecimal() and len(word) < 3 else None
