"""The tools that write. Each has committed, and updated the graph, by the time it returns."""

from typing import Annotated

from msgspec import Meta

from graphsvc.mcp.brief import spell
from graphsvc.mcp.reading import Slug
from graphsvc.mcp.tool import Reply, Request, Tool
from graphsvc.service import pages
from graphsvc.service.core import Service, Written

_LISTED_EDGES = 30


class Saved(Reply):
    commit: str
    versions: dict[str, str] = {}
    edges_added: list[str] = []
    edges_removed: list[str] = []
    edges_changed: list[str] = []


def _saved(written: Written) -> Saved:
    added, removed, changed = (
        [*map(spell, edges[:_LISTED_EDGES]), *(["… and more"] if len(edges) > _LISTED_EDGES else [])]
        for edges in (written.edges_added, written.edges_removed, written.edges_changed)
    )
    return Saved(
        commit=written.commit,
        versions=written.etags,
        edges_added=added,
        edges_removed=removed,
        edges_changed=changed,
        warnings=written.warnings,
    )


Version = Annotated[str, Meta(pattern="^[0-9a-f]{40}$", description="The `version` that `read` or a write gave.")]


class Write(Request):
    slug: Slug
    text: Annotated[str, Meta(description="The whole page, as Markdown.")]
    version: Version | None = None


def write(service: Service, request: Write) -> Saved:
    """Create a page, or replace one whose `version` you have read. Returns the edges gained and lost."""
    creating = "*" if request.version is None else None
    written, _ = pages.put_page(
        service, request.slug, request.text.encode(), if_match=request.version, if_none_match=creating
    )
    return _saved(written)


TOOLS = [Tool(write, writes=True, destroys=True)]
