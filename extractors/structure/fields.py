"""Relations in frontmatter."""

import re
from collections.abc import Iterator
from typing import Any

from extractors.blocks import Link
from extractors.header import Field
from extractors.identity import text_of
from extractors.links import ELSEWHERE, LONGEST_NAME, wikilink_ref
from extractors.markdown import read_parts
from extractors.model import THIS_PAGE, Form, Ref
from extractors.parts import Kind, Part
from extractors.structure.citations import link_citations
from extractors.structure.labels import Meaning, label_key, meanings
from extractors.structure.ledger import Ledger
from extractors.structure.notes import doubt_in
from extractors.structure.records import read_record_statements
from extractors.structure.rules import Rule
from extractors.structure.values import Value
from extractors.structure.wording import WORDING

# What a page is called and filed under is no relation, even where Logseq writes it as links.
_NAMING_KEYS = frozenset(["title", "type", "alias", "aliases", "permalink", "slug", "id"])
_DESCRIBING_KEYS = frozenset(["tags", "tag", "status", "description", "summary", "date", "created", "updated"])
_TARGET_KEYS = ("name", "target", "resource", "page", "slug", "path", "link", "url", "title")
_WHOLE_WIKILINK = re.compile(r"\[\[([^\[\]|]+)(?:\|([^\[\]]*))?\]\]")
_PREAMBLE_LINE = re.compile(r" *([A-Z][A-Za-z-]{1,30}): (.+)")
_REMARK = re.compile(r"[(\[][^()\[\]]++[)\]]")
_PAGE_PATH = re.compile(r"[^\n:,\[\]]+\.md(?:#[^\n,]*)?", re.IGNORECASE)


def read_fields(fields: list[Field], ledger: Ledger) -> list[Part]:
    """Claim what the fields state. Returns the values that hold links, each as `key: value`."""
    linked = []
    for field in fields:
        key = label_key(field.key)
        if key == "title" and ledger.page.numbers:  # "Queues (superseded by ADR-9)"
            for remark in _REMARK.findall(text_of(field.value)):
                read_record_statements(_as_part(remark, field.line), ledger.page, ledger)
        if key in _NAMING_KEYS:
            continue
        for label, text, note, is_listed in _flatten(field.key, field.value):
            part = _as_part(text, field.line)
            said = f"{label}: {part.text}" + (f" ({note})" if note else "")
            found = meanings_of_field(label, part, ledger)
            if found and (values := _values(part, found, is_listed, ledger)):
                for value in values:
                    value.note += note
                ledger.add(THIS_PAGE, found, values, part, said, Rule.FRONTMATTER)
            if part.links or (ledger.page.numbers and text.isdigit()):
                linked.append(part.after(f"{label.replace('_', ' ')}: "))
                if not found or found[0].relation not in ledger.schema.relations:
                    read_record_statements(linked[-1], ledger.page, ledger, is_status=label_key(label) == "status")
            elif label_key(label) == "status":
                read_record_statements(part, ledger.page, ledger, is_status=True)
    return linked


def preamble_fields(parts: list[Part]) -> list[Field]:
    """The `Key: value` lines of a code block that opens a record, which is how mail-style headers are kept."""
    block = next((part for part in parts[:2] if part.kind is Kind.CODE), None)
    lines = block.text[:4000].split("\n") if block else []
    found = [(at, _PREAMBLE_LINE.match(line)) for at, line in enumerate(lines) if line.strip()]
    fields = [Field(field[1], field[2].strip(), block.line + at) for at, field in found if field and block]
    return fields if len(fields) > 1 and 2 * len(fields) > len(found) else []


def meanings_of_field(label: str, value: Part, ledger: Ledger) -> tuple[Meaning, ...]:
    """A key that the schema does not know is a relation of its own name, if its value is links."""
    key = label_key(label)
    if found := meanings(label, ledger.page, ledger.schema):
        return found
    is_links = bool(value.links) and all(link.ref.form not in (Form.NUMBER, Form.URL) for link in value.links)
    if is_links and value.links[0].start == 0 and key and key not in _DESCRIBING_KEYS and key not in _NAMING_KEYS:
        return (Meaning(key),)
    return ()


def _values(part: Part, found: tuple[Meaning, ...], is_listed: bool, ledger: Ledger) -> list[Value]:
    """A plain value may be one name, whatever its punctuation, and an item of a list is never more than one."""
    values = ledger.values(part, found, any_case=True)
    if part.links or not values or values[0].ref.form is not Form.VALUE or "(" in part.text:
        return values
    whole = Value(Ref(Form.VALUE, part.text), 0, len(part.text))
    if values[0].ref == whole.ref or len(part.text) > LONGEST_NAME or doubt_in(values[0].note):
        return values
    is_annotated = bool(values[0].note) or "@" in part.text  # "Ila Marsh <ila@example.org>"
    return [whole, *(values[:1] if is_listed and is_annotated else () if is_listed else values)]


def _flatten(label: str, value: Any, is_listed: bool = False) -> Iterator[tuple[str, str, str, bool]]:
    """Each piece of text in a field, with its label, its note and whether it is an item of a list."""
    if isinstance(value, str):
        if value.strip():
            yield label, value.strip(), "", is_listed
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(label, item, True)
    elif isinstance(value, dict):
        keyed = {label_key(key): inner for key, inner in value.items()}
        is_relations = label_key(label) in ("relations", "relationships")
        is_group = label_key(label) in WORDING.field_groups
        target = next((keyed[key] for key in _TARGET_KEYS if key in keyed), None)
        if target is None and is_listed and not is_relations:  # `- company: Tolvex` under `employment`
            target = next(iter(keyed.values()), None)
        if target is None or (is_group and not is_relations):
            for key, inner in value.items():
                yield from _flatten(key if is_group else f"{label} {key}", _as_links(inner) if is_relations else inner)
            return
        if is_relations:
            label, target = text_of(keyed.get("type") or keyed.get("relation")) or label, _as_links(target)
        for _, text, _, _ in _flatten(label, target):
            yield label, text, _note(keyed), True


def _as_links(value: Any) -> Any:
    """Under `relations:` every value names a page."""
    if isinstance(value, list):
        return [_as_links(item) for item in value]
    return f"[[{value}]]" if isinstance(value, str) and value and "[" not in value else value


def _note(keyed: dict[str, Any]) -> str:
    notes = []
    for key, value in keyed.items():
        if text := text_of(value):
            if key in WORDING.since_columns or key in WORDING.until_columns:
                is_open = text.lower() in ("false", "no", "null", "present", "now", "~")
                notes += [] if is_open else [f"{'since' if key in WORDING.since_columns else 'until'} {text}"]
                notes += ["ended"] if key == "ended" and not is_open else []
            elif key in WORDING.detail_columns and key != "type":
                notes.append(text)
    return "; ".join(notes)


def _as_part(text: str, line: int) -> Part:
    part = Part(Kind.PARAGRAPH, line, text)
    if whole := _WHOLE_WIKILINK.fullmatch(text):
        part.text = whole[2] or whole[1]
        part.links = [Link(0, len(part.text), wikilink_ref(whole[1]) or ELSEWHERE)]
    elif _PAGE_PATH.fullmatch(text) and ("/" in text or " " not in text):
        part.links = [Link(0, len(text), wikilink_ref(text) or ELSEWHERE)]
    else:
        if "[" in text and (parts := read_parts("\\\n".join(["x", " ".join(text.split())]), line)):
            part = parts[0].cut(2)
            part.line = line
        link_citations(part)
    return part
