"""The pages that a label's value lists, each with the note beside it: `[[Ila]] (chair), Oren — absent`."""

import re

from msgspec import Struct

from extractors.blocks import Link
from extractors.links import ELSEWHERE
from extractors.model import Form, Ref
from extractors.names import name_words
from extractors.parts import Part
from extractors.structure.notes import LINK, LONGEST_NOTE
from extractors.structure.wording import WORDING

_LONGEST_NAME = 100
_TOKEN = re.compile(r"[(\[]|[)\]]|[,;\n·•]|\s(?:and|&|\+|/|\|)\s|\s?(?:→|->)\s?|\s[-–—]{1,2}\s|—|:\s|\.(?:\s|$)")
_SUFFIX = re.compile(r"\s*(?:(?i:inc|llc|ltd|gmbh|corp|plc)|Co|Jr|Sr|PhD|L?L\.?P|S\.A|B\.V)\b")
_LEGAL_ABBREVIATIONS = (" Inc", " Ltd", " Corp")  # their full stop is part of the name
_ABBREVIATION = re.compile(r"(?:\b[A-Z]|\b(?:Dr|Mr|Mrs|Ms|Prof|St|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec))$")
_NOTHING = re.compile(
    r"(?:n/?a|none|nobody|no one|nil|null|tb[acd]|todo|unknown|yes|no|true|false|all|everyone|me|self|various)$", re.I
)
_NOTE_STARTS = re.compile(r"\s(?:since|until|from|as|via|who|which|because)\s")
_CONTINUES = re.compile(r"\s*(?:[^\w\s'’]|\d|$|(?:since|until|till|from|as|via|for|in|on|at|of|with|who|which|v\d)\b)")
_NOT_THE_VALUE = re.compile(r"['’]s\b|\s*or\b")
_LEADING_DATES = re.compile(rf"((?:\w{{3,9}} )?\d{{4}}[^{LINK}:\n]{{0,30}}?)(?::| [-–—|]) (?={LINK})")
_EXCEPT = re.compile(r" (?:except|minus|without|excluding|but not) ")
_EMAIL = re.compile(r" <?[\w.+-]{1,64}@[\w.-]++>?")
_HANDLES = re.compile(r"@?[a-z][\w-]*+(?>(?:(?:,? @|, )[a-z][\w-]*+)+)")
_NUMBER = re.compile(r"#?\d{1,6}")


class Value(Struct, gc=False):
    ref: Ref
    start: int
    end: int
    note: str = ""
    ended: bool = False  # said in front of it, or by an arrow to its successor


def masked(part: Part, respelled: str = "") -> str:
    """The text, or another of its length, with the label of each link to a page as a run of `LINK`."""
    text, pieces, done = respelled or part.text, [], 0
    for link in part.links:
        if link.ref is not ELSEWHERE:
            pieces += [text[done : link.start], LINK * (link.end - link.start)]
            done = link.end
    return "".join(pieces) + text[done:] if pieces else text


def read_values(
    part: Part, *, people: bool = False, numbers: bool = False, strict: bool = False, any_case: bool = False
) -> list[Value]:
    """`people` have no "and" in their names. If `strict`, a link that a sentence runs on from is not a value."""
    text = masked(part)
    if people and _HANDLES.fullmatch(text):
        text, any_case = text.replace(" @", ",@"), True
    links = {link.start: link for link in part.links if link.ref is not ELSEWHERE}
    dates = _LEADING_DATES.match(text)
    values: list[Value] = []
    in_remark = False  # after a dash or a full stop, where further links are talked about and not listed
    for start, end, opener in _segments(text, dates.end() if dates else 0, people):
        piece = text[start:end]
        in_remark = opener != ";" and (in_remark or (bool(values) and opener in ("-", ".")))
        if opener == ">" and values:
            values[-1].ended = True
        if in_remark and opener == "," and LINK not in values[-1].note and piece.lstrip().startswith(LINK):
            in_remark = False  # "[[Ila]] - chair, [[Oren]] - notes"
        found = []
        if not in_remark and LINK in piece.partition("(")[0]:
            found = _linked_values(text, start, end, links, strict)
        elif not in_remark and (plain := _plain_value(piece, start, numbers and not part.links, any_case)):
            found = [plain]
        if found and _EXCEPT.search(found[-1].note):
            return values + found
        if found:
            values += found
        elif values:
            values[-1].note += text[start - 1 : end] if len(values[-1].note) < LONGEST_NOTE else ""
        elif piece.strip() and not (people and piece.strip().lower() in ("me", "myself", "i", "self")):
            break  # it opens as a sentence, not as a list
    if dates and values:
        values[0].note += f"; {dates[1]}"
    return values


def takes_all(values: list[Value], part: Part) -> bool:
    """Whether the values leave neither a link nor a sentence unread."""
    linked = sum(value.ref.form is not Form.VALUE for value in values)
    is_brief = all(len(value.note) < 60 for value in values)
    return bool(values) and is_brief and linked >= sum(link.ref is not ELSEWHERE for link in part.links)


def _linked_values(text: str, start: int, end: int, links: dict[int, Link], strict: bool) -> list[Value]:
    """The link that opens a segment, and any that follow it with only a space between."""
    first = text.index(LINK, start)
    words = name_words(text[start:first]).split()
    if first not in links or not all(word in WORDING.neutral or word in WORDING.ending for word in words):
        return []
    run = [links[first]]
    while run[-1].end < end and text[run[-1].end] in " /+&" and run[-1].end + 1 in links:
        run.append(links[run[-1].end + 1])
    rest = text[run[-1].end : end]
    if _NOT_THE_VALUE.match(rest) or (strict and not _CONTINUES.match(rest)):
        return []
    values = [Value(link.ref, link.start, link.end, ended=not WORDING.ending.isdisjoint(words)) for link in run]
    values[-1].note = text[start:first].strip() + rest
    return values


def _segments(text: str, start: int, people: bool) -> list[tuple[int, int, str]]:
    """The stretches between separators outside brackets, each with the kind of separator that opens it."""
    segments, opener, depth = [], "", 0
    has_commas = "," in text
    for token in _TOKEN.finditer(text, start):
        mark = token.group().strip()
        if mark in ("(", "[", ")", "]"):
            depth = depth + 1 if mark in "([" else max(0, depth - 1)
            continue
        beside_link = LINK in text[max(0, token.start() - 1) : token.end() + 5]
        if depth or (mark in ("and", "&") and not (people or has_commas or beside_link)):
            continue
        if mark == "," and _SUFFIX.match(text, token.end()):
            continue
        if mark == "." and _ABBREVIATION.search(text, max(0, token.start() - 5), token.start()):
            continue
        keeps_stop = mark == "." and text.endswith(_LEGAL_ABBREVIATIONS, 0, token.start())
        segments.append((start, token.start() + keeps_stop, opener))
        start = token.end()
        opener = (
            ">" if mark in ("→", "->") else "-" if mark and mark[0] in "-–—:" else mark if mark in (";", ".") else ","
        )
    return [*segments, (start, len(text), opener)]


def _plain_value(piece: str, start: int, numbers: bool, any_case: bool) -> Value | None:
    name = piece.partition("(")[0]
    if note := _NOTE_STARTS.search(name):
        name = name[: note.start()]
    end = start + len(name)
    rest, name = piece[len(name) :], name.strip().strip('"“”').removeprefix("and ").removeprefix("the ")
    name = _EMAIL.sub("", name[:LONGEST_NOTE]) if "@" in name else name
    if numbers and _NUMBER.fullmatch(name):
        return Value(Ref(Form.NUMBER, name), start, end, rest)
    if not name or len(name) > _LONGEST_NAME or _NOTHING.match(name) or "://" in name:
        return None
    words = name.split()
    is_handle = len(words) == 1 and (not start or name[0] == "@" or "-" in name or "/" in name)
    is_name = len(words) <= 8 and not words[0][0].islower() and not words[-1][0].islower()
    is_spelled_as_name = (is_name or is_handle) and (name[0].isalpha() or name[0] == "@")
    if not (any_case or is_spelled_as_name) or (start and _is_note(name)):
        return None
    return Value(Ref(Form.VALUE, name.removeprefix("@")), start, end, rest)


def _is_note(name: str) -> bool:
    """`March 2021` and `Absent` after a comma say something of the value before them."""
    return name[-4:].isdigit() or name.lower() in WORDING.ending or name.lower() in ("absent", "excused", "invited")
