"""The passages of each node, and the full-text index over them.

The index has a row for each whole node, and a long node has a further row for each stretch of its passages, so that
one relevant passage is not drowned by the rest.
"""

import math
import re
import unicodedata
from collections.abc import Iterable

import apsw

from extractors.model import Node, Passage
from extractors.names import name_words
from graphsvc.index import excerpts, facets

TOKENIZER = "porter unicode61 remove_diacritics 2"
STRETCH_BITS = 7  # a row's id is its node, then this many bits for the stretch, where 0 is the whole node
STRETCH_MASK = (1 << STRETCH_BITS) - 1
_SHORT_PASSAGES = 16
_STRETCH_PASSAGES = 6
# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, kana, Han and Hangul (for its particles).
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_SIGNS = re.compile(r"(?:\+(?<=\b[A-Za-z]\+)\+|#(?<=\b[A-Za-z]#))(?!\w)")

TABLES = f"""
-- A node's passages have consecutive ids.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, node INTEGER NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL, heading TEXT NOT NULL
);
CREATE INDEX passages_by_node ON passages (node);
CREATE TABLE labels (node INTEGER PRIMARY KEY, names TEXT NOT NULL, fields TEXT NOT NULL);
-- How many nodes each type has, and how many rows of `words`.
CREATE TABLE population (type TEXT PRIMARY KEY, nodes INTEGER NOT NULL, rows INTEGER NOT NULL) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5 (names, fields, body, content = '', tokenize = '{TOKENIZER}');
INSERT INTO words (words, rank) VALUES ('hashsize', 16000000);
{facets.TABLES}{excerpts.TABLES}"""


def store(db: apsw.Connection, nodes: list[tuple[int, Node]]) -> None:
    passages, labels, rows, values, keys, counts = [], [], [], [], [], []
    ids = str([node_id for node_id, _ in nodes])
    slugs = dict(db.execute("SELECT id, slug FROM nodes WHERE id IN (SELECT value FROM json_each(?))", (ids,)))
    for node_id, node in sorted(nodes, key=lambda each: each[0]):  # FTS5 writes a segment whenever a row id falls
        stated = facets.values_of(node)
        names = _names(node, slugs[node_id])
        fields = "\n".join([node.type, *facets.searchable_text(stated)])
        passages += [(node_id, each.line, each.text, each.heading) for each in node.passages]
        labels.append((node_id, names, fields))
        rows += (own := _rows(node_id, names, fields, node.passages))
        counts.append((node.type, len(own)))
        values += facets.rows(node_id, stated)
        keys.append(excerpts.row(node_id, excerpts.excerpts_of(node.title, fields, node.passages)))
    db.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", passages)
    db.executemany("INSERT INTO labels VALUES (?, ?, ?)", labels)
    db.executemany("INSERT OR IGNORE INTO facets VALUES (?, ?, ?, ?)", values)
    db.executemany("INSERT OR REPLACE INTO excerpts VALUES (NULL, ?, ?, ?)", keys)
    db.executemany(
        "INSERT INTO population VALUES (?1, 1, ?2) ON CONFLICT DO UPDATE SET nodes = nodes + 1, rows = rows + ?2",
        counts,
    )
    db.executemany("INSERT INTO words (rowid, names, fields, body) VALUES (?, ?, ?, ?)", rows)


def remove(db: apsw.Connection, node_id: int) -> None:
    """FTS5 is told each word that goes: its shorter way to delete leaves the totals that BM25 uses as they were.

    The node's row in `nodes` must still be the old one.
    """
    [(names, fields)] = db.execute("DELETE FROM labels WHERE node = ? RETURNING names, fields", (node_id,))
    rows = _rows(node_id, names, fields, read_passages(db, node_id))
    db.executemany("INSERT INTO words (words, rowid, names, fields, body) VALUES ('delete', ?, ?, ?, ?)", rows)
    db.execute("DELETE FROM passages WHERE node = ?", (node_id,))
    db.execute("DELETE FROM facets WHERE node = ?", (node_id,))
    db.execute("INSERT OR REPLACE INTO excerpts VALUES (NULL, ?, x'', '[]')", (node_id,))
    db.execute(
        "UPDATE population SET nodes = nodes - 1, rows = rows - ? WHERE type = (SELECT type FROM nodes WHERE id = ?)",
        (len(rows), node_id),
    )


def read_passages(db: apsw.Connection, node_id: int) -> list[Passage]:
    rows = db.execute("SELECT line, text, heading FROM passages WHERE node = ? ORDER BY id", (node_id,))
    return [Passage(*row) for row in rows]


def read_excerpts(db: apsw.Connection, node_id: int) -> list[excerpts.Excerpt]:
    row = db.execute("SELECT title, fields FROM nodes JOIN labels ON node = id WHERE id = ?", (node_id,)).get
    return excerpts.excerpts_of(row[0], row[1], read_passages(db, node_id)) if row else []


def spell(text: str) -> str:
    """Text as the tokenizer must see it, in pages and questions alike: `仓库` is two tokens, and `C++` is not `C`."""
    if not text.isascii():
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", unicodedata.normalize("NFKC", text))
    if "++" in text or "#" in text:
        text = _SIGNS.sub(lambda sign: "sharp" if sign[0] == "#" else "plusplus", text)
    return text


def stretch_length(passages: int) -> int:
    """How many passages make a stretch, in a node that has this many. A short node is not divided."""
    if passages <= _SHORT_PASSAGES:
        return _SHORT_PASSAGES
    return max(_STRETCH_PASSAGES, math.ceil(passages / STRETCH_MASK))


def _names(node: Node, slug: str) -> str:
    """What it is called, and then any further words of its file name and record numbers."""
    names = "\n".join([node.title, *node.aliases])
    known = set(name_words(names).split())
    further = name_words(" ".join([node.anchor or slug.rpartition("/")[2], *node.numbers])).split()
    return " ".join([names, *(word for word in dict.fromkeys(further) if word not in known)])


def _rows(node_id: int, names: str, fields: str, passages: list[Passage]) -> list[tuple[int, str, str, str]]:
    whole, names, length = node_id << STRETCH_BITS, spell(names), stretch_length(len(passages))
    starts = range(0, len(passages), length) if len(passages) > length else ()
    stretches = [(row, names, "", _body(passages[at : at + length])) for row, at in enumerate(starts, whole + 1)]
    return [(whole, names, spell(fields), _body(passages)), *stretches]


def _body(passages: Iterable[Passage]) -> str:
    lines, heading = [], ""
    for passage in passages:
        if passage.heading != heading:
            lines.append(heading := passage.heading)
        lines.append(passage.text)
    return spell("\n".join(lines))


def merge(db: apsw.Connection) -> None:
    """After a large change: a term is looked up in each segment, and this leaves one."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")
