"""Reading, writing and deleting whole pages, guarded by their versions."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import asdict

from graphsvc.errors import GraphsvcError, InvalidInput, VersionMismatch
from graphsvc.index.graph import no_such_page
from graphsvc.service.core import Changes, Service, Written
from graphsvc.service.hints import Hint, similar_pages
from graphsvc.vault import digest


class Stored(NamedTuple):
    data: bytes
    etag: str


class PageWritten(Written):
    """`hints` name existing pages that a new one looks like."""

    hints: list[Hint]


def get_page(service: Service, slug: str) -> Stored:
    data = service.read_file(slug)
    if data is None:
        raise no_such_page(slug)
    return Stored(data, digest(data))


def put_page(
    service: Service, slug: str, data: bytes, *, if_match: str | None = None, if_none_match: str | None = None
) -> tuple[PageWritten, bool]:
    """Also says whether the page is new."""
    created = False

    def prepare() -> Changes:
        nonlocal created
        current = service.read_file(slug)
        check_version(slug, current, if_match, if_none_match)
        created = current is None
        if created and slug.endswith(".md"):
            raise InvalidInput(f"A slug has no .md. Write {slug.removesuffix('.md')!r}.")
        return {slug: data}

    written = service.write(prepare, f"Write {slug}")
    hints: list[Hint] = []
    with suppress(GraphsvcError):  # the page is committed, whatever has become of the index
        hints = similar_pages(service, slug) if created else []
    return PageWritten(**asdict(written), hints=hints), created


def delete_page(service: Service, slug: str, *, if_match: str | None = None) -> Written:
    def prepare() -> Changes:
        check_version(slug, get_page(service, slug).data, if_match)
        return {slug: None}

    return service.write(prepare, f"Delete {slug}")


def check_version(slug: str, current: bytes | None, if_match: str | None, if_none_match: str | None = None) -> None:
    """Each condition is `*` or a list of ETags, as in HTTP."""
    if if_match is not None and not matches(current, if_match):
        cause = "does not exist" if current is None else "has changed since that version was read"
        raise VersionMismatch(f"{slug} {cause}. Read it again, and apply your change to what is there now.")
    if if_none_match is not None and matches(current, if_none_match):
        raise VersionMismatch(f"{slug} already exists. Read it, and write with its version to replace it.")


def matches(current: bytes | None, condition: str) -> bool:
    etags = {etag.strip().removeprefix("W/").strip('"') for etag in condition.split(",")}
    return current is not None and ("*" in etags or digest(current) in etags)
