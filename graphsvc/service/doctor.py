"""What is wrong with a vault, or worth a look, with file and line."""

import codecs
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from extractors.model import Claim, Form, Role, Stance, Strength
from extractors.names import name_key
from extractors.schema import UNTYPED
from graphsvc.index import claims
from graphsvc.index.graph import Graph
from graphsvc.index.judge import Outcome
from graphsvc.service.consistency import conflicts, cycles, unsupported_claims
from graphsvc.service.core import Changes, Service
from graphsvc.service.explain import Explainer, Stored, as_written, stored_claims
from graphsvc.service.findings import FAULTS, MOST_RELATED, Finding, Kind
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.replication import sync_conflicts

DEFAULT_LIMIT = 100
_LINKS = (Form.WIKILINK, Form.PATH)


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
        found = {**graph.cached("doctor", graph.generation, lambda: _findings(graph))}
        if unsupported or kind is Kind.UNSUPPORTED:
            found[Kind.UNSUPPORTED] = sorted(unsupported_claims(graph), key=_place)
    found[Kind.UNREADABLE] = found[Kind.UNREADABLE] + _skipped(service)
    found[Kind.SYNC_CONFLICT] = _sync_conflicts(service)
    counts = {each: len(findings) for each, findings in found.items() if findings}
    listed = [finding for each in counts if kind in (None, each) for finding in found[each][:limit]]
    faults = sum(len(found[each]) for each in FAULTS)
    return Checkup(not faults, faults, counts, listed)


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


def _findings(graph: Graph) -> dict[Kind, list[Finding]]:
    found: dict[Kind, list[Finding]] = {kind: [] for kind in Kind}
    unjoined = stored_claims(
        graph,
        "outcome IN (?, ?, ?) AND role != ?",
        (Outcome.MISSING, Outcome.AMBIGUOUS, Outcome.WRONG_TYPES, Role.TEMPLATE),
    )
    written = sorted(filter(_is_deliberate, unjoined), key=lambda each: (each.page.slug, each.claim.line, each.id))
    checks = (_warnings(graph), cycles(graph), _misfits(graph, written), conflicts(graph), _orphans(graph))
    for finding in [*sorted(chain(*checks), key=_place), *_wanted(written)]:
        found[finding.kind].append(finding)
    return found


def _is_deliberate(stored: Stored) -> bool:
    """Most claims that give no edge are guesses about prose, which no finding is about."""
    claim = stored.claim
    if stored.outcome == Outcome.WRONG_TYPES:
        return _is_stated(claim)
    return claim.strength is Strength.STRUCTURED or claim.source.form in _LINKS or claim.target.form in _LINKS


def _is_stated(claim: Claim) -> bool:
    return claim.strength is Strength.STRUCTURED and claim.stance is Stance.ASSERTED and not claim.needs_types


def _warnings(graph: Graph) -> Iterator[Finding]:
    for slug, line, message, unreadable in graph.db.execute("SELECT slug, line, message, unreadable FROM warnings"):
        kind = (
            Kind.UNREADABLE if unreadable else Kind.FRONTMATTER if message.startswith("frontmatter") else Kind.WARNING
        )
        yield Finding(kind, slug, line, message)


def _skipped(service: Service) -> list[Finding]:
    """Files and folders that never became pages. Nobody can tell whose they are, so only a full grant hears of them."""
    skipped = service.workspace.vault.skipped if service.grant.read == EVERY_PAGE else {}
    printable = {name.encode(errors="replace").decode(): reason for name, reason in skipped.items()}
    return [Finding(Kind.UNREADABLE, name.removesuffix(".md"), 0, reason) for name, reason in sorted(printable.items())]


def _sync_conflicts(service: Service) -> list[Finding]:
    remedy = "was changed here and on the remote: merge {} into it, then delete that file"
    return [Finding(Kind.SYNC_CONFLICT, each.slug, 1, remedy.format(each.copy)) for each in sync_conflicts(service)]


def _wanted(unjoined: list[Stored]) -> list[Finding]:
    """Each name that links ask for and no page has, the most wanted first."""
    wanting: dict[str, list[tuple[str, Stored]]] = defaultdict(list)
    for each in unjoined:
        for ref, end in ((each.claim.source, each.source), (each.claim.target, each.target)):
            is_stated = each.claim.strength is Strength.STRUCTURED and ref.form is Form.NUMBER
            if each.outcome == Outcome.MISSING and end is None and (ref.form in _LINKS or is_stated):
                wanting[name_key(ref.name.lstrip("./"))].append((ref.name, each))
    findings = []
    for (name, first), *others in wanting.values():
        pages = list(dict.fromkeys([first.page.slug, *(each.page.slug for _, each in others)]))
        message = f"no page is called {name!r}" + (f", and {len(pages)} pages link it" if len(pages) > 1 else "")
        findings.append(
            (-len(pages), Finding(Kind.WANTED, first.page.slug, first.claim.line, message, name, pages[:MOST_RELATED]))
        )
    return [finding for _, finding in sorted(findings, key=lambda ranked: (ranked[0], _place(ranked[1])))]


def _misfits(graph: Graph, unjoined: list[Stored]) -> Iterator[Finding]:
    """Links and fields that fit several pages, and fields whose pages have the wrong types."""
    explainer, seen = Explainer(graph), set()
    for each in unjoined:
        claim, is_stated = each.claim, _is_stated(each.claim)
        if each.outcome == Outcome.WRONG_TYPES:
            yield Finding(Kind.WRONG_TYPES, each.page.slug, claim.line, explainer.explain(each).reason)
        elif each.outcome == Outcome.AMBIGUOUS and (is_stated or claim.relation == UNTYPED):
            ref, candidates = explainer.unresolved(each)
            if (is_stated or ref.form in _LINKS) and (each.page.id, ref) not in seen and not _is_settled(graph, each):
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
