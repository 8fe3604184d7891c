"""Tables whose header, first column or heading names a relation."""

import re

from extractors.model import Node, Ref
from extractors.parts import Part
from extractors.structure.labels import Meaning, label_key, meanings, subject_types
from extractors.structure.ledger import Ledger
from extractors.structure.rules import Rule
from extractors.structure.values import read_values
from extractors.structure.wording import WORDING

_YES = re.compile(r"\s*(?:y|yes|x|true|present|[✓✔✅☑])\W*$", re.IGNORECASE)
_OPEN = re.compile(r"\W*+(?:now|present|today|current|ongoing)?\W*+$", re.IGNORECASE)
_DETAILS = WORDING.detail_columns | WORDING.since_columns | WORDING.until_columns
_MOST_COLUMNS = 40
_Meanings = tuple[Meaning, ...]


class Table:
    """How the rows under one header are read. `heading` is what the section that holds the table lists."""

    def __init__(self, header: Part, node: Node, heading: _Meanings, ledger: Ledger) -> None:
        self._node, self._ledger = node, ledger
        self.labels = [cell.text for cell in header.cells[:_MOST_COLUMNS]]
        self._keys = keys = [label_key(label) for label in self.labels]
        self._named = [ledger.schema.type_named(key) for key in keys]
        self._subject = next((at for at, key in enumerate(keys) if key not in _DETAILS or key == "title"), 0)
        self._of_page: _Meanings = ()  # what each row's subject is to the page
        self._of_row: dict[int, _Meanings] = {}  # what each other column is to the row's subject
        lists_things = self._named[self._subject] or keys[self._subject] in WORDING.name_columns
        is_headless = len(keys) == 2 and (bool(header.cells[1].links) or keys[0] == "status" or not any(keys))
        # | Status | Deciders | Supersedes | over one row, at the top of a record
        self.describes_page = bool(node.numbers) and "status" in keys and not lists_things and not is_headless
        is_work = not heading and not WORDING.work_items.isdisjoint(keys)
        if not (is_headless or is_work or self.describes_page):
            self._read_header(heading)
        # | Owner | Ila | and so on, down the table
        self.holds_fields = len(keys) == 2 and not (self._of_page or self._of_row or self.describes_page)

    def _read_header(self, heading: _Meanings) -> None:
        schema, first = self._ledger.schema, self._subject
        is_roster = self._keys[first] in ("name", "person") and not {"role", "title", "position"}.isdisjoint(self._keys)
        own = meanings("people" if is_roster and not heading else self.labels[first], self._node, schema)
        subjects = subject_types(own[0], schema) if own else ()
        owned = [at for at, kind in enumerate(self._named) if at != first and kind in subjects]
        if owned:  # | Owner | Service |
            self._subject = owned[0]
        elif heading and (not own or own[0].typed or self._named[first] or own[0].relation == heading[0].relation):
            self._of_page = heading
        elif self._node.type_known or not self._named[first]:
            self._of_page = own
        for column, label in enumerate(self.labels):
            if (
                column != self._subject
                and self._keys[column] not in _DETAILS
                and (found := meanings(label, None, schema))
            ):
                self._of_row[column] = found

    def read(self, row: Part) -> bool:
        """Claim what the row states. Returns whether it stated anything."""
        ledger, cells, page = self._ledger, row.cells, self._node.ref
        if not (self._of_page or self._of_row):
            return False
        count, note = len(ledger.claims), self._note(cells)
        said = "; ".join(f"{label}: {cell.text}" for label, cell in zip(self.labels, cells, strict=False) if cell.text)
        self._claim(page, self._of_page, cells[self._subject], note + self._tick(cells), said)
        subjects = read_values(cells[self._subject], strict=True) if self._of_row else []
        # A row's dates belong to its one tie. With several, there is no telling which.
        row_note = "" if self._of_page or len(self._of_row) > 1 else note
        for column, found in self._of_row.items() if len(subjects) == 1 else ():
            if not _YES.match(cells[column].text):
                self._claim(subjects[0].ref, found, cells[column], row_note, said)
            elif not self._of_page:
                ticked = meanings(self.labels[column], self._node, ledger.schema)
                self._claim(page, ticked, cells[self._subject], "", said)
        return len(ledger.claims) > count

    def _claim(self, subject: Ref, found: _Meanings, cell: Part, note: str, said: str) -> None:
        values = self._ledger.values(cell, found)
        for value in values:
            value.note += note
        self._ledger.add(subject, found, values, cell, said, Rule.TABLE)

    def _note(self, cells: list[Part]) -> str:
        notes = []
        for key, cell in zip(self._keys, cells, strict=False):
            if key in WORDING.detail_columns:
                notes.append(cell.text)
            elif key in _DETAILS and not _OPEN.match(cell.text):
                notes.append(f"{'since' if key in WORDING.since_columns else 'until'} {cell.text}")
        return "".join(f"; {note}" for note in notes)

    def _tick(self, cells: list[Part]) -> str:
        """What a column such as Present says of the row: an empty cell is a no."""
        for column, found in self._of_row.items() if self._of_page else ():
            if found[0].relation == self._of_page[0].relation and not found[0].typed:
                return f"; {cells[column].text.strip(' -–—') or 'no'}"
        return ""
