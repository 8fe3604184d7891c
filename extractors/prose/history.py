"""What a page's dated entries mean for the undated summary above them, which often goes stale."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from extractors.model import THIS_PAGE, Claim, Ref, Stance, Strength
from extractors.names import name_key
from extractors.prose.referents import UNSAID_REF
from extractors.schema import Schema

_Ties = dict[str, dict[str, list[Claim]]]  # the claims about the page's subject, by relation and target


def with_consequences(claims: list[Claim], schema: Schema) -> list[Claim]:
    """Name the ties that entries leave unsaid ("Resigned."), and end those that a departure or a change ends."""
    ties: _Ties = defaultdict(lambda: defaultdict(list))
    said: list[Claim] = []
    unsaid: list[Claim] = []
    for claim in _with_returns(claims):
        (unsaid if UNSAID_REF in (claim.source, claim.target) else said).append(claim)
    for claim in said:
        if claim.source == THIS_PAGE and claim.stance is Stance.ASSERTED:
            ties[claim.relation][_key(claim.target)].append(claim)
    summarised = {name: _summarised(ties[name]) for name in {claim.relation for claim in unsaid}}
    for claim in unsaid:
        held = summarised[claim.relation] if claim.source == THIS_PAGE and claim.ended else []
        if len(held) == 1:
            said.append(named := replace(claim, target=held[0][0].target))
            if named.stance is Stance.ASSERTED:
                held[0].append(named)
    for name, relation in schema.relations.items():
        if name not in ties:
            continue
        if relation.one_at_a_time and len(ties[name]) > 1:
            said += _replaced(ties[name])
        if relation.also_ends and (departure := _departure(ties[name])):
            said += [end for other in relation.also_ends for end in _ended_by(departure, departure.until, ties[other])]
    return said


def _with_returns(claims: list[Claim]) -> list[Claim]:
    """In "left Tolvex but later rejoined" no date orders the two, so the end is made to count for less."""
    returns = {
        (claim.line, claim.source, claim.relation, claim.target)
        for claim in claims
        if claim.rule.endswith("earlier object") and not (claim.ended or claim.since or claim.reason)
    }
    return [
        replace(claim, strength=Strength.HINT)
        if claim.ended and (claim.line, claim.source, claim.relation, claim.target) in returns
        else claim
        for claim in claims
    ]


def _key(ref: Ref) -> str:
    return name_key(ref.stem)


def _summarised(targets: dict[str, list[Claim]]) -> list[list[Claim]]:
    """The claims about each target that the summary gives as current, in words that fit no other relation."""
    current = [claims for claims in targets.values() if any(not claim.ended and not claim.as_of for claim in claims)]
    firm = [claims for claims in current if not all(claim.needs_types for claim in claims)]
    return firm or current


def _latest(claims: list[Claim]) -> str:
    return max((claim.since or claim.as_of or "" for claim in claims if not claim.ended), default="")


def _departure(targets: dict[str, list[Claim]]) -> Claim | None:
    """The entry that ends the one tie which the summary still gives, if the subject has not come back since."""
    held = _summarised(targets)
    if len(held) != 1:
        return None
    ends = [claim for claim in held[0] if claim.ended and claim.until and claim.as_of]
    last = max(ends, key=lambda claim: claim.until or "", default=None)
    return last if last and _latest(held[0]) <= (last.until or "") else None


def _replaced(targets: dict[str, list[Claim]]) -> Iterator[Claim]:
    starts = [
        claim
        for claims in targets.values()
        for claim in claims
        if claim.since and claim.as_of and not claim.needs_types
    ]
    if newest := max(starts, key=lambda claim: claim.since or "", default=None):
        others = {key: claims for key, claims in targets.items() if key != _key(newest.target)}
        is_known = any(not claim.as_of and not claim.ended for claim in targets[_key(newest.target)])
        dated = {key: claims for key, claims in others.items() if _latest(claims)}
        yield from _ended_by(newest, newest.since, dated if is_known else others)


def _ended_by(cause: Claim, date: str | None, targets: dict[str, list[Claim]]) -> Iterator[Claim]:
    for claims in targets.values():
        if date and _latest(claims) < date and not any(claim.ended for claim in claims):
            yield replace(
                cause,
                relation=claims[0].relation,
                target=claims[0].target,
                rule="consequence",
                strength=Strength.PROSE,
                needs_types=all(claim.needs_types for claim in claims),
                since=None,
                until=date,
                ended=True,
            )
