"""The edges that were gained, lost and ended between two commits."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw
from msgspec import Struct

from graphsvc.index import database
from graphsvc.index.graph import Graph
from graphsvc.index.indexer import Indexer
from graphsvc.records import Edge
from graphsvc.service.core import Service
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.history import find_revision, operation_log
from graphsvc.service.past import Past
from graphsvc.vault.revisions import Revision

# Past this many pages, winding the index itself back would keep writers waiting, so a copy is used.
_MOST_PAGES_IN_PLACE = 100
_REMOVALS_FOR_A_READ = 3  # reading a page in takes about as long as removing this many
_MOST_ROWS = 100


class EdgeDiff(Struct):
    """`changed` edges have other dates, or have begun again. `pages` are those whose text differs."""

    pages: list[str]
    gained: list[Edge]
    lost: list[Edge]
    ended: list[Edge]
    changed: list[Edge]


def diff_edges(service: Service, before: str | None, after: str) -> EdgeDiff:
    """With no `before`, what the one commit did. Both sides are read with today's settings."""
    vault = service.workspace.vault
    work_trees = vault.layout.work_trees()
    if after == "HEAD" and service.grant.read != EVERY_PAGE:  # the latest commit may be one that is hidden
        after = next((operation.commit for operation in operation_log(service, limit=1).operations), after)
    new = find_revision(service, after, work_trees)
    old = find_revision(service, before, [new.work_tree]) if before else new.parent()
    edited = _shown(service, {slug for slug in sorted(old.unlike(new.id)) if old.version(slug) != new.version(slug)})
    if not edited:
        return EdgeDiff([], [], [], [], [])
    with _wound_back(service, old, work_trees, edited) as db:
        pages = _indexed(db, edited)
        db.execute("SAVEPOINT earlier")
        touched = Indexer(db, new, service.config, service.grant.read).update(edited, remember_edges=True).touched
        pages |= _indexed(db, edited)
        later = _by_ends(Graph(db, service.config, {}).edges(touched).values())
        db.execute("ROLLBACK TO earlier")
        earlier = _by_ends(Graph(db, service.config, {}).edges(touched).values())
    diff = EdgeDiff(sorted(pages), [], [edge for ends, edge in earlier.items() if ends not in later], [], [])
    for ends, edge in later.items():
        if ends not in earlier:
            diff.gained.append(edge)
        elif edge.periods != earlier[ends].periods:
            (diff.ended if edge.ended and not earlier[ends].ended else diff.changed).append(edge)
    return diff


def as_markdown(diff: EdgeDiff) -> str:
    """A comment for a pull request."""
    groups = {"gained": diff.gained, "lost": diff.lost, "ended": diff.ended, "changed": diff.changed}
    counts = ", ".join(f"{len(edges)} {name}" for name, edges in groups.items() if edges)
    lines = [f"## Edges: {counts or 'no change'}"]
    for name, edges in groups.items():
        if edges:
            lines += [
                "",
                f"### {name.capitalize()}",
                "",
                "| From | Relation | To | When | Evidence |",
                "|---" * 5 + "|",
            ]
            lines += map(_row, edges[:_MOST_ROWS])
            lines += ["", f"And {len(edges) - _MOST_ROWS} more."] * (len(edges) > _MOST_ROWS)
    return "\n".join(lines) + "\n"


def _row(edge: Edge) -> str:
    evidence = "".join(f"{_code(each.text)} ({_code(f'{each.page}:{each.line}')})" for each in edge.evidence[:1])
    return f"| {_code(edge.source)} | {_code(edge.type)} | {_code(edge.target)} | {edge.timing} | {evidence} |"


def _code(text: str) -> str:
    """In a code span, page text can be no link, image or mention of a person."""
    text = " ".join(text.split()).replace("|", "\\|")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


@contextmanager
def _wound_back(service: Service, old: Revision, work_trees: list[Path], edited: set[str]) -> Iterator[apsw.Connection]:
    """The caller's index as it would be at a commit, in a transaction that is thrown away.

    Pages that git has never held stay as they are now.
    """
    with service.workspace.vault.log.reading() as log:
        head, latest = log.latest(old.work_tree)
    committed_since = old.unlike(head) | edited

    def survey(graph: Graph) -> tuple[set[str], set[str]]:
        """The pages that must be wound back, and those that stay."""
        indexed = dict(graph.db.execute("SELECT slug, digest FROM files"))
        suspects = committed_since.union(slug for slug, version in latest.items() if indexed.get(slug) != version)
        differing = (slug for slug in sorted(_shown(service, suspects)) if old.version(slug) != indexed.get(slug))
        outdated = {slug for slug in differing if _holder(old, slug, work_trees) == old.work_tree}
        return outdated, indexed.keys() - outdated

    with ExitStack() as stack:
        with service.reading() as graph:
            outdated, kept = survey(graph)
            in_place = len(outdated) + len(edited) <= _MOST_PAGES_IN_PLACE
            if not in_place:
                db = stack.enter_context(_scratch_index(service))
                _fill(db, service, graph, kept if len(kept) * _REMOVALS_FOR_A_READ < len(outdated) else None)
        if in_place:
            now, _ = stack.enter_context(service.index.supposing({}))
            db, outdated = now.db, outdated if now.generation == graph.generation else survey(now)[0]
        Indexer(db, old, service.config, service.grant.read).update(outdated)
        yield db


@contextmanager
def _scratch_index(service: Service) -> Iterator[apsw.Connection]:
    with (
        TemporaryDirectory(prefix="diff-", dir=service.workspace.vault.state_folder()) as scratch,
        closing(database.connect(Path(scratch, "index.sqlite"), writable=True)) as db,
    ):
        db.pragma("journal_mode", "memory")
        db.pragma("synchronous", "off")
        yield db


def _fill(db: apsw.Connection, service: Service, graph: Graph, only: set[str] | None) -> None:
    """With a copy of the graph, or with `only` a few of its pages, read again. A transaction is left open."""
    if only is None:
        with db.backup("main", graph.db, "main") as backup:
            backup.step()
    else:
        database.create_tables(db, database.fingerprint_of(service.config))
    db.execute("BEGIN")
    Indexer(db, service.workspace.vault, service.config, service.grant.read).update(only or ())


def _holder(revision: Revision, slug: str, work_trees: list[Path]) -> Path | None:
    """The innermost repository round a page. Pages of other repositories stay as they are now."""
    path = str(revision.layout.path_of(slug))
    return max((top for top in work_trees if path.startswith(f"{top}/")), default=None)


def _shown(service: Service, slugs: set[str]) -> set[str]:
    if service.grant.read.private:
        return set(filter(service.grant.read.covers, slugs))
    with service.workspace.vault.log.reading() as log:
        return set(filter(Past(service, log).shows_page, slugs))


def _indexed(db: apsw.Connection, slugs: set[str]) -> set[str]:
    query = "SELECT slug FROM nodes WHERE slug IN (SELECT value FROM json_each(?))"
    return {slug for (slug,) in db.execute(query, (database.json_list(slugs),))}


def _by_ends(edges: Iterable[Edge]) -> dict[tuple[str, str, str], Edge]:
    return dict(sorted(((edge.source, edge.type, edge.target), edge) for edge in edges))
