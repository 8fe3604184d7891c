"""The untyped claim that every link makes."""

from extractors.links import ELSEWHERE
from extractors.model import Claim, Node, Ref, Strength
from extractors.parts import Part
from extractors.passages import sentence_at
from extractors.schema import UNTYPED
from extractors.structure.outline import Placed
from extractors.structure.rules import Rule


def mention_claims(page: Node, fields: list[Part], outline: list[Placed]) -> list[Claim]:
    """One claim for each page that a node links, at its first link, and one more for each dated entry that does."""
    linked = [(page, part, 0) for part in fields]
    for placed in outline:
        part = placed.part if placed.opens_entry and not placed.whole.cells else placed.whole
        if part.links or part.cells:
            linked.append((placed.node, part, part.line if placed.date else 0))
    claims: dict[tuple[str, Ref, int], Claim] = {}
    for node, whole, entry in linked:
        for part in whole.cells or [whole]:
            line, counted = part.line, 0
            for link in part.links:
                if link.ref is not ELSEWHERE and (key := (node.anchor, link.ref, entry)) not in claims:
                    line += part.text.count("\n", counted, link.start)
                    counted = link.start
                    said = sentence_at(whole.text) if whole.cells else sentence_at(part.text, link.start, link.end)
                    claims[key] = Claim(node.ref, UNTYPED, link.ref, line, said, Rule.LINK, Strength.HINT)
    return list(claims.values())
