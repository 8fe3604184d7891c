"""The stints that the claims about one edge add up to.

Dates are compared as text. One that is a prefix of another (`2024`, `2024-03`) may be the same moment.
"""

from enum import IntEnum
from typing import NamedTuple

from msgspec.structs import replace

from extractors.model import Claim, Strength
from graphsvc.records import Period

_LATEST = "~"  # sorts after any finer part of a date


class _Kind(IntEnum):
    START = 0
    SIGHTING = 1  # a dated entry that shows the tie holding
    END = 2
    RESTART = 3  # a start on the day, or in the year, that an earlier stint ends


class _Event(NamedTuple):
    order: str
    kind: _Kind
    date: str
    ended: bool = False


def first_date(claims: list[Claim]) -> str | None:
    """When something that cannot end took place: the earliest date of the strongest claims, at its finest."""
    dated = [claim for claim in claims if claim.since]
    if not dated:
        return None
    strongest = max(claim.strength for claim in dated)
    first = min(claim.since for claim in dated if claim.since and claim.strength == strongest)
    return min((claim.since for claim in dated if claim.since and claim.since.startswith(first)), key=_as_end)


def periods_of(stated: list[Claim], implied: list[Claim]) -> list[Period]:
    """Oldest first, and never empty. Implied claims lend their dates but hold nothing open against an end."""
    if not any(claim.since or claim.until or claim.ended for claim in stated + implied):
        return [Period()]  # as most are
    periods: list[Period] = []
    for event in sorted(_events(stated, implied)):
        _apply(periods, event)
    periods = periods or [Period()]
    if not periods[-1].until and _has_undated_end(stated, implied, is_return=len(periods) > 1):
        periods[-1] = replace(periods[-1], ended=True)
    return periods


def _as_end(date: str) -> str:
    return date + _LATEST


def _events(stated: list[Claim], implied: list[Claim]) -> set[_Event]:
    claims = stated + implied
    range_ends = {
        claim.until for claim in claims if claim.since and claim.until and not _same(claim.since, claim.until)
    }
    events = {_Event(_as_end(claim.until), _Kind.END, claim.until, claim.ended) for claim in claims if claim.until}
    ends = [event.date for event in events]
    for claim in stated:
        if claim.since:
            is_whole = claim.until is not None and _same(claim.since, claim.until)
            follows = not is_whole and any(claim.since[:size] in range_ends for size in (4, 7, 10))
            events.add(
                _Event(_as_end(claim.since), _Kind.RESTART, claim.since)
                if follows
                else _Event(claim.since, _Kind.START, claim.since)
            )
        elif claim.as_of and not claim.ended and not claim.until and claim.strength > Strength.HINT:
            events.add(_Event(claim.as_of, _Kind.SIGHTING, claim.as_of))
    start = first_date(implied)
    if start and (not ends or start <= _as_end(min(ends))):
        events.add(_Event(start, _Kind.START, start))
    return events


def _apply(periods: list[Period], event: _Event) -> None:
    last = periods[-1] if periods else None
    if event.kind is _Kind.END:
        if last is None:
            periods.append(Period(None, event.date, event.ended))
        elif last.until and _same(last.until, event.date):
            periods[-1] = replace(last, ended=last.ended or event.ended)
        else:
            periods[-1] = Period(last.since, event.date, event.ended)
    elif event.kind is _Kind.SIGHTING:
        if last and last.until:
            periods.append(Period())
    elif last is None or last.until:
        periods.append(Period(event.date))
    elif last.since is None or event.date.startswith(last.since):
        periods[-1] = Period(event.date)


def _has_undated_end(stated: list[Claim], implied: list[Claim], *, is_return: bool) -> bool:
    """An undated end counts against claims no stronger than itself. After a return it is taken for the earlier one."""
    ends = [claim.strength for claim in stated + implied if claim.ended and not claim.until]
    holds = [claim.strength for claim in stated if not claim.ended and not claim.until]
    if not ends or (is_return and max(ends) < Strength.STRUCTURED and holds):
        return False
    return max(ends) >= max(holds, default=Strength.HINT)


def _same(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
