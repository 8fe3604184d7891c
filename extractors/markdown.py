"""Markdown as a flat run of headings, paragraphs, list items, table rows and code."""

import re
from collections.abc import Iterator
from typing import Any, cast

import pyromark

from extractors.blocks import Link
from extractors.links import destination_ref, wikilink_ref
from extractors.model import Ref
from extractors.parts import Kind, Part

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_FOOTNOTES
)
PIPE = "\ue000"  # stands for the `|` of a wikilink, which the parser would take for the end of a table cell
_PIPED_WIKILINK = re.compile(r"(\[\[[^\[\]\n|\\]*+)\\?\|(?=[^\[\]\n]*+\]\])")
_HTML_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_HTML_ANCHOR = re.compile(r"""<a\s[^<>]{0,200}?href=["']([^"'<>\s]*+)["'][^<>]*+>""", re.IGNORECASE)
_HTML_LINK = re.compile(rf"{_HTML_ANCHOR.pattern}([^<]*+)</a>", re.IGNORECASE)
_HTML_TAG = re.compile(r"<[^<>]*+>")
_HTML_CELL_END = re.compile(r"</t[dh]>(?=\s*+<td)", re.IGNORECASE)
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?) (?=\w[^\n]*+\n[ \r]*+\n {4})", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_TIMELINE_MARK = re.compile(r"<!--\s*timeline\s*-->", re.IGNORECASE)
TIMELINE_MARK = "--- timeline ---"


def read_parts(body: str, first_line: int = 1) -> list[Part]:
    return _Reader(readable(body), first_line).read()


def readable(body: str) -> str:
    """As the parser should see it: with the pipes of wikilinks protected, and `%%comments%%` dropped."""
    body = with_admonitions_as_items(body)
    if "|" in body:
        body = _PIPED_WIKILINK.sub(lambda link: link[1] + PIPE, body)
    return _without_percent_comments(body) if "%%" in body else body


def with_admonitions_as_items(body: str) -> str:
    """The indented text under MkDocs' `!!! note` is not code. Every offset stays."""
    return _ADMONITION.sub("-   ", body) if "!!! " in body or "??? " in body else body


def events(text: str, merge: bool = True) -> Iterator[tuple[Any, dict[str, int]]]:
    found = pyromark.events_with_range(text, options=_OPTIONS, merge_text=merge)
    return cast("Iterator[tuple[Any, dict[str, int]]]", found)


def _without_percent_comments(body: str) -> str:
    """Drop `%%comments%%` but for their line breaks. The parser tells which marks are outside code."""
    data, marks, in_code = body.encode(), [], False
    for event, span in events(body):
        if not isinstance(event, dict):
            continue
        if "Text" not in event:
            in_code = isinstance(event.get("Start"), dict) and "CodeBlock" in event["Start"]
        elif not in_code and "%%" in event["Text"]:
            marks += [span["start"] + mark.start() for mark in re.finditer(b"%%", data[span["start"] : span["end"]])]
    pieces, done = [], 0
    for start, end in zip(marks[::2], marks[1::2], strict=False):
        pieces += [data[done:start], b"\n" * data.count(b"\n", start, end)]
        done = end + 2
    return (b"".join(pieces) + data[done:]).decode()


def _line_breaks(match: re.Match[str]) -> str:
    return " " + "\n" * match.group().count("\n")


class _Reader:
    def __init__(self, body: str, first_line: int) -> None:
        self.body, self.data = body, body.encode()
        self.line, self.offset = first_line, 0
        self.parts: list[Part] = []
        self.open: Part | None = None
        self.pieces: list[str] = []
        self.size = 0
        self.row: Part | None = None
        self.lists: list[int | None] = []  # the next number of each list that is open
        self.is_html = False
        self.link: tuple[int, Ref | None] = (0, None)
        self.struck_from = 0
        self.skipping = 0  # inside an image or wikilink, whose own text is not wanted

    def read(self) -> list[Part]:
        for event, span in events(self.body):
            if event.__class__ is str:
                if event != "Rule" and not self.skipping:
                    self.add("\n", span["start"])
            elif self.skipping:
                self.skipping += ("Start" in event) - ("End" in event)
            elif "Text" in event:
                self.add(event["Text"], span["start"])
            elif "Start" in event:
                self.start(event["Start"], span["start"])
            elif "End" in event:
                self.end(event["End"])
            else:
                ((name, value),) = event.items()
                self.inline(name, value, span["start"])
        self.close()
        return self.parts

    def line_at(self, offset: int) -> int:
        if offset > self.offset:
            self.line += self.data.count(b"\n", self.offset, offset)
            self.offset = offset
        return self.line

    def begin(self, kind: Kind, offset: int) -> Part:
        self.close()
        self.open = Part(kind, self.line_at(offset), level=len(self.lists))
        return self.open

    def add(self, text: str, offset: int) -> Part:
        part = self.open or self.begin(Kind.PARAGRAPH, offset)
        self.pieces.append(text)
        self.size += len(text)
        return part

    def close(self) -> None:
        part = self.open
        if part is None:
            return
        part.text = "".join(self.pieces).replace(PIPE, "|")
        self.open, self.pieces, self.size, self.link = None, [], 0, (0, None)
        if self.row is not None:
            self.row.cells.append(part)
        elif self.is_html:
            self.is_html = False
            self.parts += _html_parts(part)
        elif part.text or part.kind is Kind.ITEM:
            self.parts.append(part)

    def start(self, tag: Any, offset: int) -> None:
        detail = None
        if tag.__class__ is not str:
            ((tag, detail),) = tag.items()
        if tag == "Link" or tag == "Image":
            self.start_link(cast("dict[str, Any]", detail), offset, tag == "Image")
        elif tag == "Paragraph":
            if self.open is None or self.pieces:  # the first paragraph of an item is the item
                self.begin(Kind.PARAGRAPH, offset)
        elif tag == "Item":
            number = self.begin(Kind.ITEM, offset).number = self.lists[-1]
            self.lists[-1] = None if number is None else number + 1
        elif tag == "List":
            self.close()
            self.lists.append(detail)
        elif tag == "Heading" and (self.open is None or self.pieces):  # in an outline, a heading is its item
            self.begin(Kind.HEADING, offset).level = int(cast("dict[str, str]", detail)["level"][1])
        elif tag == "TableCell":
            self.begin(Kind.PARAGRAPH, offset)
        elif tag == "TableRow" or tag == "TableHead":
            self.close()
            self.row = Part(Kind.ROW, self.line_at(offset), level=len(self.lists), is_header=tag == "TableHead")
        elif tag == "CodeBlock" or tag == "HtmlBlock":
            self.begin(Kind.CODE, offset)
            self.is_html = tag == "HtmlBlock"
        elif tag == "BlockQuote":
            self.close()
        elif tag == "Strikethrough":
            self.struck_from = self.size

    def start_link(self, link: dict[str, Any], offset: int, is_image: bool) -> None:
        if link["link_type"].__class__ is dict:
            target, _, label = link["dest_url"].partition(PIPE)
            self.link = (self.size, wikilink_ref(target))
            self.add(label.strip() or target.strip(), offset)
            self.end_link()
            self.skipping = 1
        elif is_image:
            self.skipping = 1
        else:
            self.link = (self.size, None if link["link_type"] == "Email" else destination_ref(link["dest_url"]))

    def end_link(self) -> None:
        start, ref = self.link
        if ref is not None and self.open is not None and self.size > start:
            self.open.links.append(Link(start, self.size, ref))
        self.link = (0, None)

    def end(self, tag: Any) -> None:
        if tag.__class__ is not str:
            (tag,) = tag
        if tag == "Link":
            self.end_link()
        elif tag == "Strikethrough":
            if self.open is not None:
                self.open.struck.append((self.struck_from, self.size))
        elif tag != "Strong" and tag != "Emphasis":
            self.close()
            if tag == "List":
                self.lists.pop()
            elif self.row is not None and tag != "TableCell":
                self.row.text = " | ".join(cell.text for cell in self.row.cells)
                self.parts.append(self.row)
                self.row = None

    def inline(self, name: str, value: Any, offset: int) -> None:
        if name == "Code":
            self.add(value, offset).code.append((self.size - len(value), self.size))
        elif name == "Html":
            self.add(value, offset)
        elif name == "InlineHtml" and (anchor := _HTML_ANCHOR.fullmatch(value)):
            self.add("\n" * value.count("\n"), offset)
            self.link = (self.size, destination_ref(anchor[1]))
        elif name == "InlineHtml" and value.lower() == "</a>":
            self.end_link()
        elif name == "InlineHtml":
            line_break = "  " if self.row is None else "; "
            self.add(line_break if value.lower().startswith("<br") else "\n" * value.count("\n"), offset)
        elif name == "TaskListMarker" and self.open is not None:
            self.open.done = value


def _html_parts(block: Part) -> list[Part]:
    """What a reader sees of an HTML block: the text and links between its tags."""
    if block.text.lstrip().startswith("<pre"):
        return [Part(Kind.CODE, block.line, _HTML_TAG.sub("", block.text))]
    html = _HTML_HIDDEN.sub(_line_breaks, _TIMELINE_MARK.sub(TIMELINE_MARK, _HTML_CELL_END.sub(":", block.text)))
    text = _HTML_TAG.sub(_line_breaks, _HTML_LINK.sub(r"[\2](\1)", html))
    return read_parts(_INDENT.sub("", text.replace("<", "&lt;")), block.line) if text.strip() else []
