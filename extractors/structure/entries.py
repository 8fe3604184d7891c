"""Which headings, list items and table rows are nodes of their own: the decisions of a log, or of a meeting."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from extractors.blocks import Link
from extractors.dates import find_dates
from extractors.links import ELSEWHERE
from extractors.model import Form, Node, Ref
from extractors.names import name_words
from extractors.numbers import Number, cited_number, path_number
from extractors.parts import Kind, Part
from extractors.passages import sentence_at
from extractors.schema import Schema
from extractors.structure.labels import label_key
from extractors.structure.notes import LINK, doubt_in
from extractors.structure.values import masked
from extractors.structure.wording import WORDING

MAX_ENTRIES = 20_000
_ANCHOR_WORDS = 8
_ID = re.compile(r"\[?((?:([A-Z]{1,4}|Decision)(?:[- ]| ?#)?|#)?(\d{1,6}))\]?(?:[.:)]?\s+|[.:]?$)(?:[-–—|·]\s+)?")
_AFTER_DATE = re.compile(r"[)\]]?\s*[-–—:|·]?\s*")
_CLOSING_DATE = re.compile(r" \([^()]{0,14}\d{4}[^()]{0,6}\)$")
_BLOCK_ID = re.compile(r"\s\^([A-Za-z\d-]{1,40})$")
_UNDECIDED = re.compile(
    r"(?:none|n/?a|nothing|no decisions?|tb[cd])\b.{0,25}$|(?:we )?(?:deferred|postponed|tabled|parked|undecided)\b",
    re.IGNORECASE,
)
_RATIFIES = re.compile(
    r"(?:we )?(?:(?:approved?|accepted|ratified|confirmed|signed off(?: on)?|(?:agreed|decided)(?: on| to)?|adopted"
    r"|went with|landed on):? )?(?:the )?",
    re.IGNORECASE,
)
_SPEAKS_OF_ANOTHER = re.compile(
    r"\b(?:super[sc]e\w+|replac\w+|revers\w+|amend\w*|overrid\w+|retir\w+|drop\w*|revisit\w*|keep\w*|defer\w*|per"
    r"|postpon\w+|unlike|instead of|despite|under|following|extend\w*|reject\w*|not)\b[^.;]{0,25}$",
    re.IGNORECASE,
)


class Mark(Enum):
    """What has to open a part for it to be an entry."""

    NONE = auto()
    DATED = auto()  # nothing, since its heading is a date; a number in a numbered list counts as its id
    ANY = auto()  # an id or a date
    SERIES = auto()  # an id such as D-12


class _Opening(NamedTuple):
    name: str
    number: Number | None
    date: str | None
    end: int


@lru_cache(maxsize=1 << 12)
def entry_type(label: str, schema: Schema) -> str | None:
    """The type whose entries a page or heading of this name holds: `Decisions`, `Decision log`, `Key decisions`."""
    words = label_key(label).split("_")
    if words[-1] in ("log", "register", "made", "taken"):
        words.pop()
    elif not words[-1].endswith("s"):
        return None
    kind = schema.type_named(words[-1]) if 0 < len(words) <= 3 else None
    return kind if kind and schema.types[kind].entries and WORDING.not_decided_here.isdisjoint(words) else None


def entry_column(header: Part, kind: str | None, schema: Schema) -> int | None:
    """Which column of a table of entries says what each one is: `Decision`, else `Outcome` or the like."""
    keys = [label_key(cell.text) for cell in header.cells] if kind else []
    named = [at for at, key in enumerate(keys) if schema.type_named(key) == kind]
    return next(iter(named + [keys.index(key) for key in WORDING.entry_columns if key in keys]), None)


class Entries:
    """Makes the entry nodes of one page, with anchors that differ."""

    def __init__(self, nodes: list[Node], day_first: bool | None) -> None:
        self._nodes = nodes
        self._day_first = day_first
        self._taken: dict[str, int] = {}

    def make(self, part: Part, kind: str, date: str | None, mark: Mark) -> tuple[Node, Part] | None:
        """The entry that `part` opens, and the rest of its text."""
        name, number, own_date, start = self._opening(part)
        if number is None and part.number is not None and mark is Mark.ANY:
            name, number = str(part.number), Number("", part.number)
        rest = part.cut(start)
        if mark is Mark.SERIES and not (number and number.series):
            return None
        if mark is Mark.ANY and not (number or own_date):
            return None
        if _UNDECIDED.match(rest.text) or not (name or rest.text.strip()) or len(self._nodes) > MAX_ENTRIES:
            return None
        first_line = rest.text[:400].partition("\n")[0]
        block_id = _BLOCK_ID.search(first_line)
        first_line = first_line.partition(" | ")[0] if part.kind is Kind.ROW else _BLOCK_ID.sub("", first_line)
        title = sentence_at(_CLOSING_DATE.sub("", first_line) if own_date else first_line).rstrip(".")[:200] or name
        anchor = name or (block_id[1] if block_id else "-".join(name_words(title).split()[:_ANCHOR_WORDS])) or kind
        node = Node(self._unique(anchor), title, kind, True, part.line, date=own_date or date, summary=title)
        node.numbers = [number.key, number.series_key] if number else []
        self._nodes.append(node)
        return node, rest

    def _opening(self, part: Part) -> _Opening:
        """The id and the date that open an entry, in either order. A date may also close its first line."""
        text, name, number, start, date = part.text[:400], "", None, 0, None
        spans = [span for span in find_dates(text, self._day_first) if len(span.value) > 4 or span.ambiguous]
        for _ in range(2):
            if not date and spans and 0 <= spans[0].start - start <= 1:
                date, start = spans[0].value, _end(_AFTER_DATE, text, spans[0].end)
            elif not name and (found := _ID.match(text, start)) and _is_id(found, part):
                number = cited_number(found[1]) or Number(found[2].lower(), int(found[3]))
                name, start = "-".join(found[1].replace("#", " ").split()), found.end()
        if date is None and number and spans and not text[spans[0].end :].partition("\n")[0].strip(" )]."):
            date = spans[0].value
        return _Opening(name, number, date, start)

    def _unique(self, anchor: str) -> str:
        while (key := name_words(anchor)) in self._taken:
            self._taken[key] += 1
            anchor = f"{anchor}-{self._taken[key]}"
        self._taken[key] = 1
        return anchor


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _is_id(found: re.Match[str], part: Part) -> bool:
    """Not the start of "12 seats are enough" or "Q3 budget", nor a link to a record that is kept elsewhere."""
    is_punctuated = found.group().strip() != found[1]
    is_linked = any(link.start < found.end(1) and link.ref.form is not Form.NUMBER for link in part.links[:1])
    is_cited = not found[1].isdigit() and cited_number(found[1]) is not None
    return not is_linked and (is_cited or (is_punctuated and (found[1].isdigit() or "-" in found[1])))


def linked_entries(part: Part, kind: str, schema: Schema) -> tuple[list[Ref], bool]:
    """The links of an item that may be to the decision's own page, and whether the item evidently stands for one."""
    refs: list[Ref] = []
    text, evident = masked(part), False
    for link in part.links[:20]:
        if link.ref is ELSEWHERE or _SPEAKS_OF_ANOTHER.search(text[max(0, link.start - 60) : link.start]):
            continue
        folder = schema.type_named(link.ref.folder)
        if folder not in (None, kind):
            continue
        is_page = folder == kind or (link.ref.form is not Form.NUMBER and path_number(link.ref.name) is not None)
        is_page = is_page or _stands_for_item(link, part, text)
        evident = evident or is_page
        if not doubt_in(text[link.end :]):
            refs.insert(0 if is_page else len(refs), link.ref)
    return refs, evident


def _stands_for_item(link: Link, part: Part, text: str) -> bool:
    """`Approved [[X]]`, `[[X]] (unanimous)` or `…, see [[A Long Title]]`, but not `[[Ledger]]: move it`."""
    is_title = link.end - link.start > 12 and part.text.count(" ", link.start, link.end) >= 2
    if link.start != _end(_RATIFIES, text, 0):
        return is_title and text.endswith(("see ", "See ", "→ ", "-> ", "recorded in ", "recorded as "), 0, link.start)
    after = text[link.end : link.end + 2].lstrip(" ")[:1]
    runs_on = after.isalnum() or after in ("'", "’", LINK)
    return not runs_on and (after != ":" or (is_title and link.ref.form is not Form.NUMBER))
