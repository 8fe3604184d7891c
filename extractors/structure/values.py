"""The pages that a label's value lists, each with the note beside it: `[[Ila]] (chair), Oren — absent`."""

import re

from msgspec import Struct

from extractors.links import ELSEWHERE
from extractors.markdown import Part
from extractors.model import Form, Ref
from extractors.names import name_words
from extractors.structure.wording import WORDING

LINK = "\ufffc"
_LONGEST_NAME = 100
_TOKEN = re.compile(r"[(\[]|[)\]]|[,;\n·•]|\s(?:and|&|\+|/|\|)\s|\s?(?:→|->)\s?|\s[-–—]{1,2}\s|—|:\s|\.(?:\s|$)")
_SUFFIX = re.compile(r"\s*(?:Inc|LLC|Ltd|GmbH|Co|Jr|Sr|PhD|L\.?P)\b")
_ABBREVIATION = re.compile(r"(?:\b[A-Z]|\b(?:Dr|Mr|Mrs|Ms|Prof|St|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec))$")
_NOTHING = re.compile(
    r"(?:n/?a|none|nobody|no one|nil|null|tb[acd]|todo|unknown|yes|no|true|false|all|everyone|me|self|various)$", re.I
)
_NOTE_STARTS = re.compile(r"\s(?:since|until|from|as|via|who|which|because)\s")
_CONTINUES = re.compile(r"\s*(?:[^\w\s'’]|\d|$|(?:since|until|till|from|as|via|for|in|on|at|of|with|who|which|v\d)\b)")
_NOT_THE_VALUE = re.compile(r"['’]s\b|\s*or\b")
_NUMBER = re.compile(r"#?\d{1,6}")


class Value(Struct, gc=False):
    ref: Ref
    start: int
    end: int
    note: str = ""
    ended: bool = False  # said in front of it, or by an arrow to its successor


def masked(part: Part) -> str:
    """The text with each link to a page as a run of one character, so that labels cannot pass for syntax."""
    text, pieces, done = part.text, [], 0
    for link in part.links:
        if link.ref is not ELSEWHERE:
            pieces += [text[done : link.start], LINK * (link.end - link.start)]
            done = link.end
    return "".join(pieces) + text[done:] if pieces else text


def read_values(part: Part, *, people: bool = False, numbers: bool = False, strict: bool = False) -> list[Value]:
    """`people` have no "and" in their names. If `strict`, a link that a sentence runs on from is not a value."""
    text = masked(part)
    links = {link.start: link for link in part.links if link.ref is not ELSEWHERE}
    values: list[Value] = []
    in_remark = False  # after a dash or a full stop, where further links are talked about and not listed
    for start, end, opener in _segments(text, people):
        piece = text[start:end]
        in_remark = opener != ";" and (in_remark or (bool(values) and opener in ("-", ".")))
        if opener == ">" and values:
            values[-1].ended = True
        resumes = in_remark and opener == "," and LINK not in values[-1].note and piece.lstrip().startswith(LINK)
        found = None
        if (at := piece.find(LINK)) >= 0 and "(" not in piece[:at] and (resumes or not in_remark):
            link = links.get(start + at)
            words = name_words(piece[:at]).split()
            rest = text[link.end : end] if link else ""
            is_listed = all(word in WORDING.neutral or word in WORDING.ending for word in words)
            if link and is_listed and not _NOT_THE_VALUE.match(rest) and (not strict or _CONTINUES.match(rest)):
                ended = any(word in WORDING.ending for word in words)
                found, in_remark = Value(link.ref, link.start, link.end, piece[:at] + rest, ended), False
                while (following := links.get(found.end + 1)) and text[found.end] in " /+&" and following.end <= end:
                    values.append(Value(found.ref, found.start, found.end, "", ended))
                    found = Value(following.ref, following.start, following.end, text[following.end : end], ended)
        elif not in_remark:
            found = _plain_value(part, piece, start, numbers)
        if found:
            values.append(found)
        elif values:
            if len(values[-1].note) < 4 * _LONGEST_NAME:
                values[-1].note += text[start - 1 : end]
        elif piece.strip():
            break  # it opens as a sentence, not as a list
    return values


def _segments(text: str, people: bool) -> list[tuple[int, int, str]]:
    """The stretches between separators outside brackets, each with the kind of separator that opens it."""
    segments, start, opener, depth = [], 0, "", 0
    has_commas = "," in text
    for token in _TOKEN.finditer(text):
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
        segments.append((start, token.start(), opener))
        start = token.end()
        opener = (
            ">" if mark in ("→", "->") else "-" if mark and mark[0] in "-–—:" else mark if mark in (";", ".") else ","
        )
    return [*segments, (start, len(text), opener)]


def _plain_value(part: Part, piece: str, start: int, numbers: bool) -> Value | None:
    name = piece.partition("(")[0]
    if note := _NOTE_STARTS.search(name):
        name = name[: note.start()]
    end = start + len(name)
    rest, name = piece[len(name) :], name.strip().strip('"“”').removeprefix("and ").removeprefix("the ")
    if numbers and _NUMBER.fullmatch(name) and not part.links:
        return Value(Ref(Form.NUMBER, name), start, end, rest)
    if not name or len(name) > _LONGEST_NAME or _NOTHING.match(name) or "://" in name:
        return None
    words = name.split()
    is_handle = len(words) == 1 and (not start or name[0] == "@" or "-" in name or "/" in name)
    is_name = len(words) <= 8 and not words[0][0].islower() and not words[-1][0].islower()
    if not (is_name or is_handle) or not (name[0].isalpha() or name[0] == "@") or (start and _is_note(name)):
        return None
    return Value(Ref(Form.VALUE, name.removeprefix("@")), start, end, rest)


def _is_note(name: str) -> bool:
    """`March 2021` and `Absent` after a comma say something of the value before them."""
    return name[-4:].isdigit() or name.lower() in WORDING.ending or name.lower() in ("absent", "excused", "invited")
