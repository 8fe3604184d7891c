"""The names that a node answers to."""

import re
from collections.abc import Iterator
from enum import IntEnum

from extractors.model import Node, Role
from extractors.names import name_key, stands_for_folder

LEGAL_FORM = re.compile(r",? (?:Inc|LLC|Ltd|GmbH|Corp|Corporation|PLC|plc|AG|BV|SA)\.?$")
_QUALIFIER = re.compile(rf" [-–—|] |: | \(|{LEGAL_FORM.pattern}")
_NAMESPACE = "___"  # Logseq keeps the page `a/b` in the file `a___b.md`
HONORIFIC = re.compile(r"(?:Dr|Prof|Mrs?|Ms|Sir)\.? ")


class NameKind(IntEnum):
    """In the order in which they win a bare name."""

    PATH = 0
    FILE = 1
    TITLE = 2
    ALIAS = 3
    PERMALINK = 4
    NUMBER = 5
    FOLDER = 6  # the folder of an index or README page
    SHORT = 7  # a first name, or a title less its tagline: good for plain names, never for links
    LISTED = 8  # `listing_key`: not the node's own name, but a number that it gives to another page


def names_of(page: str, node: Node) -> set[tuple[str, NameKind]]:
    return {(key, kind) for name, kind in _spellings(page, node) if (key := name_key(name))}


def listing_key(number: str, name: str = "") -> str:
    """Found by its start, which is all that is given without `name`, and watched by its end."""
    return f"#{number}={name}/#{number}" if name else f"#{number}="


def _spellings(page: str, node: Node) -> Iterator[tuple[str, NameKind]]:
    folder, _, stem = page.rpartition("/")
    if node.anchor:
        yield f"{page}#{node.anchor}", NameKind.PATH
    else:
        yield page, NameKind.PATH
        yield stem, NameKind.FILE
        if _NAMESPACE in stem:
            yield stem.replace(_NAMESPACE, "/"), NameKind.ALIAS
        if stands_for_folder(stem):
            yield folder.rpartition("/")[2], NameKind.FOLDER
    if node.role is Role.TEMPLATE:
        return  # its title and aliases are those of the pages that will be made from it
    yield node.title, NameKind.TITLE
    yield from ((alias, NameKind.ALIAS) for alias in node.aliases)
    yield node.permalink, NameKind.PERMALINK
    yield from ((number, NameKind.NUMBER) for number in node.numbers)
    yield from ((listing_key(number, name), NameKind.LISTED) for number, name in node.listed.items())
    if not node.anchor and node.date is None:
        yield from ((short, NameKind.SHORT) for short in _short_names(node) if short != node.title)


def _short_names(node: Node) -> Iterator[str]:
    short = _QUALIFIER.split(node.title, maxsplit=1)[0]
    yield short
    if node.type == "person":
        short = short[honorific.end() :] if (honorific := HONORIFIC.match(short)) else short
        yield from (short, short.partition(" ")[0])
    elif node.type_known:  # "Payments Team", "Project Apollo"
        yield " ".join(word for word in short.split() if word.lower() != node.type)
