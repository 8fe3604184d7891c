"""A cue where it stands in a sentence, and the ends that rules find for it."""

from msgspec import Struct

from extractors.prose.clauses import Clause
from extractors.prose.lexicon import Cue
from extractors.prose.referents import Sentence


class End(Struct, frozen=True, gc=False):
    """A chunk that a rule found. `clause` is the one that says so, if any does: an apposition stands by itself."""

    at: int
    rule: str = ""
    loose: bool = False
    clause: Clause | None = None
    sentence: Sentence | None = None  # if it is in an earlier one


class Site(Struct, gc=False):
    cue: Cue
    at: int
    start: int  # of its noun phrase
    clause: Clause | None
    tags: str  # the sentence's, with the cue's own prepositions marked
    holders: list[End] = []
    others: list[End] = []

    @property
    def own_clause(self) -> Clause | None:
        """The clause, if the cue is its verb."""
        return self.clause if self.clause and self.clause.verb == self.at else None
