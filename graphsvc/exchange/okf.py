"""A page as Open Knowledge Format 0.2 wants it: typed, with plain YAML and Markdown links from the root."""

import posixpath
from collections.abc import Callable
from typing import Any, NamedTuple

import yaml

from extractors.header import repair_header
from extractors.model import Form, Ref
from graphsvc.editing.document import Document
from graphsvc.editing.fields import field_value, remove_field, set_field
from graphsvc.editing.links import Source, Syntax, destination
from graphsvc.editing.outline import header_of
from graphsvc.editing.quoting import frontmatter

ROOT_HEADER = "\n".join([*frontmatter({"okf_version": "0.2"}), ""])
RESERVED_NAMES = ("index", "log")
_STATUSES = {
    "draft": ("draft", "proposed", "open", "pending", "wip", "in progress", "in review"),
    "deprecated": ("deprecated", "superseded", "rejected", "withdrawn", "obsolete", "retired", "archived", "stale"),
}

Locate = Callable[[Ref], str | None]  # the path in the bundle that a link means, with no .md


class Concept(NamedTuple):
    """What the graph knows of a page, whether or not its frontmatter says so."""

    slug: str
    title: str
    type: str
    status: str | None
    summary: str
    tags: list[str]


def okf_page(concept: Concept, data: bytes, locate: Locate) -> bytes:
    text = repair_header(Document(concept.slug, data).text)
    opens_with_header = header_of(Document(concept.slug, text.encode())).body_line > 1
    document = Document(concept.slug, (text.lstrip() if opens_with_header else text).encode())
    if (header := header_of(document)).is_toml:
        document.replace(1, header.body_line, frontmatter({field.key: field.value for field in header.fields}))
    _make_plain(document)
    stated = _plain_fields(document)
    wanted: dict[str, Any] = {"type": concept.type, "title": concept.title, "description": concept.summary}
    for key, value in wanted.items():
        if value and not (isinstance(stated.get(key), str) and stated[key].strip()):
            _set_exactly(document, key, value)
    if concept.tags and not isinstance(stated.get("tags"), list):
        _set_exactly(document, "tags", concept.tags)
    if concept.status:
        status = next((name for name, spellings in _STATUSES.items() if concept.status in spellings), "stable")
        if stated.get("status") != status:
            if (original := field_value(document, "status") or concept.status) != status:
                set_field(document, "original_status", original)
            _set_exactly(document, "status", status)
    if sources := field_value(document, "sources"):
        listed = sources if isinstance(sources, list) else [sources]
        if (resources := [_resource(each) for each in listed]) != sources:
            _set_exactly(document, "sources", resources)
    return _with_markdown_links(document.data, locate)


def _make_plain(document: Document) -> None:
    """Quote the links that graphsvc reads unquoted, and that YAML would refuse or take for lists."""
    header = header_of(document)
    for field in header.fields:
        if any(mark in str(field.value) for mark in ("[[", "](")):
            set_field(document, field.key, field.value)
    if header.body_line > 1 and header.fields and not _plain_fields(document):
        values = {field.key: field.value for field in header.fields}
        document.replace(1, header_of(document).body_line, frontmatter(values))


def _plain_fields(document: Document) -> dict[str, Any]:
    end = header_of(document).body_line - 1
    try:
        fields = yaml.safe_load("\n".join(document.lines(2, end))) if end > 1 else {}
    except (yaml.YAMLError, ValueError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _set_exactly(document: Document, key: str, value: Any) -> None:
    """Other readers do not take `Type` for `type`."""
    if key not in {field.key for field in header_of(document).fields}:
        remove_field(document, key)
    set_field(document, key, value)


def _resource(source: Any) -> dict[str, Any]:
    if not isinstance(source, dict):
        return {"resource": str(source)}
    return source if "resource" in source else {"resource": next(iter(source.values()), ""), **source}


def _with_markdown_links(data: bytes, locate: Locate) -> bytes:
    source = Source(data)
    for link in source.links():
        if link.ref and link.ref.form is Form.URL and link.syntax is not Syntax.WIKILINK:
            continue
        path = locate(link.ref) if link.ref else None
        if link.syntax is not Syntax.WIKILINK:
            if path:
                source.retarget(link, f"/{path}.md")
            continue
        if link.ref and link.ref.form is not Form.URL:
            address = destination(f"/{path or posixpath.normpath('/' + link.ref.name).lstrip('/')}.md")
        else:
            address = link.text if link.ref else destination(link.text)
        anchor = f"#{destination(link.anchor)}" if link.anchor else ""
        label = link.label or f"{link.text}{'#' * bool(link.anchor)}{link.anchor}"
        source.spell_as_markdown(link, address + anchor, label, keeps_embed=link.ref is None)
    return source.rewritten()
