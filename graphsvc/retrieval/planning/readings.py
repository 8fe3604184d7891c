"""One way to read part of a question: where it starts, the steps from there, and the words that it accounts for."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.ends import Types
from graphsvc.retrieval.planning.lexicon import Naming, Sense
from graphsvc.retrieval.planning.mentions import Mention
from graphsvc.retrieval.walk_steps import Move


class Join(Enum):
    ALL = auto()
    ANY = auto()


class Link(Struct, frozen=True):
    """A step that the word `at` stands for. With no `sense`, only its far type was said."""

    move: Move
    at: int
    types: Types
    sense: Sense | None
    only: str | None = None  # the type that the question asks for there


class Reading(Struct, frozen=True):
    """It starts at a mention, or from the `parts` that it joins, and spans `words[left:right]`."""

    left: int
    right: int
    types: Types
    used: int  # a bit for each word that it accounts for
    mention: Mention | None = None
    parts: tuple["Reading", ...] = ()
    join: Join = Join.ALL
    links: tuple[Link, ...] = ()
    only: str | None = None  # the type that the question asks of the joined parts
    role: Link | None = None  # a step that the pages reached must be able to take: "which *advisers* attended"
    inner: "Reading | None" = None  # as it was before its last step
    behind: float = 0  # the worth of the words that it read before it moved on to a pronoun

    @classmethod
    def of(cls, mention: Mention) -> "Reading":
        used = (1 << mention.end) - (1 << mention.start)
        return cls(mention.start, mention.end, frozenset([mention.type]), used, mention)

    @classmethod
    def joining(cls, join: Join, first: "Reading", second: "Reading", types: Types) -> "Reading":
        parts = [
            part
            for side in sorted((first, second), key=lambda side: side.left)
            for part in (side.parts if side.parts and not side.links and side.join is join else [side])
        ]
        left, right = min(first.left, second.left), max(first.right, second.right)
        behind = first.behind + second.behind
        return cls(left, right, types, first.used | second.used, None, tuple(parts), join, behind=behind)

    @property
    def key(self) -> object:
        """Of readings with one key, only the cheapest can lead to the best reading of the whole."""
        origin = (self.mention.start, self.mention.end) if self.mention else len(self.parts)
        last = self.links[-1].move if self.links else None
        return self.left, self.right, self.types, origin, self.role and self.role.move, last

    @property
    def bare(self) -> bool:
        """Whether it is only a name."""
        return not self.links and not self.parts

    @property
    def doubt(self) -> float:
        """The cost of its least certain name."""
        return max(mention.cost for mention in self.mentions)

    @property
    def mentions(self) -> list[Mention]:
        return [self.mention] if self.mention else [each for part in self.parts for each in part.mentions]

    @property
    def all_links(self) -> tuple[Link, ...]:
        return tuple(link for chain in self.chains() for link in chain.links) if self.parts else self.links

    @property
    def predicates(self) -> bool:
        """Whether it can follow "with" to describe a noun: "a stake in X", "X as their owner"."""
        sense = self.links[-1].sense if self.links else None
        return sense is not None and (not sense.noun or (self.inner is not None and self.inner.left == self.left))

    @property
    def is_clause(self) -> bool:
        """Whether it is a subject and its verb, such as "Ila founded", with no noun yet to stand for what follows."""
        if not self.inner or self.inner.left != self.left or not (sense := self.links[-1].sense):
            return False
        return not sense.noun and self.links[-1].only is None

    @property
    def opens_with_verb(self) -> bool:
        if not self.links or not (sense := self.links[-1].sense):
            return False
        return not sense.noun and self.links[-1].at == self.left

    @property
    def doubles_back(self) -> bool:
        """Whether some step undoes the one before it."""
        return any(one.move == other.move.reversed for one, other in pairwise(self.links))

    @property
    def returns(self) -> bool:
        """Whether its last word led there and back."""
        return len(self.links) > 1 and self.links[-1].at == self.links[-2].at

    @property
    def checks(self) -> bool:
        """Whether it asks if a walk reaches a page that is named."""
        return not self.links and any(part.bare for part in self.parts)

    def chains(self) -> Iterator["Reading"]:
        """Itself and its parts, innermost first."""
        for part in self.parts:
            yield from part.chains()
        yield self

    def covers(self, position: int) -> bool:
        return bool(self.used >> position & 1)

    def covering(self, cue: Cue) -> "Reading":
        left, right = min(self.left, cue.start), max(self.right, cue.end)
        return replace(self, left=left, right=right, used=self.used | cue.mask)

    def extended(self, links: list[Link], inner: "Reading") -> "Reading":
        return replace(self, types=links[-1].types, links=(*self.links, *links), role=None, inner=inner)

    def narrowed(self, naming: Naming) -> "Reading":
        types = frozenset([naming.type])
        if naming.vague:
            return replace(self, types=types)
        if not self.links:
            return replace(self, types=types, only=naming.type)
        return replace(self, types=types, links=(*self.links[:-1], replace(self.links[-1], only=naming.type)))


Option = tuple[float, Reading]  # with its cost
