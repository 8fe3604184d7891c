"""The time that a read asks about, and which periods of an edge it matches."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import msgspec

from graphsvc.errors import InvalidInput
from graphsvc.records import Period

_DATE = re.compile(r"[0-9]{4}(-[0-9]{2}){0,2}")
_PERIODS = msgspec.json.Decoder(list[Period])
# Sorts after every month and day, so "2024" + _END is the last moment of 2024.
_END = "~"


@dataclass(frozen=True)
class When:
    """`now`, `past`, `ever`, or a year, month or date."""

    value: str = "now"

    def __post_init__(self) -> None:
        if self.value not in ("now", "past", "ever") and not is_date(self.value):
            raise InvalidInput(
                f"when: {self.value[:40]!r} is not a time. Use now, past, ever, or 2026, 2026-03 or 2026-03-14."
            )

    def matches(self, periods: str | None) -> bool:
        """Whether an edge with this `edges.periods` column held at this time."""
        return self.value != "past" if periods is None else holds(periods, self.value, date.today().isoformat())

    def sql(self, column: str = "periods") -> str:
        """The same test as an SQL condition. The value is safe to inline: it has been checked."""
        if self.value == "ever":
            return "1"
        dated = f"holds({column}, '{self.value}', '{date.today().isoformat()}')"
        return f"({column} IS NOT NULL AND {dated})" if self.value == "past" else f"({column} IS NULL OR {dated})"


def is_date(text: str) -> bool:
    """Whether this is `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, and on the calendar."""
    try:
        return bool(_DATE.fullmatch(text) and date.fromisoformat((text + "-01-01")[:10]))
    except ValueError:
        return False


def encode_periods(periods: list[Period]) -> str | None:
    return None if periods == [Period()] else msgspec.json.encode(periods).decode()


def decode_periods(periods: str | None) -> list[Period]:
    return [Period()] if periods is None else _PERIODS.decode(periods)


@lru_cache(maxsize=1 << 14)
def holds(periods: str, when: str, today: str) -> bool:
    stints = decode_periods(periods)
    match when:
        case "ever":
            return True
        case "past":
            return any(is_over(stint, today) for stint in stints)
        case "now":
            return any(not is_over(stint, today) and (stint.since or "") <= today for stint in stints)
    return any((stint.since or "") <= when + _END and when <= (stint.until or "") + _END for stint in stints)


def is_over(period: Period, today: str) -> bool:
    """The index does not know the date, so an end that is still to come is told from a past one here."""
    if period.until is None:
        return period.ended
    return period.until + _END < today or (period.ended and period.until <= today)
