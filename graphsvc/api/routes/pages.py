"""Whole pages, as Markdown."""

from http import HTTPStatus
from typing import Annotated

from litestar import Response, delete, get, put
from litestar.params import FromPath, HeaderParameter, RawBody

from graphsvc.api.calling import Caller, slug_in
from graphsvc.service import pages
from graphsvc.service.core import Written

IfMatch = Annotated[str | None, HeaderParameter(name="If-Match", description="The ETag of the version that was read")]
IfNoneMatch = Annotated[str | None, HeaderParameter(name="If-None-Match", description="`*`, or ETags already held")]


@get("/v1/pages/{slug:path}", media_type="text/markdown", sync_to_thread=True)
def get_page(service: Caller, slug: FromPath[str], if_none_match: IfNoneMatch = None) -> Response[bytes]:
    """The page's file, byte for byte, with its ETag."""
    data, etag = pages.get_page(service, slug_in(slug))
    headers = {"ETag": f'"{etag}"', "X-Content-Type-Options": "nosniff"}
    if if_none_match and pages.matches(data, if_none_match):
        return Response(b"", status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    return Response(data, headers=headers)


@put("/v1/pages/{slug:path}", sync_to_thread=True)
def put_page(
    service: Caller, slug: FromPath[str], body: RawBody, if_match: IfMatch = None, if_none_match: IfNoneMatch = None
) -> Response[pages.PageWritten]:
    """Write the request's body as the page, commit it and update the graph. 201 if the page is new."""
    slug = slug_in(slug)
    written, created = pages.put_page(service, slug, body, if_match=if_match, if_none_match=if_none_match)
    status = HTTPStatus.CREATED if created else HTTPStatus.OK
    return Response(written, status_code=status, headers={"ETag": f'"{written.etags[slug]}"'})


@delete("/v1/pages/{slug:path}", status_code=HTTPStatus.OK, sync_to_thread=True)
def delete_page(service: Caller, slug: FromPath[str], if_match: IfMatch = None) -> Written:
    """Delete the page. Its text stays in history."""
    return pages.delete_page(service, slug_in(slug), if_match=if_match)


routes = [get_page, put_page, delete_page]
