"""From all the claims about one pair of nodes to the edges between them."""

from msgspec import Struct

from extractors.model import Claim, Stance
from extractors.schema import UNTYPED, Schema
from graphsvc.index.periods import first_date, periods_of
from graphsvc.records import Period

_Triple = tuple[int, str, int]


class Statement(Struct, gc=False):
    """A claim with its ends resolved, in the relation's direction."""

    id: int
    page: str
    source: int
    target: int
    claim: Claim


class Pooled(Struct, gc=False):
    source: int
    type: str
    target: int
    periods: list[Period]  # oldest first
    evidence: list[int]  # statement ids, best first


def pool(statements: list[Statement], schema: Schema) -> list[Pooled]:
    """`statements` come by page and position. Ids only tell things apart: the result must not depend on their order."""
    stated: dict[_Triple, list[Statement]] = {}
    denied = set()
    for statement in statements:
        triple = (statement.source, statement.claim.relation, statement.target)
        if statement.claim.stance is Stance.DENIED:
            denied.add(triple)
        else:
            stated.setdefault(triple, []).append(statement)
    implied: dict[_Triple, list[Statement]] = {}
    for (source, relation, target), group in stated.items():
        declared = schema.relations.get(relation)
        for name in declared.implies if declared and (source, relation, target) not in denied else ():
            implied.setdefault((source, name, target), []).extend(group)
    triples = [triple for triple in stated | implied if triple not in denied]
    typed = [triple for triple in triples if triple[1] != UNTYPED]
    return [_edge(triple, stated.get(triple, []), implied.get(triple, []), schema) for triple in typed or triples]


def _edge(triple: _Triple, stated: list[Statement], implied: list[Statement], schema: Schema) -> Pooled:
    declared = schema.relations.get(triple[1])
    claims = [each.claim for each in stated]
    if declared is None or declared.can_end:
        periods = periods_of(claims, [each.claim for each in implied])
    else:
        periods = [Period(first_date([each.claim for each in stated + implied]))]
    # What says how the edge stands today comes first: for one that has ended, its end.
    if len(stated) > 1:
        stated.sort(key=lambda each: (each.claim.ended != periods[-1].ended, -each.claim.strength))
    return Pooled(*triple, periods, [each.id for each in stated + implied])
