"""Adding to a page's timeline and relations, and replacing its summary."""

import re

from extractors.markdown import read_parts
from extractors.parts import Kind
from graphsvc.editing.document import Document, with_line_feeds
from graphsvc.editing.outline import Outline
from graphsvc.editing.quoting import phrase
from graphsvc.errors import Conflict, InvalidInput

RELATIONS = "Relations"
_ENDS_SOURCE = re.compile(r" (?:[\u2013\u2014|]|--?)(?= )")
_UNDERLINE = re.compile(r"\s*=+\s*")
_SENTINEL = "end of summary"


def append_event(document: Document, date: str, text: str, source: str = "") -> None:
    origin = f" | {_ENDS_SOURCE.sub(',', phrase(source))}" if source.strip() else ""
    item = f"- **{date}**{origin} — {phrase(text)}"
    outline = Outline(document)
    if outline.timeline:
        _append_item(document, outline, outline.timeline_end(outline.timeline), item)
    else:
        insert_visibly(document, outline.end, ["## Timeline", "", item])


def append_statement(document: Document, item: str) -> None:
    outline = Outline(document)
    if heading := outline.heading(RELATIONS):
        _append_item(document, outline, outline.section_end(heading), item)
    else:
        insert_visibly(document, _above_rule(document, outline), [f"## {RELATIONS}", "", item])


def replace_summary(document: Document, text: str) -> None:
    """Keeps the title and the stated relations. With no timeline, the summary ends at the first section."""
    outline = Outline(document)
    lines = with_line_feeds(text).strip("\n").rstrip().split("\n") if text.strip() else []
    _check_summary(document.slug, lines, has_timeline=outline.timeline is not None)
    start = outline.title.line + 1 if outline.title else outline.header.body_line
    if outline.title and start < outline.end and _UNDERLINE.fullmatch(document.line(start)):
        start += 1
    end = next((part.line for part in outline.headings if part.line >= start), outline.end)
    if outline.timeline:
        end = _above_rule(document, outline)
        if (kept := outline.heading(RELATIONS)) and start <= kept.line < end:
            after = min(outline.section_end(kept), end)
            _clear(document, document.end_of_text(after), end)
            end = kept.line
    first = next((line for line in range(start, end) if document.line(line).strip()), None)
    if first is not None:
        document.replace(first, document.end_of_text(end), lines)
    elif lines:
        document.insert_block(start, lines)


def insert_visibly(document: Document, before: int, lines: list[str], *, tight: bool = False) -> int:
    """Refuses a place where the lines would be swallowed. Returns the first one's number."""
    at = document.insert_block(before, lines, tight=tight)
    if not any(part.line == at and part.kind in (Kind.ITEM, Kind.HEADING) for part in Outline(document).parts):
        raise Conflict(f"{document.slug} has a code block or comment that is still open at line {at}. Close it first.")
    return at


def _append_item(document: Document, outline: Outline, before: int, item: str) -> None:
    if before == outline.summary_end:
        before = _above_rule(document, outline)
    last = outline.last_part(before)
    insert_visibly(document, before, [item], tight=last is not None and last.kind is Kind.ITEM)


def _above_rule(document: Document, outline: Outline) -> int:
    """Where the summary's text must end: a rule that is drawn over the timeline belongs to the timeline."""
    last = document.end_of_text(outline.summary_end) - 1
    is_rule = outline.timeline and last > outline.header.body_line and document.line(last).strip() == "---"
    return last if is_rule and not document.line(last - 1).strip() else outline.summary_end


def _clear(document: Document, start: int, before: int) -> None:
    document.replace(start, max(start, document.end_of_text(before)), [])


def _check_summary(slug: str, lines: list[str], *, has_timeline: bool) -> None:
    text = "\n".join([*lines, "", _SENTINEL])
    outline = Outline(Document(slug, text.encode()))
    last = read_parts(text + "\n\n%%\n")[-2:] if "%%" in text else outline.parts[-1:]
    if outline.header.body_line > 1:
        fault = "starts with frontmatter. Leave it out, and set keys with set_field"
    elif outline.timeline or outline.heading(RELATIONS):
        fault = f"holds a Timeline, History or {RELATIONS} section. Leave it out: the page keeps its own"
    elif any(part.level == 1 for part in outline.headings):
        fault = "holds a top-level heading. Leave it out: the page keeps its title"
    elif outline.headings and not has_timeline:
        fault = f"holds a heading, but {slug} has no timeline, so its summary ends at the first one. Put the whole page"
    elif not any(part.kind is Kind.PARAGRAPH and part.text == _SENTINEL for part in last):
        fault = "leaves a code block or comment open. Close it"
    else:
        return
    raise InvalidInput(f"text: the summary {fault}.")
