"""Places each part of a page: the node it belongs to, its section, its list and its date."""

from msgspec import Struct

from extractors.markdown import TIMELINE_MARK, Kind, Part
from extractors.model import Event, Form, Node, Page, Ref, Role
from extractors.passages import add_passage, one_line
from extractors.schema import Schema
from extractors.structure.entries import Entries, entry_type, linked_entries
from extractors.structure.labels import LONGEST_LABEL, label_key
from extractors.structure.ledger import ambiguous_date
from extractors.structure.timeline import read_dated
from extractors.structure.wording import WORDING


class Section(Struct):
    """What a heading, or a line such as `Attendees:` above a list, stands over."""

    heading: Part
    node: Node
    parent: "Section | None" = None
    date: str | None = None
    entry_type: str | None = None  # of the entries that its items are


class Placed(Struct):
    part: Part  # less the date or id that opens it
    whole: Part
    node: Node
    section: Section
    parent: "Placed | None" = None  # the item that holds it
    date: str | None = None
    opens_entry: bool = False
    decided: list[Ref] = []  # links, in an item under Decisions, that may be to the decision's own page


class Outline:
    """Adds entries, passages and events to `page` as it goes."""

    def __init__(self, page: Page, slug: str, schema: Schema, day_first: bool | None, holds_entries: bool) -> None:
        self._page, self._schema, self._day_first = page, schema, day_first
        self._root = root = page.nodes[0]
        self._holds_entries = holds_entries
        self._entries = Entries(page.nodes, day_first)
        self._is_content = root.role is Role.CONTENT
        names = (slug.rpartition("/")[2], root.title, root.type)
        is_log = self._is_content and not root.numbers and not holds_entries
        self.log_type = next(filter(None, (entry_type(name, schema) for name in names)), None) if is_log else None
        self._heading = Section(Part(Kind.HEADING, 0), root)
        self._lead_in: Section | None = None
        self._items: list[Placed] = []

    def place(self, parts: list[Part]) -> list[Placed]:
        placed = []
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            if part.text == TIMELINE_MARK or part.text.lower() == TIMELINE_MARK:
                self._page.timeline_line = self._page.timeline_line or part.line
                self._heading, self._lead_in = Section(Part(Kind.HEADING, part.line), self._root), None
                continue
            placed.append(self._place_heading(part) if part.kind is Kind.HEADING else self._place_body(part, following))
            is_bare = following is None or following.kind is Kind.HEADING
            if part.kind is not Kind.HEADING or (is_bare and part.text != self._root.title):
                add_passage(placed[-1].node, part, one_line(self._heading.heading.text))
        return placed

    def _place_heading(self, part: Part) -> Placed:
        parent = self._heading
        while parent.parent and parent.heading.level >= part.level:
            parent = parent.parent
        section = self._heading = Section(part, parent.node, parent, parent.date)
        self._lead_in, self._items = None, []
        placed = Placed(part, part, parent.node, section)
        if part.level <= 2 and label_key(part.text) in ("timeline", "history") and parent.node is self._root:
            self._page.timeline_line = self._page.timeline_line or part.line
        if parent.node is self._root and self._is_content:
            section.entry_type = entry_type(part.text, self._schema)
            if part.text != self._root.title and (kind := parent.entry_type or self.log_type):
                self._open_entry(placed, kind, "" if parent.entry_type and self._holds_entries else "mark")
                section.node = placed.node
        if not placed.opens_entry and part.text != self._root.title:
            self._date(placed)
            section.date = placed.date or section.date
        return placed

    def _place_body(self, part: Part, following: Part | None) -> Placed:
        del self._items[part.level - (part.kind is Kind.ITEM) :]
        if part.level == 0 and part.kind is not Kind.ROW:
            self._lead_in = None
        section = self._lead_in or self._heading
        parent = self._items[-1] if self._items else None
        placed = Placed(part, part, parent.node if parent else section.node, section, parent)
        placed.date = parent.date if parent else section.date
        if part.kind is Kind.ITEM:
            self._items.append(placed)
            if placed.node is self._root and self._is_content:
                self._place_item(placed, section)
        elif part.kind is Kind.PARAGRAPH and part.level == 0 and following and following.kind in (Kind.ITEM, Kind.ROW):
            label = part.cut(part.text.rfind("\n") + 1)
            if len(label.text) <= LONGEST_LABEL and (
                label.text.endswith(":")
                or label.text.count(" ") < 3
                and label.text[-1].isalpha()
                and ":" not in label.text
            ):
                kind = entry_type(label.text, self._schema)
                self._lead_in = Section(label, section.node, section, section.date, kind)
        if not placed.opens_entry and part.kind in (Kind.ITEM, Kind.PARAGRAPH):
            self._date(placed)
        elif part.kind is Kind.ROW and len(part.cells) > 1:
            self._date(placed)
            placed.part = part
        return placed

    def _place_item(self, placed: Placed, section: Section) -> None:
        kind = section.entry_type or self.log_type
        if (
            kind is None
            or placed.parent is not None
            or placed.part.done is False
            or placed.part.struck[:1] == [(0, len(placed.part.text))]
        ):
            return
        refs, evident = linked_entries(placed.part, kind, self._schema)
        if self._holds_entries:
            placed.decided = refs
            if not evident:
                self._open_entry(placed, kind, "")
        elif not (evident and refs[0].form is not Form.NUMBER):
            self._open_entry(placed, kind, "series" if not self.log_type else "" if section.date else "mark")

    def _open_entry(self, placed: Placed, kind: str, needs: str) -> None:
        date = placed.section.date or (self._root.date if self._holds_entries else None)
        if made := self._entries.make(placed.part, kind, date, needs=needs):
            (placed.node, placed.part), placed.opens_entry, placed.date = made, True, None
            placed.section.date = placed.section.date if placed.part.kind is Kind.ITEM else None

    def _date(self, placed: Placed) -> None:
        dated = read_dated(placed.part, self._day_first)
        if dated is None:
            return
        placed.part, placed.date = dated.rest, dated.date
        if dated.spelled:
            self._page.warnings.append(ambiguous_date(placed.whole.line, dated.spelled))
        if dated.text and self._root.role is not Role.TEMPLATE:
            self._page.events.append(Event(dated.date, placed.whole.line, one_line(dated.text), dated.source))


def is_work_list(section: Section | None) -> bool:
    """Whether labels in this section are about tasks, and not about the page."""
    while section:
        if label_key(section.heading.text) in WORDING.work_items and section.heading.level != 1:
            return True
        section = section.parent
    return False
