"""What it takes to draw a graph: names as they are typed, the edges among some pages, hubs, and a page to read."""

from http import HTTPStatus
from typing import Annotated

from litestar import get, post
from litestar.params import FromPath, JSONBody, QueryParameter

from graphsvc.api.calling import Caller, slug_in
from graphsvc.service.blame import Blame, blame
from graphsvc.service.centrality import Communities, Hubs, communities, hubs
from graphsvc.service.subgraph import Subgraph, SubgraphQuery, subgraph
from graphsvc.service.suggestions import Suggestions, suggest
from graphsvc.service.viewing import PageView, view_page

Limit = Annotated[int, QueryParameter(ge=1, le=100)]


@get("/v1/suggest", sync_to_thread=True)
def get_suggestions(
    service: Caller, typed: Annotated[str, QueryParameter(name="q", max_length=1000)], limit: Limit = 8
) -> Suggestions:
    """Pages with a title or alias in which the typed words begin, or with that slug. Whole names come first."""
    return suggest(service, typed, limit)


@post("/v1/subgraph", status_code=HTTPStatus.OK, sync_to_thread=True)
def post_subgraph(service: Caller, data: JSONBody[SubgraphQuery]) -> Subgraph:
    """Those of the slugs that exist, and every edge between two of them, ended or not."""
    return subgraph(service, data)


@get("/v1/view/{slug:path}", sync_to_thread=True)
def get_view(service: Caller, slug: FromPath[str]) -> PageView:
    """A page as a tree of elements, with its links resolved. HTML stays text, and images are left out."""
    return view_page(service, slug_in(slug))


@get("/v1/blame/{slug:path}", sync_to_thread=True)
def get_blame(service: Caller, slug: FromPath[str], line: Annotated[int, QueryParameter(ge=1)]) -> Blame:
    """The commit that wrote a line of the page, such as one that an edge cites."""
    return blame(service, slug_in(slug), line)


@get("/v1/hubs", sync_to_thread=True)
def get_hubs(
    service: Caller, kind: Annotated[str | None, QueryParameter(name="type")] = None, limit: Limit = 10
) -> Hubs:
    """The pages with the most edges."""
    return hubs(service, kind, limit)


@get("/v1/communities", sync_to_thread=True)
def get_communities(service: Caller) -> Communities:
    """PageRank and Louvain communities among the best-connected pages."""
    return communities(service)


routes = [get_suggestions, post_subgraph, get_view, get_blame, get_hubs, get_communities]
