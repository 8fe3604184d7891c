"""Dates in the usual spellings, as `YYYY`, `YYYY-MM` or `YYYY-MM-DD`: the precision that they were written with."""

import re
from datetime import date
from itertools import pairwise

from msgspec import Struct

from extractors.numbers import digit_shapes

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3])} | {
    "sept": 9
}

_YEAR = r"(?:1[5-9]|2[01])\d\d"
_MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_NUMERIC = rf"(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark)(?P<last>{_YEAR}|(?<=/)\d\d)"
_DATE = re.compile(
    rf"""(?<![\w$€£#])(?<!\d[.,])(?:
        (?P<y1>{_YEAR})(?P<sep>[-/._])(?P<m1>\d\d?)(?P=sep)(?P<d1>\d\d?){_CLOCK}
      | (?P<y2>{_YEAR})[-/](?P<m2>0[1-9]|1[0-2])
      | (?P<y3>{_YEAR})年(?P<m3>\d\d?)月(?:(?P<d3>\d\d?)日)?
      | {_NUMERIC}
      | (?P<m4>0?[1-9]|1[0-2])/(?P<y4>{_YEAR})
      | (?P<d5>{_DAY})(?:\sof)?[\s-](?P<m5>{_MONTH})\s?,?[\s-](?P<y5>{_YEAR})
      | (?P<m6>{_MONTH})(?:\s(?P<d6>{_DAY}))?(?:\s?,|\sof)?\s(?P<y6>{_YEAR})
      | (?:(?:Q[1-4]|H[12])\s?|FY\s?)?(?P<y7>{_YEAR})
    )(?![A-Za-z\d%]|[.,]\d{{1,3}}\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_GROUPS = frozenset(_DATE.groupindex)
_NUMERIC_DATE = re.compile(rf"(?<![\w./-]){_NUMERIC}(?!\w)")
_MAY_BE_NUMERIC = re.compile(rb"0(?:/0|[.-]00?[.-]0000)")
_ANY_YEAR = re.compile(r"\d(?:\d{3}|/\d\d)")
_ISO = re.compile(rf"({_YEAR})(-?)(\d\d)\2(\d\d)")
_WEEKDAY = re.compile(r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,?\s+", re.IGNORECASE)

_SEASON = r"(?:(?:the|early|mid|late|end|start|beginning|of|spring|summer|autumn|fall|winter|about|around)[\s-]){0,4}"
_STARTS = re.compile(rf"\b(?:since|from|starting|beginning|as of|(?:re)?joined|started)(?: in| on)?:?\s{_SEASON}$")
_ENDS = re.compile(
    rf"\b(?:until|till|til|to|through|thru|(?:left|ended|departed|resigned|retired)(?: in| on)?):?\s{_SEASON}$"
)
_RANGE = re.compile(rf"\s?(?:-{{1,2}}|[\u2010-\u2015→]|->|\.\.|to|until|till|through)\s?{_SEASON}")
_OPEN_RANGE = re.compile(
    r"\s?(?:[-\u2010-\u2015→]\s?(?:$|\))|(?:[-\u2010-\u2015→]|to)\s?(?:present|now|date|today)|onward)"
)
_SHORT_END = re.compile(r"\s?[-\u2010-\u2015]\s?(\d\d)\b(?![-/]\d)")
_OVER = re.compile(
    r"\b(?:former|formerly|ex|previous|previously|past|left|departed|resigned|retired|ended|emeritus|alum|alumn[a-z]{1,2}"
    r"|no longer|stepped down|until recently)\b"
)
_CUE_REACH = 48
_BEFORE_YEAR = len("22nd of September. , ")


class DateSpan(Struct, frozen=True, gc=False):
    """`text[start:end]` spells `value`. An ambiguous 03/04/2031 is kept as its year."""

    start: int
    end: int
    value: str
    ambiguous: bool = False


class Tenure(Struct, frozen=True, gc=False):
    """When a tie held."""

    since: str | None = None
    until: str | None = None
    ended: bool = False


def find_dates(text: str, day_first: bool | None = None) -> list[DateSpan]:
    """Every date in `text`, bare years included."""
    year = _ANY_YEAR.search(text)
    if year is None:
        return []
    return [
        span for match in _DATE.finditer(text, max(0, year.start() - _BEFORE_YEAR)) if (span := _read(match, day_first))
    ]


def parse_date(text: str, day_first: bool | None = None) -> str | None:
    """The date that the whole of `text` spells, if any. A weekday and a time of day are dropped."""
    text = text.strip()
    if iso := _ISO.fullmatch(text):
        return _spell(int(iso[1]), int(iso[3]), int(iso[4]))
    if weekday := _WEEKDAY.match(text):
        text = text[weekday.end() :]
    match = _DATE.fullmatch(text)
    span = _read(match, day_first) if match else None
    return span.value if span else None


def day_first_in(text: str) -> bool | None:
    """Whether the dates of a page that can be read only one way put the day first. None if they do not agree."""
    if not _MAY_BE_NUMERIC.search(digit_shapes(text)):
        return None
    orders = {
        int(match["first"]) > 12
        for match in _NUMERIC_DATE.finditer(text)
        if (int(match["first"]) > 12) != (int(match["second"]) > 12)
    }
    return orders.pop() if len(orders) == 1 else None


def read_tenure(text: str, day_first: bool | None = None) -> Tenure:
    """Read a note such as "(2019-2022)", "since May 2026" or "former". A date with no such cue says nothing."""
    text = text.lower()
    spans = find_dates(text, day_first)
    since = until = None
    for span in spans:
        before = text[max(0, span.start - _CUE_REACH) : span.start]
        if _ENDS.search(before):
            until = span.value
        elif len(span.value) == 4 and (short := _SHORT_END.match(text, span.end)):
            since, until = span.value, _year_after(span.value, short[1])
        elif _STARTS.search(before) or _OPEN_RANGE.match(text, span.end):
            since, until = span.value, None
    for first, second in pairwise(spans):
        between = text[first.end : second.start]
        if _RANGE.fullmatch(between) or (between == " and " and text.endswith("between ", 0, first.start)):
            since, until = first.value, second.value
    return Tenure(since, until, until is not None or _OVER.search(text) is not None)


def _year_after(year: str, last_digits: str) -> str:
    """2019 and 22 give 2022; 1998 and 03 give 2003."""
    return str(int(year) + (int(last_digits) - int(year)) % 100)


def _read(match: re.Match[str], day_first: bool | None) -> DateSpan | None:
    if match["first"]:
        return _read_numeric(match, day_first)
    form = (match.lastgroup or "")[1]
    month, day = ((match[part] or "").lower() if part in _GROUPS else "" for part in ("m" + form, "d" + form))
    number = MONTHS.get(month.rstrip(".")) or int(month or 0)
    value = _spell(int(match["y" + form]), number, int(day.rstrip("stndrh")) if day else None)
    return DateSpan(match.start(), match.end(), value) if value else None


def _read_numeric(match: re.Match[str], day_first: bool | None) -> DateSpan | None:
    first, second, year = int(match["first"]), int(match["second"]), int(match["last"])
    if year < 100:
        year += 2000 if year < 69 else 1900
    as_day_first, as_month_first = _spell(year, second, first), _spell(year, first, second)
    if match["mark"] == ".":  # nobody writes the month first with dots
        day_first = True
    if as_day_first and as_month_first and first != second and day_first is None:
        return DateSpan(match.start(), match.end(), str(year), ambiguous=True)
    value = (as_day_first or as_month_first) if day_first else (as_month_first or as_day_first)
    return DateSpan(match.start(), match.end(), value) if value else None


def _spell(year: int, month: int, day: int | None) -> str | None:
    if day is None:
        return f"{year}-{month:02}" if month else str(year)
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None
