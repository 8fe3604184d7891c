"""Whether a claim may take part in an edge: its names must resolve, and the ends' types must allow it."""

from enum import StrEnum
from typing import NamedTuple

from extractors.model import Claim, Stance
from extractors.schema import Relation, Schema
from graphsvc.index.lookup import Candidate
from graphsvc.index.resolve import Resolver

_UNDECLARED = Relation()


class Outcome(StrEnum):
    RESOLVED = "resolved"
    WITHHELD = "withheld"
    MISSING = "missing"
    AMBIGUOUS = "ambiguous"
    WRONG_TYPES = "wrong_types"
    LOOP = "loop"


class Verdict(NamedTuple):
    """The ends are in the relation's direction. Only a resolved claim is pooled."""

    outcome: Outcome
    source: int | None
    target: int | None


def judge(claim: Claim, page: Candidate, resolver: Resolver, schema: Schema) -> Verdict:
    relation = schema.relations.get(claim.relation, _UNDECLARED)
    sources = resolver.resolve(claim.source, page, relation.sources)
    targets = resolver.resolve(claim.target, page, relation.targets)
    if len(sources) != 1 or len(targets) != 1:
        outcome = Outcome.AMBIGUOUS if sources and targets else Outcome.MISSING
        return Verdict(outcome, _only(sources), _only(targets))
    source, target = sources[0], targets[0]
    if source.id == target.id:
        return Verdict(Outcome.LOOP, source.id, target.id)
    if claim.stance is Stance.WITHHELD:
        return Verdict(Outcome.WITHHELD, source.id, target.id)
    if _fits(source, relation.sources, claim) and _fits(target, relation.targets, claim):
        return Verdict(Outcome.RESOLVED, source.id, target.id)
    if claim.reversible and _fits(target, relation.sources, claim) and _fits(source, relation.targets, claim):
        return Verdict(Outcome.RESOLVED, target.id, source.id)
    return Verdict(Outcome.WRONG_TYPES, source.id, target.id)


def _only(found: list[Candidate]) -> int | None:
    return found[0].id if len(found) == 1 else None


def _fits(node: Candidate, types: tuple[str, ...], claim: Claim) -> bool:
    return not types or node.type in types or not (node.type_known or claim.needs_types)
