"""`graphsvc pages`."""

from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, ProjectOption, VaultOption, open_project, print_json, say
from graphsvc.retrieval.search.options import Filters
from graphsvc.service.listing import every_page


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
