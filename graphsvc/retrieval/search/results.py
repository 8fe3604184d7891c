"""What the reading list says about each page."""

from msgspec import Struct


class Related(Struct, omit_defaults=True):
    """A page that is linked with a result."""

    slug: str
    title: str
    type: str
    summary: str
    step: str  # as in a walk: `>owns` along the edge, `<owns` against it
    via: str | None = None  # the neighbour that it is linked with, if that is not the result itself


class Result(Struct, omit_defaults=True):
    slug: str
    title: str
    type: str
    snippet: str
    score: float  # falls down the list: above 2 for answers, above 1 along their paths, at most 1 for the rest
    ranks: dict[str, int]  # from 1, in each arm that found it
    line: int | None = None  # where the snippet's passage starts
    date: str | None = None
    status: str | None = None
    successor: str | None = None
    confidence: float | str | None = None
    stale_after: str | None = None
    relations: list[Related] | None = None
    neighbours: list[Related] | None = None
