"""The texts of a node that get a vector each, and the keys by which vectors are cached."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

import apsw

from extractors.model import Passage

KEY_BYTES = 8
_LEAD_CHARS = 600
_EXCERPT_CHARS = 1000
_LABEL_CHARS = 150

TABLES = """
-- A change gives a node a later revision, and a node that has gone keeps an empty row, so that a copy in memory can
-- catch up by reading only the rows past the last one that it saw.
CREATE TABLE excerpts (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    node INTEGER NOT NULL UNIQUE,
    keys BLOB NOT NULL,  -- key_of each excerpt, end to end
    passages TEXT NOT NULL  -- JSON list: the passage of each excerpt
);
"""


class Excerpt(NamedTuple):
    passage: int  # the position in its node of the passage where it starts
    text: str


def excerpts_of(title: str, fields: str, passages: list[Passage]) -> list[Excerpt]:
    """The lead, then each passage that the lead does not hold, in pieces that a small model reads whole."""
    title, opening, rest = title[:_LABEL_CHARS], "", []
    for position, passage in enumerate(passages):
        if len(opening) < _LEAD_CHARS:
            opening += f" {passage.text[:_LEAD_CHARS]}"
            if len(opening) <= _LEAD_CHARS:
                continue
        label = title if passage.heading in ("", title) else f"{title}, {passage.heading[:_LABEL_CHARS]}"
        rest += [Excerpt(position, f"{label}: {piece}") for piece in _pieces(passage.text)]
    about = fields[:_LABEL_CHARS].replace("\n", ", ")
    return [Excerpt(0, f"{title} ({about}):{opening[:_LEAD_CHARS]}"), *rest]


def row(node_id: int, excerpts: list[Excerpt]) -> tuple[int, bytes, str]:
    return node_id, keys_of(excerpts), str([excerpt.passage for excerpt in excerpts])


def keys_of(excerpts: Iterable[Excerpt]) -> bytes:
    return b"".join([key_of(excerpt.text) for excerpt in excerpts])


def key_of(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=KEY_BYTES).digest()


def count_excerpts(db: apsw.Connection) -> tuple[int, int]:
    """How many leads there are, and how many excerpts in all."""
    leads, size = db.execute("SELECT count(*), total(length(keys)) FROM excerpts WHERE length(keys)").get
    return leads, int(size) // KEY_BYTES


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _EXCERPT_CHARS:
        limit = start + _EXCERPT_CHARS
        end = text.rfind(". ", start + _EXCERPT_CHARS // 2, limit) + 1 or limit
        yield text[start:end]
        start = end
    yield text[start:]
