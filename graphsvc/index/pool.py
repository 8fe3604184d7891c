"""From all the claims about one pair of nodes to the edges between them."""

from typing import NamedTuple

from extractors.model import Claim, Stance
from extractors.schema import UNTYPED, Schema
from graphsvc.records import Period


class Statement(NamedTuple):
    """A claim with its ends resolved, in the relation's direction."""

    id: int
    page: str
    source: int
    target: int
    claim: Claim


class Pooled(NamedTuple):
    source: int
    type: str
    target: int
    periods: list[Period]  # oldest first
    evidence: list[int]  # statement ids, best first


def pool(statements: list[Statement], schema: Schema) -> list[Pooled]:
    """`statements` come by page and position. Ids only tell things apart: the result must not depend on their order."""
    groups: dict[tuple[int, str, int], list[Statement]] = {}
    for statement in statements:
        triple = (statement.source, statement.claim.relation, statement.target)
        groups.setdefault(triple, []).append(statement)
        if declared := schema.relations.get(statement.claim.relation):
            for implied in declared.implies:
                groups.setdefault((statement.source, implied, statement.target), []).append(statement)
    edges = [
        Pooled(*triple, [_period(group)], [each.id for each in sorted(group, key=lambda each: -each.claim.strength)])
        for triple, group in groups.items()
        if all(each.claim.stance is not Stance.DENIED for each in group)
    ]
    return [edge for edge in edges if edge.type != UNTYPED] or edges


def _period(group: list[Statement]) -> Period:
    claims = [each.claim for each in group]
    return Period(
        min((claim.since for claim in claims if claim.since), default=None),
        max((claim.until for claim in claims if claim.until), default=None),
        any(claim.ended for claim in claims),
    )
