"""Adding an entry to a one-file decision log, in the style of those before it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extractors.model import Node
from extractors.schema import Schema
from extractors.statements import statement_line
from graphsvc.editing.decision_tables import LogTable, log_table
from graphsvc.editing.document import Document
from graphsvc.editing.links import wikilink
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
    links: Mapping[str, Sequence[str]] = {}  # target slugs by relation


class Appended(NamedTuple):
    line: int
    unstated: Mapping[str, Sequence[str]]  # the links for which a table has no column


def append_decision(document: Document, entries: Sequence[Node], decision: Decision, schema: Schema) -> Appended:
    """`entries` are those that the log has."""
    outline = Outline(document)
    numbered = [(label, entry) for entry in entries if (label := _LABEL.fullmatch(entry.anchor))]
    if not numbered:
        if table := log_table(outline.parts, entries[-1].line if entries else None):
            at_top = bool(entries) and (entries[0].date or "") > (entries[-1].date or "")
            return _add_row(document, table, None, decision, schema, at_top=at_top)
        return _insert(document, outline.summary_end, "## D-1", decision)
    label, highest = max(numbered, key=lambda each: int(each[0][2]))
    series, number = label[1] or "", f"{int(label[2]) + 1:0{len(label[2])}}"
    at_top = len(numbered) > 1 and highest is numbered[0][1]  # the log runs from newest to oldest
    if table := log_table(outline.parts, highest.line):
        return _add_row(document, table, series + number, decision, schema, at_top=at_top)
    marks = _HEADING.match(document.line(highest.line))
    opening = f"{marks[0] if marks else '-'} {series or 'D-'}{number}"
    if at_top:
        return _insert(document, highest.line, opening, decision)
    last, level = max(entry.line for entry in entries), len(marks[0]) if marks else 6
    ends = [part.line for part in outline.headings if part.line > last and part.level <= level]
    ends += [outline.summary_end] if outline.summary_end > last else [outline.end]
    return _insert(document, min(ends), opening, decision)


def _add_row(
    document: Document, table: LogTable, name: str | None, decision: Decision, schema: Schema, *, at_top: bool
) -> Appended:
    unstated = {}
    for relation, targets in decision.links.items():
        declared = schema.relations.get(relation)
        if not (declared and table.put((relation, *declared.keys), ", ".join(map(wikilink, targets)))):
            unstated[relation] = targets
    table.fill(name, decision.date, phrase(decision.title), phrase(decision.text))
    return Appended(table.insert(document, at_top=at_top), unstated)


def _insert(document: Document, before: int, opening: str, decision: Decision) -> Appended:
    first = f"{opening} ({decision.date}): {phrase(decision.title)}"
    text = paragraphs(decision.text)
    statements = [statement_line(name, target) for name, targets in decision.links.items() for target in targets]
    if opening.startswith("#"):
        lines, tight = [line for block in ([first], text, statements) if block for line in (*block, "")][:-1], False
    else:
        lines = [first, *(f"  {line}" for line in (*filter(None, text), *statements))]
        tight = document.line(max(1, document.end_of_text(before) - 1)).startswith(("- ", "* ", "  "))
    return Appended(insert_visibly(document, before, lines, tight=tight), {})
