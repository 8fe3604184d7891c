"""Tags and frontmatter values, one a row, so that a filter costs what it matches and not a pass over every page."""

import re
from collections.abc import Iterator
from typing import Any

from extractors.model import Node
from extractors.names import field_key, name_key

TAGS = "tags"
_VALUE_CHARS = 200
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+")
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_ISO_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_WIKILINK = re.compile(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]")
_INDEXED_AS_NAMES = ("title", "type", "aliases", "alias")

TABLES = """
CREATE TABLE facets (
    node INTEGER NOT NULL,
    key TEXT NOT NULL,  -- field_key
    value TEXT NOT NULL,  -- facet_value
    magnitude,  -- magnitude_of
    PRIMARY KEY (node, key, value)
) WITHOUT ROWID;
CREATE INDEX facets_by_value ON facets (key, value, magnitude);
"""


def values_of(node: Node) -> list[tuple[str, str]]:
    """Each scalar under its key. A list gives one for each item, and `a: {b: 1}` has the key `a_b`."""
    fields = {key: value for key, value in node.fields.items() if key != TAGS}
    return [*((TAGS, tag) for tag in node.tags), *_scalars("", fields)]


def searchable_text(values: list[tuple[str, str]]) -> list[str]:
    return [f"{key} {value}" for key, value in values if key not in _INDEXED_AS_NAMES]


def rows(node_id: int, values: list[tuple[str, str]]) -> list[tuple[int, str, str, float | str | None]]:
    return [(node_id, key, facet_value(value), magnitude_of(value)) for key, value in values]


def facet_value(value: str) -> str:
    """`[[Cold Chain|it]]`, `#cold-chain` and `cold chain` are one value, but `-1` is not `1`."""
    value = value.strip()[:_VALUE_CHARS]
    if link := _WIKILINK.fullmatch(value):
        value = link[1]
    return value if _NUMBER.fullmatch(value) else name_key(value.removeprefix("#"))


def magnitude_of(value: str) -> float | str | None:
    """What a range compares: the number, or the date as `YYYY-MM` or `YYYY-MM-DD` however it was spelled."""
    value = value.strip()
    if len(value) > 40:
        return None
    if _NUMBER.fullmatch(value):
        return float(value)
    if day := _ISO_DAY.match(value):
        return day[0]
    if _YEAR.search(value):
        from extractors.dates import parse_date  # its patterns are slow to compile, and a plain question needs none

        return parse_date(value)
    return None


def _scalars(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _scalars(field_key(f"{key} {name}"), inner)
    elif isinstance(value, list):
        for item in value:
            yield from _scalars(key, item)
    elif value not in (None, ""):
        yield key, str(value)
