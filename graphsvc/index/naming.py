"""The names that a node answers to."""

from collections.abc import Iterator
from enum import IntEnum

from extractors.model import Node
from extractors.names import name_key


class NameKind(IntEnum):
    """In the order in which they win a bare name."""

    PATH = 0
    FILE = 1
    TITLE = 2
    ALIAS = 3
    PERMALINK = 4
    NUMBER = 5


def names_of(page: str, node: Node) -> set[tuple[str, NameKind]]:
    return {(key, kind) for name, kind in _spellings(page, node) if (key := name_key(name))}


def _spellings(page: str, node: Node) -> Iterator[tuple[str, NameKind]]:
    if node.anchor:
        yield f"{page}#{node.anchor}", NameKind.PATH
    else:
        yield page, NameKind.PATH
        yield page.rpartition("/")[2], NameKind.FILE
    yield node.title, NameKind.TITLE
    yield from ((alias, NameKind.ALIAS) for alias in node.aliases)
    yield node.permalink, NameKind.PERMALINK
    yield from ((number, NameKind.NUMBER) for number in node.numbers)
