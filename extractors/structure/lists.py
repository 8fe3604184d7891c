"""Items, and paragraphs of names, as values of the heading or label that stands over them."""

from extractors.parts import Kind, Part
from extractors.passages import one_line
from extractors.structure.labels import grouped, meanings
from extractors.structure.ledger import Ledger
from extractors.structure.lines import Labelled
from extractors.structure.outline import Placed
from extractors.structure.records import read_record_statements
from extractors.structure.rules import Rule
from extractors.structure.values import takes_all

_LONGEST_NOTE_IN_A_PARAGRAPH = 40


def read_listed(placed: Placed, labelled: list[Labelled], ledger: Ledger) -> bool:
    """Claim the values that a part lists. True if that leaves nothing for other rules."""
    part, parent, schema = placed.part, placed.parent, ledger.schema
    label, senses = placed.section.heading.text, placed.section.lists
    if parent and not parent.opens_entry:
        group = parent.part.text.rstrip(": ")
        own = meanings(group, placed.node, schema) if not parent.part.links and parent.describes_node else ()
        label, senses = (parent.part.text, own) if own or not senses else (label, grouped(senses, group, schema))
    if not senses:
        return part.kind is Kind.ITEM and label.endswith(":") and _continues(label, part, placed, ledger)
    if placed.decided or (placed.section.entry_type and placed.node.anchor):
        return False
    if labelled and labelled[0].start == 0 and labelled[0].value.links and not part.opening_link:
        if meanings(labelled[0].label, placed.node, schema):
            return False
        senses, part = grouped(senses, labelled[0].label, schema, is_role=True), labelled[0].value
    values = ledger.values(part, senses, strict=True)
    if part.kind is Kind.PARAGRAPH and any(len(value.note) > _LONGEST_NOTE_IN_A_PARAGRAPH for value in values):
        return False
    for value in values if placed.date != placed.section.date else ():
        value.note += f"; since {placed.date}"
    said = f"{one_line(label).rstrip(':')}: {placed.whole.text}"
    ledger.add(placed.node.ref, senses, values, part, said, Rule.LIST, placed.section.date)
    return takes_all(values, part) and not all(sense.typed for sense in senses)


def _continues(label: str, item: Part, placed: Placed, ledger: Ledger) -> bool:
    """An item that completes a sentence such as "This record is superseded by:"."""
    return bool(item.links) and read_record_statements(item.after(f"{one_line(label)} "), placed.node, ledger)
