"""Edges as callers see them."""

from msgspec import Struct


class Evidence(Struct, frozen=True):
    """A sentence behind an edge, and the rule that read it."""

    page: str
    line: int
    text: str
    rule: str


class Period(Struct, frozen=True):
    """One stint. Dates keep the precision they were written with; a missing bound is unknown."""

    since: str | None = None
    until: str | None = None
    ended: bool = False

    @property
    def timing(self) -> str:
        if self.until:
            return f"{self.since} to {self.until}" if self.since else f"until {self.until}"
        return ", ".join(filter(None, (self.since and f"since {self.since}", "ended" if self.ended else "")))


class Edge(Struct):
    """`since`, `until` and `ended` describe the latest of `periods`."""

    source: str
    type: str
    target: str
    since: str | None
    until: str | None
    ended: bool
    periods: list[Period]
    evidence: list[Evidence]

    @property
    def timing(self) -> str:
        """Its periods in words, such as `2019 to 2021; since 2024`. Empty if nothing is known of them."""
        return "; ".join(filter(None, (period.timing for period in self.periods)))
