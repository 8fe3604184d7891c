"""`graphsvc timeline`."""

from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, ProjectOption, VaultOption, open_project, print_json, say, slug_named, warn
from graphsvc.service import timeline as happenings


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
