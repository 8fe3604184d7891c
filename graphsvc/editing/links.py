"""Finding the links and names in a page's bytes, and spelling others in their place."""

import re
import unicodedata
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, cast
from urllib.parse import quote

import pyromark

from extractors.header import read_header
from extractors.links import destination_ref, wikilink_ref
from extractors.markdown import with_admonitions_as_items
from extractors.model import Ref
from graphsvc.editing.document import with_line_feeds

_LINK = re.compile(
    rb"""(?<!\\)\[\[[ ]*+(?P<wiki>(?>(?:[ ]*+(?:[^\[\]|\#\n \\]++|\\(?!\|)))*))[ ]*+(?:(?:\#|\\?\|)[^\[\]\n]*+)?\]\]
      | (?:\]\(\s*+|^[ ]{0,3}\[(?!\^)[^\[\]\n]++\]:\s*+)
        (?:<(?P<angled>[^<>\#\n]++) | (?P<plain>(?>(?:[^\s()\#?\\]++|\\.|\([^\s()]*+\))+)))
      | <(?:a|img)\s[^<>]{0,200}?(?:href|src)=["'](?P<html>[^"'<>\s\#?]++)""",
    re.VERBOSE | re.MULTILINE,
)
_LABEL = re.compile(rb"\[[^\[\]\n]*+\](?=[(\[])")
_HIDDEN = re.compile(rb"<!--.*?(?:-->|\Z)|<(pre|code)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_MAY_HOLD_CODE = re.compile(rb"`|~~~|\t|    ")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_BREAKS_WIKILINK = re.compile(r"[\[\]|^`<]|%(?=[0-9a-fA-F]{2}|%)|^ | $")
_BREAKS_DESTINATION = re.compile(r"""[\s()<>\[\]%?#|"'`&\\:]""")
_BREAKS_ANGLED = re.compile(r"""[<>%?#|"'`&\\:]""")
_PLAIN_VALUE = re.compile(r"[\w./][\w ./-]*")

Span = tuple[int, int]


class Syntax(Enum):
    WIKILINK = auto()
    DESTINATION = auto()
    ANGLED = auto()


class Written(NamedTuple):
    """A link's target, less its anchor and label, at `data[start:end]`. `ref` is None for an attachment."""

    start: int
    end: int
    syntax: Syntax
    text: str
    ref: Ref | None
    whole: Span  # of a wikilink, with its brackets
    anchor: str = ""
    label: str = ""


class Source:
    """A page's bytes, with replacements that are noted by position and then made all at once."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._line_starts = [0, *(match.end() for match in re.finditer(rb"\r\n?|\n", data))]
        header = read_header(with_line_feeds(data.decode("utf-8-sig")))
        self.body_line = header.body_line
        self._field_lines = [*sorted({field.line for field in header.fields}), header.body_line]
        self._body = max(self._offset(header.body_line), len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0)
        self._hidden = self._find_hidden()
        self._matches = [match for match in _LINK.finditer(data) if not _inside(self._hidden, match.start())]
        self._said: dict[str, bool] = {}
        self._linked: dict[str, Span] = {}  # the stretch in which each name was last made a link
        self._replacements: dict[int, tuple[int, str]] = {}

    def links(self) -> Iterator[Written]:
        """Those outside code and comments."""
        for match in self._matches:
            group = match.lastgroup or ""
            text = unicodedata.normalize("NFC", match[group].decode())
            if group == "wiki":
                target, _, label = match[0][2:-2].decode().replace("\\|", "|").partition("|")
                ref, anchor = wikilink_ref(text), target.partition("#")[2].strip()
                yield Written(*match.span(group), Syntax.WIKILINK, text, ref, match.span(), anchor, label.strip())
            else:
                text = _ESCAPE.sub(r"\1", text)
                syntax = Syntax.ANGLED if group == "angled" else Syntax.DESTINATION
                yield Written(*match.span(group), syntax, text, destination_ref(text), match.span())

    def says(self, name: str) -> bool:
        """Whether the name may stand anywhere but in a link. It is quick, and errs towards yes."""
        if name not in self._said:
            spelled = name.encode()
            self._said[name] = self._data.count(spelled) > sum(spelled in match[0] for match in self._matches)
        return self._said[name] or not name.isascii()

    def line_of(self, link: Written) -> int:
        return bisect_right(self._line_starts, link.start)

    def retarget(self, link: Written, target: str) -> None:
        breaks = {Syntax.WIKILINK: _BREAKS_WIKILINK, Syntax.ANGLED: _BREAKS_ANGLED}.get(link.syntax)
        self._replace(link.start, link.end, _escaped(target, breaks or _BREAKS_DESTINATION))

    def respell(self, link: Written, target: str, label: str) -> None:
        """Put another wikilink in the place of this one."""
        self._replace(*link.whole, self._labelled(link.start, target, label))

    def spell_as_markdown(self, link: Written, address: str, label: str, *, keeps_embed: bool) -> None:
        """Put `[label](address)` in the place of a wikilink."""
        start, end = link.whole
        is_embed = self._data[start - 1 : start] == b"!"
        self._replace(start - (is_embed and not keeps_embed), end, f"[{label.replace('|', '&#124;')}]({address})")

    def replace_value(self, line: int, name: str, target: str) -> None:
        """Wherever `name` is a whole value of the frontmatter key that this line belongs to."""
        field = bisect_right(self._field_lines, line)
        start, end = (self._offset(self._field_lines[each]) for each in (max(field - 1, 0), field))
        value = rb"""(?:[:=,;\[{-]|\band)\s*+(["']?)(%s)(\.md)?(?=[ \t]*+(?:["',;\]}#(\r\n]|and\b|\Z))"""
        for match in self._unlinked(re.compile(value % _spelled(name)), start, end, 2):
            if _PLAIN_VALUE.fullmatch(target):
                self._replace(*match.span(2), target)
            else:
                marks = "" if match[1] else '"'
                self._replace(match.start(2), match.end(), wikilink(target), marks)

    def link_name(self, line: int, name: str, target: str) -> None:
        """Make a link of `name` wherever it stands unlinked from this line to the end of its block."""
        start = self._offset(line)
        done = self._linked.get(name, (0, 0))
        if done[0] <= start < done[1]:
            return
        blank = re.compile(rb"\n[ \t\r]*\n").search(self._data, start)
        word = re.compile(rb"(?<![\w/])%s(?![\w/])" % _spelled(name))
        self._linked[name] = (start, blank.start() if blank else len(self._data))
        for match in self._unlinked(word, *self._linked[name], 0):
            self._replace(*match.span(), self._labelled(match.start(), target, " ".join(match[0].decode().split())))

    def rewritten(self) -> bytes:
        pieces, done = [], 0
        for start, (end, text) in sorted(self._replacements.items()):
            if start >= done:
                pieces += [self._data[done:start], text.encode()]
                done = end
        return b"".join(pieces) + self._data[done:]

    def _replace(self, start: int, end: int, text: str, marks: str = "") -> None:
        if start < self._body:  # inside a YAML string, whose quotes must not be closed early
            before = self._before(start)
            text = text.replace("'", "''") if before.count(b"'") % 2 and b'"' not in before else text
            text = text.replace('"', "%22").replace("\\", "%5C")
        self._replacements.setdefault(start, (end, marks + text + marks))

    def _labelled(self, offset: int, target: str, label: str) -> str:
        bar = r"\|" if self._before(offset).lstrip().startswith(b"|") else "|"
        return f"{wikilink(target)[:-2]}{bar}{label}]]"

    def _before(self, offset: int) -> bytes:
        return self._data[self._data.rfind(b"\n", 0, offset) + 1 : offset]

    def _offset(self, line: int) -> int:
        return self._line_starts[line - 1] if line <= len(self._line_starts) else len(self._data)

    def _unlinked(self, pattern: re.Pattern[bytes], start: int, end: int, group: int) -> list[re.Match[bytes]]:
        found = pattern.finditer(self._data, start, end)
        return [match for match in found if not _inside(self._taken, match.start(group))]

    @cached_property
    def _taken(self) -> list[Span]:
        """Code, comments, and links with their labels."""
        return _merged([*self._hidden, *(match.span() for match in (*self._matches, *_LABEL.finditer(self._data)))])

    def _find_hidden(self) -> list[Span]:
        body, spans = self._data[self._body :], []
        if _MAY_HOLD_CODE.search(body):
            options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_WIKILINKS
            text = with_admonitions_as_items(body.decode())
            events = cast("Iterable[tuple[Any, Any]]", pyromark.events_with_range(text, options=options))
            spans = [(span["start"], span["end"]) for event, span in events if _is_code(event)]
        if b"<" in body or b"%%" in body:
            outside = bytearray(body)
            for start, end in spans:
                outside[start:end] = b" " * (end - start)
            marks = [mark.start() for mark in re.finditer(b"%%", outside)]
            spans += [match.span() for match in _HIDDEN.finditer(outside)]
            spans += zip(marks[::2], marks[1::2], strict=False)
        return _merged((start + self._body, end + self._body) for start, end in spans)


def _is_code(event: Any) -> bool:
    if not isinstance(event, dict):
        return False
    return "Code" in event or (isinstance(tag := event.get("Start"), dict) and "CodeBlock" in tag)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _inside(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, offset, key=lambda span: span[0])
    return index > 0 and offset < spans[index - 1][1]


def _spelled(name: str) -> bytes:
    """A pattern for the name with its accents composed or not, and with any space between its words."""
    forms = (unicodedata.normalize(form, name).encode().split() for form in ("NFC", "NFD"))
    return b"(?:%s)" % b"|".join(rb"\s+".join(map(re.escape, words)) for words in forms)


def _escaped(text: str, breaks: re.Pattern[str]) -> str:
    return breaks.sub(lambda match: quote(match[0], safe=""), text)


def destination(path: str) -> str:
    """A path as it can stand in `[label](...)`."""
    return _escaped(path, _BREAKS_DESTINATION)


def wikilink(slug: str) -> str:
    return f"[[{_escaped(slug, _BREAKS_WIKILINK)}]]"
