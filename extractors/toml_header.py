"""The values of TOML frontmatter, which site generators put between lines of `+++`."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

FENCED = re.compile(r"\s*+(?<![^\n])\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
TABLE = re.compile(r"""^[ \t]*+\[\[?["']?([\w-]++)[^\[\]\n,]*+\]\]?[ \t]*+(?:#.*)?$""", re.MULTILINE)
_KEY = re.compile(r"""^[ \t]*+["']?([\w-][\w -]{0,80}?)["']?(?:\.[\w.-]++)?[ \t]*+=(.*)""", re.MULTILINE)


def load_toml(source: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(source)
    except ValueError:
        return None


def toml_keys(source: str) -> Iterator[tuple[str, int, str]]:
    """Each top-level key or table, with where it starts and the rest of its line."""
    tables = list(TABLE.finditer(source))
    for key in _KEY.finditer(source, 0, tables[0].start() if tables else len(source)):
        yield key[1], key.start(), key[2]
    yield from ((table[1], table.start(), "") for table in tables)
