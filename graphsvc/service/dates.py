"""Dates as callers type them."""

from extractors.dates import find_dates, parse_date
from graphsvc.errors import InvalidInput

_LONGEST = 60


def written_date(name: str, text: str | None) -> str | None:
    """A date in any usual spelling, as pages hold it. `name` is the input that it came from."""
    if text is None:
        return None
    if any(span.ambiguous for span in find_dates(text[:_LONGEST])):
        raise InvalidInput(f"{name}: {text[:_LONGEST]!r} could have the day or the month first. Write 2026-03-14.")
    if len(text) <= _LONGEST and (parsed := parse_date(text)):
        return parsed
    raise InvalidInput(f"{name}: {text[:_LONGEST]!r} is not a date. Write it as 2026, 2026-03 or 2026-03-14.")
