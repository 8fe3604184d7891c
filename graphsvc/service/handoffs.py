"""Work that one agent leaves for another, as a page whose status goes from open to accepted once."""

from datetime import UTC, datetime
from itertools import count
from typing import Annotated

from msgspec import Meta, Struct

from extractors.names import name_words
from graphsvc.editing.document import Document
from graphsvc.editing.fields import set_field
from graphsvc.editing.outline import header_of
from graphsvc.editing.quoting import frontmatter, literal, one_line, required
from graphsvc.errors import Conflict, InvalidInput, NotFound
from graphsvc.index.loading import read_page
from graphsvc.service.core import Changes, Service
from graphsvc.service.pages import get_page
from graphsvc.vault import digest

_TYPE, _OPEN, _ACCEPTED = "handoff", "open", "accepted"
_LONGEST_NAME = 40
_Short = Annotated[str, Meta(max_length=200)]


class NewHandoff(Struct, forbid_unknown_fields=True):
    title: _Short
    text: Annotated[str, Meta(description="Markdown: where the work stands, and what comes next.")] = ""
    to: Annotated[_Short | None, Meta(description="Who should take it. Default: anyone.")] = None
    by: Annotated[_Short | None, Meta(description="Who leaves it. Default: the token's name.")] = None
    folder: Annotated[str | None, Meta(description="Default: handoffs, in the project or under your grant.")] = None


class Acceptance(Struct, forbid_unknown_fields=True):
    """With no `slug`, the latest open handoff that is for `by` or for anyone."""

    slug: str | None = None
    by: Annotated[_Short | None, Meta(description="Who takes it. Default: the token's name.")] = None
    folder: str | None = None


class Handoff(Struct):
    slug: str
    title: str
    status: str | None
    opened_at: str | None
    opened_by: str | None
    to: str | None
    accepted_at: str | None
    accepted_by: str | None
    text: str
    etag: str


def open_handoff(service: Service, new: NewHandoff) -> Handoff:
    title = one_line(required("title", new.title))
    folder = (new.folder or _default_folder(service)).strip("/")
    written: dict[str, bytes] = {}

    def prepare() -> Changes:
        now = datetime.now(UTC)
        words = name_words(title)[:_LONGEST_NAME].split()
        stem = "-".join([f"{folder}/{now:%Y-%m-%d-%H%M%S}", *words])
        slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        fields = {"type": _TYPE, "title": title, "status": _OPEN, "date": f"{now:%Y-%m-%d}", "opened_at": _moment(now)}
        people = {"opened_by": new.by or service.grant.name, "to": new.to}
        lines = [*frontmatter(fields | people), f"# {literal(title)}", "", *new.text.strip().splitlines()]
        written[next(slug for slug in slugs if service.read_file(slug) is None)] = "\n".join([*lines, ""]).encode()
        return written

    service.write(prepare, f"Open a handoff: {title}")
    return _read(service, *written.popitem())


def latest_handoff(service: Service, *, to: str | None = None, folder: str | None = None) -> Handoff:
    """With `to`, only one that is for that name or for anyone."""
    with service.reading() as graph:
        rows = graph.db.execute(
            "SELECT slug FROM nodes JOIN details ON node = id WHERE type = ?1 AND status = ?2 AND slug = page"
            " AND substr(slug, 1, length(?3)) = ?3"
            " AND (?4 IS NULL OR lower(coalesce(fields ->> 'to', '')) IN ('', lower(?4)))"
            " ORDER BY coalesce(fields ->> 'opened_at', date) DESC, slug DESC",
            (_TYPE, _OPEN, f"{folder.strip('/')}/" if folder else "", to),
        )
        slugs = [slug for (slug,) in rows]
    for slug in slugs:
        if (data := service.read_file(slug)) and (handoff := _read(service, slug, data)).status == _OPEN:
            return handoff
    raise NotFound(f"There is no open handoff{f' for {to}' if to else ''}.")


def accept_handoff(service: Service, acceptance: Acceptance) -> Handoff:
    """The status is read from the file under the vault's lock, so only one caller can succeed."""
    by = acceptance.by or service.grant.name
    written: dict[str, bytes] = {}

    def prepare() -> Changes:
        slug = acceptance.slug or latest_handoff(service, to=by, folder=acceptance.folder).slug
        data = get_page(service, slug).data
        if read_page(slug, data, service.config).nodes[0].type != _TYPE:
            raise InvalidInput(f"{slug} is not a handoff. Give the slug of a page whose type is {_TYPE}.")
        if (handoff := _read(service, slug, data)).status != _OPEN:
            taker = f" by {handoff.accepted_by}" if handoff.accepted_by else ""
            raise Conflict(f"{slug} is not open: it is {handoff.status or 'without a status'}{taker}.")
        document = Document(slug, data)
        for key, value in {"status": _ACCEPTED, "accepted_at": _moment(datetime.now(UTC)), "accepted_by": by}.items():
            if value:
                set_field(document, key, value)
        written[slug] = document.data
        return written

    service.write(prepare, "Accept a handoff")
    return _read(service, *written.popitem())


def _default_folder(service: Service) -> str:
    """The first place where the caller may write one."""
    homes = [service.project] if service.project else ["", *service.grant.write.prefixes]
    folders = [f"{home.rstrip('/')}/handoffs".lstrip("/") for home in homes]
    return next((folder for folder in folders if service.grant.write.covers(f"{folder}/")), folders[0])


def _moment(now: datetime) -> str:
    return now.strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _read(service: Service, slug: str, data: bytes) -> Handoff:
    node = read_page(slug, data, service.config).nodes[0]
    keys = ("opened_at", "opened_by", "to", "accepted_at", "accepted_by")
    opened_at, opened_by, to, accepted_at, accepted_by = (str(node.fields.get(key, "")) or None for key in keys)
    text = header_of(Document(slug, data)).body.strip()
    return Handoff(
        slug, node.title, node.status, opened_at, opened_by, to, accepted_at, accepted_by, text, digest(data)
    )
