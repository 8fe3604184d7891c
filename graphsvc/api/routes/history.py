"""Versions, the operation log, and what commits did to the graph."""

from http import HTTPStatus
from typing import Annotated

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Struct

from graphsvc.api.calling import Caller, slug_in
from graphsvc.api.routes.pages import IfMatch
from graphsvc.service import diffs, history
from graphsvc.service.core import Written

Limit = Annotated[int, QueryParameter(ge=1, le=history.MAX_LIMIT)]


class Restore(Struct, forbid_unknown_fields=True):
    slug: str
    commit: str


@get("/v1/history/{slug:path}", sync_to_thread=True)
def page_history(
    service: Caller, slug: FromPath[str], limit: Limit = 100, cursor: FromQuery[str | None] = None
) -> history.History:
    """A page's versions, newest first, through its renames. A deleted page still has them."""
    return history.page_history(service, slug_in(slug), limit=limit, cursor=cursor)


@get("/v1/versions/{slug:path}", media_type="text/markdown", sync_to_thread=True)
def page_at(service: Caller, slug: FromPath[str], commit: FromQuery[str]) -> Response[bytes]:
    """A page's text at a commit, byte for byte."""
    data, etag = history.page_at(service, slug_in(slug), commit)
    return Response(data, headers={"ETag": f'"{etag}"', "X-Content-Type-Options": "nosniff"})


@post("/v1/restore", status_code=HTTPStatus.OK, sync_to_thread=True)
def restore_page(service: Caller, data: JSONBody[Restore], if_match: IfMatch = None) -> Written:
    """Write a page's text from an earlier commit as its new version."""
    return history.restore_page(service, data.slug, data.commit, if_match=if_match)


@get("/v1/log", sync_to_thread=True)
def operation_log(
    service: Caller,
    since: FromQuery[str | None] = None,
    until: FromQuery[str | None] = None,
    page: FromQuery[str | None] = None,
    author: FromQuery[str | None] = None,
    limit: Limit = 100,
    cursor: FromQuery[str | None] = None,
) -> history.OperationLog:
    """The commits that changed pages, newest first. Both dates count, and are in UTC."""
    return history.operation_log(
        service, since=since, until=until, page=page, author=author, limit=limit, cursor=cursor
    )


@get("/v1/diff", sync_to_thread=True)
def diff_edges(service: Caller, after: FromQuery[str] = "HEAD", before: FromQuery[str | None] = None) -> diffs.EdgeDiff:
    """The edges gained, lost and ended between two commits. With no `before`, by the one commit."""
    return diffs.diff_edges(service, before, after)


@post("/v1/checkpoint", status_code=HTTPStatus.OK, sync_to_thread=True)
def checkpoint(service: Caller) -> history.Checkpoint:
    """Commit the edits that were made outside graphsvc."""
    return history.checkpoint(service)


routes = [page_history, page_at, restore_page, operation_log, diff_edges, checkpoint]
