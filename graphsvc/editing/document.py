"""A page as numbered lines that remember how the file was saved."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence

from graphsvc.errors import InvalidInput

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)")


class Document:
    """Lines count from 1. A BOM, each line's ending and a missing final newline all survive changes."""

    def __init__(self, slug: str, data: bytes) -> None:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InvalidInput(f"{slug}: byte {error.start} is not UTF-8. Save the page as UTF-8.") from error
        self.slug = slug
        self.bom = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
        both = text.count("\r\n")
        endings = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        self._newline = max(endings, key=endings.__getitem__)
        self._unterminated = bool(text) and not text.endswith(("\n", "\r"))
        terminated = text + self._newline if self._unterminated else text
        self._lines: list[str] = _LINE.findall(terminated)

    def __len__(self) -> int:
        return len(self._lines)

    @property
    def text(self) -> str:
        """As the extractors read it: with no BOM, and LF after every line."""
        return with_line_feeds("".join(self._lines))

    @property
    def data(self) -> bytes:
        text = "".join(self._lines)
        return self.bom + (_without_ending(text) if self._unterminated else text).encode()

    def line(self, number: int) -> str:
        return _without_ending(self._lines[number - 1])

    def lines(self, start: int, end: int) -> list[str]:
        """From `start` up to, and not including, `end`."""
        return [_without_ending(line) for line in self._lines[start - 1 : end - 1]]

    def replace(self, start: int, end: int, lines: Sequence[str]) -> None:
        self._lines[start - 1 : end - 1] = [line + self._newline for line in lines]

    def set_line(self, number: int, text: str) -> None:
        self._lines[number - 1] = text + self._lines[number - 1][len(self.line(number)) :]

    def insert_block(self, before: int, lines: Sequence[str], *, tight: bool = False) -> int:
        """Put lines after the last text above `before`, set off by blank lines. Returns the first one's number."""
        at = self.end_of_text(before)
        above = [""] if at > 1 and not tight else []
        if above and at <= len(self) and not "".join(self.lines(at, at + 2)).strip():
            at, above = at + 1, []  # there is a blank line to spare
        below = [""] if at <= len(self) and self.line(at).strip() else []
        self.replace(at, at, [*above, *lines, *below])
        return at + len(above)

    def end_of_text(self, before: int) -> int:
        """The line that follows the last one above `before` that is not blank."""
        while before > 1 and not self.line(before - 1).strip():
            before -= 1
        return before


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _without_ending(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")
