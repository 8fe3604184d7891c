"""One page in, its nodes and claims out."""

import re
import unicodedata

from extractors.dates import day_first_in
from extractors.errors import PageTooComplex
from extractors.header import read_header
from extractors.identity import page_date
from extractors.markdown import read_parts
from extractors.model import Claim, Form, Page, Role, Stance
from extractors.numbers import path_number
from extractors.parts import Kind, Part
from extractors.prose import PRESENCE_RULE, prose_claims
from extractors.schema import DEFAULT_TYPE, Schema
from extractors.structure.body import Body
from extractors.structure.citations import cite_pull_requests, link_citations, may_cite
from extractors.structure.fields import preamble_fields, read_fields
from extractors.structure.ledger import Ledger
from extractors.structure.lines import find_labelled
from extractors.structure.mentions import mention_claims
from extractors.structure.outline import Outline, Placed
from extractors.structure.root import first_sentence, read_root
from extractors.structure.rules import Rule
from extractors.structure.subjects import subject_claims

MAX_LINKS = 200_000


def extract(slug: str, text: str, schema: Schema) -> Page:
    """Raises `PageTooComplex` past `MAX_LINKS` or the limits in `extractors.header`."""
    slug = unicodedata.normalize("NFC", slug)
    text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    header = read_header(text)
    parts = _read_body(header.body, header.body_line)
    fields = header.fields or (preamble_fields(parts) if path_number(slug) else [])
    labelled = {id(part): found for part in parts if part.kind <= Kind.ITEM and (found := find_labelled(part))}
    day_first = day_first_in(text)

    root = read_root(slug, fields, parts, labelled, schema)
    root.date = page_date(slug, root, day_first)
    if root.numbers and re.search(rf"/pull/{root.numbers[0][1:]}\b", text):
        cite_pull_requests(parts)
    page, is_meeting = Page([root], warnings=header.warnings), root.type in schema.entry_holders
    outline = Outline(page, slug, schema, day_first, is_meeting)
    placed = outline.place(parts)
    if outline.log_type == root.type and len(page.nodes) > 1 and "type" not in root.fields:
        root.type, root.type_known = DEFAULT_TYPE, False  # a log of decisions is not one itself
    root.summary = root.summary or first_sentence(placed, labelled)

    ledger = Ledger(root, schema, day_first)
    linked_fields = read_fields(fields, ledger)
    body = Body(ledger, labelled)
    if root.role is Role.CONTENT:
        body.read(placed)
        page.claims = ledger.claims + _beyond(ledger.claims, prose_claims(body.blocks, schema, day_first))
        page.warnings += {(note.line, note.message): note for note in ledger.warnings}.values()
        if is_meeting:
            page.claims += subject_claims(root, body.blocks, schema)
            for entry in page.nodes[1:]:  # the meeting's date may have come from a label in its body
                entry.date = entry.date or root.date
    undenied = [each for each in placed if each.whole.line not in body.denials] if body.denials else placed
    page.claims += mention_claims(root, linked_fields, undenied)
    if is_meeting:
        _offer_to_linked_pages(page.claims, placed)
    return page


def _read_body(body: str, first_line: int) -> list[Part]:
    if len(body) > MAX_LINKS and body.count("[[") + body.count("](") > MAX_LINKS:
        raise PageTooComplex(f"the page has more than {MAX_LINKS:,} links: split it")
    parts = read_parts(body, first_line)
    for part in parts if may_cite(body) else ():
        if part.kind is not Kind.CODE:
            for piece in part.cells or [part]:
                link_citations(piece)
    return parts


def _offer_to_linked_pages(claims: list[Claim], placed: list[Placed]) -> None:
    """An item's links may turn out to be to the decision's own page, which then takes the item's place."""
    linked = {each.node.anchor: tuple(each.decided) for each in placed if each.opens_entry and each.decided}
    for claim in claims if linked else ():
        for end in (claim.target, claim.source):
            if end.form is Form.SELF and end.anchor in linked:
                claim.item, claim.item_links = end.anchor, linked[end.anchor]


def _beyond(structured: list[Claim], prose: list[Claim]) -> list[Claim]:
    """A list of who came is complete, so that somebody who is only quoted in the notes does not join it.

    Nor does prose turn round what the rule that knows records' wording has read.
    """
    listed = {(claim.relation, claim.target) for claim in structured if _is_listing(claim)}
    if turned := {(at.relation, at.target, at.source) for at in structured if at.rule == Rule.RECORD_STATUS}:
        prose = [each for each in prose if (each.relation, each.source, each.target) not in turned]
    return [each for each in prose if each.rule != PRESENCE_RULE or (each.relation, each.target) not in listed]


def _is_listing(claim: Claim) -> bool:
    return claim.stance is Stance.ASSERTED and not claim.needs_types
