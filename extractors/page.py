"""One page in, its nodes and claims out."""

import re
import unicodedata

from extractors.blocks import Block
from extractors.header import read_header
from extractors.links import wikilink_ref
from extractors.markdown import Kind, read_parts
from extractors.model import THIS_PAGE, Claim, Form, Node, Page, Passage, Ref, Strength
from extractors.names import field_key
from extractors.prose import prose_claims
from extractors.schema import DEFAULT_TYPE, UNTYPED, Schema


def extract(slug: str, text: str, schema: Schema) -> Page:
    header = read_header(unicodedata.normalize("NFC", text).replace("\r\n", "\n"))
    parts = read_parts(header.body, header.body_line)
    fields = {field.key.lower(): field.value for field in header.fields}
    *folders, stem = slug.split("/")
    stated = str(fields.get("type", ""))
    kind = (
        schema.type_named(stated) or field_key(stated) or next(filter(None, map(schema.type_named, folders[::-1])), "")
    )
    title = str(fields.get("title", "")) or next(
        (p.text for p in parts if p.kind is Kind.HEADING and p.level == 1), stem
    )
    node = Node("", title, kind or DEFAULT_TYPE, bool(kind), fields=fields)
    claims, blocks, heading = [], [], ""
    for field in header.fields:
        key = field_key(field.key)
        for value in field.value if isinstance(field.value, list) else [field.value]:
            refs = [wikilink_ref(name) for name in re.findall(r"\[\[([^\[\]|]+)", str(value))]
            for ref in filter(None, refs or [Ref(Form.VALUE, str(value))]):
                for name, relation in schema.relations.items():
                    if key == name or key in relation.keys or key in relation.inverse_keys:
                        ends = (ref, THIS_PAGE) if key in relation.inverse_keys else (THIS_PAGE, ref)
                        said = f"{field.key}: {value}"
                        claims.append(
                            Claim(ends[0], name, ends[1], field.line, said, "frontmatter", Strength.STRUCTURED)
                        )
    for part in parts:
        if part.kind is Kind.HEADING:
            heading = part.text
        else:
            node.passages.append(Passage(part.line, part.text, heading))
        for piece in part.cells or [part]:
            claims += [
                Claim(THIS_PAGE, UNTYPED, at.ref, piece.line, piece.text[:300], "link")
                for at in piece.links
                if at.ref.form is not Form.URL
            ]
        if part.kind in (Kind.PARAGRAPH, Kind.ITEM):
            blocks.append(
                Block(part.without_code(), part.line, part.links, node, heading, is_item=part.kind is Kind.ITEM)
            )
    return Page([node], claims + prose_claims(blocks, schema, None), warnings=header.warnings)
