"""Where a page's parts lie, by line."""

from extractors.dates import find_dates
from extractors.errors import ExtractorError
from extractors.header import Header, read_header
from extractors.markdown import TIMELINE_MARK, read_parts
from extractors.names import field_key
from extractors.parts import Kind, Part
from extractors.structure.labels import label_key
from extractors.structure.wording import WORDING
from graphsvc.editing.document import Document
from graphsvc.errors import LimitExceeded

_SECTION_LEVEL = 2


def header_of(document: Document) -> Header:
    try:
        return read_header(document.text)
    except ExtractorError as error:
        raise LimitExceeded(f"{document.slug}: {error}") from error


class Outline:
    """Holds until the document changes."""

    def __init__(self, document: Document) -> None:
        self.header = header_of(document)
        self.parts = read_parts(self.header.body, self.header.body_line)
        self.headings = [part for part in self.parts if part.kind is Kind.HEADING]
        self.end = len(document) + 1
        self.timeline = next((part for part in self.parts if _starts_timeline(part) and part is not self.title), None)

    @property
    def summary_end(self) -> int:
        return self.timeline.line if self.timeline else self.end

    @property
    def title(self) -> Part | None:
        """The heading that the page opens with."""
        return next((part for part in self.headings[:1] if part.level == 1 and part is self.parts[0]), None)

    def heading(self, name: str) -> Part | None:
        return next((part for part in self.headings if field_key(part.text) == field_key(name)), None)

    def section_end(self, heading: Part) -> int:
        """The next heading of its rank, or the timeline."""
        later = (part.line for part in self.headings if part.line > heading.line and part.level <= heading.level)
        return min(next(later, self.end), self.summary_end if self.summary_end > heading.line else self.end)

    def timeline_end(self, timeline: Part) -> int:
        """The first section after the timeline's start that is not one of its entries."""
        level = timeline.level if timeline.kind is Kind.HEADING else _SECTION_LEVEL
        later = (part for part in self.headings if part.line > timeline.line and part.level <= level)
        return next((part.line for part in later if not _starts_timeline(part) and not find_dates(part.text)), self.end)

    def last_part(self, before: int) -> Part | None:
        return next((part for part in reversed(self.parts) if part.line < before), None)


def _starts_timeline(part: Part) -> bool:
    if part.kind is Kind.HEADING:
        return part.level <= _SECTION_LEVEL and label_key(part.text) in WORDING.timeline_headings
    return part.text.lower() == TIMELINE_MARK
