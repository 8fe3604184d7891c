"""Ranges of dates, written `2023..2024-06`. Both ends are inside the range, and one may be left open."""

from dataclasses import dataclass
from datetime import date, timedelta

from graphsvc.errors import InvalidInput
from graphsvc.index.when import When, decode_periods, is_date

THROUGH = ".."
END = "~"  # sorts after every month and day


def limits_of(period: str) -> tuple[str, str]:
    """The first and last date of a range. One date is both, and an open end is empty."""
    first, through, last = period.partition(THROUGH)
    return first, last if through else first


def day_before(period: str) -> str:
    return (date.fromisoformat(f"{limits_of(period)[0]}-01-01"[:10]) - timedelta(days=1)).isoformat()


def day_after(period: str) -> str:
    last = limits_of(period)[1]
    later = date.fromisoformat(f"{last}-01-01"[:10]) + timedelta(days={4: 366, 7: 31, 10: 1}[len(last)])
    return f"{later.isoformat()[: len(last)]}-01-01"[:10]


def check_period(period: str, field: str) -> None:
    first, last = limits_of(period)
    if not (is_date(first or last) and is_date(last or first) and first <= last + END):
        raise InvalidInput(
            f"{field}: {period[:40]!r} is not a date, or two in order. Write 2026, 2026-03-14 or 2025..2026-03."
        )


def overlaps(since: str | None, until: str | None, period: str) -> bool:
    first, last = limits_of(period)
    return (since or "") <= last + END and first <= (until or "") + END


@dataclass(frozen=True)
class During(When):
    """At some time in a range."""

    def __post_init__(self) -> None:
        check_period(self.value, "when")

    def matches(self, periods: str | None) -> bool:
        return any(overlaps(each.since, each.until, self.value) for each in decode_periods(periods))

    def sql(self, column: str = "periods") -> str:
        first, last = limits_of(self.value)
        return (
            f"({column} IS NULL OR EXISTS (SELECT 1 FROM json_each({column})"
            f" WHERE ifnull(value ->> 'since', '') <= '{last}{END}'"
            f" AND '{first}' <= ifnull(value ->> 'until', '') || '{END}'))"
        )


def time_of(when: str) -> When:
    return During(when) if THROUGH in when else When(when)
