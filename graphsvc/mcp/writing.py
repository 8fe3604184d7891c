"""The tools that write. Each has committed, and updated the graph, by the time it returns."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from graphsvc.errors import InvalidInput
from graphsvc.mcp.brief import few, spell
from graphsvc.mcp.reading import Slug
from graphsvc.mcp.tool import QUOTED, Reply, Request, Tool
from graphsvc.records import Edge
from graphsvc.service import edits, handoffs, pages
from graphsvc.service import rename as renaming
from graphsvc.service.core import Service
from graphsvc.service.edit_kinds import Delete, Put

Version = Annotated[str, Meta(pattern="^[0-9a-f]{40}$", description="The `version` that `read` or a write gave.")]


class Saved(Reply):
    commit: str | None
    versions: dict[str, str] = {}
    created: list[str] = []
    rewritten: list[str] = []
    edges_added: list[str] = []
    edges_removed: list[str] = []
    edges_changed: list[str] = []


def _saved(written: pages.PageWritten | edits.Edited) -> Saved:
    return Saved(
        commit=written.commit,
        versions=written.etags,
        edges_added=_listed(written.edges_added),
        edges_removed=_listed(written.edges_removed),
        edges_changed=_listed(written.edges_changed),
        warnings=[*written.warnings, *map(str, written.hints)],
    )


def _listed(edges: list[Edge]) -> list[str]:
    return few(map(spell, edges))


class Write(Request):
    slug: Slug
    text: Annotated[str, Meta(description="The whole page, as Markdown.")]
    version: Version | None = None


def write(service: Service, request: Write) -> Saved:
    """Create a page, or replace one whose `version` you have read. Returns the edges gained and lost."""
    creating = "*" if request.version is None else None
    data = request.text.encode()
    return _saved(pages.put_page(service, request.slug, data, if_match=request.version, if_none_match=creating)[0])


class Edit(Request):
    edits: Annotated[list[edits.Edit], Meta(min_length=1, max_length=edits.MAX_EDITS)]
    message: Annotated[str | None, Meta(description="For the commit.")] = None


def edit(service: Service, request: Edit) -> Saved:
    """Change pages without resending them: add a timeline entry, observation or decision; set a summary or field;
    state, end or deny a relation; supersede or delete a page. All the edits make one commit, or none does. `delete`,
    and `put` over an existing page, need its `version`."""
    for each in request.edits:
        if isinstance(each, Put) and each.version is None:
            each.create = True
        elif isinstance(each, Put | Delete) and each.version in (None, "*"):
            raise InvalidInput(f"{each.slug}: give the `version` that `read` returned, to replace or delete a page.")
    edited = edits.apply_edits(service, request.edits, request.message)
    return replace(_saved(edited), created=edited.created)


class Rename(Request):
    slug: Slug
    to: Slug
    dry_run: bool = False


def rename(service: Service, request: Rename) -> Saved:
    """Move a page, and rewrite every link to it, in one commit."""
    done = renaming.rename(service, renaming.Rename(request.slug, request.to, request.dry_run))
    return Saved(
        commit=done.commit,
        versions={done.to: done.etag},
        rewritten=few(done.rewritten),
        edges_added=_listed(done.edges_added),
        edges_removed=_listed(done.edges_removed),
        warnings=done.warnings,
    )


_Name = Annotated[str, Meta(max_length=200)]


class Handoff(Request):
    action: Literal["open", "latest", "accept"]
    title: Annotated[_Name, Meta(description="To open one.")] = ""
    text: Annotated[str, Meta(description="To open one: where the work stands, and what comes next.")] = ""
    to: Annotated[_Name | None, Meta(description="Who it is for. Default: anyone.")] = None
    by: Annotated[_Name | None, Meta(description="Who you are.")] = None
    slug: Annotated[str | None, Meta(description="The one to accept. Default: the latest open one.")] = None


class Handed(Reply):
    slug: str
    title: str
    status: str | None
    quote: str


def handoff(service: Service, request: Handoff) -> Handed:
    """Leave work for another agent, look at the latest open handoff, or accept one. Only one caller can accept it."""
    match request.action:
        case "open":
            found = handoffs.open_handoff(
                service, handoffs.NewHandoff(request.title, request.text, request.to, request.by)
            )
        case "latest":
            found = handoffs.latest_handoff(service, to=request.to)
        case "accept":
            found = handoffs.accept_handoff(service, handoffs.Acceptance(request.slug, request.by))
    return Handed(slug=found.slug, title=found.title, status=found.status, quote=found.text, notice=QUOTED)


TOOLS = [
    Tool(write, writes=True, destroys=True),
    Tool(edit, writes=True, destroys=True),
    Tool(rename, writes=True),
    Tool(handoff, writes=True),
]
