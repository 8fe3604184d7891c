"""Which headings and list items are nodes of their own: the decisions of a log, or of a meeting."""

import re

from extractors.dates import find_dates
from extractors.links import ELSEWHERE
from extractors.markdown import Kind, Part
from extractors.model import Form, Node, Ref
from extractors.names import field_key, name_words
from extractors.numbers import Number, cited_number, path_number
from extractors.passages import sentence_at
from extractors.schema import Schema
from extractors.structure.labels import label_key
from extractors.structure.values import LINK, masked

MAX_ENTRIES = 20_000
_ID = re.compile(r"\[?((?:(?:[A-Z]{1,4}|Decision)(?:[- ]| ?#)?|#)?\d{1,6})\]?(?:[.:)]?\s+|[.:]?$)(?:[-–—|·]\s+)?")
_AFTER_DATE = re.compile(r"[)\]]?\s*[-–—:|·]?\s*")
_BLOCK_ID = re.compile(r"\s\^([A-Za-z\d-]+)\s*$")
_NOTHING = re.compile(r"(?:none|n/?a|nothing|no decisions?|tb[cd])\b.{0,25}$", re.IGNORECASE)
_RATIFIES = re.compile(
    r"(?:we )?(?:(?:approved?|accepted|ratified|confirmed|signed off(?: on)?|agreed(?: on| to)?|decided(?: on| to)?"
    r"|adopted|went with|landed on):? )?(?:the )?",
    re.IGNORECASE,
)
_SPEAKS_OF_ANOTHER = re.compile(
    r"\b(?:super[sc]e\w+|replac\w+|revers\w+|amend\w*|overrid\w+|retir\w+|drop\w*|revisit\w*|keep\w*|defer\w*|per"
    r"|postpon\w+|unlike|instead of|despite|under|following|extend\w*|reject\w*|not)\b[^.;]{0,25}$",
    re.IGNORECASE,
)


def entry_type(label: str, schema: Schema) -> str | None:
    """The type whose entries a page or heading of this name holds: `Decisions`, `Decision log`, `Key decisions`."""
    words = label_key(label).split("_")
    if words[-1] in ("log", "register", "made", "taken"):
        words.pop()
    elif not words[-1].endswith("s"):
        return None
    kind = schema.type_named(words[-1]) if 0 < len(words) <= 3 else None
    is_settled = not {
        "open",
        "pending",
        "proposed",
        "deferred",
        "related",
        "upcoming",
        "previous",
        "no",
        "prior",
        "past",
        "future",
        "outstanding",
    } & set(words)
    return kind if kind and is_settled and schema.types[kind].entries else None


class Entries:
    """Makes the entry nodes of one page, with anchors that differ."""

    def __init__(self, nodes: list[Node], day_first: bool | None) -> None:
        self._nodes = nodes
        self._day_first = day_first
        self._taken: dict[str, int] = {}

    def make(self, part: Part, kind: str, date: str | None, *, needs: str = "") -> tuple[Node, Part] | None:
        """The entry that `part` opens, and the rest of its text. It `needs` a "series", a "mark" or nothing."""
        name, number, start, own_date = self._opening(part, numbered=bool(needs))
        is_marked = number is not None or (own_date is not None and start < len(part.text))
        if (needs == "series" and not (number and number.series)) or (needs and not is_marked):
            return None
        rest = part.cut(start)
        if _NOTHING.match(rest.text) or not (name or rest.text.strip()) or len(self._nodes) > MAX_ENTRIES:
            return None
        block_id = _BLOCK_ID.search(rest.text[-60:])
        title = sentence_at(_BLOCK_ID.sub("", rest.text[:400]).partition("\n")[0]).rstrip(".")[:200] or name
        anchor = name or (block_id[1] if block_id else "-".join(name_words(title).split()[:8])) or kind
        node = Node(self._unique(anchor), title, kind, True, part.line, date=own_date or date, summary=title)
        node.numbers = [number.key, number.series_key] if number else []
        self._nodes.append(node)
        return node, rest

    def _opening(self, part: Part, numbered: bool) -> tuple[str, Number | None, int, str | None]:
        """The id and the date that open an entry, in either order, and where its title starts."""
        text, name, number, start, date = part.text, "", None, 0, None
        spans = [span for span in find_dates(text[:200], self._day_first) if len(span.value) > 4 or span.ambiguous]
        for _ in range(2):
            if not date and spans and 0 <= spans[0].start - start <= 1:
                date, start = spans[0].value, _end(_AFTER_DATE, text, spans[0].end)
            elif not name and (found := _ID.match(text, start)) and _is_id(found, part):
                number = cited_number(found[1]) or Number(
                    field_key(found[1].rstrip("0123456789")), int(re.sub(r"\D", "", found[1]))
                )
                name, start = found[1].replace("#", "").strip().replace(" ", "-"), found.end()
        if numbered and number is None and part.number is not None:
            name, number = str(part.number), Number("", part.number)
        if date is None and number and spans and not text[spans[0].end :].strip(" )]."):
            date = spans[0].value
        return name, number, start, date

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
    """The links of an item that may be to the decision's own page, and whether one evidently is."""
    text, refs, evident = masked(part), [], False
    opening = _end(_RATIFIES, text, 0)
    for link in part.links[:20]:
        if link.ref is ELSEWHERE or _SPEAKS_OF_ANOTHER.search(text[max(0, link.start - 60) : link.start]):
            continue
        folders = [schema.type_named(folder) for folder in link.ref.name.split("/")[-2:-1]]
        if folders and folders[0] not in (None, kind):
            continue
        after = text[link.end : link.end + 3]
        is_title = link.end - link.start > 12 and part.text.count(" ", link.start, link.end) >= 2
        stands_alone = link.start == opening and not re.match(rf" ?[\w{LINK}'’]" if is_title else r" ?[\w:'’]", after)
        is_cited = link.ref.form is Form.NUMBER
        is_pointed_to = re.search(r"(?:\bsee|→|->|\brecorded (?:in|as)) $", text[max(0, link.start - 12) : link.start])
        is_record = folders == [kind] or (not is_cited and path_number(link.ref.name) is not None)
        evident = (
            evident
            or is_record
            or (is_title and bool(is_pointed_to))
            or (stands_alone and not (is_cited and after[:1] == ":"))
        )
        refs.append(link.ref)
    return refs, evident and part.kind is not Kind.CODE
