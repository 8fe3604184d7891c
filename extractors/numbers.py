"""Record numbers: `ADR-0009` as a file's name, in a title, in an address, or cited in text."""

import re
from functools import lru_cache
from typing import NamedTuple

from extractors.names import stands_for_folder

# Series of records. Any `xEP` or `xIP` counts too: PEP, KEP, EIP, BIP, FLIP.
_SERIES = r"(?:[am]?adr|rf[cd]|erc|dec|dr|d|[a-z]{1,2}[ei]p)"
_SAME_SERIES = {"erc": "eip", "madr": "adr", "decision": "", "proposal": "", "record": ""}
_ORDINARY_WORDS = frozenset(
    ["step", "trip", "ship", "tip", "zip", "chip", "clip", "prep", "rep", "deep", "keep", "sep", "dec"]
)
_KNOWN_SERIES = re.compile(rf"({_SERIES})s?")
_LEADING_DATE = re.compile(r"\d{4}-\d\d-\d\d[-_ ]*")
_NUMBERED = re.compile(
    r"\[?(?:([a-z]{1,8})(?:[-_ ]|[- ]?#)?|#)?(\d{1,6})(?![^\W_]|[-./:]\d\d?\b)(.{0,2})", re.IGNORECASE
)
CITATION = re.compile(
    r"\b(?:(?:M?ADR|RF[CD]|ERC|[A-Z]{1,2}[EI]P|[Aa]dr|[Rr]fc)(?:[-_ \u2010-\u2013]|[- ]?#| No\. ?)?"
    r"|(?:DEC|DR|D)-|[Dd]ecision (?:#|[Nn]o\. ?))\d{1,6}\b(?![-./]\d)"
)
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def digit_shapes(text: str) -> bytes:
    """With every digit as 0: `re` finds one fixed byte several times faster than any of ten characters."""
    return text.encode("ascii", "replace").translate(_AS_ZEROS)


class Number(NamedTuple):
    series: str  # empty when it is not said
    value: int

    @property
    def key(self) -> str:
        return f"#{self.value}"

    @property
    def series_key(self) -> str:
        return f"{self.series or '?'}{self.key}"


@lru_cache(maxsize=1 << 12)
def series_named(word: str) -> str | None:
    """`ADRs` and `adr` name one series."""
    if word.lower() in _ORDINARY_WORDS and not word.isupper():
        return None
    known = _KNOWN_SERIES.fullmatch(word.lower())
    return _SAME_SERIES.get(known[1], known[1]) if known else _SAME_SERIES.get(word.lower())


def cited_number(text: str) -> Number | None:
    """The number that the whole of `text` cites: `ADR 9`, `decision #12`, `0009`."""
    found = re.fullmatch(r"([A-Za-z]{0,8})(?:\W{0,2}|_| [Nn]o\. ?)(\d{1,6})", text)
    series = series_named(found[1]) if found and found[1] else ""
    return Number(series, int(found[2])) if found and series is not None else None


def leading_number(name: str, *, expected: bool = False) -> Number | None:
    """The number that opens a file name or title. Unless one is `expected`, it needs a series or leading zeros."""
    dated = _LEADING_DATE.match(name)
    found = _NUMBERED.match(name, dated.end() if dated else 0)
    if found is None:
        return None
    word, digits, after = found.groups()
    padded = digits[0] == "0" and len(digits) > 2
    if word:
        series = series_named(word)
        if series is None and expected and (padded or word.isupper()) and len(word) > 1:
            series = word.lower()
        return None if series is None else Number(series, int(digits))
    counts_something = after[:1] in (" ", "-") and after[1:].isupper()  # "30-Day Trials"
    return Number("", int(digits)) if padded or (expected and not counts_something) else None


@lru_cache(maxsize=1 << 14)
def path_number(path: str, *, expected: bool = False) -> Number | None:
    """The number in `adr/0009-x`, `/adr/9` or `keps/storage/1209-x/README`, with the series that a folder names."""
    *folders, name = path.rstrip("/").split("/")
    if stands_for_folder(name) and folders:
        name = folders.pop()
    series = next(filter(None, map(series_named, reversed(folders[-3:]))), "")
    number = leading_number(name, expected=expected or bool(series))
    return number and Number(number.series or series, number.value)
