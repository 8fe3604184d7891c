"""A plan: how a question was read, in a form that can be edited and run as it is."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from graphsvc.retrieval.walk_steps import Step

MAX_STARTS = 100
MAX_BRANCHES = 8
MAX_HAVING = 200
Form = Literal["list", "count", "yes_no", "connection"]
Slugs = Annotated[list[str], Meta(max_length=MAX_STARTS)]


class Branch(Struct, forbid_unknown_fields=True):
    """The pages that `steps` reach from any page of `start`, or from any page at all if it is empty."""

    start: Slugs
    steps: list[str | Step] = []


class Candidate(Struct, forbid_unknown_fields=True):
    """One of several pages that a name in the question fits."""

    name: str
    slug: str
    title: str
    type: str


Branches = Annotated[list[Branch], Meta(max_length=MAX_BRANCHES)]


class Plan(Struct, kw_only=True, forbid_unknown_fields=True):
    """The answers are the pages that `steps` reach from `start`, and that meet every other field."""

    sentence: Annotated[str, Meta(description="The plan in words. It is written afresh for each reply.")] = ""
    start: Annotated[Slugs, Meta(description="With none, and no candidates, every page of `type`.")] = []
    steps: list[str | Step] = []
    when: Annotated[str, Meta(description="The time of each step that has none of its own.")] = "now"
    plus: Annotated[Branches, Meta(description="What these walks reach is added.")] = []
    also: Annotated[Branches, Meta(description="Each of these walks reaches the answer too.")] = []
    without: Annotated[Branches, Meta(description="None of these walks reaches the answer.")] = []
    then: Annotated[list[str | Step], Meta(description="Steps onwards from what the walks above leave.")] = []
    avoid: Annotated[Slugs, Meta(description="No step arrives at these pages.")] = []
    type: Annotated[str | None, Meta(description="Answers are of this type.")] = None
    having: Annotated[
        str, Meta(max_length=MAX_HAVING, description="Words that the answer's text or fields bear out.")
    ] = ""
    lacking: Annotated[str, Meta(max_length=MAX_HAVING, description="Words that they do not bear out.")] = ""
    dated: Annotated[str | None, Meta(description="The answer's date is in this year, month, day or range.")] = None
    ended: Annotated[str | None, Meta(description="The tie that led to the answer ended in this period.")] = None
    before: Annotated[str | None, Meta(description="A date, or a page whose own date the answer's is before.")] = None
    after: Annotated[str | None, Meta(description="A date, or a page whose own date the answer's is after.")] = None
    pick: Annotated[Literal["earliest", "latest"] | None, Meta(description="Only that end of the dates.")] = None
    form: Annotated[
        Form,
        Meta(description="What is asked. A connection is the best paths between the two pages of `start`."),
    ] = "list"
    candidates: Annotated[list[Candidate], Meta(description="The pages that an ambiguous name may mean.")] = []

    @property
    def branches(self) -> list[Branch]:
        """Every walk, its own first."""
        return [Branch(self.start, self.steps), *self.plus, *self.also, *self.without]

    @property
    def undecided(self) -> bool:
        """Whether a start has yet to be chosen from the candidates."""
        wanting = len(self.start) < 2 if self.form == "connection" else not all(each.start for each in self.branches)
        return wanting and bool(self.candidates)
