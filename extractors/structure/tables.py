"""Tables whose header, first column or heading names a relation."""

import re

from extractors.markdown import Part
from extractors.model import Node, Ref
from extractors.structure.labels import Meaning, label_key, meanings, subject_types
from extractors.structure.ledger import Ledger, ref_to
from extractors.structure.values import read_values
from extractors.structure.wording import WORDING

_YES = re.compile(r"\s*(?:y|yes|x|true|present|[✓✔✅☑])\W*$", re.IGNORECASE)
_OPEN = re.compile(r"\W*(?:now|present|today|current|ongoing)?\W*$", re.IGNORECASE)
_FIELD_HEADERS = frozenset(["", "field", "key", "property", "attribute", "item", "value", "details", "detail", "info"])
_DETAILS = WORDING.detail_columns | WORDING.since_columns | WORDING.until_columns
_MOST_COLUMNS = 40


class Table:
    """How the rows under one header are read. `heading` is what the section that holds the table lists."""

    def __init__(self, header: Part, node: Node, heading: tuple[Meaning, ...], ledger: Ledger) -> None:
        self._node, self._ledger = node, ledger
        self._labels = [cell.text for cell in header.cells[:_MOST_COLUMNS]]
        self.keys = keys = [label_key(label) for label in self._labels]
        schema = ledger.schema
        has_no_header = set(keys) <= _FIELD_HEADERS or bool(header.cells[-1].links) or keys[0] == "status"
        # Rows of labels and values, as at the top of a record.
        self.holds_fields = len(keys) == 2 and has_no_header
        self._of_page: dict[int, tuple[Meaning, ...]] = {}
        self._of_row: dict[int, tuple[Meaning, ...]] = {}
        self._subject = next((at for at, key in enumerate(keys) if key not in _DETAILS or key == "title"), 0)
        if self.holds_fields or (not heading and any(key in WORDING.work_items for key in keys)):
            return
        first = self._subject
        own = meanings(self._labels[first], node, schema)
        named = [schema.type_named(key) for key in keys]
        owner = next(
            (at for at, kind in enumerate(named) if at != first and own and kind in subject_types(own[0], schema)), None
        )
        if owner is not None:  # | Owner | Service |
            self._subject = owner
        elif heading and (keys[first] in WORDING.name_columns or named[first] or own or not first):
            self._of_page[first] = heading
        elif own and (node.type_known or not named[first]):
            self._of_page[first] = own
        # One row of values under labels, as in | Status | Deciders | Supersedes |
        self.is_about_page = (
            node.numbers != [] and "status" in keys and not named[first] and keys[first] not in WORDING.name_columns
        )
        for column, label in enumerate(self._labels):
            if self.is_about_page:
                self._of_page[column] = meanings(label, node, schema)
            elif column != self._subject and keys[column] not in _DETAILS:
                self._of_row[column] = meanings(label, None, schema)

    is_about_page = False

    def read(self, row: Part) -> bool:
        """Claim what the row states. Returns whether it stated anything."""
        ledger, cells = self._ledger, row.cells[: len(self.keys)]
        count = len(ledger.claims)
        said = "; ".join(f"{label}: {cell.text}" for label, cell in zip(self._labels, cells, strict=False) if cell.text)
        note = "" if self.is_about_page else self._note(cells)
        for column, found in self._of_page.items():
            self._claim(ref_to(self._node), found, cells[column], note + self._ticks(cells, found), said)
        subjects = read_values(cells[self._subject], strict=True) if any(self._of_row.values()) else []
        for column, found in self._of_row.items() if len(subjects) == 1 else ():
            if _YES.match(cells[column].text) and not self._of_page:
                own = meanings(self._labels[column], self._node, ledger.schema)
                self._claim(ref_to(self._node), own, cells[self._subject], "", said)
            else:  # the row's dates are those of its tie to the page, if it has one
                self._claim(subjects[0].ref, found, cells[column], self._row_note(note), said)
        return len(ledger.claims) > count

    def _row_note(self, note: str) -> str:
        return "" if self._of_page or sum(map(bool, self._of_row.values())) > 1 else note

    def _claim(self, subject: Ref, found: tuple[Meaning, ...], cell: Part, note: str, said: str) -> None:
        values = self._ledger.values(cell, found) if found else []
        for value in values:
            value.note += note
        self._ledger.add(subject, found, values, cell, said, "table")

    def _note(self, cells: list[Part]) -> str:
        notes = []
        for key, cell in zip(self.keys, cells, strict=False):
            if key in WORDING.since_columns or key in WORDING.until_columns:
                if not _OPEN.match(cell.text):
                    notes.append(f"{'since' if key in WORDING.since_columns else 'until'} {cell.text}")
            elif key in WORDING.detail_columns:
                notes.append(cell.text)
        return "".join(f"; {note}" for note in notes)

    def _ticks(self, cells: list[Part], found: tuple[Meaning, ...]) -> str:
        """What a column such as Present says of the row: an empty cell is a no."""
        for column, label in enumerate(self._labels):
            others = meanings(label, None, self._ledger.schema) if column not in self._of_page else ()
            if found and any(other.relation == found[0].relation and not other.typed for other in others):
                return f"; {cells[column].text.strip(' -–—') or 'no'}"
        return ""
