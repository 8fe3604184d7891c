"""Before Python 3.11.5, as on Debian 12, `re` misreads a possessive repeat of a group. `(?>(?:...)*)` is safe."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\w,%]+\}+)\+")


def test_no_group_is_repeated_possessively():
    files = [path for package in ("graphsvc", "extractors") for path in (CHECKOUT / package).rglob("*.py")]
    assert [path.name for path in files if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
