"""`graphsvc handoff`."""

from typing import Annotated

from cyclopts import App, Parameter

from graphsvc.cli.common import JsonOption, ProjectOption, Text, VaultOption, open_project, print_json, read_text, say
from graphsvc.service.handoffs import Acceptance, Handoff, NewHandoff, accept_handoff, latest_handoff, open_handoff

handoff = App("handoff", help="Leave work for another agent, or take it up.")

To = Annotated[str | None, Parameter(help="Who it is for. Default: anyone.")]
By = Annotated[str | None, Parameter(help="Your name.")]


@handoff.command(name="open")
def open_one(
    title: str,
    text: Text = "",
    /,
    *,
    to: To = None,
    by: By = None,
    project: ProjectOption = None,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Write a handoff, and print its slug."""
    with open_project(vault, project) as service:
        opened = open_handoff(service, NewHandoff(read_text(title), read_text(text), to, by))
    if json:
        print_json(opened)
    else:
        say(opened.slug)


@handoff.command
def latest(
    *, to: To = None, project: ProjectOption = None, vault: VaultOption = None, json: JsonOption = False
) -> None:
    """Show the open handoff that was opened last."""
    with open_project(vault, project) as service:
        _show(latest_handoff(service, to=to), json)


@handoff.command
def accept(
    slug: str | None = None,
    /,
    *,
    by: By = None,
    project: ProjectOption = None,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Take a handoff, by default the latest open one. Only one caller can."""
    with open_project(vault, project) as service:
        _show(accept_handoff(service, Acceptance(slug, by)), json)


def _show(found: Handoff, json: bool) -> None:
    if json:
        print_json(found)
    else:
        say(f"{found.slug} ({found.status})\n\n{found.text}")
