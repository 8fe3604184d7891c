"""What extraction says about one page: its nodes, their passages, and claims between names as written."""

from enum import IntEnum, StrEnum
from typing import Any

from msgspec import Struct

from extractors.names import name_words


class Form(StrEnum):
    """How a name was written, which decides how it is resolved."""

    SELF = "self"  # this page, or its entry `anchor`
    WIKILINK = "wikilink"  # [[a/b]], and paths in frontmatter
    PATH = "path"  # [label](a/b.md)
    VALUE = "value"  # a plain name where a page is expected: `company: Tolvex`
    NAME = "name"  # an unlinked name in prose
    NUMBER = "number"  # a record number: `ADR-0009`, `D-12`, `replaces: 20`
    URL = "url"  # a repository address or site route that may stand for a page


class Ref(Struct, frozen=True, array_like=True, gc=False):
    """One end of a claim. `name` is as written, less its label, anchor, percent-escapes and `.md`."""

    form: Form
    name: str = ""
    anchor: str = ""

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def folder(self) -> str:
        """The last one of its path, which hints at its type."""
        return self.name.rpartition("/")[0].rpartition("/")[2]


THIS_PAGE = Ref(Form.SELF)


class Strength(IntEnum):
    """How much a claim counts when claims about one pair disagree."""

    HINT = 1
    PROSE = 2
    STRUCTURED = 3


class Stance(StrEnum):
    ASSERTED = "asserted"
    WITHHELD = "withheld"  # negated, planned, rumoured...: kept only so that `explain` can say why there is no edge
    DENIED = "denied"  # the owner's correction, which removes the edge whoever else asserts it


class Claim(Struct, array_like=True, gc=False):
    """One statement that `source` stands in `relation` to `target`.

    Extraction cannot know the types of other pages, so wording that fits several relations ("joined X") gives a
    claim for each, with `needs_types`, and the index keeps those that the ends' types allow.
    Dates are `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, at the precision they were written with.
    """

    source: Ref
    relation: str
    target: Ref
    line: int
    text: str
    rule: str
    strength: Strength = Strength.PROSE
    stance: Stance = Stance.ASSERTED
    reason: str = ""  # why it is withheld
    needs_types: bool = False  # holds only if both ends are known to have the relation's types
    reversible: bool = False  # the wording leaves direction open, so the ends' types may turn it round
    since: str | None = None
    until: str | None = None
    ended: bool = False
    as_of: str | None = None  # the date of the timeline entry or page that makes the statement
    explicit: bool = False  # written with the relation's own name, so only a declared type can veto its source
    source_types: tuple[str, ...] = ()  # these two narrow the relation's own
    target_types: tuple[str, ...] = ()
    item: str = ""  # the anchor of an end that is an item of a meeting, and has links
    item_links: tuple[Ref, ...] = ()  # any of which may be the page of the decision that the item states


class Passage(Struct, array_like=True, gc=False):
    """A few blocks of readable text, with links reduced to their labels."""

    line: int
    text: str
    heading: str = ""


class Event(Struct, array_like=True, gc=False):
    """A dated timeline entry."""

    date: str
    line: int
    text: str
    source: str = ""


class Role(StrEnum):
    CONTENT = "content"
    CATALOGUE = "catalogue"
    TEMPLATE = "template"


class Node(Struct, array_like=True):
    """A page (empty `anchor`) or an entry in one."""

    anchor: str
    title: str
    type: str
    type_known: bool  # false for a default or a guess, which must not veto a claim
    line: int = 1
    role: Role = Role.CONTENT
    aliases: list[str] = []
    permalink: str = ""
    numbers: list[str] = []  # record numbers that it answers to, as the two keys of a `Number`
    tags: list[str] = []
    date: str | None = None
    status: str | None = None  # as stated, in lower case
    summary: str = ""  # one line: the description, else the first sentence
    fields: dict[str, Any] = {}  # frontmatter and inline fields; keys in lower case, scalars as strings
    passages: list[Passage] = []  # the first is the lead
    listed: dict[str, str] = {}  # of a log: the page that it lists under each number

    @property
    def ref(self) -> Ref:
        return Ref(Form.SELF, "", self.anchor) if self.anchor else THIS_PAGE


class Note(Struct, array_like=True, gc=False):
    """Something that the page's author should hear about."""

    line: int
    message: str


class Page(Struct, array_like=True):
    """Everything extracted from one file. The first node is the page itself."""

    nodes: list[Node]
    claims: list[Claim] = []
    events: list[Event] = []
    warnings: list[Note] = []
    timeline_line: int | None = None  # where the rewritable summary stops and the evidence starts

    @property
    def private(self) -> bool:
        """Errs towards hiding: a repeated key or a stray quote must not expose a page."""
        return "private" in name_words(str(self.nodes[0].fields.get("visibility", ""))).split()
