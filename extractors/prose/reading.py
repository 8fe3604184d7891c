"""From a page's blocks to claims: which sentences to read, and what to make of the cues found in them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from msgspec import structs

from extractors.blocks import Block
from extractors.model import Claim, Ref, Stance, Strength
from extractors.prose.clauses import PAGE, Clause, Parse
from extractors.prose.context import Context
from extractors.prose.finder import find_sites
from extractors.prose.history import with_consequences
from extractors.prose.lexicon import lexicon_for
from extractors.prose.presence import is_record, witnesses
from extractors.prose.referents import Sentence
from extractors.prose.screening import screen_for
from extractors.prose.senses import is_explained_away, is_named
from extractors.prose.sentences import sentence_spans
from extractors.prose.sites import End, Site
from extractors.prose.stance import PAST, doubt
from extractors.prose.tenure import Timer
from extractors.schema import Schema

PRESENCE_RULE = "presence"
_ARRIVAL_RULE = "arrival"
_WITNESSING = (PRESENCE_RULE, _ARRIVAL_RULE)

_MAX_PAIRS = 200
_MAX_QUOTE = 400


def prose_claims(blocks: list[Block], schema: Schema, day_first: bool | None) -> list[Claim]:
    """The claims that one page's blocks make, in reading order."""
    if not blocks:
        return []
    context = Context(blocks, lexicon_for(schema), day_first)
    screen = screen_for(context.lexicon)
    claims: list[Claim] = []
    for block in blocks:
        witnessed = _witnessed_relations(block.subject.type, schema)
        line, counted = block.line, 0
        is_witnessed = bool(witnessed) and is_record(block)
        for sentence in _sentences(context, block):
            found = _stated(sentence) if screen.admits(sentence) else []
            if is_witnessed and screen.may_witness(sentence):
                found += _witnessed(sentence, witnessed)
            if found:
                line += block.text.count("\n", counted, sentence.start)
                counted = sentence.start
                quote = " ".join(sentence.text.split())[:_MAX_QUOTE]
                for claim in _distinct(found) if len(found) > 1 else found:
                    claim.line, claim.text = line + claim.line, quote
                    claims.append(claim)
    return with_consequences(_without_absentees(claims), schema) if claims else claims


def _sentences(context: Context, block: Block) -> list[Sentence]:
    sentences: list[Sentence] = []
    text, links = block.text, block.links[::-1]
    previous = first = None
    unlinked = 2  # how many sentences in a row have had no link
    for start, end in sentence_spans(block):
        inside = []
        while links and links[-1].start < end:
            link = links.pop()
            if link.start < link.end <= end:
                inside.append(link)
        previous = Sentence(context, block, start, text[start:end], inside, previous, first, unlinked < 2)
        first, unlinked = first or previous, 0 if inside else unlinked + 1
        sentences.append(previous)
    return sentences


def _stated(sentence: Sentence) -> list[Claim]:
    claims: list[Claim] = []
    for site in find_sites(sentence):
        if 0 < len(site.holders) * len(site.others) <= _MAX_PAIRS and not is_explained_away(sentence, site):
            for holder, other in product(site.holders, site.others):
                claims += _claims(sentence, site, holder, other)
    return claims


def _claims(sentence: Sentence, site: Site, holder: End, other: End) -> Iterator[Claim]:
    pairs = [(one, two) for one in _refs(sentence, holder) for two in _refs(sentence, other) if one != two]
    relation = sentence.context.lexicon.schema.relations[site.cue.relation]
    is_loose = site.cue.loose or holder.loose or other.loose
    if not pairs or (is_loose and is_named(sentence, holder if site.cue.inverse else other, relation.not_named)):
        return
    parse, cue, date = sentence.parse, site.cue, sentence.block.date
    clause = site.own_clause or holder.clause or _acting_on(parse, site)
    ends = (holder.at, PAGE if other.sentence else other.at)
    timer = Timer(sentence, site, clause, max(ends))
    held = timer.period() if relation.can_end else timer.moment()
    reason = doubt(parse, site, clause, ends[1], can_end=relation.can_end)
    if not (reason or relation.can_end or relation.sources) and timer.is_over():
        reason = PAST  # such an edge has no end to record, and would read as current
    for one, two in pairs:
        source, target = (two, one) if cue.inverse else (one, two)
        yield Claim(
            source,
            cue.relation,
            target,
            line=sentence.text.count("\n", 0, parse.chunks[site.at].start),
            text="",
            rule=f"{holder.rule} + {other.rule}",
            strength=Strength.HINT if held.is_inferred else Strength.PROSE,
            stance=Stance.WITHHELD if reason else Stance.ASSERTED,
            reason=reason or "",
            needs_types=is_loose,
            since=held.tenure.since,
            until=held.tenure.until,
            ended=held.tenure.ended,
            as_of=date,
        )


def _acting_on(parse: Parse, site: Site) -> Clause | None:
    """The clause that decides whether its object holds: "gave up her stake in", "may put her money into"."""
    clause = site.clause
    if clause is None or site.cue.kind != "noun" or clause.verb != site.start - 1:
        return None
    verb = parse.chunks[clause.verb].word
    return clause if "stopping" in verb.marks or (site.cue.loose and verb.verb_cues) else None


def _refs(sentence: Sentence, end: End) -> list[Ref]:
    return (end.sentence or sentence).refs(end.at)


@lru_cache(maxsize=64)
def _witnessed_relations(node_type: str, schema: Schema) -> list[str]:
    return [name for name, each in schema.relations.items() if each.presence and node_type in each.targets]


def _witnessed(sentence: Sentence, relations: list[str]) -> Iterator[Claim]:
    page = sentence.block.subject.ref
    for at, reason, is_stated in witnesses(sentence):
        chunk = sentence.parse.chunks[at]
        if chunk.ref and chunk.ref != page:
            stance = Stance.WITHHELD if reason else Stance.ASSERTED
            line = sentence.text.count("\n", 0, chunk.start)
            rule = _ARRIVAL_RULE if is_stated else PRESENCE_RULE
            for relation in relations:
                yield Claim(chunk.ref, relation, page, line, "", rule, Strength.HINT, stance, reason, True)


def _distinct(claims: list[Claim]) -> list[Claim]:
    """One claim for each thing that a sentence says, firm if any of its wordings is."""
    kept: dict[tuple[object, ...], Claim] = {}
    for claim in claims:
        key = (claim.source, claim.relation, claim.target, claim.stance, claim.since, claim.until, claim.ended)
        if key not in kept or kept[key].rule == PRESENCE_RULE or (kept[key].needs_types and not claim.needs_types):
            kept[key] = claim
    return list(kept.values())


def _without_absentees(claims: list[Claim]) -> list[Claim]:
    """Someone said to be absent was not there, however much of the talk is theirs."""
    seen = [claim for claim in claims if claim.rule in _WITNESSING]
    absent = {(claim.source, claim.target): claim.reason for claim in seen if claim.stance is Stance.WITHHELD}
    return [
        structs.replace(claim, stance=Stance.WITHHELD, reason=absent[claim.source, claim.target])
        if claim.rule in _WITNESSING and (claim.source, claim.target) in absent
        else claim
        for claim in claims
    ]
