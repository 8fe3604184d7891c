"""From a question to the terms that are searched for. Nothing that a user types is search syntax."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import apsw

from extractors.names import fold
from graphsvc.index.fulltext import TOKENIZER, UNSPACED, spell

_MAX_TERMS = 32
_SHORTEST_START = 3
_WIDE_PUNCTUATION = re.compile("[\u00a0\u00a1\u00ab\u00bb\u00bf\u2000-\u206f]")
_PUNCTUATION_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_CODE = re.compile(r"\b[^\W_]+(?:[-_./:][^\W_]+)+")
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about all also am an and any anybody anyone anything are as at be because been being but by can could d
        did do does doing don doesn didn for from had has have having he her hers him his how i if in into is isn it
        its just ll m me my no not of on one or our ours please re s she should so some somebody someone something
        such t than that the their them then there these they thing things this those to us ve very was we were what
        when where which while who whom whose why will with would you your""",
    )
)


class Term(NamedTuple):
    phrase: str  # quoted for FTS5
    start: bytes  # how every form of it begins, in `plain` text


def terms_of(text: str) -> list[Term]:
    """Stop words count only where there is nothing else."""
    text = text.encode(errors="replace").decode()
    terms: dict[str, Term] = {}
    stopped: dict[str, Term] = {}
    for position, piece in enumerate(_UNSPACED_RUN.split(text)):
        if position % 2:
            for pair in map("".join, pairwise(piece)) if len(piece) > 1 else piece:
                terms[pair] = _term(spell(pair))
            continue
        spelled = spell(piece).encode()
        tokens: Iterable[Any] = _tokenizer()(spelled, apsw.FTS5_TOKENIZE_QUERY, None)
        for start, end, stem in tokens:
            word = spelled[start:end].decode()
            is_acronym = len(word) > 1 and word.isupper() and not text.isupper()
            kept = stopped if word.lower() in STOP_WORDS and not is_acronym else terms
            kept.setdefault(stem, _term(word, stem))
        # The parts of `ZRV-0412` or `2.10.3` say little apart, so it is also looked for whole.
        terms |= {code: _term(code) for code in _CODE.findall(piece) if re.search(r"\d", code)}
    return list((terms or stopped).values())[:_MAX_TERMS]


def plain(text: str) -> bytes:
    """A space before and after every word. Looking for a term's start in this is far quicker than stemming it."""
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", text)
    return f" {fold(spell(text))} ".encode().translate(_PUNCTUATION_TO_SPACES)


def _term(words: str, stem: str = "") -> Term:
    """Only letters, digits and joiners get here, so there is no quote to escape."""
    shared = "".join(
        pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(fold(words), stem, strict=False))
    )
    start = plain(shared).rstrip() if len(shared) >= _SHORTEST_START else b" %s " % plain(words).strip()
    return Term(f'"{words}"', start)


@cache
def _tokenizer() -> apsw.FTS5Tokenizer:
    name, *arguments = TOKENIZER.split()
    return apsw.Connection(":memory:").fts5_tokenizer(name, arguments)
