"""Moving a page to another slug, with every link to it, in one commit."""

import os
import posixpath
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field

from msgspec import Struct

from extractors.model import Form, Node
from extractors.names import name_key
from graphsvc.editing.document import Document
from graphsvc.editing.fields import add_to_list, set_field
from graphsvc.errors import Conflict, GraphsvcError, InvalidInput
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.loading import read_page
from graphsvc.records import Edge
from graphsvc.service.core import MAX_LISTED_EDGES, Changes, Service
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.pages import check_version, get_page
from graphsvc.service.relinking import Move, Referrer
from graphsvc.vault import digest

_Edges = dict[tuple[str, str, str], Triple]  # by slugs


class Rename(Struct, forbid_unknown_fields=True):
    slug: str
    to: str
    dry_run: bool = False
    version: str | None = None


class Renamed(Struct):
    """`rewritten` are the pages whose links changed. The edges listed are those that differ by more than the slug."""

    slug: str
    to: str
    dry_run: bool
    commit: str | None
    etag: str
    rewritten: list[str]
    aliases: list[str]  # that the page has gained, so that names which were not rewritten keep resolving
    edges_added: list[Edge]
    edges_removed: list[Edge]
    warnings: list[str]


@dataclass
class _Plan:
    changes: dict[str, bytes | None] = field(default_factory=dict)
    rewritten: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    concerned: set[str] = field(default_factory=set)  # the pages whose claims may resolve differently


def rename(service: Service, request: Rename) -> Renamed:
    old, new = request.slug, request.to
    plan = _Plan()
    with ExitStack() as snapshots:
        earlier: list[Graph] = []

        def prepare() -> Changes:
            _check(service, request)
            service.index.catch_up([old, new])
            earlier.append(snapshots.enter_context(service.reading()))
            _make_plan(service, earlier[0], old, new, plan)
            return plan.changes

        commit = None
        if request.dry_run:
            later, _ = snapshots.enter_context(service.index.supposing(prepare()))
        else:
            commit = service.write(prepare, f"Rename {old} to {new}").commit
            try:
                later = snapshots.enter_context(service.reading())
            except GraphsvcError as error:
                later = earlier[0]
                plan.warnings.append(f"The rename is committed, but its edges are not known yet. {error}")
        before, after = (_edges_claimed_on(graph, plan.concerned | {new}, old, new) for graph in (*earlier, later))
        added, removed = _listed(later, after, before), _listed(earlier[0], before, after)
    if added or removed:
        plan.warnings.append("The new slug changes what some names mean. See edges_added and edges_removed.")
    etag = digest(plan.changes[new] or b"")
    return Renamed(old, new, request.dry_run, commit, etag, plan.rewritten, plan.aliases, added, removed, plan.warnings)


def _check(service: Service, request: Rename) -> None:
    check_version(request.slug, get_page(service, request.slug).data, request.version)
    if request.to == request.slug:
        raise InvalidInput(f"to: the page is already at {request.to!r}.")
    if request.to.endswith(".md") and not request.slug.endswith(".md"):
        raise InvalidInput(f"to: a slug has no .md. Write {request.to.removesuffix('.md')!r}.")
    for slug in (request.slug, request.to):
        service.check_writable(slug)
    if service.read_file(request.to) is not None:
        raise Conflict(f"{request.to} already exists. Choose another slug, or delete that page first.")


def _make_plan(service: Service, graph: Graph, old: str, new: str, plan: _Plan) -> None:
    def describe(data: bytes) -> bytes:
        """The moved page with what it would otherwise lose."""
        document = Document(new, data)
        for key, value in pinned.items():
            set_field(document, key, value)
        if plan.aliases:
            add_to_list(document, "aliases", plan.aliases)
        return document.data

    def move() -> Move:
        return Move(graph, old, new, read_page(new, describe(data), service.config))

    data = get_page(service, old).data
    page, moved = (read_page(slug, data, service.config) for slug in (old, new))
    was, will_be = page.nodes, moved.nodes
    pinned = _lost_with_the_path(was, will_be)
    if was[0].type_known and will_be[0].type_known and was[0].type != will_be[0].type:
        plan.warnings.append(
            f"The page's type comes from its folder, and changes from {was[0].type} to {will_be[0].type}."
        )
    moving = move()
    referrers = moving.referrers()
    is_scoped = (service.grant.read, service.grant.write) != (EVERY_PAGE, EVERY_PAGE)
    names = [old, posixpath.basename(old)] if is_scoped else []
    if page.claims != moved.claims:  # its own sentences call it by its file name
        names.append(posixpath.basename(old))
    plan.aliases = _missing([*names, *_bare_names(moving, referrers.values(), old)], will_be[0], new)
    if plan.aliases:
        moving = move()
        referrers = moving.referrers()
    plan.concerned.update(referrers)
    for slug in sorted(referrers):
        text = data if slug == old else service.read_file(slug)
        relinked = text and moving.relink(referrers[slug], text, lambda path: _has_file(service, path))
        if slug == old:
            plan.changes |= {old: None, new: describe(relinked or b"")}
        elif relinked != text and service.grant.write.covers(slug):
            plan.changes[slug] = relinked
        elif relinked != text:
            plan.warnings.append(f"{slug} is not rewritten, since you may not write it.")
            continue
        if relinked != text:
            plan.rewritten.append(new if slug == old else slug)


def _lost_with_the_path(was: list[Node], will_be: list[Node]) -> dict[str, str]:
    """What only the old folder or file name says of the page, as frontmatter."""
    old, new = was[0], will_be[0]
    lost = {
        "type": old.type if old.type_known and not new.type_known else None,
        "date": old.date if not new.date else None,
        "number": old.numbers[0].lstrip("#") if old.numbers and not new.numbers else None,
        "title": "Decision log" if len(will_be) < len(was) and "title" not in old.fields else None,
    }
    return {key: value for key, value in lost.items() if value}


def _bare_names(move: Move, referrers: Iterable[Referrer], old: str) -> list[str]:
    """The unlinked names that reach the page only by its file name. An alias keeps them without touching prose."""
    return sorted(
        use.ref.name
        for referrer in referrers
        for use, meant in move.broken(referrer)
        if meant.slug == old
        and use.ref.form in (Form.NAME, Form.VALUE)
        and name_key(use.ref.name) == name_key(posixpath.basename(old))
    )


def _missing(names: list[str], node: Node, slug: str) -> list[str]:
    """Those of the names that the page would not answer to."""
    known = {name_key(name) for name in (node.title, posixpath.basename(slug), *node.aliases)}
    return list({name_key(name): name for name in names if name_key(name) not in known}.values())


def _has_file(service: Service, path: str) -> bool:
    page = service.workspace.vault.layout.path_of(path)
    is_hidden = not service.grant.read.covers(path)  # taken to be there, so that the reply does not tell
    return not path.startswith("..") and (is_hidden or os.path.lexists(str(page).removesuffix(".md")))


def _edges_claimed_on(graph: Graph, pages: Collection[str], old: str, new: str) -> _Edges:
    """The edges between the ends of these pages' claims, with `old` spelled as `new`."""
    rows = graph.db.execute(
        "SELECT source, edges.type, target, sources.slug, targets.slug FROM edges"
        " CROSS JOIN nodes AS sources ON sources.id = source CROSS JOIN nodes AS targets ON targets.id = target"
        " WHERE pair IN (SELECT pair FROM json_each(?) AS chosen CROSS JOIN nodes ON slug = chosen.value"
        f" CROSS JOIN claims ON claims.id >= nodes.id << {claims.POSITION_BITS}"
        f" AND claims.id < (nodes.id + 1) << {claims.POSITION_BITS})",
        (json_list(pages),),
    )

    def moved(slug: str) -> str:
        return new + slug[len(old) :] if slug == old or slug.startswith(f"{old}#") else slug

    return {(moved(row[3]), row[1], moved(row[4])): row[:3] for row in rows}


def _listed(graph: Graph, edges: _Edges, others: _Edges) -> list[Edge]:
    triples = [edges[key] for key in sorted(edges.keys() - others.keys())[:MAX_LISTED_EDGES]]
    found = graph.edges(triples)
    return [found[triple] for triple in triples]
