"""Listings, the timeline, and context packs."""

from http import HTTPStatus
from typing import Annotated

from litestar import Response, get, post
from litestar.params import FromQuery, JSONBody, QueryParameter

from graphsvc.api.calling import Caller
from graphsvc.retrieval.search.options import Filters
from graphsvc.service.catalogue import catalogue
from graphsvc.service.context import ContextQuery, Pack, context
from graphsvc.service.listing import MAX_PAGES, PageList, PageQuery, list_pages
from graphsvc.service.timeline import MAX_ENTRIES, Order, Timeline, TimelineQuery, timeline

Prefix = Annotated[str | None, QueryParameter(description="Only pages in this folder")]
PageType = Annotated[str | None, QueryParameter(name="type")]


@get("/v1/pages", sync_to_thread=True)
def get_pages(
    service: Caller,
    prefix: Prefix = None,
    kind: PageType = None,
    tag: FromQuery[str | None] = None,
    status: FromQuery[str | None] = None,
    entries: Annotated[bool, QueryParameter(description="List decision entries too")] = False,
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_PAGES)] = 100,
    cursor: FromQuery[str | None] = None,
) -> PageList:
    """Pages in order of slug, each with its title, type, status and summary."""
    filters = Filters(prefix or (), kind or (), tag or (), status or ())
    return list_pages(service, PageQuery(filters, entries, limit, cursor))


@get("/v1/catalogue", media_type="text/markdown", sync_to_thread=True)
def get_catalogue(service: Caller, prefix: Prefix = None, kind: PageType = None) -> Response[str]:
    """One line of Markdown a page, by type."""
    return Response(
        catalogue(service, Filters(prefix or (), kind or ())), headers={"X-Content-Type-Options": "nosniff"}
    )


@get("/v1/timeline", sync_to_thread=True)
def get_timeline(
    service: Caller,
    entity: Annotated[str | None, QueryParameter(description="Only what is on this page, or links to it")] = None,
    since: FromQuery[str | None] = None,
    until: FromQuery[str | None] = None,
    order: FromQuery[Order] = "newest",
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_ENTRIES)] = 100,
    offset: Annotated[int, QueryParameter(ge=0, le=1 << 31)] = 0,
) -> Timeline:
    """Timeline entries and dated pages, across the vault. Both ends of the range are included."""
    return timeline(service, TimelineQuery(entity, since, until, order, limit, offset))


@post("/v1/context", status_code=HTTPStatus.OK, sync_to_thread=True)
def post_context(service: Caller, data: JSONBody[ContextQuery]) -> Pack:
    """What to read about a question or a page, with citations, within a budget of tokens."""
    return context(service, data)


routes = [get_pages, get_catalogue, get_timeline, post_context]
