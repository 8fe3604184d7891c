"""A cue where it stands in a sentence, and the ends that rules find for it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from extractors.prose.clauses import Clause
from extractors.prose.lexicon import Cue
from extractors.prose.referents import Sentence


class End(NamedTuple):
    """A chunk that a rule found. `clause` is the one that says so, if any does: an apposition stands by itself."""

    at: int
    rule: str = ""
    loose: bool = False
    clause: Clause | None = None
    sentence: Sentence | None = None  # if it is in an earlier one


@dataclass(slots=True)
class Site:
    cue: Cue
    at: int
    start: int  # of its noun phrase
    clause: Clause | None
    tags: str  # the sentence's, with the cue's own prepositions marked
    holders: list[End] = field(default_factory=list)
    others: list[End] = field(default_factory=list)

    @property
    def own_clause(self) -> Clause | None:
        """The clause, if the cue is its verb."""
        return self.clause if self.clause and self.clause.verb == self.at else None
