"""Edges with their evidence."""

from typing import Annotated

from litestar import get
from litestar.params import FromQuery, QueryParameter

from graphsvc.api.calling import Caller
from graphsvc.service.edges import MAX_EDGES, EdgeList, EdgeQuery, list_edges


@get("/v1/edges", sync_to_thread=True)
def get_edges(
    service: Caller,
    source: FromQuery[str | None] = None,
    target: FromQuery[str | None] = None,
    relation: Annotated[str | None, QueryParameter(name="type")] = None,
    when: FromQuery[str] = "now",
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_EDGES)] = 100,
    cursor: FromQuery[str | None] = None,
) -> EdgeList:
    """Edges by source, target and type. `when` is now, past, ever, or a year, month, date or range."""
    return list_edges(service, EdgeQuery(source, target, relation, when, limit, cursor))


routes = [get_edges]
