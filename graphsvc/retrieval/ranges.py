"""Ranges of dates, written `2023..2024-06`. Both ends are inside the range."""

from dataclasses import dataclass

from graphsvc.errors import InvalidInput
from graphsvc.index.when import When, decode_periods, is_date

THROUGH = ".."
END = "~"  # sorts after every month and day


def limits_of(period: str) -> tuple[str, str]:
    """The first and last date of a range. One date is both."""
    first, through, last = period.partition(THROUGH)
    return first, last if through else first


def check_period(period: str, field: str) -> None:
    first, last = limits_of(period)
    if not (is_date(first) and is_date(last) and first <= last + END):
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
