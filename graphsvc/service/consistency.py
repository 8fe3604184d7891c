"""Checks that hold claims against each other: cycles, conflicts, and summaries that no timeline bears out."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from extractors.model import Stance
from extractors.names import name_words
from extractors.schema import UNTYPED
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.judge import Outcome
from graphsvc.service.explain import Stored, stored_claims
from graphsvc.service.findings import MOST_RELATED, Finding, Kind

_LISTED = "IN (SELECT value FROM json_each(?))"


def cycles(graph: Graph) -> Iterator[Finding]:
    names = [name for name, relation in graph.schema.relations.items() if relation.succession]
    triples = list(
        graph.db.execute(f"SELECT source, type, target FROM edges WHERE type {_LISTED}", (json_list(names),))
    )
    if not _has_cycle(triples):
        return
    import networkx  # which takes longer than all the checks of most vaults

    successions = networkx.DiGraph([(source, target, {"type": name}) for source, name, target in triples])
    for members in networkx.strongly_connected_components(successions):
        if len(members) > 1:
            links = successions.subgraph(members).edges(data=True)
            inside = [(source, link["type"], target) for source, target, link in links]
            edge = min(graph.edges(inside).values(), key=lambda edge: (edge.source, edge.target))
            slugs = sorted(node.slug for node in graph.nodes(members).values())[:MOST_RELATED]
            message = f"{edge.type} runs in a circle through {', '.join(slugs)}, so none of them is current"
            yield Finding(Kind.CYCLE, edge.evidence[0].page, edge.evidence[0].line, message, related=slugs)


def _has_cycle(triples: list[Triple]) -> bool:
    order = TopologicalSorter[int]()
    for source, _, target in triples:
        order.add(source, target)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def conflicts(graph: Graph) -> Iterator[Finding]:
    """Statements about one pair that cannot both be true now."""
    directed = [name for name, relation in graph.schema.relations.items() if relation.targets]
    both_ways = set(
        graph.db.execute(
            f"SELECT source, type, target FROM edges AS one WHERE type {_LISTED} AND EXISTS"
            " (SELECT 1 FROM edges WHERE target = one.source AND type = one.type AND source = one.target)",
            (json_list(directed),),
        )
    )
    ended = set(
        graph.db.execute(
            "SELECT source, type, target FROM edges"
            " WHERE periods ->> '$[#-1].ended' AND json_array_length(evidence) > 1"
        )
    )
    for triple in both_ways | ended:
        source, name, target = triple
        group = _asserting(graph, source, name, target) if name in graph.schema.relations else []
        stated = next((each for each in group if not (each.claim.ended or each.claim.as_of or each.claim.since)), None)
        if stated is None:
            continue
        reversed_ = _asserting(graph, target, name, source) if triple in both_ways else []
        opposite = next((each for each in reversed_ if not each.claim.ended), None)
        endings = [each for each in group if each.claim.ended and _is_apart(each, stated)]
        if opposite and _order(stated) < _order(opposite):
            rival, reason = opposite, "has it the other way round"
        elif endings and triple in ended:
            rival = min(endings, key=lambda each: (each.claim.until is None, -each.claim.strength))
            reason = "says that it has ended"
        else:
            continue
        nodes = graph.nodes([source, target])
        said = f"{nodes[source].slug} {name} {nodes[target].slug}"
        message = f"says that {said}, but {rival.page.slug}:{rival.claim.line} {reason}"
        yield Finding(Kind.CONFLICT, stated.page.slug, stated.claim.line, message, related=[rival.page.slug])


def _asserting(graph: Graph, source: int, name: str, target: int) -> list[Stored]:
    made = stored_claims(graph, "pair = ? AND source = ?", (claims.pair_key(source, target), source))
    return sorted(
        (each for each in made if (each.claim.relation, each.claim.stance) == (name, Stance.ASSERTED)), key=_order
    )


def _order(stored: Stored) -> tuple[str, int]:
    return stored.page.slug, stored.id


def _is_apart(one: Stored, other: Stored) -> bool:
    return (one.page.id, one.claim.line) != (other.page.id, other.claim.line)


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
