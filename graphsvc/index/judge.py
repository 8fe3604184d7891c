"""Whether a claim may take part in an edge: its names must resolve, and the ends' types must allow it."""

from enum import StrEnum

from extractors.model import Claim, Form, Ref, Stance, Strength
from extractors.schema import DEFAULT_TYPE, UNTYPED, Relation, Schema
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


# With the source and the target, in the relation's direction. Only a resolved claim is pooled.
Verdict = tuple[Outcome, int | None, int | None]


def judge(claim: Claim, page: Candidate, resolver: Resolver, schema: Schema) -> Verdict:
    relation = schema.relations.get(claim.relation, _UNDECLARED)
    sources = resolver.resolve(claim.source, page, claim.source_types or relation.sources)
    targets = resolver.resolve(claim.target, page, claim.target_types or relation.targets)
    if claim.item_links and (restated := _restated_page(claim, page, resolver, schema)):
        # Its links are the meeting's, and what it says of the decision is that page's.
        heir = page if claim.relation == UNTYPED or relation.places_entries else restated
        item = Ref(Form.SELF, "", claim.item)
        sources, targets = [heir] if claim.source == item else sources, [heir] if claim.target == item else targets
    if len(sources) != 1 or len(targets) != 1:
        outcome = Outcome.AMBIGUOUS if sources and targets else Outcome.MISSING
        return outcome, _only(sources), _only(targets)
    source, target = sources[0], targets[0]
    if source.id == target.id:
        return Outcome.LOOP, source.id, target.id
    if claim.stance is Stance.WITHHELD:
        return Outcome.WITHHELD, source.id, target.id
    if claim.stance is Stance.DENIED or _fit(source, target, claim, relation, schema):
        return Outcome.RESOLVED, source.id, target.id
    if claim.reversible and _fit(target, source, claim, relation, schema):
        return Outcome.RESOLVED, target.id, source.id
    return Outcome.WRONG_TYPES, source.id, target.id


def _restated_page(claim: Claim, page: Candidate, resolver: Resolver, schema: Schema) -> Candidate | None:
    kinds = tuple(sorted(schema.records))
    for link in claim.item_links:
        found = resolver.resolve(link, page, kinds)
        if len(found) == 1 and found[0].type in kinds and found[0].slug.partition("#")[0] != page.slug:
            return found[0]
    return None


def _only(found: list[Candidate]) -> int | None:
    return found[0].id if len(found) == 1 else None


def _fit(source: Candidate, target: Candidate, claim: Claim, relation: Relation, schema: Schema) -> bool:
    """Against a structured claim, a type that the schema has no word on is no veto: a library can have an owner."""
    is_structured = claim.strength is Strength.STRUCTURED
    return (
        _fits(source, claim.source_types or relation.sources, claim, schema, lenient=claim.explicit)
        and _fits(target, claim.target_types or relation.targets, claim, schema, lenient=is_structured)
        and relation.admits(claim, source.type, target.type)
    )


def _fits(node: Candidate, types: tuple[str, ...], claim: Claim, schema: Schema, *, lenient: bool) -> bool:
    if not types or node.type in types:
        return True
    says_little = node.type == DEFAULT_TYPE or node.type not in schema.types
    return not claim.needs_types and (not node.type_known or (lenient and says_little))
