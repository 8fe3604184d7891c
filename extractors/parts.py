"""One heading, paragraph, list item, table row or piece of code, as plain text with its links."""

from bisect import bisect_right
from enum import IntEnum
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from extractors.blocks import Link


class Kind(IntEnum):
    PARAGRAPH = 1
    ITEM = 2
    HEADING = 3
    ROW = 4
    CODE = 5


class Part(Struct):
    """Text with its markup removed and its links reduced to their labels. Line breaks are kept."""

    kind: Kind
    line: int
    text: str = ""
    links: list[Link] = []
    level: int = 0  # of a heading; how many lists hold anything else
    code: list[tuple[int, int]] = []  # spans of inline code
    struck: list[tuple[int, int]] = []  # spans that are crossed out
    cells: "list[Part]" = []
    is_header: bool = False  # the first row of its table
    number: int | None = None  # in a numbered list
    done: bool | None = None  # of a task

    @property
    def opening_link(self) -> Link | None:
        return self.links[0] if self.links and self.links[0].start == 0 else None

    def is_struck(self, position: int) -> bool:
        return _covers(self.struck, position)

    def without_code(self) -> str:
        return _blank(self.text, self.code) if self.code else self.text

    def without(self, spans: list[tuple[int, int]]) -> "Part":
        """With the spans, which come in order, blanked and their links dropped."""
        if not spans:
            return self
        links = [link for link in self.links if not _covers(spans, link.start)]
        return replace(self, text=_blank(self.text, spans), links=links)

    def after(self, label: str) -> "Part":
        """The text and links with `label` put in front."""
        links = [Link(link.start + len(label), link.end + len(label), link.ref) for link in self.links]
        return Part(self.kind, self.line, label + self.text, links)

    def cut(self, start: int, end: int | None = None) -> "Part":
        """The stretch from `start` to `end`, with the links and spans that lie in it."""
        end = len(self.text) if end is None else end
        if not (self.links or self.code or self.struck):
            return replace(self, line=self.line + self.text.count("\n", 0, start), text=self.text[start:end], cells=[])
        return Part(
            self.kind,
            self.line + self.text.count("\n", 0, start),
            self.text[start:end],
            [Link(at.start - start, min(at.end, end) - start, at.ref) for at in self.links if start <= at.start < end],
            self.level,
            _shift(self.code, start, end),
            _shift(self.struck, start, end),
            done=self.done,
        )


def _shift(spans: list[tuple[int, int]], start: int, end: int) -> list[tuple[int, int]]:
    return [(max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start]


def _covers(spans: list[tuple[int, int]], position: int) -> bool:
    after = bisect_right(spans, position, key=itemgetter(0))
    return after > 0 and position < spans[after - 1][1]


def _blank(text: str, spans: list[tuple[int, int]]) -> str:
    """Spaces in place of the spans, which come in order. Offsets and line breaks stay as they were."""
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
            done = end
    return "".join(pieces) + text[done:]
