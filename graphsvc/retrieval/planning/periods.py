"""Stretches of the calendar that have a name: "last week", "the past ten days", "Q3 2025"."""

import re
from datetime import date, timedelta

from graphsvc.retrieval.ranges import THROUGH

_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_UNITS = {unit + ending: unit for unit in (*_DAYS, *_MONTHS) for ending in ("", "s")}
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ORDINALS = ["first", "second", "third", "fourth"]
_PART = re.compile(rf"(?:^| )(?:([qh])([1-4])|({'|'.join(_ORDINALS)}) ([qh])(?:uarter|alf))(?: of)?$")
RELATIVE_WORDS = {*_UNITS, "today", "yesterday"}


def relative_period(texts: list[str], today: date) -> tuple[int, str] | None:
    """How many of these words, from the first, count from today; and the date or range that they give."""
    match texts:
        case [("today" | "yesterday") as day, *_]:
            return 1, _back(today, "day", day == "yesterday").isoformat()
        case ["the", "last" | "past", count, unit, *_] if unit in _UNITS and (number := _count(count)):
            return 4, f"{_back(today, _UNITS[unit], number)}{THROUGH}{today}"
        case ["the", "last" | "past", unit, *rest] if unit in _UNITS.values() and rest != ["of"]:
            return 3, f"{_back(today, unit, 1)}{THROUGH}{today}"
        case [("last" | "this") as which, unit, *_] if unit in ("week", *_MONTHS):
            return 2, _holding(_back(today, unit, which == "last"), unit)
        case [count, unit, "ago", *_] if unit in _UNITS and (number := _count(count)):
            unit = _UNITS[unit]
            return 3, _holding(_back(today, unit, number), "month" if unit == "year" else unit)
    return None


def part_of_year(before: list[str], year: str) -> tuple[int, str] | None:
    """How many of the words before a year name a quarter or a half of it, and those months."""
    if not (match := _PART.search(" ".join(before))):
        return None
    size = 3 if "q" in (match[1], match[4]) else 6
    last = size * (int(match[2]) if match[2] else _ORDINALS.index(match[3]) + 1)
    return (len(match[0].split()), _months_to(year, last, size)) if last <= 12 else None


def _back(day: date, unit: str, count: int) -> date:
    if unit in _DAYS:
        return day - timedelta(days=count * _DAYS[unit])
    year, month = divmod(12 * day.year + day.month - count * _MONTHS[unit], 12)
    end = date(year, month + 1, 1) - timedelta(days=1)
    return end.replace(day=min(day.day, end.day))


def _holding(day: date, unit: str) -> str:
    """The whole day, week, month, quarter or year that a day is in. A week starts on Monday."""
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return f"{monday}{THROUGH}{monday + timedelta(days=6)}"
    if unit == "quarter":
        return _months_to(str(day.year), day.month + -day.month % 3, 3)
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[unit]]


def _months_to(year: str, last: int, count: int) -> str:
    return f"{year}-{last - count + 1:02}{THROUGH}{year}-{last:02}"


def _count(word: str) -> int | None:
    if word in _NUMBERS:
        return _NUMBERS.index(word) + 1
    return 1 if word == "a" else int(word) if word.isdecimal() and len(word) < 4 else None
