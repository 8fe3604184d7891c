"""Checks that hold claims against each other: cycles, conflicts, and summaries that no timeline bears out."""

from collections import defaultdict
from collections.abc import Iterator

from extractors.model import Stance
from extractors.names import name_words
from extractors.schema import UNTYPED
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.judge import Outcome
from graphsvc.index.when import decode_periods
from graphsvc.service.explain import Stored, stored_claims
from graphsvc.service.findings import MOST_RELATED, Finding, Kind


def cycles(graph: Graph) -> Iterator[Finding]:
    names = [name for name, relation in graph.schema.relations.items() if relation.succession]
    query = "SELECT source, type, target FROM edges WHERE type IN (SELECT value FROM json_each(?))"
    triples = list(graph.db.execute(query, (json_list(names),)))
    if len(triples) < 2:
        return
    import networkx

    successions = networkx.DiGraph([(source, target, {"type": name}) for source, name, target in triples])
    for members in networkx.strongly_connected_components(successions):
        if len(members) > 1:
            links = successions.subgraph(members).edges(data=True)
            inside = [(source, link["type"], target) for source, target, link in links]
            edge = min(graph.edges(inside).values(), key=lambda edge: (edge.source, edge.target))
            slugs = sorted(node.slug for node in graph.nodes(members).values())[:MOST_RELATED]
            message = f"{edge.type} runs in a circle through {', '.join(slugs)}, so none of them is current"
            yield Finding(Kind.CYCLE, edge.evidence[0].page, edge.evidence[0].line, message, related=slugs)


def conflicts(graph: Graph) -> Iterator[Finding]:
    """Statements about one pair that cannot both be true now."""
    contested = (
        "pair IN (SELECT pair FROM edges WHERE periods IS NOT NULL"
        " UNION SELECT pair FROM claims WHERE pair IS NOT NULL GROUP BY pair HAVING min(source) != max(source))"
    )
    groups: dict[tuple[int | None, str, int | None], list[Stored]] = defaultdict(list)
    for each in stored_claims(graph, contested):
        if each.claim.relation != UNTYPED and each.claim.stance is Stance.ASSERTED:
            groups[each.source, each.claim.relation, each.target].append(each)
    for group in groups.values():
        group.sort(key=lambda each: (each.page.slug, each.id))
    for (source, name, target), group in groups.items():
        relation = graph.schema.relations.get(name)
        open_claims = [each for each in group if not (each.claim.ended or each.claim.as_of or each.claim.since)]
        if relation is None or not open_claims:
            continue
        stated, rival, reason = open_claims[0], None, ""
        opposite = [each for each in groups.get((target, name, source), ()) if not each.claim.ended]
        endings = [each for each in group if each.claim.ended and _is_apart(each, stated)]
        endings.sort(key=lambda each: (each.claim.until is None, -each.claim.strength))
        if opposite and relation.targets and (stated.page.slug, stated.id) < (opposite[0].page.slug, opposite[0].id):
            rival, reason = opposite[0], "has it the other way round"
        elif endings and _has_ended(graph, source, name, target):
            rival, reason = endings[0], "says that it has ended"
        if rival and source and target:
            nodes = graph.nodes([source, target])
            triple = f"{nodes[source].slug} {name} {nodes[target].slug}"
            message = f"says that {triple}, but {rival.page.slug}:{rival.claim.line} {reason}"
            yield Finding(Kind.CONFLICT, stated.page.slug, stated.claim.line, message, related=[rival.page.slug])


def _is_apart(one: Stored, other: Stored) -> bool:
    return (one.page.id, one.claim.line) != (other.page.id, other.claim.line)


def _has_ended(graph: Graph, *triple: int | str | None) -> bool:
    periods = graph.db.execute("SELECT periods FROM edges WHERE source = ? AND type = ? AND target = ?", triple).get
    return decode_periods(periods)[-1].ended


def unsupported_claims(graph: Graph) -> Iterator[Finding]:
    timelines = dict(graph.db.execute("SELECT node, timeline_line FROM details WHERE timeline_line IS NOT NULL"))
    for page, timeline in timelines.items():
        made = list(stored_claims(graph, "claims.id BETWEEN ? AND ?", claims.claim_ids(page)))
        if not made:
            continue
        borne_out = {end for each in made if each.claim.line > timeline for end in (each.source, each.target)} | {page}
        events = graph.db.execute("SELECT text FROM events WHERE page = ? AND line > ?", (page, timeline))
        words = f" {name_words(' '.join(text for (text,) in events))} "
        for each in made:
            if each.outcome != Outcome.RESOLVED or each.claim.relation == UNTYPED or not (each.source and each.target):
                continue
            triple = (each.source, each.claim.relation, each.target)
            others = graph.nodes({each.source, each.target} - borne_out).values()
            edge = graph.edges([triple]).get(triple) if others else None
            if edge is None or all(f" {name_words(node.title)} " in words for node in others):
                continue
            about_pair = stored_claims(graph, "pair = ?", (claims.pair_key(each.source, each.target),))
            if not any(other.claim.line > timelines.get(other.page.id, other.claim.line) for other in about_pair):
                borne_out |= {each.source, each.target}  # one finding for each page that the summary names
                message = f"no timeline entry bears out that {edge.source} {edge.type} {edge.target}"
                yield Finding(Kind.UNSUPPORTED, each.page.slug, each.claim.line, message)
