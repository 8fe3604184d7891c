"""Applies the structured rules to each placed part of a page, and keeps the rest for the prose grammar."""

from collections import defaultdict

from extractors.blocks import Block
from extractors.dates import find_dates
from extractors.identity import DATE_KEYS, read_status
from extractors.links import ELSEWHERE
from extractors.model import THIS_PAGE, Claim, Form, Node, Ref, Stance, Strength
from extractors.parts import Kind, Part
from extractors.passages import one_line
from extractors.schema import DEFAULT_TYPE
from extractors.structure.fields import meanings_of_field
from extractors.structure.labels import label_key, meanings, subject_types
from extractors.structure.ledger import Ledger
from extractors.structure.lines import Labelled, Labels, find_labelled, find_loosely_labelled
from extractors.structure.lists import read_listed
from extractors.structure.notes import ambiguous_date
from extractors.structure.outline import Placed
from extractors.structure.records import is_record, read_record_statements
from extractors.structure.rules import Rule
from extractors.structure.statements import read_statement
from extractors.structure.tables import Table
from extractors.structure.values import takes_all
from extractors.structure.wording import WORDING

_MOST_STATEMENT_LINES = 50
_LONGEST_LOOSE_LABELS = 300  # a paragraph of labels with no colon; a longer one is running text


class Body:
    def __init__(self, ledger: Ledger, labelled: Labels) -> None:
        self.blocks: list[Block] = []
        self.denials: set[int] = set()  # lines whose links must not count as mentions
        self._ledger = ledger
        self._labelled = labelled
        self._table: Table | None = None
        self._repeated: set[str] = set()

    def read(self, outline: list[Placed]) -> None:
        self._repeated = self._labels_of_sections(outline)
        for placed in outline:
            kind = placed.whole.kind
            if kind is Kind.ROW:
                self._read_row(placed)
            elif kind is Kind.HEADING:
                self._read_heading(placed)
            elif kind is not Kind.CODE:
                self._read_text(placed)
            if placed.opens_entry or placed.decided:
                self._place_entry(placed)
        self._ledger.apply_tenure_fields()

    def _labels_of_sections(self, outline: list[Placed]) -> set[str]:
        """A label that comes again under heading after heading describes those sections, not the page."""
        sections = defaultdict(set)
        for placed in outline if self._labelled else ():
            if not placed.node.anchor and placed.section.heading.level > 1:
                for found in self._labelled.get(id(placed.whole), ()):
                    sections[label_key(found.label)].add(placed.section.heading.line)
        return {label for label, lines in sections.items() if len(lines) > 1}

    def _read_heading(self, placed: Placed) -> None:
        part = placed.part
        if part.text[:7].lower() == "status:":
            self._read_property(placed.node, find_labelled(part)[0])
        elif part.links and self._read_linked_heading(placed):
            return
        elif not read_record_statements(part, placed.node, self._ledger) and (placed.opens_entry or placed.date):
            self._keep(placed, part)

    def _read_linked_heading(self, placed: Placed) -> bool:
        """A statement in a timeline, or `### Attendees: [[Ila]]`."""
        if placed.date:
            return self._read_statements(placed)
        labelled = find_labelled(placed.part) if placed.part.level > 1 and not placed.opens_entry else []
        return any(self._is_sure(each.label, placed.node) and self._read_label(placed, each) for each in labelled[:1])

    def _read_text(self, placed: Placed) -> None:
        part, node, is_status = placed.part, placed.node, placed.section.key == "status"
        if part.links and self._read_statements(placed):
            return
        if is_status:  # a later line may add that the record has been superseded, and leave "Accepted" above it
            stated = read_status(part.without(part.struck).text)
            node.status = stated if node.status is None or stated == "superseded" else node.status
        is_notice = placed.section.key in WORDING.replaced_statuses and bool(node.numbers) and not part.opening_link
        if (is_notice or (is_status and node.status in WORDING.replaced_statuses)) and _points_on(part):
            part = part.after("Superseded, see ") if part.opening_link else part.after("Superseded, ")
        is_cut = part is not placed.whole
        labelled = find_labelled(part, after_text=placed.opens_entry) if is_cut else self._labelled.get(id(part), [])
        if not (labelled or is_cut) and part.kind is Kind.PARAGRAPH and len(part.text) < _LONGEST_LOOSE_LABELS:
            labelled = [each for each in find_loosely_labelled(part) if self._is_sure(each.label, node)]
        taken = [(each.start, each.end) for each in labelled if self._read_label(placed, each)]
        if not taken and not placed.opens_entry and read_listed(placed, labelled, self._ledger):
            return
        rest = part.without(sorted(taken))
        if not (read_record_statements(rest, node, self._ledger, is_status=is_status) and is_status):
            self._keep(placed, rest)

    def _is_sure(self, label: str, node: Node) -> bool:
        return any(not each.typed for each in meanings(label, node, self._ledger.schema))

    def _read_statements(self, placed: Placed) -> bool:
        """True if every line of the part is a statement."""
        part, is_listed = placed.part, placed.section.key in WORDING.relation_headings
        if part.kind is Kind.PARAGRAPH and not (is_listed or "_" in part.text or "not " in part.text[:200]):
            return False
        start, subject = 0, placed.holder or placed.node.ref
        for text in part.text.split("\n", _MOST_STATEMENT_LINES):
            line = part if len(text) == len(part.text) else part.cut(start, start + len(text))
            start += len(text) + 1
            stance = read_statement(line, subject, self._ledger, is_listed=is_listed, date=placed.date)
            if stance is None:
                return False
            if stance is Stance.DENIED:
                self.denials.add(line.line)
        return True

    def _subject(self, placed: Placed, found: Labelled) -> Ref | None:
        """What a label in this place describes. None if that is a task, or something else with no page."""
        whole, heading = placed.whole, placed.section.heading
        if placed.node.anchor:
            return placed.node.ref
        if whole.done is not None or placed.section.lists_work:
            return None
        if whole.kind is Kind.ITEM and whole.opening_link and found.value.line == whole.line:
            return whole.opening_link.ref
        if not placed.describes_node:
            return placed.holder
        if heading.level > 1 and heading.opening_link and heading.opening_link.end == len(heading.text):
            return heading.opening_link.ref
        if heading.level > 1 and label_key(found.label) in self._repeated:
            return Ref(Form.VALUE, one_line(heading.text))
        if heading.level > 1 and heading.links and self._is_of_no_type(placed.node, found.label):
            return None  # "Company:" under "Call with [[Ila]]"
        return THIS_PAGE

    def _is_of_no_type(self, node: Node, label: str) -> bool:
        """Whether the label is one that only a page of some type can have, and this page shows none."""
        schema = self._ledger.schema
        senses = meanings(label, node, schema)
        return node.type == DEFAULT_TYPE and any(not each.inverse and subject_types(each, schema) for each in senses)

    def _read_label(self, placed: Placed, found: Labelled, rule: Rule = Rule.LABEL_LINE) -> bool:
        """True if nothing of the label's stretch is left for other rules."""
        ledger, value = self._ledger, found.value
        subject = self._subject(placed, found)
        if subject is None or subject is ELSEWHERE:
            return bool(meanings(found.label, None, ledger.schema))
        node = placed.node if subject.form is Form.SELF else None
        if node and self._read_property(node, found):
            return True
        senses = meanings(found.label, node, ledger.schema)
        if found.is_field:
            senses, rule = senses or meanings_of_field(found.label, value, ledger), Rule.INLINE_FIELD
        else:
            senses = tuple(
                each for each in senses if found.label.lower() not in WORDING.field_only.get(each.relation, ())
            )
        values = ledger.values(value, senses, any_case=found.is_field)
        ledger.add(subject, senses, values, value, f"{found.label}: {value.text}", rule, placed.date)
        return takes_all(values, value) and (found.is_field or not all(sense.typed for sense in senses))

    def _read_property(self, node: Node, found: Labelled) -> bool:
        """A status, a date or a field of an entry. True if nothing of it is left for other rules."""
        key, value = label_key(found.label), found.value
        if found.is_field and node.anchor:
            node.fields.setdefault(found.label.lower(), value.text)
        if key == "status":
            node.status = node.status or read_status(value.without(value.struck).text)
            return read_record_statements(value, node, self._ledger, is_status=True)
        dates = find_dates(value.text[:60], self._ledger.day_first) if key in DATE_KEYS else []
        for date in dates[:1]:
            node.date = date.value if node.anchor else node.date or date.value
            if date.ambiguous:
                self._ledger.warnings.append(ambiguous_date(value.line, value.text[date.start : date.end]))
        return bool(dates) and not value.links and len(value.text) < 40

    def _read_row(self, placed: Placed) -> None:
        row, ledger = placed.whole, self._ledger
        if row.is_header:
            self._table = Table(row, placed.node, placed.section.lists, ledger)
        table = self._table
        if table is None or (row.is_header and not table.holds_fields):
            return
        if placed.opens_entry or table.describes_page:
            self._read_cells(placed, list(zip(table.labels, row.cells, strict=False)))
        elif table.holds_fields and not placed.date:
            self._read_cells(placed, [(row.cells[0].text.strip(" :"), row.cells[1])])
        elif not table.read(row):
            self._read_other_row(placed)

    def _read_cells(self, placed: Placed, cells: list[tuple[str, Part]]) -> None:
        for label, cell in cells:
            if not self._read_label(placed, Labelled(label, cell, 0, 0, False), Rule.TABLE):
                read_record_statements(cell.after(f"{label}: "), placed.node, self._ledger)

    def _read_other_row(self, placed: Placed) -> None:
        """A line of a list of records, with its status, or of a timeline."""
        first, *others = placed.whole.cells
        record = next((cell.opening_link.ref for cell in (first, *others[:1]) if cell.opening_link), None)
        for cell in others:
            if record and is_record(record):
                read_record_statements(cell, placed.node, self._ledger, is_status=True, subject=record)
            elif placed.date != placed.section.date:
                self._keep(placed, cell)

    def _place_entry(self, placed: Placed) -> None:
        """Tie a decision to the meeting that lists it. Only a link that is all of its item needs no known type."""
        ledger, said = self._ledger, one_line(placed.whole.text)
        decisions = [placed.node.ref] if placed.opens_entry else []
        for name, relation in ledger.schema.relations.items():
            if relation.places_entries and ledger.page.type in relation.targets:
                for position, ref in enumerate(decisions + placed.decided):
                    claim = Claim(ref, name, THIS_PAGE, placed.whole.line, said, Rule.ENTRY, Strength.STRUCTURED)
                    claim.needs_types = position > 0
                    ledger.keep(claim)

    def _keep(self, placed: Placed, part: Part) -> None:
        """Hand running text on. What is crossed out or still to be done states nothing."""
        if part.done is False or not part.text.strip():
            return
        part = part.without(part.struck)
        links = [link for link in part.links if link.ref is not ELSEWHERE]
        is_item = placed.whole.kind is not Kind.PARAGRAPH
        heading = one_line(placed.section.heading.text)
        self.blocks.append(Block(part.without_code(), part.line, links, placed.node, heading, placed.date, is_item))


def _points_on(part: Part) -> bool:
    """Whether a line under a bare Superseded is a pointer: "See ADR-9", or nothing but a link."""
    link = part.opening_link
    is_bare_link = link is not None and link.end >= len(part.text) - 1 and " by " not in part.text
    return is_bare_link or part.text[:4].lower().startswith(("see ", "by "))
