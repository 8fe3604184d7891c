"""Each claim that a page makes, and why it did or did not become an edge."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from extractors.model import Claim, Form, Ref, Stance
from extractors.schema import UNTYPED, Relation
from graphsvc.errors import InvalidInput, NotAllowed
from graphsvc.index import claims
from graphsvc.index.graph import Graph, NodeRow
from graphsvc.index.judge import Outcome
from graphsvc.index.loading import read_page
from graphsvc.index.lookup import Candidate, Lookup
from graphsvc.index.naming import NameKind
from graphsvc.index.resolve import Resolver
from graphsvc.records import Edge
from graphsvc.service.core import MAX_LISTED_EDGES, Service
from graphsvc.vault.files import check_size

MAX_CLAIMS = 2000


class Explained(Struct):
    """`source` and `target` are slugs, or names as written where they mean no single page.

    `outcome` is `edge`, `denial`, `denied`, `covered` (a link beside a typed edge), `outweighed`, `withheld`,
    `missing`, `ambiguous`, `wrong_types` or `loop`.
    """

    line: int
    text: str
    rule: str
    source: str
    type: str
    target: str
    outcome: str
    reason: str
    candidates: list[str] = []  # the pages that an ambiguous name fits
    since: str | None = None
    until: str | None = None
    ended: bool = False


class Explanation(Struct):
    """For unsaved text, the three lists of edges say what saving it would do."""

    slug: str
    title: str
    type: str
    role: str
    entries: list[str]
    claims: list[Explained]
    total_claims: int
    warnings: list[str]
    edges_added: list[Edge] = []
    edges_removed: list[Edge] = []
    edges_changed: list[Edge] = []


class Stored(NamedTuple):
    """A claim as the index holds it, with the page that makes it."""

    id: int
    claim: Claim
    outcome: str
    source: int | None
    target: int | None
    page: Candidate


def explain(service: Service, slug: str) -> Explanation:
    with service.reading() as graph:
        unreadable = graph.db.execute("SELECT message FROM warnings WHERE slug = ? AND unreadable", (slug,)).get
        if unreadable:
            raise InvalidInput(f"{slug} is not indexed: {unreadable}")
        return _explanation(graph, slug)


def explain_draft(service: Service, slug: str, data: bytes) -> Explanation:
    """As if `data` were saved under `slug`. Nothing is written."""
    service.workspace.vault.check_slug(slug)
    check_size(slug, len(data))
    is_private = read_page(slug, data, service.config).private
    if not service.grant.read.covers(slug) or (is_private and not service.grant.read.private):
        raise NotAllowed(f"You could not read such a page at {slug!r}. Choose a slug that your token covers.")
    with service.index.supposing({slug: data}) as (graph, changes):
        explanation = _explanation(graph, slug)
    explanation.edges_added = changes.added[:MAX_LISTED_EDGES]
    explanation.edges_removed = changes.removed[:MAX_LISTED_EDGES]
    explanation.edges_changed = changes.changed[:MAX_LISTED_EDGES]
    return explanation


def stored_claims(graph: Graph, condition: str, values: tuple[int | str, ...] = ()) -> Iterator[Stored]:
    """The claims that meet an SQL condition, in no set order."""
    rows = graph.db.execute(
        "SELECT claims.id, claim, outcome, source, target, nodes.id, slug, type, type_known, role FROM claims"
        f" CROSS JOIN nodes ON nodes.id = claims.id >> {claims.POSITION_BITS} WHERE {condition}",
        values,
    )
    for claim_id, claim, outcome, source, target, *page in rows:
        yield Stored(
            claim_id, claims.decode_claim(claim), outcome, source, target, Candidate._make([*page, NameKind.PATH])
        )


def _explanation(graph: Graph, slug: str) -> Explanation:
    node = graph.node(slug)
    page = graph.node(node.page)
    made = list(stored_claims(graph, "claims.id BETWEEN ? AND ?", claims.claim_ids(page.id)))
    if node != page:
        made = [each for each in made if node.id in (each.source, each.target)]
    made.sort(key=lambda each: (each.claim.line, each.id))
    explainer = Explainer(graph)
    entries = graph.db.execute("SELECT slug FROM nodes WHERE page = ?1 AND slug != ?1 ORDER BY line, slug", (slug,))
    notes = graph.db.execute("SELECT line, message FROM warnings WHERE slug = ? ORDER BY 1, 2", (page.slug,))
    return Explanation(
        slug,
        node.title,
        node.type,
        node.role,
        [entry for (entry,) in entries],
        [explainer.explain(each) for each in made[:MAX_CLAIMS]],
        len(made),
        [f"{page.slug}:{line}: {message}" for line, message in notes],
    )


class Explainer:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._resolver = Resolver(Lookup(graph.db), graph.config)

    def explain(self, stored: Stored) -> Explained:
        claim = stored.claim
        nodes = self._graph.nodes(filter(None, (stored.source, stored.target)))
        source = nodes[stored.source].slug if stored.source else as_written(claim.source)
        target = nodes[stored.target].slug if stored.target else as_written(claim.target)
        explained = Explained(claim.line, claim.text, claim.rule, source, claim.relation, target, stored.outcome, "")
        explained.since, explained.until, explained.ended = claim.since, claim.until, claim.ended
        if stored.outcome == Outcome.RESOLVED:
            explained.outcome, explained.reason = self._pooled(stored)
        elif claim.stance is Stance.WITHHELD:
            explained.outcome, explained.reason = Outcome.WITHHELD, claim.reason
        elif stored.outcome == Outcome.LOOP:
            explained.reason = "both ends are the same page"
        elif stored.outcome == Outcome.WRONG_TYPES:
            explained.reason = self._misfit(claim, [nodes[end] for end in (stored.source, stored.target) if end])
        else:
            ref, explained.candidates = self.unresolved(stored)
            explained.reason = f"no page is called {as_written(ref)!r}"
            if explained.candidates:
                explained.reason = f"{as_written(ref)!r} fits {', '.join(explained.candidates)}: link it by its path"
        return explained

    def unresolved(self, stored: Stored) -> tuple[Ref, list[str]]:
        """The end that means no single page, and the pages that it fits."""
        claim = stored.claim
        ends = zip((claim.source, claim.target), self._end_types(claim), strict=True)
        fitting = [(ref, self._resolver.resolve(ref, stored.page, types)) for ref, types in ends]
        ref, found = min(fitting, key=lambda end: (len(end[1]) == 1, len(end[1])))
        return ref, [each.slug for each in found[:10]]

    def _pooled(self, stored: Stored) -> tuple[str, str]:
        claim, pair = stored.claim, claims.pair_key(stored.source or 0, stored.target or 0)
        if claim.stance is Stance.DENIED:
            return "denial", "it removes this edge, whoever states it"
        rows = list(self._graph.db.execute("SELECT source, type, target, evidence FROM edges WHERE pair = ?", (pair,)))
        triple = (stored.source, claim.relation, stored.target)
        if any(
            row[:3] == triple or (claim.relation != UNTYPED and stored.id in msgspec.json.decode(row[3]))
            for row in rows
        ):
            return "edge", ""
        others = sorted(stored_claims(self._graph, "pair = ?", (pair,)), key=lambda each: (each.page.slug, each.id))
        for other in others:
            if other.claim.stance is Stance.DENIED and (other.source, other.claim.relation, other.target) == triple:
                return "denied", f"it is denied at {other.page.slug}:{other.claim.line}"
        typed = ", ".join(sorted({row[1] for row in rows} - {UNTYPED}))
        if claim.relation == UNTYPED:
            return "covered", f"the two are joined by {typed}"
        return "outweighed", f"other statements about the two count for more{f', and give {typed}' if typed else ''}"

    def _end_types(self, claim: Claim) -> list[tuple[str, ...]]:
        relation = self._graph.schema.relations.get(claim.relation, Relation())
        return [claim.source_types or relation.sources, claim.target_types or relation.targets]

    def _misfit(self, claim: Claim, ends: list[NodeRow]) -> str:
        allowed = self._end_types(claim)
        misfits = [end for end, types in zip(ends, allowed, strict=True) if types and end.type not in types]
        facts = " and ".join(f"{end.slug} is of type {end.type}" for end in misfits or ends)
        if not misfits:
            return f"this wording does not mean {claim.relation} where {facts}"
        sources, targets = (" or ".join(types) or "any type" for types in allowed)
        return f"{claim.relation} runs from {sources} to {targets}, but {facts}"


def as_written(ref: Ref) -> str:
    return f"{ref.name}#{ref.anchor}" if ref.anchor and ref.form is not Form.SELF else ref.name or "this page"
