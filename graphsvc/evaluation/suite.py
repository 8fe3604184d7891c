"""A suite: pages, and the labels that they are scored against."""

from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

ALL = "all"  # the row of a report that pools every relation, or every family
_Text = Annotated[str, Meta(min_length=1)]
_Date = Annotated[str, Meta(pattern=r"^[0-9]{4}(-[0-9]{2}){0,2}$")]


class Triple(NamedTuple):
    source: str
    type: str
    target: str


class Label(Struct, frozen=True):
    """An edge that must exist, must not exist, or is scored neither way."""

    source: _Text
    type: _Text
    target: _Text
    since: _Date | None = None
    until: _Date | None = None
    ended: bool | None = None
    why: str = ""

    @property
    def triple(self) -> Triple:
        return Triple(self.source, self.type, self.target)


class Question(Struct, frozen=True):
    id: _Text | int
    question: _Text
    answers: list[str]  # empty means that nobody fits
    family: _Text = "general"
    support: list[str] = []  # pages along the chain


class Suite(Struct):
    name: str
    pages: dict[str, str] | Path | None  # texts by path, a folder, or None to score the user's vault
    questions: list[Question] = []
    edges: list[Label] = []
    ignored: list[Label] = []
    traps: list[Label] = []
    config: Path | None = None
    thresholds: Path | None = None

    def labelled_slugs(self) -> set[str]:
        ends = {slug for label in self.edges + self.traps for slug in (label.source, label.target)}
        return ends | {slug for question in self.questions for slug in question.answers + question.support}
