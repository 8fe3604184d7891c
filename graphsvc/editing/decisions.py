"""Adding a numbered entry to a one-file decision log, in the style of those before it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extractors.model import Node
from graphsvc.editing.document import Document
from graphsvc.editing.outline import Outline
from graphsvc.editing.quoting import paragraphs, phrase
from graphsvc.editing.sections import insert_visibly

NEW_LOG = b"# Decision log\n"
_LABEL = re.compile(r"([^\W\d]{1,10}[- ]?|#)?(\d{1,6})")
_HEADING = re.compile(r"#{1,6}(?= )")


class Decision(NamedTuple):
    title: str
    date: str
    text: str = ""
    statements: Sequence[str] = ()  # list items


def append_decision(document: Document, entries: Sequence[Node], decision: Decision) -> int:
    """`entries` are those that the log has. Returns the new one's line."""
    outline = Outline(document)
    numbered = [(label, entry) for entry in entries if (label := _LABEL.fullmatch(entry.anchor))]
    if not numbered:
        return _insert(document, outline.summary_end, "## D-1", decision)
    label, highest = max(numbered, key=lambda each: int(each[0][2]))
    name = f"{label[1] or 'D-'}{int(label[2]) + 1:0{len(label[2])}}"
    marks = _HEADING.match(document.line(highest.line))
    opening = f"{marks[0] if marks else '-'} {name}"
    last = max(entry.line for entry in entries)
    if len(numbered) > 1 and highest is numbered[0][1]:  # the log runs from newest to oldest
        return _insert(document, highest.line, opening, decision)
    level = len(marks[0]) if marks else 6
    ends = [part.line for part in outline.headings if part.line > last and part.level <= level]
    ends += [outline.summary_end] if outline.summary_end > last else [outline.end]
    return _insert(document, min(ends), opening, decision)


def _insert(document: Document, before: int, opening: str, decision: Decision) -> int:
    first = f"{opening} ({decision.date}): {phrase(decision.title)}"
    text = paragraphs(decision.text)
    if opening.startswith("#"):
        blocks = [[first], text, decision.statements]
        return insert_visibly(document, before, [line for block in blocks if block for line in (*block, "")][:-1])
    nested = [f"  {line}" for line in (*filter(None, text), *decision.statements)]
    above = document.line(max(1, document.end_of_text(before) - 1))
    return insert_visibly(document, before, [first, *nested], tight=above.startswith(("- ", "* ", "  ")))
