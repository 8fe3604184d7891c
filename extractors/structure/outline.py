"""Places each part of a page: the node it belongs to, its section, its list and its date."""

import re

from msgspec import Struct
from msgspec.structs import replace

from extractors.markdown import TIMELINE_MARK
from extractors.model import Event, Form, Node, Page, Ref, Role
from extractors.names import name_words
from extractors.parts import Kind, Part
from extractors.passages import add_passage, one_line
from extractors.schema import Schema
from extractors.structure.entries import Entries, Mark, entry_column, entry_type, linked_entries
from extractors.structure.labels import LONGEST_LABEL, Meaning, grouped, label_key, meanings, qualified
from extractors.structure.notes import ambiguous_date
from extractors.structure.timeline import read_dated
from extractors.structure.wording import WORDING

_CALLOUT = re.compile(r"\[!\w+\][+-]? +")


class Section(Struct):
    """What a heading, or a line such as `Attendees:` above a list, stands over."""

    heading: Part
    node: Node
    parent: "Section | None" = None
    key: str = ""  # the heading's `label_key`
    date: str | None = None
    entry_type: str | None = None  # of the entries that its items are
    lists_work: bool = False  # its labels describe tasks, and not the page
    lists: tuple[Meaning, ...] = ()  # what its items are to its node


class Placed(Struct):
    part: Part  # less the date or id that opens it
    whole: Part
    node: Node
    section: Section
    parent: "Placed | None" = None  # the item that holds it
    date: str | None = None
    opens_entry: bool = False
    decided: list[Ref] = []  # links, in an item under Decisions, that may be to the decision's own page

    @property
    def describes_node(self) -> bool:
        """False for what is nested in an item about something else."""
        parent = self.parent
        return (
            not parent or parent.opens_entry or bool(parent.date) or label_key(parent.part.text) in WORDING.field_groups
        )

    @property
    def holder(self) -> Ref | None:
        """The page whose link opens the item that this is nested in."""
        link = self.parent.part.opening_link if self.parent and not self.describes_node else None
        return link.ref if link else None


class Outline:
    """Adds entries, passages and events to `page` as it goes."""

    def __init__(self, page: Page, slug: str, schema: Schema, day_first: bool | None, is_meeting: bool) -> None:
        self._page, self._schema, self._day_first, self._is_meeting = page, schema, day_first, is_meeting
        self._root = root = page.nodes[0]
        self._entries = Entries(page.nodes, day_first)
        may_be_log = root.role is Role.CONTENT and not root.numbers and not is_meeting
        names = (slug.rpartition("/")[2], root.title, root.type) if may_be_log else ()
        self.log_type = next(filter(None, (entry_type(name, schema) for name in names)), None)
        self._heading = Section(Part(Kind.HEADING, 0), root)
        self._lead_in: Section | None = None
        self._awaits_values = False
        self._items: list[Placed] = []
        self._entry_column: int | None = None  # of the table at hand

    def place(self, parts: list[Part]) -> list[Placed]:
        placed = []
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            if len(part.text) == len(TIMELINE_MARK) and part.text.lower() == TIMELINE_MARK:
                self._page.timeline_line = self._page.timeline_line or part.line
                self._heading, self._lead_in = Section(Part(Kind.HEADING, part.line), self._root), None
                continue
            placed.append(self._place_heading(part) if part.kind is Kind.HEADING else self._place_body(part, following))
            has_no_text = following is None or following.kind is Kind.HEADING
            if part.kind is not Kind.HEADING or (has_no_text and part.text != self._root.title):
                add_passage(placed[-1].node, part, one_line(self._heading.heading.text))
        return placed

    def _section(self, heading: Part, parent: Section) -> Section:
        key = label_key(heading.text[:LONGEST_LABEL])
        lists_work = parent.lists_work or (key in WORDING.work_items and heading.level != 1)
        section = Section(heading, parent.node, parent, key, parent.date, lists_work=lists_work)
        if not lists_work and not (heading.kind is Kind.HEADING and heading.text == self._root.title):
            section.lists = qualified(parent.lists, heading.text) or meanings(heading.text, parent.node, self._schema)
        if parent.node is self._root and self._root.role is Role.CONTENT:
            section.entry_type = entry_type(heading.text[:LONGEST_LABEL], self._schema)
        is_subheading = heading.kind is Kind.HEADING and parent.heading.level > 1
        if parent.lists and is_subheading and not (section.lists or section.entry_type or lists_work):
            section.lists = () if key in WORDING.detail_columns else grouped(parent.lists, heading.text, self._schema)
        return section

    def _place_heading(self, part: Part) -> Placed:
        parent = self._heading
        while parent.parent and parent.heading.level >= part.level:
            parent = parent.parent
        section = self._heading = self._section(part, parent)
        self._lead_in, self._items = None, []
        placed = Placed(part, part, parent.node, section)
        if part.text == self._root.title:
            return placed
        if parent.node is self._root:
            if part.level <= 2 and section.key in WORDING.timeline_headings:
                self._page.timeline_line = self._page.timeline_line or part.line
            if kind := parent.entry_type or self.log_type:
                self._open_entry(placed, part, kind, Mark.NONE if self._is_meeting else Mark.ANY)
        if placed.opens_entry:
            section.node, section.date, section.entry_type, section.lists = placed.node, None, None, ()
        else:
            self._date(placed)
            section.date = placed.date or section.date
        return placed

    def _place_body(self, part: Part, following: Part | None) -> Placed:
        follows_list = bool(self._items)
        del self._items[part.level - (part.kind is Kind.ITEM) :]
        section = self._lead_in or self._heading
        if part.level == 0 and part.kind is not Kind.ROW:
            # A label reaches the one paragraph below it. A heading's list ends where running text resumes.
            section = section if self._awaits_values and part.kind is Kind.PARAGRAPH else self._heading
            self._lead_in = replace(self._heading, lists=()) if follows_list and self._heading.lists else None
        self._awaits_values = False
        parent = self._items[-1] if self._items else None
        placed = Placed(part, part, parent.node if parent else section.node, section, parent)
        placed.date = parent.date if parent else section.date
        if part.kind is Kind.ITEM:
            self._items.append(placed)
        if part.is_header:
            self._entry_column = entry_column(part, section.entry_type, self._schema) if self._is_meeting else None
        elif part.kind is Kind.ITEM or part.kind is Kind.ROW:
            self._place_item(placed, section.entry_type or self.log_type)
        elif part.kind is Kind.PARAGRAPH and part.level == 0 and following and _may_lead_in(part, following):
            label = part.cut(max(part.text.rfind("\n") + 1, part.text.rfind(". ") + 2 if ". " in part.text else 0))
            if callout := _CALLOUT.match(label.text):
                label = label.cut(callout.end())
            if _is_lead_in(label.text):
                self._lead_in, self._awaits_values = self._section(label, self._heading), True
        if not placed.opens_entry and part.kind is not Kind.CODE:
            self._date(placed)
        return placed

    def _place_item(self, placed: Placed, kind: str | None) -> None:
        part = placed.part
        if placed.parent:  # "- Decisions:" over a nested list
            kind = entry_type(placed.parent.part.text[:LONGEST_LABEL], self._schema) if self._is_meeting else None
        if (
            kind is None
            or placed.node is not self._root
            or part.done is False
            or (self._is_meeting and part.is_struck(0))
        ):
            return
        if part.kind is Kind.ROW:
            self._place_row(placed, kind)
            return
        refs, is_elsewhere = linked_entries(part, kind, self._schema)
        if self._is_meeting:
            placed.decided = refs
            if not is_elsewhere:
                self._open_entry(placed, part, kind, Mark.NONE)
        elif not (is_elsewhere and refs and refs[0].form is not Form.NUMBER):
            mark = Mark.SERIES if not self.log_type else Mark.DATED if placed.date else Mark.ANY
            self._open_entry(placed, part, kind, mark)

    def _place_row(self, placed: Placed, kind: str) -> None:
        """A row with an id is an entry. A meeting's needs none, unless it stands for a page of its own."""
        row = placed.part
        if not any(link.ref.form is not Form.NUMBER for cell in row.cells[:2] for link in cell.links):
            self._open_entry(placed, row, kind, Mark.ANY if self.log_type else Mark.SERIES)
        if placed.opens_entry or self._entry_column is None:
            return
        cell = row.cells[self._entry_column]
        refs, is_elsewhere = linked_entries(cell, kind, self._schema)
        if not (is_elsewhere or cell.is_struck(0)) and name_words(cell.text):
            self._open_entry(placed, cell, kind, Mark.NONE)
            placed.decided = refs

    def _open_entry(self, placed: Placed, part: Part, kind: str, mark: Mark) -> None:
        date = placed.section.date or (self._root.date if self._is_meeting else None)
        if made := self._entries.make(part, kind, date, mark):
            (placed.node, placed.part), placed.opens_entry, placed.date = made, True, None

    def _date(self, placed: Placed) -> None:
        dated = read_dated(placed.part, self._day_first)
        if dated is None:
            return
        placed.part, placed.date = dated.rest, dated.date
        if dated.spelled:
            self._page.warnings.append(ambiguous_date(placed.whole.line, dated.spelled))
        if dated.text and self._root.role is not Role.TEMPLATE:
            self._page.events.append(Event(dated.date, placed.whole.line, one_line(dated.text), dated.source))


def _may_lead_in(paragraph: Part, following: Part) -> bool:
    return following.kind in (Kind.ITEM, Kind.ROW) or (
        following.kind is Kind.PARAGRAPH and paragraph.text.endswith(":")
    )


def _is_lead_in(text: str) -> bool:
    """`Attendees:`, or a few words with no punctuation, as a bold line that stands in for a heading has."""
    is_bare = text.count(" ") < 3 and text[-1:].isalpha() and ":" not in text
    return len(text) <= LONGEST_LABEL and (text.endswith(":") or is_bare)
