"""Questions, walks, paths, neighbours, and the schema that they run over."""

from typing import Annotated

from litestar import get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from graphsvc.api.calling import Caller, slug_in
from graphsvc.service.overview import Overview, overview
from graphsvc.service.questions import Query, Reply, ask
from graphsvc.service.walks import (
    MAX_NEIGHBOURS,
    Direction,
    Neighbourhood,
    NeighbourQuery,
    PathQuery,
    Paths,
    Walked,
    WalkQuery,
    find_paths,
    neighbours,
    walk,
)


@post("/v1/query", status_code=200, sync_to_thread=True)
def post_query(service: Caller, data: JSONBody[Query]) -> Reply:
    """Answer a `question` in plain words, or run a `plan` from an earlier reply, edited or not."""
    return ask(service, data)


@post("/v1/walk", status_code=200, sync_to_thread=True)
def post_walk(service: Caller, data: JSONBody[WalkQuery]) -> Walked:
    """Follow steps from a page: `>relation` along an edge, `<relation` against it, `<>` any. `+` repeats a step."""
    return walk(service, data)


@post("/v1/path", status_code=200, sync_to_thread=True)
def post_path(service: Caller, data: JSONBody[PathQuery]) -> Paths:
    """The best paths between two pages. Stated relations come before plain links, and hubs are avoided."""
    return find_paths(service, data)


@get("/v1/neighbours/{slug:path}", sync_to_thread=True)
def get_neighbours(
    service: Caller,
    slug: FromPath[str],
    relation: Annotated[str | None, QueryParameter(name="type")] = None,
    direction: FromQuery[Direction] = "both",
    when: FromQuery[str] = "now",
    limit: Annotated[int, QueryParameter(ge=0, le=MAX_NEIGHBOURS)] = 50,
    offset: Annotated[int, QueryParameter(ge=0, le=1 << 31)] = 0,
) -> Neighbourhood:
    """A page's edges, grouped and counted by relation and direction. `limit` and `offset` apply to each group."""
    return neighbours(service, NeighbourQuery(slug_in(slug), relation, direction, when, limit, offset))


@get("/v1/schema", sync_to_thread=True)
def get_schema(service: Caller) -> Overview:
    """Types and relations with their counts, and example questions drawn from the vault."""
    return overview(service)


routes = [post_query, post_walk, post_path, get_neighbours, get_schema]
