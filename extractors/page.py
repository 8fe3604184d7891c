"""One page in, its nodes and claims out."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from extractors.dates import day_first_in
from extractors.errors import PageTooComplex
from extractors.header import Field, read_header
from extractors.identity import identify, page_date, record_number
from extractors.links import ELSEWHERE
from extractors.markdown import Kind, Part, read_parts
from extractors.model import Claim, Node, Page, Ref, Role, Stance, Strength
from extractors.numbers import path_number
from extractors.passages import sentence_at
from extractors.prose import PRESENCE_RULE, prose_claims
from extractors.schema import DEFAULT_TYPE, UNTYPED, NodeType, Schema
from extractors.structure.body import Body
from extractors.structure.citations import cite_pull_requests, link_citations, may_cite
from extractors.structure.fields import preamble_fields, read_fields
from extractors.structure.labels import label_key, meanings, subject_types
from extractors.structure.ledger import Ledger, ref_to
from extractors.structure.lines import Labelled, find_labelled
from extractors.structure.outline import Outline, Placed
from extractors.structure.rules import Rule
from extractors.structure.subjects import subject_claims

MAX_LINKS = 200_000
_NUMERIC_DATE_HINT = re.compile(r"[0-9](?:/[0-9]|[.-][0-9][0-9]?[.-][0-9]{4})")
_LISTED_NUMBER = re.compile(r" \(?#(\d{1,9})\b")


def extract(slug: str, text: str, schema: Schema) -> Page:
    """Raises `PageTooComplex` past `MAX_LINKS` or the limits in `extractors.header`."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    header = read_header(text)
    if header.body.count("[[") + header.body.count("](") > MAX_LINKS:
        raise PageTooComplex(f"the page has more than {MAX_LINKS:,} links: split it")
    parts = read_parts(header.body, header.body_line)
    if not header.fields and path_number(slug):
        header.fields = preamble_fields(parts)
    if may_cite(header.body):
        for part in parts:
            for piece in part.cells or [part] if part.kind is not Kind.CODE else ():
                link_citations(piece)
    labelled = {id(part): found for part in parts if part.kind <= Kind.ITEM and (found := find_labelled(part))}
    day_first = day_first_in(text) if _NUMERIC_DATE_HINT.search(text) else None
    root = _root(unicodedata.normalize("NFC", slug), header.fields, parts, labelled, schema)
    root.date = page_date(slug, root, day_first)
    if root.numbers and re.search(rf"/pull/{root.numbers[0][1:]}\b", text):
        for part in parts:
            cite_pull_requests(part)
    page = Page([root], warnings=header.warnings)
    is_meeting = root.type in _entry_holders(schema)
    outline = Outline(page, slug, schema, day_first, is_meeting)
    placed = outline.place(parts)
    if outline.log_type == root.type and len(page.nodes) > 1 and "type" not in root.fields:
        root.type, root.type_known = DEFAULT_TYPE, False  # a log of decisions is not one itself

    ledger = Ledger(root, schema, day_first)
    linked = [(root, part) for part in read_fields(header.fields, ledger)]
    body = Body(ledger, labelled)
    if root.role is Role.CONTENT:
        body.read(placed)
        page.claims = ledger.claims + _beyond(ledger.claims, prose_claims(body.blocks, schema, day_first))
        page.claims += subject_claims(root, body.blocks, schema) if is_meeting else []
        page.warnings += {(note.line, note.message): note for note in ledger.warnings}.values()
    linked += [(each.node, _linked_part(each)) for each in placed if each.whole.line not in body.denials]
    page.claims += _mentions(linked)
    for node in page.nodes:
        node.date = node.date or (root.date if is_meeting else None)
    root.summary = root.summary or _first_sentence(placed, labelled)
    return page


def _root(
    slug: str, header: list[Field], parts: list[Part], labelled: dict[int, list[Labelled]], schema: Schema
) -> Node:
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
    if root.numbers and (has_status or root.status):
        return next((name for name, declared in schema.types.items() if declared.entries), DEFAULT_TYPE)
    holders = _entry_holders(schema)
    for label in labels:
        for meaning in meanings(label, root, schema):
            types = subject_types(meaning, schema)
            is_telling = len(types) == 1 and (types[0] in holders or schema.types.get(types[0], NodeType()).entries)
            if is_telling and meaning.stance is Stance.ASSERTED:
                return types[0]
    return DEFAULT_TYPE


def _entry_holders(schema: Schema) -> set[str]:
    return {kind for relation in schema.relations.values() if relation.places_entries for kind in relation.targets}


def _merged(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Keys in lower case. A key that comes again collects its values in a list."""
    collected: dict[str, list[Any]] = {}
    for key, value in pairs:
        collected.setdefault(key.strip().lower(), []).append(value)
    return {key: values[0] if len(values) == 1 else _flat(values) for key, values in collected.items()}


def _flat(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _beyond(structured: list[Claim], prose: list[Claim]) -> list[Claim]:
    """A list of who came is complete, so that somebody who is only quoted in the notes does not join it."""
    listed = {(claim.relation, claim.target) for claim in structured if _is_listing(claim)}
    return [each for each in prose if each.rule != PRESENCE_RULE or (each.relation, each.target) not in listed]


def _is_listing(claim: Claim) -> bool:
    return claim.stance is Stance.ASSERTED and not claim.needs_types


def _listed_pages(parts: list[Part]) -> dict[str, str]:
    """`[[name]] #12` in a log lets other pages write `[[#12]]`. The newest line for a number is the last."""
    found = ((link, _LISTED_NUMBER.match(part.text, link.end)) for part in parts for link in part.links)
    return {number[1]: link.ref.name for link, number in found if number and link.ref.name}


def _linked_part(placed: Placed) -> Part:
    return placed.part if placed.opens_entry and not placed.whole.cells else placed.whole


def _mentions(linked: list[tuple[Node, Part]]) -> list[Claim]:
    """One claim for each page that a node links, at its first link."""
    claims: dict[tuple[str, Ref], Claim] = {}
    for node, whole in linked:
        for part in whole.cells or [whole]:
            line, counted = part.line, 0
            for link in part.links:
                if link.ref is not ELSEWHERE and (node.anchor, link.ref) not in claims:
                    line += part.text.count("\n", counted, link.start)
                    counted = link.start
                    said = sentence_at(whole.text) if whole.cells else sentence_at(part.text, link.start, link.end)
                    claims[node.anchor, link.ref] = Claim(
                        ref_to(node), UNTYPED, link.ref, line, said, Rule.LINK, Strength.HINT
                    )
    return list(claims.values())


def _first_sentence(placed: list[Placed], labelled: dict[int, list[Labelled]]) -> str:
    """Of the first paragraph that is not a field or a status, else of the first text of any kind."""
    texts = [each for each in placed[:40] if each.part.kind <= Kind.ITEM and each.part.text]
    for each in texts:
        opens_with_label = any(found.start == 0 for found in labelled.get(id(each.whole), ()))
        if (
            each.part.kind is Kind.PARAGRAPH
            and not opens_with_label
            and label_key(each.section.heading.text) != "status"
        ):
            return sentence_at(each.part.text)
    return sentence_at(texts[0].part.text) if texts else ""
