"""The dates that a question gives."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from extractors.dates import MONTHS, find_dates
from graphsvc.index.when import is_date
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.mentions import POSSIBLE, Mention
from graphsvc.retrieval.planning.words import Word

_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_BOUNDS = {"before": "before", "until": "before", "prior to": "before", "after": "after", "since": "since"}
_OPENING = re.compile(
    r"\b(in|on|during|around|as of|as at|back in|at|before|until|prior to|after|since) "
    r"(?:(?:the|of|early|mid|late|end|start|beginning|middle|spring|summer|autumn|fall|winter) )*$"
)
_BEFORE_MONTH = {"in", "during", "last", "this", "since", "before", "after", "until", "of", "from", "the"}


class Moment(NamedTuple):
    """`words[start:end]` give the year, month or day `value`."""

    start: int
    end: int
    value: str
    bound: str | None = None  # before, after or since

    @property
    def eve(self) -> str:
        """The last day before it."""
        return (date.fromisoformat(f"{self.value}-01-01"[:10]) - timedelta(days=1)).isoformat()

    @property
    def morrow(self) -> str:
        """The first day after it."""
        later = date.fromisoformat(f"{self.value}-01-01"[:10]) + timedelta(days={4: 366, 7: 31, 10: 1}[len(self.value)])
        return f"{later.isoformat()[: len(self.value)]}-01-01"[:10]


def find_moments(question: str, words: list[Word], mentions: list[Mention], today: date) -> list[Moment]:
    """Marks their words, and leaves alone any date that is part of a name."""
    found = []
    for span in find_dates(question):
        inside = [position for position, word in enumerate(words) if span.start <= word.start < span.end]
        if inside:
            found.append(Moment(inside[0], inside[-1] + 1, span.value))
    for position in range(len(words)):
        taken = any(each.start <= position < each.end for each in found)
        if not taken and (moment := _yearless(words, position, today) or _relative(words, position, today)):
            found.append(moment)
    moments = []
    for moment in sorted(found):
        wider = (
            each for each in mentions if each.end - each.start > moment.end - moment.start and each.cost < POSSIBLE
        )
        if any(word.named for word in words[moment.start : moment.end]) or any(
            each.start <= moment.start and moment.end <= each.end for each in wider
        ):
            continue
        lead = " ".join(word.plain or "?" for word in words[max(0, moment.start - 6) : moment.start]) + " "
        opening = _OPENING.search(lead)
        # In "at the March meeting" the preposition is the meeting's.
        if not opening or (opening[0].endswith("the ") and any(word.content for word in words[moment.end :][:1])):
            start, bound = moment.start, None
        else:
            start, bound = moment.start - opening[0].count(" "), _BOUNDS.get(opening[1])
        for word in words[start : moment.end]:
            word.mark = Mark.DATE
        moments.append(moment._replace(start=start, bound=bound))
    return moments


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
    if texts[here - 1] not in _BEFORE_MONTH:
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
