"""The explorer's files. They need no token, so they hold no data."""

from litestar import Router, get
from litestar.response import File
from litestar.static_files import create_static_files_router

from graphsvc.api.routes import insight
from graphsvc.explorer import STATIC

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:;"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@get("/", include_in_schema=False, response_headers=_HEADERS, sync_to_thread=False)
def get_explorer() -> File:
    return File(STATIC / "index.html", media_type="text/html", content_disposition_type="inline")


_files = create_static_files_router("/static", [STATIC])
routes = [Router("/", route_handlers=[get_explorer, _files], response_headers=_HEADERS), *insight.routes]
