"""Finding `Label: value` and `key:: value` in a block."""

import re
from typing import NamedTuple

from extractors.parts import Part
from extractors.structure.notes import LINK
from extractors.structure.values import masked

_LABEL = r"[^\W\d_][\w '’/&()?-]{0,50}?"
_LINE_LABEL = re.compile(
    rf"^(?:[^\w\s{LINK}(\[]{{1,3}} ?|{LINK}++(?: [-–—] |, ))?({_LABEL}) ?(::?)(?: +|$|(?={LINK}))", re.MULTILINE
)
_NEXT_LABEL = re.compile(rf"(?: [|·•] |[.;] |  +)({_LABEL})(::?) ")
_LINE_OR_NEXT_LABEL = re.compile(rf"(?:^|(?<=[.;|] ))({_LABEL})(::?) ", re.MULTILINE)
_BRACKETED = re.compile(rf"[\[(]({_LABEL}):: ?([^\[\]()\n]*+(?:\([^()\n]*+\)[^\[\]()\n]*+)?)[\])]")
_LOOSE_LABEL = re.compile(
    rf"^([A-Z][A-Za-z]++(?: [A-Za-z]++){{0,2}})(?: [-–—] (?=[A-Z{LINK}])| (?={LINK}++(?>(?:, {LINK}++)+)$))(.*)",
    re.MULTILINE,
)
_DASH = re.compile(" [-–—] ")
_LINE_END = re.compile(r"(?<!,)(?<! and)\n|\Z")
_MOST_LABELS = 200  # in one block; cutting a value out costs a pass over the block's links


class Labelled(NamedTuple):
    label: str
    value: Part
    start: int  # of the stretch that the label and its value take up
    end: int
    is_field: bool  # written with two colons


Labels = dict[int, list[Labelled]]  # those of each part, by the part's `id`


def find_labelled(part: Part, *, after_text: bool = False) -> list[Labelled]:
    """Labels open a line, or follow another label. With `after_text` they may follow any sentence."""
    if ":" not in part.text:
        return []
    text = masked(part, part.without_code())
    found: list[Labelled] = []

    def add(label: str, start: int, value_start: int, value_end: int, end: int, is_field: bool) -> None:
        if len(found) < _MOST_LABELS:
            found.append(Labelled(label, part.cut(value_start, value_end), start, end, is_field))

    for field in _BRACKETED.finditer(text) if "::" in text else ():
        add(field[1], field.start(), field.start(2), field.end(2), field.end(), True)
    done = 0
    for opening in (_LINE_OR_NEXT_LABEL if after_text else _LINE_LABEL).finditer(text):
        if opening.start() < done or opening[1].count("(") != opening[1].count(")"):
            continue
        is_below = text.startswith("\n", opening.end()) and not _LINE_LABEL.match(text, opening.end() + 1)
        line_end = _LINE_END.search(text, opening.end() + is_below)
        done = line_end.start() if line_end else len(text)
        label = opening
        for following in _NEXT_LABEL.finditer(text, opening.end(), done):
            add(label[1], label.start(), label.end(), following.start(), following.start(), label[2] == "::")
            label = following
        add(label[1], label.start(), label.end(), done, done, label[2] == "::")
    return found


def find_loosely_labelled(part: Part) -> list[Labelled]:
    """`Present — Ila`, or `Present Ila, Oren` with links. They are labels only if the schema knows their words."""
    if part.code or not (_DASH.search(part.text) or (len(part.links) > 1 and not part.text.endswith("."))):
        return []
    found = _LOOSE_LABEL.finditer(masked(part))
    return [Labelled(line[1], part.cut(*line.span(2)), *line.span(), False) for line in found]
