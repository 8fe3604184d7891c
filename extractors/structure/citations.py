"""Makes links of the record numbers and record addresses that are written as plain text."""

import re
from bisect import bisect_left
from operator import attrgetter

from extractors.blocks import Link
from extractors.links import ELSEWHERE, destination_ref
from extractors.model import Form, Ref
from extractors.numbers import CITATION, digit_shapes
from extractors.parts import Part

_ADDRESS = re.compile(r"https?://[^\s<>()\[\]]*[^\s<>()\[\].,;:]")
# Starts at the digit, which the engine finds much faster than it tries each series at each letter.
_HINT = re.compile(rb"0(?:(?<=[RCDP#].)|(?<=[RCDP][\W_].)|(?<=dr.|fc.|o\..)|(?<=dr..|fc..|o\. .))")
_MORE_NUMBERS = re.compile(r"(?:,? and |, | & )(0\d{2,5})\b")


def may_cite(text: str) -> bool:
    """A quick test that spares most pages the search."""
    return "://" in text or _HINT.search(digit_shapes(text)) is not None


def link_citations(part: Part) -> None:
    if not may_cite(part.text):
        return
    text = part.without_code()
    if "://" in text:
        addresses = _ADDRESS.finditer(text)
        _add(part, [Link(at.start(), at.end(), destination_ref(at.group()) or ELSEWHERE) for at in addresses])
    cited = []
    for found in CITATION.finditer(text):
        cited.append(Link(found.start(), found.end(), Ref(Form.NUMBER, found.group())))
        series = found.group().rstrip("0123456789")
        while more := _MORE_NUMBERS.match(text, cited[-1].end):
            cited.append(Link(more.start(1), more.end(), Ref(Form.NUMBER, series + more[1])))
    _add(part, cited)


def cite_pull_requests(parts: list[Part]) -> None:
    """For a series whose records take the numbers of their pull requests, where `[RFC 12](…/pull/12)` is record 12."""
    for part in parts:
        for link in part.links:
            if link.ref is ELSEWHERE and (cited := CITATION.fullmatch(part.text, link.start, link.end)):
                link.ref = Ref(Form.NUMBER, cited.group())


def _add(part: Part, links: list[Link]) -> None:
    """Keep those that overlap no link that is already there."""
    starts = [link.start for link in part.links]
    free = [link for link in links if not (at := bisect_left(starts, link.end)) or part.links[at - 1].end <= link.start]
    part.links = sorted(part.links + free, key=attrgetter("start"))
