"""The catalogue and the operation log as Markdown, rendered on request or written as `index.md` and `log.md`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC
from itertools import groupby

from msgspec import Struct

from extractors.model import Role
from graphsvc.editing.links import destination
from graphsvc.editing.quoting import literal
from graphsvc.errors import TooLarge
from graphsvc.retrieval.search.options import Filters
from graphsvc.service.clipping import clip
from graphsvc.service.core import Changes, Service
from graphsvc.service.history import MAX_LIMIT, operation_log
from graphsvc.service.listing import PageLine, page_lines, select_nodes
from graphsvc.service.past import Operation
from graphsvc.vault import MAX_PAGE_BYTES

INDEX, LOG = "index", "log"
_MARK = "<!-- Written by `graphsvc catalog`, which replaces this file. Remove this line to make it your own. -->"
_LONGEST_SUMMARY = 160
_PAGES_NAMED = 5


class Catalogued(Struct):
    """`kept` are a person's own files, which were left alone. `commit` is null if nothing changed."""

    commit: str | None
    written: list[str]
    kept: list[str]


def catalogue(service: Service, filters: Filters | None = None) -> str:
    with service.reading() as graph:
        lines = page_lines(graph, select_nodes(graph, filters, role=Role.CONTENT))
        return render_catalogue(line for line in lines if line.slug not in (INDEX, LOG))


def render_catalogue(lines: Iterable[PageLine]) -> str:
    """One line a page, under a heading for each type."""
    entries: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for line in lines:
        entries[line.type][line.slug] = _entry(line)
    text = ["# Catalogue"]
    for kind, members in sorted(entries.items()):
        text += ["", f"## {literal(kind)}", "", *(members[slug] for slug in sorted(members))]
    return "\n".join([*text, ""])


def render_log(service: Service) -> str:
    """The latest operations by day, newest first. Writing the catalogue is not one of them."""
    text = ["# Log"]
    operations = [
        operation
        for operation in operation_log(service, limit=MAX_LIMIT).operations
        if not {page.slug for page in operation.pages} <= {INDEX, LOG}
    ]
    operations.sort(key=lambda operation: operation.time, reverse=True)
    for day, members in groupby(operations, key=lambda operation: operation.time.astimezone(UTC).date()):
        text += ["", f"## {day}", "", *(_operation(service, operation) for operation in members)]
    return "\n".join([*text, ""])


def is_generated(data: bytes) -> bool:
    return _MARK.encode() in data


def write_catalogue(service: Service) -> Catalogued:
    """Private pages are left out: the files are pages that any reader of the whole vault can see."""
    public = replace(service, grant=replace(service.grant, read=replace(service.grant.read, private=False)))
    with service.reading() as graph:
        # Another grant means another index, which is worth building only if there is something to hide.
        listing = public if select_nodes(graph, Filters(fields={"visibility": "private"}), limit=1) else service
    done = Catalogued(None, [], [])

    def prepare() -> Changes:
        changes = {}
        for slug, render, reader in ((INDEX, catalogue, listing), (LOG, render_log, public)):
            current = service.read_file(slug)
            if current is not None and not is_generated(current):
                done.kept.append(f"{slug}.md")
            elif (data := f"{render(reader)}\n{_MARK}\n".encode()) != current:
                if len(data) > MAX_PAGE_BYTES:
                    raise TooLarge(f"{slug}.md would be larger than a page may be. Use `graphsvc catalog --print`.")
                changes[slug] = data
                done.written.append(f"{slug}.md")
        return changes

    commit = service.write(prepare, "Write the catalogue and the log").commit
    done.commit = commit if done.written else None
    return done


def _entry(line: PageLine) -> str:
    summary = clip(line.summary, _LONGEST_SUMMARY)
    notes = [f"({line.status})" if line.status else "", summary if summary != line.title else ""]
    said = literal(" ".join(notes))
    return f"- {_link(line.title, line.slug)}" + (f" - {said}" if said else "")


def _operation(service: Service, operation: Operation) -> str:
    """Pages that are gone are named without a link."""
    pages = [
        f"{page.action} "
        + (_link(page.slug, page.slug) if service.workspace.vault.stamp(page.slug) else literal(page.slug))
        for page in operation.pages[:_PAGES_NAMED]
    ]
    pages += [f"{more} more"] if (more := len(operation.pages) - _PAGES_NAMED) > 0 else []
    return f"- `{operation.commit[:10]}` ({literal(operation.author)}) {', '.join(pages)}"


def _link(label: str, slug: str) -> str:
    return f"[{literal(label)}]({destination(slug)}.md)"
