"""What a page is: its title, type, role and other names, from its path and its fields."""

import re
from typing import Any

from extractors.dates import find_dates, parse_date
from extractors.model import Node, Role
from extractors.names import field_key, stands_for_folder
from extractors.numbers import Number, cited_number, leading_number, path_number, series_named
from extractors.parts import Kind, Part
from extractors.schema import DEFAULT_TYPE, Schema

LONGEST_TITLE = 300
_CATALOGUES = ("index", "log", "memory")
# `projects/apollo/todo` is not a project, whereas `people/sales/ila` is a person.
_HOLD_OTHER_PAGES = ("project", "team", "company", "service")
_NUMBER_KEYS = ("number", "id", "slug")
DATE_KEYS = ("date", "decided", "decided_on", "created", "created_at", "start_date")
_FOLDER_ORDER = re.compile(r"^\d+_(?=[a-z]{2})")
_STATUS = re.compile(r"[\W_]*+([^\W\d_]++(?:[ -](?!(?:by|in|on|as|since|for|with|see|and)\b)[^\W\d_]++){0,2})")
_SUPERSEDED = re.compile(r"super[sc]e+ded")


def identify(slug: str, fields: dict[str, Any], parts: list[Part], schema: Schema) -> Node:
    *folders, stem = slug.split("/")
    title = text_of(fields.get("title")) or _first_heading(parts) or stem
    node = Node("", title[:LONGEST_TITLE], DEFAULT_TYPE, False, fields=fields)
    node.aliases = _names(fields.get("aliases")) + _names(fields.get("alias"))
    tags = _names(fields.get("tags")) + _names(fields.get("tag"))
    node.tags = list(dict.fromkeys(tag.strip() for entry in tags for tag in entry.split("#") if tag.strip()))
    node.permalink = text_of(fields.get("permalink")).strip("/")
    node.summary = text_of(fields.get("description")) or text_of(fields.get("summary"))
    node.status = read_status(text_of(fields.get("status")))
    stated = next(iter(_names(fields.get("type"))), "")
    if stem.lower().endswith("template") or any(field_key(folder) == "templates" for folder in folders):
        node.role = Role.TEMPLATE
    elif field_key(stated) in ("", "index", "log") and _is_catalogue(slug, parts):
        node.role = Role.CATALOGUE
    by_folder, sure = _folder_type(folders, stem, schema)
    if declared := schema.type_named(stated):
        node.type, node.type_known = declared, True
    elif field_key(stated):
        # In `adr/`, `type: Standards Track` is a kind of decision, and must not veto what decisions may do.
        node.type, node.type_known = field_key(stated), not sure or by_folder == DEFAULT_TYPE
    elif by_folder and node.role is Role.CONTENT:
        node.type, node.type_known = by_folder, sure
    elif len(tagged := {field_key(tag) for tag in node.tags} & schema.types.keys()) == 1:
        node.type = tagged.pop()
    return node


def record_number(slug: str, node: Node, schema: Schema, has_status: bool) -> Number | None:
    """The number of a page that is one of a series of records."""
    declared = schema.types.get(node.type)
    expected = bool(declared and declared.entries) or (has_status and (not declared or node.type == DEFAULT_TYPE))
    found = [path_number(slug, expected=expected), leading_number(node.title, expected=expected)]
    for key, value in node.fields.items():
        series = series_named(key.removesuffix("-number").removesuffix("_number"))
        if (series or (expected and key in _NUMBER_KEYS)) and (number := cited_number(text_of(value))):
            found.append(Number(number.series or series or "", number.value))
    numbers = [number for number in found if number]
    if not numbers:
        return None
    value = numbers[0].value
    return Number(next((each.series for each in numbers if each.series and each.value == value), ""), value)


def page_date(slug: str, node: Node, day_first: bool | None) -> str | None:
    for key in DATE_KEYS:
        if key in node.fields and (date := parse_date(text_of(node.fields[key]), day_first)):
            return date
    stem = slug.rpartition("/")[2]
    spans = find_dates(stem, day_first) + find_dates(node.title, day_first)
    whole = next((span.value for span in spans if len(span.value) == len("YYYY-MM-DD")), None)
    return whole or (parse_date(stem[:8]) if len(stem) > 7 and stem[:8].isdigit() else None)


def read_status(text: str) -> str | None:
    """`Superceded by ADR-9` is `superseded`."""
    found = _STATUS.match(text[:80].lower())
    return _SUPERSEDED.sub("superseded", found[1]) if found else None


def text_of(value: Any) -> str:
    """A field as one line of text. Of several values, the first."""
    while isinstance(value, list) and value:
        value = value[0]
    return " ".join(value.replace("[[", "").replace("]]", "").split()) if isinstance(value, str) else ""


def _names(value: Any) -> list[str]:
    if not isinstance(value, (str, list)):
        return []
    names = value.split(",") if isinstance(value, str) else value
    return [name[:LONGEST_TITLE] for name in map(text_of, names) if name]


def _first_heading(parts: list[Part]) -> str:
    return next((" ".join(part.text.split()) for part in parts if part.kind is Kind.HEADING and part.level == 1), "")


def _is_catalogue(slug: str, parts: list[Part]) -> bool:
    if slug.rpartition("/")[2].lower() not in _CATALOGUES:
        return slug == "SCHEMA"  # it describes the vault's relations, and states none
    body = [part for part in parts if part.kind is not Kind.HEADING and not part.is_header]
    return 2 * sum(bool(part.links) or any(cell.links for cell in part.cells) for part in body) >= len(body) > 0


def _folder_type(folders: list[str], stem: str, schema: Schema) -> tuple[str | None, bool]:
    """The type that the nearest telling folder gives, and whether that is more than a guess."""
    if folders and (stands_for_folder(stem) or stem == folders[-1]):
        folders = folders[:-1]  # the page stands for its folder
    sure = True
    for folder in reversed(folders):
        key = _FOLDER_ORDER.sub("", field_key(folder))
        if named := schema.type_named(key):
            return (named, sure) if sure or named not in _HOLD_OTHER_PAGES else (None, False)
        sure = sure and (key[:4].isdigit() or key.isdigit() or key in ("archive", "archived"))
    return None, False
