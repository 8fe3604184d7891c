"""What is wrong with a vault, or worth a look, with file and line."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from extractors.model import Form, Role, Stance, Strength
from extractors.names import name_key, name_words
from extractors.schema import UNTYPED
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.judge import Outcome
from graphsvc.index.when import decode_periods
from graphsvc.service.core import Changes, Service
from graphsvc.service.explain import Explainer, Stored, as_written, stored_claims
from graphsvc.service.replication import sync_conflicts

DEFAULT_LIMIT = 100
_MOST_RELATED = 20


class Kind(StrEnum):
    UNREADABLE = "unreadable"
    FRONTMATTER = "frontmatter"
    SYNC_CONFLICT = "sync_conflict"
    CYCLE = "cycle"
    AMBIGUOUS = "ambiguous"
    CONFLICT = "conflict"
    WRONG_TYPES = "wrong_types"
    WARNING = "warning"
    WANTED = "wanted"
    UNSUPPORTED = "unsupported"
    ORPHAN = "orphan"


# With any of these the graph lacks something that its pages say, or cannot tell what is current.
FAULTS = frozenset([Kind.UNREADABLE, Kind.FRONTMATTER, Kind.SYNC_CONFLICT, Kind.CYCLE, Kind.AMBIGUOUS])


class Finding(Struct):
    kind: Kind
    page: str
    line: int
    message: str
    name: str = ""  # that is wanted or ambiguous
    related: list[str] = []  # other pages: those that want a name, fit it, or make up a cycle
    fault: bool = False


class Checkup(Struct):
    """`ok` means no faults. `counts` are totals, and `findings` holds the first `limit` of each kind."""

    ok: bool
    faults: int
    counts: dict[Kind, int]
    findings: list[Finding]


def doctor(
    service: Service, *, unsupported: bool = False, limit: int = DEFAULT_LIMIT, kind: Kind | None = None
) -> Checkup:
    """With `unsupported`, also the claims above a timeline that nothing in a timeline bears out."""
    with service.reading() as graph:
        findings = [*graph.cached("doctor", graph.generation, lambda: _findings(graph))]
        if unsupported or kind is Kind.UNSUPPORTED:
            findings += sorted(_unsupported(graph), key=_place)
    findings += _sync_conflicts(service)
    counts, listed = Counter[Kind](), []
    for finding in sorted(findings, key=lambda finding: list(Kind).index(finding.kind)):
        counts[finding.kind] += 1
        finding.fault = finding.kind in FAULTS
        if counts[finding.kind] <= limit and kind in (None, finding.kind):
            listed.append(finding)
    faults = sum(counts[each] for each in FAULTS)
    return Checkup(not faults, faults, dict(counts), listed)


def repair_frontmatter(service: Service) -> list[str]:
    """Rewrite broken frontmatter as it is already being read, in one commit. Returns the pages that changed."""
    from extractors.header import repair_header

    with service.reading() as graph:
        broken = sorted({finding.page for finding in _warnings(graph) if finding.kind is Kind.FRONTMATTER})

    def repairs() -> Changes:
        changes = {}
        for slug in filter(service.grant.write.covers, broken):
            data = service.read_file(slug) or b""
            mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
            if (repaired := mark + repair_header(data.decode("utf-8-sig")).encode()) != data:
                changes[slug] = repaired
        return changes

    return sorted(service.write(repairs, "Repair frontmatter").etags) if repairs() else []


def _place(finding: Finding) -> tuple[str, int, str]:
    return finding.page, finding.line, finding.message


def _findings(graph: Graph) -> list[Finding]:
    unjoined = sorted(
        stored_claims(graph, "pair IS NULL AND outcome != ? AND role != ?", (Outcome.LOOP, Role.TEMPLATE)),
        key=lambda each: (each.page.slug, each.claim.line, each.id),
    )
    found = [*_warnings(graph), *_cycles(graph), *_misfits(graph, unjoined), *_conflicts(graph), *_orphans(graph)]
    return sorted(found, key=_place) + _wanted(unjoined)


def _warnings(graph: Graph) -> Iterator[Finding]:
    for slug, line, message, unreadable in graph.db.execute("SELECT slug, line, message, unreadable FROM warnings"):
        kind = (
            Kind.UNREADABLE if unreadable else Kind.FRONTMATTER if message.startswith("frontmatter") else Kind.WARNING
        )
        yield Finding(kind, slug, line, message)


def _sync_conflicts(service: Service) -> list[Finding]:
    remedy = "was changed here and on the remote: merge {} into it, then delete that file"
    return [Finding(Kind.SYNC_CONFLICT, each.slug, 1, remedy.format(each.copy)) for each in sync_conflicts(service)]


def _wanted(unjoined: list[Stored]) -> list[Finding]:
    """Each name that links ask for and no page has, the most wanted first."""
    wanting: dict[str, list[tuple[str, Stored]]] = defaultdict(list)
    for each in unjoined:
        for ref, end in ((each.claim.source, each.source), (each.claim.target, each.target)):
            is_stated = each.claim.strength is Strength.STRUCTURED and ref.form is Form.NUMBER
            if (
                each.outcome == Outcome.MISSING
                and end is None
                and (ref.form in (Form.WIKILINK, Form.PATH) or is_stated)
            ):
                wanting[name_key(ref.name.lstrip("./"))].append((ref.name, each))
    findings = []
    for (name, first), *others in wanting.values():
        pages = list(dict.fromkeys([first.page.slug, *(each.page.slug for _, each in others)]))
        message = f"no page is called {name!r}" + (f", and {len(pages)} pages link it" if len(pages) > 1 else "")
        findings.append(
            (-len(pages), Finding(Kind.WANTED, first.page.slug, first.claim.line, message, name, pages[:_MOST_RELATED]))
        )
    return [finding for _, finding in sorted(findings, key=lambda ranked: (ranked[0], _place(ranked[1])))]


def _misfits(graph: Graph, unjoined: list[Stored]) -> Iterator[Finding]:
    """Links and fields that fit several pages, and fields whose pages have the wrong types."""
    explainer, seen = Explainer(graph), set()
    for each in unjoined:
        claim = each.claim
        is_stated = claim.strength is Strength.STRUCTURED and claim.stance is Stance.ASSERTED and not claim.needs_types
        if each.outcome == Outcome.WRONG_TYPES and is_stated:
            yield Finding(Kind.WRONG_TYPES, each.page.slug, claim.line, explainer.explain(each).reason)
        elif each.outcome == Outcome.AMBIGUOUS and (is_stated or claim.relation == UNTYPED):
            ref, candidates = explainer.unresolved(each)
            is_link = ref.form in (Form.WIKILINK, Form.PATH)
            if (is_stated or is_link) and (each.page.id, ref) not in seen and not _is_settled(graph, each):
                seen.add((each.page.id, ref))
                reason = explainer.explain(each).reason
                yield Finding(Kind.AMBIGUOUS, each.page.slug, claim.line, reason, as_written(ref), candidates)


def _is_settled(graph: Graph, link: Stored) -> bool:
    """Whether the relation that a link stands in has told which page it means."""
    first, last = claims.claim_ids(link.page.id)
    near = stored_claims(graph, "claims.id BETWEEN ? AND ? AND pair IS NOT NULL", (first, min(last, first + 500)))
    return link.claim.relation == UNTYPED and any(
        link.claim.target in (each.claim.source, each.claim.target) for each in near
    )


def _cycles(graph: Graph) -> Iterator[Finding]:
    names = [name for name, relation in graph.schema.relations.items() if relation.succession]
    query = "SELECT source, type, target FROM edges WHERE type IN (SELECT value FROM json_each(?))"
    triples = list(graph.db.execute(query, (json_list(names),)))
    if len(triples) < 2:
        return
    import networkx

    successions = networkx.DiGraph([(source, target, {"type": name}) for source, name, target in triples])
    for members in networkx.strongly_connected_components(successions):
        if len(members) > 1:
            inside = [
                (source, name, target) for source, target, name in successions.subgraph(members).edges.data("type")
            ]
            edge = min(graph.edges(inside).values(), key=lambda edge: (edge.source, edge.target))
            slugs = sorted(node.slug for node in graph.nodes(members).values())[:_MOST_RELATED]
            message = f"{edge.type} runs in a circle through {', '.join(slugs)}, so none of them is current"
            yield Finding(Kind.CYCLE, edge.evidence[0].page, edge.evidence[0].line, message, related=slugs)


def _conflicts(graph: Graph) -> Iterator[Finding]:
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
        endings = [each for each in group if each.claim.ended]
        if opposite and relation.targets and (stated.page.slug, stated.id) < (opposite[0].page.slug, opposite[0].id):
            rival, reason = opposite[0], "has it the other way round"
        elif endings and _has_ended(graph, source, name, target):
            rival, reason = endings[0], "says that it has ended"
        if rival and source and target:
            nodes = graph.nodes([source, target])
            triple = f"{nodes[source].slug} {name} {nodes[target].slug}"
            message = f"says that {triple}, but {rival.page.slug}:{rival.claim.line} {reason}"
            yield Finding(Kind.CONFLICT, stated.page.slug, stated.claim.line, message, related=[rival.page.slug])


def _has_ended(graph: Graph, *triple: int | str | None) -> bool:
    periods = graph.db.execute("SELECT periods FROM edges WHERE source = ? AND type = ? AND target = ?", triple).get
    return decode_periods(periods)[-1].ended


def _orphans(graph: Graph) -> Iterator[Finding]:
    """Being listed in a catalogue is not being linked."""
    rows = graph.db.execute(
        "SELECT page FROM nodes WHERE role = ?1 GROUP BY page HAVING NOT max("
        " EXISTS (SELECT 1 FROM edges JOIN nodes AS other ON other.id = target"
        "  WHERE source = nodes.id AND other.role = ?1 AND other.page != nodes.page)"
        " OR EXISTS (SELECT 1 FROM edges JOIN nodes AS other ON other.id = source"
        "  WHERE target = nodes.id AND other.role = ?1 AND other.page != nodes.page))",
        (Role.CONTENT,),
    )
    return (Finding(Kind.ORPHAN, slug, 1, "no edge joins it to another page") for (slug,) in rows)


def _unsupported(graph: Graph) -> Iterator[Finding]:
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
