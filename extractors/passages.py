"""The readable text of a node, in pieces that search can index and show."""

import re

from extractors.model import Node, Passage
from extractors.parts import Part

_FULL = 600
_LONGEST = 1500
_LONGEST_SENTENCE = 300
_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<!\b[A-Z].)(?<!\b[DM]r.)(?<!\bNo.)(?<!\.[a-z].)[\"'”’)]?\s++(?![a-z\d])|(?<![.!?]))"
)


def add_passage(node: Node, part: Part, heading: str) -> None:
    """Short blocks under one heading share a passage, and a very long one is split."""
    text, line = part.text.rstrip(), part.line
    last = node.passages[-1] if node.passages else None
    if last and last.heading == heading and len(last.text) + len(text) < _FULL:
        last.text += "\n" + text
        return
    start = 0
    while len(text) - start > _LONGEST:
        low, high = start + _FULL, start + _LONGEST
        gap = max(text.rfind("\n", low, high), text.rfind(". ", low, high) + 1)
        end = gap if gap > 0 else max(text.rfind(" ", low, high), 0) or high
        node.passages.append(Passage(line, text[start:end].strip(), heading))
        line += text.count("\n", start, end + 1)
        start = end + (text[end] == "\n")
    if text[start:]:
        node.passages.append(Passage(line, text[start:].strip(" "), heading))


def sentence_span(text: str, start: int, end: int) -> tuple[int, int]:
    """The sentence around `text[start:end]`, cut short where it is very long."""
    first = max(0, start - _LONGEST_SENTENCE)
    for stop in _SENTENCE_END.finditer(text, first, start + 1):
        if stop.end() <= start:
            first = stop.end()
    following = _SENTENCE_END.search(text, end, end + _LONGEST_SENTENCE)
    return first, following.end() if following else min(len(text), end + _LONGEST_SENTENCE)


def sentence_at(text: str, start: int = 0, end: int = 0) -> str:
    first, last = sentence_span(text, start, min(end, start + _LONGEST_SENTENCE))
    return one_line(text[first:last])


def one_line(text: str) -> str:
    return text[: 2 * _LONGEST_SENTENCE].replace("\n", " ").strip()
