"""The explorer's files. They need no token, so they hold no data."""

import re
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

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
_FILE_NAME = re.compile(r"(/[a-z]{1,20})?/[a-z][A-Za-z0-9.-]{0,60}")  # which cannot lead out of the folder
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".txt": "text/plain",
}


@get("/", include_in_schema=False, sync_to_thread=False)
def get_explorer() -> Response[bytes]:
    return _send(STATIC / "index.html")


@get("/static/{name:path}", include_in_schema=False, sync_to_thread=False)
def get_static(name: FromPath[str]) -> Response[bytes]:
    if not _FILE_NAME.fullmatch(name) or (path := STATIC / name[1:]).suffix not in _MEDIA_TYPES or not path.is_file():
        raise NotFoundException
    return _send(path)


def _send(path: Path) -> Response[bytes]:
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix], headers=_HEADERS)


routes = [get_explorer, get_static, *insight.routes]
