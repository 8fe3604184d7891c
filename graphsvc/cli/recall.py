"""`graphsvc context`, `timeline` and `pages`."""

from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import (
    JsonOption,
    NoVectorsOption,
    ProjectOption,
    VaultOption,
    open_project,
    print_json,
    say,
    slug_named,
    warn,
)
from graphsvc.retrieval.search import Filters
from graphsvc.service import context as packing
from graphsvc.service import timeline as happenings
from graphsvc.service.listing import every_page


def context(
    *question: str,
    page: Annotated[str | None, Parameter(help="The slug of a page, in place of a question.")] = None,
    budget: Annotated[int, Parameter(help="The most tokens to print, counted as three bytes each.")] = 2000,
    when: Annotated[str | None, Parameter(help="now (the default), past, ever, or a year, month or date.")] = None,
    project: ProjectOption = None,
    vault: VaultOption = None,
    no_vectors: NoVectorsOption = False,
    json: JsonOption = False,
) -> None:
    """Print what to read about a question or a page, with citations, within a budget.

    Parameters
    ----------
    question
        In plain words.
    """
    with open_project(vault, project, vectors=bool(question) and not no_vectors) as service:
        service.workspace.semantics.settle(service.index)
        query = packing.ContextQuery(" ".join(question) or None, page and slug_named(service, page), budget, when)
        pack = packing.context(service, query)
        if json:
            print_json(pack, service)
            return
    say(pack.text.removesuffix("\n"))
    for warning in pack.warnings:
        warn(warning)


def timeline(
    entity: Annotated[str | None, Parameter(help="Only what is on this page, or links to it.")] = None,
    /,
    *,
    since: Annotated[str | None, Parameter(help="The first year, month or date.")] = None,
    until: Annotated[str | None, Parameter(help="The last year, month or date.")] = None,
    order: Annotated[happenings.Order, Parameter(help="Which come first.")] = "newest",
    limit: Annotated[int, Parameter(help=f"How many to list, up to {happenings.MAX_ENTRIES}.")] = 100,
    offset: Annotated[int, Parameter(help="How many to skip.")] = 0,
    project: ProjectOption = None,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """List timeline entries and dated pages, across the vault."""
    with open_project(vault, project) as service:
        entity = entity and slug_named(service, entity)
        found = happenings.timeline(service, happenings.TimelineQuery(entity, since, until, order, limit, offset))
        if json:
            print_json(found, service)
            return
    for entry in found.entries:
        said = entry.text if entry.kind == "event" else entry.title
        say(f"{entry.date:10}  {entry.slug}  {said}" + (f" ({entry.source})" if entry.source else ""))
    if found.next_offset:
        warn(f"There is more. Add --offset {found.next_offset}, or narrow the dates.")
    elif not found.entries:
        warn("Nothing is dated in that range.")


def pages(
    prefix: Annotated[str | None, Parameter(help="Only pages in this folder.")] = None,
    /,
    *,
    kind: Annotated[str | None, Parameter(name="--type", help="Only pages of this type.")] = None,
    tag: Annotated[str | None, Parameter(help="Only pages with this tag.")] = None,
    status: Annotated[str | None, Parameter(help="Only pages with this status.")] = None,
    entries: Annotated[bool, Parameter(negative=(), help="List decision entries too.")] = False,
    project: ProjectOption = None,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """List pages with their types and titles."""
    filters = Filters(prefix or (), kind or (), tag or (), status or ())
    with open_project(vault, project) as service:
        listed = every_page(service, filters, entries=entries)
    if json:
        print_json(listed, service)
        return
    for line in listed.pages:
        say(f"{line.slug}\t{line.type}\t{line.title}" + (f" ({line.status})" if line.status else ""))
