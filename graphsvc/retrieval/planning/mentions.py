"""A run of a question's words that may name some pages."""

from typing import NamedTuple

from msgspec import Struct

# What a mention costs, up to which it is...
CERTAIN = 0.1
LIKELY = 0.3
POSSIBLE = 0.6


class Named(NamedTuple):
    slug: str
    id: int
    title: str
    type: str
    date: str | None


class Mention(Struct, frozen=True):
    """`words[start:end]` may name any of `pages`. A sure one is taken as a name and as nothing else."""

    start: int
    end: int
    pages: tuple[Named, ...]
    cost: float
    sure: bool = False
    steps: tuple[str, ...] = ()  # that lead from these pages to the one that is meant
    several: bool = False  # all of the pages are meant
    name: str = ""  # the name that a pronoun here stands for
    guessed: bool = False  # the words are only like a short form of the name

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    @property
    def type(self) -> str:
        return self.pages[0].type

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end

    def holds(self, start: int, end: int) -> bool:
        """Whether it has these words and more."""
        return self.start <= start and end <= self.end and (self.start, self.end) != (start, end)
