"""Adding a row to a decision log that is kept as a table."""

import re
from collections.abc import Container, Sequence
from itertools import takewhile

from extractors.dates import find_dates
from extractors.identity import DATE_KEYS
from extractors.names import field_key
from extractors.parts import Kind, Part
from graphsvc.editing.document import Document

_ID_KEYS = ("", "id", "no", "number", "ref", "adr")
_TITLE_KEYS = ("decision", "title", "summary", "what")
_TEXT_KEYS = ("rationale", "reason", "reasoning", "why", "context", "details", "description", "notes", "comment")
_MARGIN = re.compile(r"[ \t>]*")


class LogTable:
    """A table, and the cells of the row that it is to gain."""

    def __init__(self, rows: list[Part]) -> None:
        self._header, *self.rows = rows
        self._keys = [field_key(cell.text) for cell in self._header.cells]
        self._cells: dict[int, str] = {}

    def fill(self, name: str | None, date: str, title: str, text: str) -> None:
        """`name` is the next id, if the log has ids. What has no column of its own joins the title."""
        opening = self.rows[-1].cells[:2] if self.rows else []
        dated = (column for column, cell in enumerate(opening) if find_dates(cell.text))
        has_date = self.put((*DATE_KEYS, "when"), date) or self._put_at(next(dated, None), date)
        first = self._free_column()
        if name or (not self.rows and first is not None and self._keys[first] in _ID_KEYS):
            self._put_at(first, name or "D-1")
        title = title if has_date else f"{title} ({date})"
        if text and not self.put(_TEXT_KEYS, text):
            title = f"{title.rstrip('.')}. {text}"
        if not (self.put(_TITLE_KEYS, title) or self._put_at(self._free_column(), title)):
            self._cells[len(self._keys) - 1] += f": {title}"

    def put(self, keys: Container[str], text: str) -> bool:
        """Whether there was a free column under one of these labels."""
        return self._put_at(self._free_column(keys), text)

    def insert(self, document: Document, *, at_top: bool) -> int:
        """Returns the new row's line."""
        line = self._header.line + 2 + (0 if at_top else len(self.rows))
        cells = (re.sub(r"\\*\|", r"\\|", self._cells.get(column, "")) for column in range(len(self._keys)))
        margin = _MARGIN.findall(document.line(self._header.line + 1))[0]
        document.replace(line, line, [f"{margin}| {' | '.join(cells)} |"])
        return line

    def _free_column(self, keys: Container[str] | None = None) -> int | None:
        fitting = (column for column, key in enumerate(self._keys) if keys is None or key in keys)
        return next((column for column in fitting if column not in self._cells), None)

    def _put_at(self, column: int | None, text: str) -> bool:
        if column is not None:
            self._cells[column] = text
        return column is not None


def log_table(parts: Sequence[Part], line: int | None) -> LogTable | None:
    """The table with a row at this line, or with None the first that has no rows yet and is headed as a log's is."""
    for at, header in enumerate(parts):
        if header.is_header:
            later = (parts[each] for each in range(at + 1, len(parts)))
            rows = list(takewhile(lambda part: part.kind is Kind.ROW and not part.is_header, later))
            is_blank_log = not rows and field_key(header.cells[0].text) in (*_ID_KEYS, *DATE_KEYS)
            if any(row.line == line for row in rows) if line else is_blank_log:
                return LogTable([header, *rows])
    return None
