"""Ranges of dates, written `2023..2024-06`. Both ends are inside the range, and one may be left open.

A period may also be several dates or ranges: any of `2020,2023`, or each of `2020&2023`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from graphsvc.errors import InvalidInput
from graphsvc.index.when import When, decode_periods, is_date

THROUGH = ".."
ANY, EACH = ",", "&"
END = "~"  # sorts after every month and day
_MOST_PARTS = 20


def parts_of(period: str) -> list[str]:
    return period.split(EACH if EACH in period else ANY)


def limits_of(period: str) -> tuple[str, str]:
    """The first and last date of a range. One date is both, and an open end is empty."""
    parts = parts_of(period)
    return parts[0].partition(THROUGH)[0], parts[-1].rpartition(THROUGH)[2]


def between(one: str, other: str) -> str:
    """The range that "after" and "before" enclose. Any other two periods are either."""
    closing, opening = sorted((one, other))
    first, last = opening.removesuffix(THROUGH), closing.removeprefix(THROUGH)
    encloses = first != opening and last != closing and first <= last
    return f"{first}{THROUGH}{last}" if encloses else f"{closing}{ANY}{opening}"


def day_before(period: str) -> str:
    return (date.fromisoformat(f"{limits_of(period)[0]}-01-01"[:10]) - timedelta(days=1)).isoformat()


def day_after(period: str) -> str:
    last = limits_of(period)[1]
    later = date.fromisoformat(f"{last}-01-01"[:10]) + timedelta(days={4: 366, 7: 31, 10: 1}[len(last)])
    return f"{later.isoformat()[: len(last)]}-01-01"[:10]


def check_period(period: str, field: str) -> None:
    if len(parts := parts_of(period)) > _MOST_PARTS:
        raise InvalidInput(f"{field}: {len(parts)} dates is past the limit of {_MOST_PARTS}. Write a range.")
    for part in parts:
        first, through, last = part.partition(THROUGH)
        if not (is_date(first or last) and is_date(last or first) and (not through or first <= last + END)):
            raise InvalidInput(
                f"{field}: {part[:40]!r} is not a date, or two in order. Write 2026, 2026-03-14 or 2025..2026-03."
            )


def check_periods(owner: str, **periods: str | None) -> None:
    for field, period in periods.items():
        if period:
            check_period(period, f"{owner}.{field}")


def overlaps(spans: Sequence[tuple[str | None, str | None]], period: str) -> bool:
    """Each span has a first and a last date, and one that is unknown is open."""
    return (all if EACH in period else any)(
        any((since or "") <= last + END and first <= (until or "") + END for since, until in spans)
        for first, last in map(limits_of, parts_of(period))
    )


@dataclass(frozen=True)
class During(When):
    """At some time in a period."""

    def __post_init__(self) -> None:
        check_period(self.value, "when")

    def matches(self, periods: str | None) -> bool:
        return overlaps([(each.since, each.until) for each in decode_periods(periods)], self.value)

    def sql(self, column: str = "periods") -> str:
        tests = (
            f"EXISTS (SELECT 1 FROM json_each({column}) WHERE ifnull(value ->> 'since', '') <= '{last}{END}'"
            f" AND '{first}' <= ifnull(value ->> 'until', '') || '{END}')"
            for first, last in map(limits_of, parts_of(self.value))
        )
        return f"({column} IS NULL OR {(' AND ' if EACH in self.value else ' OR ').join(tests)})"


def time_of(when: str) -> When:
    return During(when) if any(sign in when for sign in (THROUGH, ANY, EACH)) else When(when)
