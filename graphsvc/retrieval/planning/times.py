"""The dates that a question gives."""

import re
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from extractors.dates import MONTHS, find_dates
from graphsvc.index.when import is_date
from graphsvc.retrieval.planning.english import Mark, is_past
from graphsvc.retrieval.planning.mentions import POSSIBLE, Mention
from graphsvc.retrieval.planning.periods import RELATIVE_WORDS, part_of_year, relative_period
from graphsvc.retrieval.planning.words import Word
from graphsvc.retrieval.ranges import ANY, THROUGH, day_after, day_before, limits_of, parts_of

_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_BOUNDS = {"before": "before", "until": "before", "prior to": "before", "after": "after", "since": "since"}
_OPENING = re.compile(
    r"\b(between|from|in|on|during|within|over|around|as of|as at|back in|at|before|until|prior to|after|since) "
    r"(?:(?:both|either|the|of|early|mid|late|end|start|beginning|middle|spring|summer|autumn|fall|winter) )*$"
)
_RANGE_LINKS = {"to", "through", "until", "till", "-", "–", THROUGH}
_LIST_LINK = re.compile(r"(?:and|or)(?: in| on| during)?")
_TIME_WORDS = {*MONTHS, *RELATIVE_WORDS}
_OR_NOW = (["today"], ["this", "week"])
_ASKERS = {"who", "what"}
_PAST = {"was", "were", "did"}
_PRESENT = {"is", "are", "do", "does", "now", "still", "current", "currently"}
_BEFORE_MONTH = {"in", "during", "last", "this", "since", "before", "after", "until", "of", "from", "the"}


class Moment(NamedTuple):
    """`words[start:end]` give the year, month, day, range or several of these in `value`."""

    start: int
    end: int
    value: str
    bound: str | None = None  # before, after or since

    @property
    def period(self) -> str:
        """With its bound as an open end."""
        match self.bound:
            case "before":
                return f"{THROUGH}{day_before(self.value)}"
            case "after":
                return f"{day_after(self.value)}{THROUGH}"
            case "since":
                return f"{limits_of(self.value)[0]}{THROUGH}"
        return self.value


def find_moments(question: str, words: list[Word], mentions: list[Mention], today: date) -> list[Moment]:
    """Marks their words, and leaves alone any date that is part of a name."""
    found = []
    for span in find_dates(question):
        inside = [position for position, word in enumerate(words) if span.start <= word.start < span.end]
        if inside:
            found.append(_written(words, inside[0], inside[-1] + 1, span.value))
    for position in range(len(words)) if any(word.text in _TIME_WORDS for word in words) else ():
        taken = any(each.start <= position < each.end for each in found)
        if not taken and (moment := _yearless(words, position, today) or _relative(words, position, today)):
            found.append(moment)
    moments = []
    for moment in _with_ranges(words, sorted(found)):
        if _is_in_name(words, moment, mentions):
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
    if len(moments) == 2 and [word.plain for word in words[moments[0].end : moments[1].start]] == ["or"]:
        words[moments[0].end].mark = Mark.DATE
        return [Moment(moments[0].start, moments[1].end, ANY.join(sorted(each.period for each in moments)))]
    return moments


def _is_in_name(words: list[Word], moment: Moment, mentions: list[Mention]) -> bool:
    """In "Quarn in 2025" it is not, though a page of that year has Quarn in its title."""
    whole = {each.start for each in mentions if each.sure and each.end == moment.start - 1 and words[each.end].function}
    return any(word.named for word in words[moment.start : moment.end]) or any(
        each.start <= moment.start and moment.end <= each.end and each.start not in whole
        for each in mentions
        if each.end - each.start > moment.end - moment.start and each.cost < POSSIBLE
    )


def _with_ranges(words: list[Word], moments: list[Moment]) -> list[Moment]:
    """Two dates as one period: "between 2023 and 2024", "from March to June 2024", "in 2020 or 2023"."""
    joined: list[Moment] = []
    for second in moments:
        first = joined[-1] if joined and second.start - joined[-1].end < 3 else None
        is_next = first and first.end > second.start - 2
        if not is_next and second.start > 1 and (month := MONTHS.get(words[second.start - 2].plain)):
            first = Moment(second.start - 2, second.start - 1, f"{second.value[:4]}-{month:02}")
        if not first or not (joint := _joint(words, first, second)):
            joined.append(second)
            continue
        parts, texts = parts_of(first.value), _texts(words, first)
        if MONTHS.keys() & texts and not any(len(text) == 4 and text.isdigit() for text in texts):
            parts = [_in_year_of(part, limits_of(second.value)[1]) for part in parts]
        if first in joined:
            joined.pop()
        if joint == THROUGH:
            limits = sorted((*limits_of(parts.pop()), *limits_of(second.value)))
            parts.append(f"{limits[0]}{THROUGH}{limits[-1]}")
        else:
            parts.append(second.value)
        joined.append(Moment(first.start, second.end, ANY.join(sorted(set(parts)))))
    return joined


def _joint(words: list[Word], first: Moment, second: Moment) -> str | None:
    link = " ".join(word.plain for word in words[first.end : second.start]) or words[second.start].gap.strip()
    is_between = any(word.plain == "between" for word in words[max(0, first.start - 2) : first.start])
    if link in _RANGE_LINKS or (link in ("and", "or") and is_between and THROUGH not in first.value):
        return THROUGH
    is_listed = link == "," and len(parts_of(first.value)[-1]) == len(second.value)
    return ANY if is_listed or _LIST_LINK.fullmatch(link) else None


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
    if texts[here - 1] not in _BEFORE_MONTH and not (
        texts[here - 1] in ("and", "or", "to") and texts[here - 2] in MONTHS
    ):
        return None
    year = today.year - (month > today.month)
    return Moment(position - (texts[here - 1] in ("last", "this")), position + 1, f"{year}-{month:02}")


def _relative(words: list[Word], position: int, today: date) -> Moment | None:
    texts = [word.plain for word in words[position : position + 4]]
    if not (period := relative_period(texts, today)):
        return None
    if texts[: period[0]] in _OR_NOW and not _is_of_past_event(words, position):
        return None
    return Moment(position, position + period[0], period[1])


def _is_of_past_event(words: list[Word], position: int) -> bool:
    """As the "today" of "what was decided today?" is. In "who runs it today?" it only means now."""
    texts = [word.plain for word in words]
    past = not _PAST.isdisjoint(texts) or any(
        is_past(text) for before, text in pairwise(texts[:3]) if before in _ASKERS
    )
    return past and _PRESENT.isdisjoint(texts) and texts[position - 1] != "of" and "," not in words[position].gap


def _written(words: list[Word], start: int, end: int, value: str) -> Moment:
    """A date as it is written out. A year takes in its quarter or half, and the short end of `2020-22`."""
    if not value.isdigit():
        return Moment(start, end, value)
    before = [word.plain for word in words[max(0, end - 4) : end - 1]]
    if part := part_of_year(before, value):
        return Moment(end - 1 - part[0], end, part[1])
    for after in words[end : end + 1]:
        if after.gap in ("-", "–") and re.fullmatch("[0-9]{2}", after.text) and after.text > value[2:]:
            return Moment(start, end + 1, f"{value}{THROUGH}{value[:2]}{after.text}")
    return Moment(start, end, value)
