"""Applies the structured rules to each placed part of a page, and keeps the rest for the prose grammar."""

from collections import defaultdict

from msgspec.structs import replace

from extractors.blocks import Block
from extractors.dates import find_dates
from extractors.identity import read_status
from extractors.links import ELSEWHERE
from extractors.markdown import Kind, Part, blank
from extractors.model import THIS_PAGE, Claim, Form, Node, Ref, Stance, Strength
from extractors.passages import one_line
from extractors.structure.fields import meanings_of_field
from extractors.structure.labels import Meaning, label_key, meanings
from extractors.structure.ledger import Ledger, ambiguous_date, ref_to
from extractors.structure.lines import Labelled
from extractors.structure.outline import Placed, Section, is_work_list
from extractors.structure.records import read_record_statements
from extractors.structure.statements import read_statement
from extractors.structure.tables import Table
from extractors.structure.values import Value
from extractors.structure.wording import WORDING

_RELATIONS_HEADINGS = ("relations", "relationships")


class Body:
    def __init__(self, ledger: Ledger, labelled: dict[int, list[Labelled]]) -> None:
        """`labelled` holds the labels that were found in each part, by the part's `id`."""
        self.blocks: list[Block] = []
        self.denials: set[int] = set()  # lines whose links must not count as mentions
        self._ledger = ledger
        self._labelled = labelled
        self._table: Table | None = None
        self._repeated: set[str] = set()

    def read(self, outline: list[Placed]) -> None:
        self._repeated = self._labels_of_sections(outline)
        for placed in outline:
            kind = placed.part.kind
            if kind is Kind.ROW:
                self._read_row(placed)
            elif kind is Kind.HEADING:
                read_record_statements(placed.part, placed.node, self._ledger)
                if placed.opens_entry or placed.date:
                    self._keep(placed, placed.part)
            elif kind is not Kind.CODE:
                self._read_text(placed)
            if placed.opens_entry or placed.decided:
                self._place_entry(placed)

    def _labels_of_sections(self, outline: list[Placed]) -> set[str]:
        """A label that comes again under heading after heading describes those sections, not the page."""
        sections = defaultdict(set)
        for placed in outline:
            if not placed.node.anchor and placed.section.heading.level > 1:
                for found in self._labelled.get(id(placed.whole), ()):
                    sections[label_key(found.label)].add(placed.section.heading.line)
        return {label for label, lines in sections.items() if len(lines) > 1}

    def _read_text(self, placed: Placed) -> None:
        part, ledger, node = placed.part, self._ledger, placed.node
        heading = label_key(placed.section.heading.text)
        if part.links and self._read_statements(placed, heading in _RELATIONS_HEADINGS):
            return
        if heading == "status" and node.status is None:
            node.status = read_status(part.text)
        taken = []
        labelled = self._labelled.get(id(placed.whole), [])
        for found in labelled:
            if self._read_label(placed, found):
                taken.append((found.start, found.end))
        if part is not placed.whole:  # labels were found in the whole, from which the date has since been cut
            cut = len(placed.whole.text) - len(part.text)
            taken = [(max(0, start - cut), end - cut) for start, end in taken if end > cut]
        if not taken and not placed.opens_entry and self._read_listed(placed, labelled):
            return
        rest = _without(part, sorted(taken))
        if not (read_record_statements(rest, node, ledger, is_status=heading == "status") and heading == "status"):
            self._keep(placed, rest)

    def _read_statements(self, placed: Placed, is_listed: bool) -> bool:
        """True if every line of the part is a statement."""
        part = placed.part
        subject = self._subject(placed)
        if subject is None or part.text.count("\n") > 20 or len(part.text) > 2000:
            return False
        if part.kind is Kind.PARAGRAPH and not ("_" in part.text or "not " in part.text or is_listed):
            return False
        start, is_whole = 0, True
        for text in part.text.split("\n"):
            line = part if len(text) == len(part.text) else part.cut(start, start + len(text))
            start += len(text) + 1
            stance = read_statement(line, subject, self._ledger, is_listed=is_listed, date=placed.date)
            if stance is Stance.DENIED:
                self.denials.add(line.line)
            if stance is None:
                is_whole = False
                break
        return is_whole

    def _subject(self, placed: Placed, label: str = "") -> Ref | None:
        """What a label in this place describes. None if that is a task, or something else with no page."""
        if placed.parent and not placed.parent.opens_entry and not placed.parent.date:
            holder = placed.parent.part
            if holder.links and holder.links[0].start == 0:
                return holder.links[0].ref
            if label and label_key(holder.text) not in (
                "metadata",
                "details",
                "properties",
                "info",
                *_RELATIONS_HEADINGS,
            ):
                return None
        heading = placed.section.heading
        if not label or placed.node.anchor:
            return ref_to(placed.node)
        if placed.part.done is not None or is_work_list(placed.section):
            return None
        if (
            heading.level > 1
            and len(heading.links) == 1
            and heading.links[0].end - heading.links[0].start == len(heading.text)
        ):
            return heading.links[0].ref
        if heading.level > 1 and label_key(label) in self._repeated:
            return Ref(Form.VALUE, one_line(heading.text))
        return THIS_PAGE

    def _read_label(self, placed: Placed, found: Labelled, rule: str = "label-line") -> bool:
        """True if nothing of the label's stretch is left for other rules."""
        ledger, whole, value = self._ledger, placed.whole, found.value
        subject = self._subject(placed, found.label)
        opens_with_link = whole.kind is Kind.ITEM and whole.links and whole.links[0].start == 0
        if opens_with_link and subject and not placed.opens_entry and value.line == whole.line:
            subject = whole.links[0].ref
        if subject is None:
            return bool(meanings(found.label, None, ledger.schema))
        node = placed.node if subject.form is Form.SELF else None
        if node and self._read_property(node, found):
            return True
        senses = meanings(found.label, node, ledger.schema)
        if not senses and found.is_field:
            senses = meanings_of_field(found.label, value, ledger)
        values = ledger.values(value, senses) if senses else []
        if senses and senses[0].relation not in ledger.schema.relations:
            values = [each for each in values if each.ref.form is not Form.VALUE]
        said = f"{found.label}: {value.text}"
        ledger.add(subject, senses, values, value, said, "inline-field" if found.is_field else rule, placed.date)
        return _takes_all(values, value) and (found.is_field or not all(sense.typed for sense in senses))

    def _read_property(self, node: Node, found: Labelled) -> bool:
        key, value = label_key(found.label), found.value
        if found.is_field and node.anchor:
            node.fields.setdefault(found.label.lower(), value.text)
        if key == "status":
            node.status = node.status or read_status(value.text)
            return read_record_statements(value, node, self._ledger, is_status=True)
        if key in ("date", "decided", "decided_on", "start_date") and (
            dates := find_dates(value.text[:60], self._ledger.day_first)
        ):
            node.date = dates[0].value if node.anchor else node.date or dates[0].value
            if dates[0].ambiguous:
                self._ledger.warnings.append(ambiguous_date(value.line, value.text[dates[0].start : dates[0].end]))
            return not value.links
        return False

    def _read_listed(self, placed: Placed, labelled: list[Labelled]) -> bool:
        """Read an item, or a paragraph of names, as values of the label that stands over it."""
        part, parent, subject = placed.part, placed.parent, ref_to(placed.node)
        label = placed.section.heading.text
        senses = self._listed_by(placed.section, placed.node)
        if parent and not parent.opens_entry:
            group = parent.part.text.rstrip(": ")
            own = meanings(group, placed.node, self._ledger.schema) if not parent.part.links else ()
            if own and self._subject(parent, group) == subject:
                senses, label = own, group
            else:
                senses = _qualified(senses, group)
        if not senses or placed.decided or placed.section.entry_type and self._ledger.page.date and placed.node.anchor:
            return False
        if (
            labelled
            and labelled[0].start == 0
            and not (part.links and part.links[0].start == 0)
            and labelled[0].value.links
        ):
            is_person = (
                len(labelled[0].label.split()) <= 3 and self._ledger.schema.relations[senses[0].relation].sources
            )
            senses, part = (_qualified(senses, labelled[0].label) or (senses if is_person else ())), labelled[0].value
            if not senses:
                return False
        values = self._ledger.values(part, senses, strict=True)
        if part.kind is Kind.PARAGRAPH and any(len(value.note) > 40 for value in values):
            return False
        if placed.date and placed.part is not placed.whole:
            for value in values:
                value.note += f"; since {placed.date}"
        said = f"{one_line(label).rstrip(':')}: {placed.whole.text}"
        self._ledger.add(subject, senses, values, part, said, "list", placed.section.date)
        return _takes_all(values, part) and not all(sense.typed for sense in senses)

    def _listed_by(self, section: Section, node: Node) -> tuple[Meaning, ...]:
        text = section.heading.text
        if not text or (section.heading.kind is Kind.HEADING and text == node.title) or is_work_list(section):
            return ()
        found = meanings(text, node, self._ledger.schema)
        if section.parent and (inherited := _qualified(self._listed_by(section.parent, node), text)):
            return inherited
        return found

    def _read_row(self, placed: Placed) -> None:
        row, ledger = placed.part, self._ledger
        if row.is_header:
            self._table = Table(row, placed.node, self._listed_by(placed.section, placed.node), ledger)
        table = self._table
        if table is None or (row.is_header and not table.holds_fields):
            return
        if table.holds_fields:
            label = row.cells[0].text.strip(" :")
            if self._read_label(placed, Labelled(label, row.cells[1], 0, 0, False), "table"):
                return
            read_record_statements(row.cells[1].after(f"{label}: "), placed.node, ledger)
        elif table.is_about_page:
            for key, cell in zip(table.keys, row.cells, strict=False):
                self._read_property(placed.node, Labelled(key, cell, 0, 0, False))
        if not table.holds_fields and table.read(row):
            return
        if placed.date and placed.date != placed.section.date:
            for cell in row.cells[1:]:
                self._keep(placed, cell)

    def _place_entry(self, placed: Placed) -> None:
        page, said = self._ledger.page, one_line(placed.whole.text)
        for name, relation in self._ledger.schema.relations.items():
            if relation.places_entries and page.type in relation.targets:
                for ref in [ref_to(placed.node)] if placed.opens_entry else []:
                    self._ledger.claims.append(
                        Claim(ref, name, THIS_PAGE, placed.whole.line, said, "entry", Strength.STRUCTURED)
                    )
                for ref in placed.decided:
                    claim = Claim(ref, name, THIS_PAGE, placed.whole.line, said, "entry", Strength.STRUCTURED)
                    claim.needs_types = placed.opens_entry or ref is not placed.decided[0]
                    self._ledger.claims.append(claim)

    def _keep(self, placed: Placed, part: Part) -> None:
        """Hand running text on. What is crossed out or still to be done states nothing."""
        if part.done is False or not part.text.strip():
            return
        part = _without(part, part.struck[:50])
        links = [link for link in part.links if link.ref is not ELSEWHERE]
        heading = placed.section.heading.text
        block = Block(
            part.without_code(), part.line, links, placed.node, heading, placed.date, part.kind is not Kind.PARAGRAPH
        )
        self.blocks.append(block)


def _qualified(senses: tuple[Meaning, ...], group: str) -> tuple[Meaning, ...]:
    """What a list still means under a sub-heading such as Current or Former."""
    words = label_key(group).split("_")
    if not all(word in WORDING.neutral or word in WORDING.ending for word in words):
        return ()
    return tuple(replace(sense, ended=sense.ended or not WORDING.ending.isdisjoint(words)) for sense in senses)


def _takes_all(values: list[Value], part: Part) -> bool:
    """Whether the values leave neither a link nor a sentence unread."""
    linked = sum(value.ref.form is not Form.VALUE for value in values)
    is_brief = all(len(value.note) < 60 for value in values)
    return bool(values) and is_brief and linked >= sum(link.ref is not ELSEWHERE for link in part.links)


def _without(part: Part, spans: list[tuple[int, int]]) -> Part:
    if not spans:
        return part
    links = [link for link in part.links if not any(start <= link.start < end for start, end in spans)]
    return replace(part, text=blank(part.text, spans), links=links)
