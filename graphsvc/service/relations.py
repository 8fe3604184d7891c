"""Stating, ending, denying and retyping edges by writing lines of Markdown."""

import re
from typing import NamedTuple

from extractors.model import Claim, Form, Ref, Stance
from extractors.names import field_key
from extractors.schema import UNTYPED, Relation
from extractors.statements import statement_line
from extractors.structure.rules import Rule
from graphsvc.editing.fields import field_value, set_field
from graphsvc.editing.sections import append_statement
from graphsvc.errors import InvalidInput, NotFound
from graphsvc.index import claims
from graphsvc.index.graph import Graph, no_such_page
from graphsvc.records import Edge, Period
from graphsvc.service.drafts import Drafts

# A statement with nothing of its author's beside it: no remark, tag or timeline date.
_BARE = re.compile(r"\s*[-*+] (?:\[\[[^\]]*\]\] )?\w+ \[\[[^\]]*\]\](?: \((?>(?:since|until|ended|to|[\d ,-])*)\))?\s*")


class Triple(NamedTuple):
    source: str
    type: str
    target: str

    def __str__(self) -> str:
        return " ".join(self)


def page_of(slug: str) -> str:
    return slug.partition("#")[0]


def find_edge(graph: Graph, triple: Triple) -> Edge | None:
    source, target = graph.find(triple.source), graph.find(triple.target)
    return next(iter(graph.edges([(source.id, triple.type, target.id)] if source and target else []).values()), None)


class Corrections:
    """Writes each correction on one page, and takes back the statements on any page that would contradict it."""

    def __init__(self, drafts: Drafts, graph: Graph) -> None:
        self.stated: dict[Triple, Period] = {}
        self._drafts = drafts
        self._graph = graph
        self._homes: dict[Triple, set[str]] = {}  # where this batch has written, which the index does not know yet

    def state(self, triple: Triple, page: str, period: Period) -> None:
        self.check(triple)
        if period.since and period.until and period.until + "~" < period.since:
            raise InvalidInput(f"until: {period.until} is before the start, {period.since}.")
        statements = self._statements(triple, page)
        own = [claim for other, claim in statements if other == page and claim.stance is Stance.ASSERTED]
        if period == Period():  # saying it again must not lose the start that is known
            period = next((_period(claim) for claim in own if not claim.ended and not claim.until), period)
        for other, claim in statements:
            is_vague_end = _period(claim) == Period(ended=True)
            if claim.stance is Stance.DENIED or is_vague_end or (other == page and _is_restated(claim, period)):
                self._withdraw(other, claim)
        self._write(triple, page, period)

    def end(self, triple: Triple, page: str, until: str | None) -> None:
        declared = self._graph.schema.relations.get(triple.type)
        if declared and not declared.can_end:
            raise InvalidInput(f"type: {triple.type} cannot end. If the edge is wrong, deny it.")
        self.state(triple, page, Period(self._periods(triple)[-1].since, until, ended=True))

    def deny(self, triple: Triple, page: str) -> None:
        self._check_names(triple)
        for other, claim in self._statements(triple, page):
            if other == page:
                self._withdraw(other, claim)
        self._write(triple, page, None)

    def retype(self, triple: Triple, page: str, new_type: str) -> None:
        periods = self._periods(triple)
        self.deny(triple, page)
        declared = self._graph.schema.relations.get(new_type)
        for period in periods if not declared or declared.can_end else [Period(periods[0].since)]:
            self.state(triple._replace(type=new_type), page, period)

    def supersede(self, old: str, new: str) -> None:
        names = [name for name, relation in self._graph.schema.relations.items() if relation.succession]
        if not names:
            raise InvalidInput("No relation of this vault's schema has `succession = true`. Declare one.")
        if self._leads_to(old, names[0], new):
            raise InvalidInput(f"{old} has already taken the place of {new}. Deny that edge first.")
        self.state(Triple(new, names[0], old), page_of(old), Period())
        if old == page_of(old):
            with self._drafts.editing(old) as document:
                if field_value(document, "status") is not None:
                    set_field(document, "status", "superseded")

    def check(self, triple: Triple) -> None:
        """Refuse a statement that could give no edge."""
        types = self._check_names(triple)
        declared = self._graph.schema.relations.get(triple.type, Relation())
        ends = zip((triple.source, triple.target), types, (declared.sources, declared.targets), strict=True)
        for slug, known, allowed in ends:
            if known and allowed and known not in allowed:
                raise InvalidInput(
                    f"{triple}: {slug} is a {known}, and that end of {triple.type} must be a {' or '.join(allowed)}."
                )

    def _check_names(self, triple: Triple) -> list[str | None]:
        """Returns the type of each end, where it is known."""
        if not triple.type or triple.type != field_key(triple.type):
            raise InvalidInput(f"type: {triple.type[:80]!r} cannot be a relation. Write its name in snake_case.")
        if triple.source == triple.target:
            raise InvalidInput(f"{triple.source} cannot be related to itself.")
        return [self._known_type(slug) for slug in (triple.source, triple.target)]

    def _known_type(self, slug: str) -> str | None:
        page, _, anchor = slug.partition("#")
        if page in self._drafts and self._drafts.get(page) is not None:
            nodes = self._drafts.extract(page).nodes
            row = next(((node.type, node.type_known) for node in nodes if node.anchor == anchor), None)
        else:
            row = self._graph.db.execute("SELECT type, type_known FROM nodes WHERE slug = ?", (slug,)).get
        if row is None or (page in self._drafts and self._drafts.get(page) is None):
            raise no_such_page(slug)
        return row[0] if row[1] else None

    def _periods(self, triple: Triple) -> list[Period]:
        if triple in self.stated:
            return [self.stated[triple]]
        if edge := find_edge(self._graph, triple):
            return edge.periods
        raise NotFound(f"There is no edge {triple}. State it, with its dates if it is over.")

    def _leads_to(self, start: str, relation: str, goal: str) -> bool:
        query = (
            "WITH RECURSIVE reached (id) AS (SELECT id FROM nodes WHERE slug = ?1"
            " UNION SELECT target FROM reached JOIN edges ON source = id AND type = ?2)"
            " SELECT 1 FROM reached JOIN nodes USING (id) WHERE slug = ?3 AND slug != ?1"
        )
        return bool(self._graph.db.execute(query, (start, relation, goal)).get)

    def _write(self, triple: Triple, page: str, period: Period | None) -> None:
        source = None if triple.source == page and len(self._drafts.extract(page).nodes) == 1 else triple.source
        with self._drafts.editing(page) as document:
            append_statement(document, _line(source, triple.type, triple.target, period))
        self._homes.setdefault(triple, set()).add(page)
        self.stated.pop(triple, None)
        if period and triple.type != UNTYPED:
            self.stated[triple] = period

    def _statements(self, triple: Triple, home: str) -> list[tuple[str, Claim]]:
        """The lines that state or deny the triple, from the bottom of each page up."""
        spellings: dict[str, set[tuple[str, str]]] = {page: set() for page in (home, *self._homes.get(triple, ()))}
        source, target = self._graph.find(triple.source), self._graph.find(triple.target)
        if source and target:
            rows = self._graph.db.execute(
                f"SELECT slug, claim FROM claims JOIN nodes ON nodes.id = claims.id >> {claims.POSITION_BITS}"
                " WHERE pair = ? AND source = ?",
                (claims.pair_key(source.id, target.id), source.id),
            )
            for page, encoded in rows:
                if (claim := claims.decode_claim(encoded)).rule == Rule.STATEMENT:
                    spellings.setdefault(page, set()).add(_ends(page, claim))
        return [
            (page, claim)
            for page, known in sorted(spellings.items())
            if self._drafts.get(page) is not None
            for claim in sorted(self._drafts.extract(page).claims, key=lambda claim: -claim.line)
            if (claim.rule, claim.relation) == (Rule.STATEMENT, triple.type)
            and _ends(page, claim) in {(triple.source, triple.target), *known}
        ]

    def _withdraw(self, page: str, claim: Claim) -> None:
        """A denial always goes, and the rest of its line is stated again. A statement goes only if it is bare."""
        others = [
            _line(_spelling(page, each.source), each.relation, _spelling(page, each.target), _stated_period(each))
            for each in self._drafts.extract(page).claims
            if (each.line, each.rule) == (claim.line, Rule.STATEMENT) and each != claim
        ]
        with self._drafts.editing(page) as document:
            if claim.stance is Stance.DENIED or _BARE.fullmatch(document.line(claim.line)):
                document.replace(claim.line, claim.line + 1, others)


def _line(source: str | None, relation: str, target: str, period: Period | None) -> str:
    """No period makes it a denial."""
    if period is None:
        return statement_line(relation, target, source=source, denied=True)
    return statement_line(relation, target, source=source, since=period.since, until=period.until, ended=period.ended)


def _is_restated(claim: Claim, period: Period) -> bool:
    """Whether the claim is about the same stint. Other stints stay."""
    if claim.since:
        return claim.since == period.since
    return not claim.until or (period.ended and not period.since)


def _period(claim: Claim) -> Period:
    return Period(claim.since, claim.until, claim.ended)


def _stated_period(claim: Claim) -> Period | None:
    return None if claim.stance is Stance.DENIED else _period(claim)


def _ends(page: str, claim: Claim) -> tuple[str, str]:
    return _spelling(page, claim.source), _spelling(page, claim.target)


def _spelling(page: str, ref: Ref) -> str:
    name = page if ref.form is Form.SELF or not ref.name else ref.name
    return f"{name}#{ref.anchor}" if ref.anchor else name
