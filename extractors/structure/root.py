"""The page's own node, from its frontmatter and from what its body shows it to be."""

import re
from collections.abc import Iterable
from typing import Any

from extractors.header import Field
from extractors.identity import identify, record_number
from extractors.model import Node, Role, Stance
from extractors.parts import Kind, Part
from extractors.passages import sentence_at
from extractors.schema import DEFAULT_TYPE, Schema
from extractors.structure.labels import label_key, meanings, subject_types
from extractors.structure.lines import Labels
from extractors.structure.outline import Placed

_LISTED_NUMBER = re.compile(r" \(?#(\d{1,9})\b")


def read_root(slug: str, header: list[Field], parts: list[Part], labelled: Labels, schema: Schema) -> Node:
    found = [each for labels in labelled.values() for each in labels]
    # Logseq keeps a page's properties in its first block. Later ones describe their own blocks.
    opening = [each for part in parts[:2] for each in labelled.get(id(part), ()) if each.is_field]
    fields = _merged((field.key, field.value) for field in header)
    inline = _merged((each.label, each.value.text.strip()) for each in found if each.is_field)
    stated = _merged((each.label, each.value.text.strip()) for each in opening) | fields
    root = identify(slug, stated, parts, schema)
    root.fields = inline | stated
    if slug.rpartition("/")[2].lower() == "log":
        root.listed = _listed_pages(parts)
    if root.role is not Role.CONTENT:
        return root
    has_status = any(label_key(each.label) == "status" for each in found[:20]) or any(
        part.kind is Kind.HEADING and label_key(part.text) == "status" for part in parts[:20]
    )
    if number := record_number(slug, root, schema, has_status or root.status is not None):
        root.numbers = [number.key, number.series_key]
    if root.type == DEFAULT_TYPE and not root.type_known:
        headings = [part.text for part in parts if part.kind is Kind.HEADING]
        root.type = _guess_type(root, [*fields, *(each.label for each in found), *headings], has_status, schema)
    return root


def _guess_type(root: Node, labels: list[str], has_status: bool, schema: Schema) -> str:
    """A page with attendees is a meeting. One with deciders, or a number and a status, is a decision."""
    of_entries = [name for name, declared in schema.types.items() if declared.entries]
    if root.numbers and (has_status or root.status) and of_entries:
        return of_entries[0]
    holders = schema.entry_holders
    for label in labels:
        for meaning in meanings(label, root, schema):
            types = subject_types(meaning, schema)
            is_telling = len(types) == 1 and (types[0] in holders or types[0] in of_entries)
            if is_telling and meaning.stance is Stance.ASSERTED:
                return types[0]
    return DEFAULT_TYPE


def _merged(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Keys in lower case. A key that comes again collects its values in a list."""
    collected: dict[str, list[Any]] = {}
    for key, value in pairs:
        collected.setdefault(key.strip().lower(), []).append(value)
    return {key: values[0] if len(values) == 1 else _flat(values) for key, values in collected.items()}


def _flat(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _listed_pages(parts: list[Part]) -> dict[str, str]:
    """`[[name]] #12` in a log lets other pages write `[[#12]]`. The newest line for a number is the last."""
    found = ((link, _LISTED_NUMBER.match(part.text, link.end)) for part in parts for link in part.links)
    return {number[1]: link.ref.name for link, number in found if number and link.ref.name}


def first_sentence(placed: list[Placed], labelled: Labels) -> str:
    """Of the first paragraph that is not a field or a status, else of the first text of any kind."""
    texts = [each for each in placed[:40] if each.part.kind <= Kind.ITEM and each.part.text]
    for each in texts:
        opens_with_label = any(found.start == 0 for found in labelled.get(id(each.whole), ()))
        if each.part.kind is Kind.PARAGRAPH and not opens_with_label and each.section.key != "status":
            return sentence_at(each.part.text)
    return sentence_at(texts[0].part.text) if texts else ""
