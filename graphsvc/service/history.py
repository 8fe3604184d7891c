"""What happened to pages, as far as the caller may know."""

import calendar
import re
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import dropwhile, islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from graphsvc.config import CONFIG_FILE
from graphsvc.errors import InvalidInput, NotAllowed, NotFound
from graphsvc.index.graph import no_such_page
from graphsvc.service.core import Changes, Service, Written
from graphsvc.service.dates import written_date
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.pages import Stored, check_version
from graphsvc.vault import digest
from graphsvc.vault.checkpoint import checkpoint as commit_edits
from graphsvc.vault.commits import KEEPS_EDITS
from graphsvc.vault.ignore import work_tree_of
from graphsvc.vault.log import LogReader, PageChange
from graphsvc.vault.revisions import Revision, no_such_commit, open_git

MAX_LIMIT = 1000
_NAMED_IN_SUBJECT = 3

Action = Literal["added", "changed", "deleted", "renamed"]


class Version(Struct):
    """`slug` is what the page was called then. A deletion has no `etag`."""

    commit: str
    author: str
    time: datetime
    subject: str
    action: Action
    slug: str
    etag: str | None


class History(Struct):
    versions: list[Version]
    next_cursor: str | None


class ChangedPage(Struct):
    slug: str
    action: Action
    renamed_from: str | None = None


class Operation(Struct):
    commit: str
    author: str
    time: datetime
    subject: str
    pages: list[ChangedPage]


class OperationLog(Struct):
    operations: list[Operation]
    next_cursor: str | None


class Checkpoint(Struct):
    commits: list[str]  # one for each repository that had edits
    pages: list[str]


class Past:
    """History as one grant sees it.

    A page that is hidden now has no past under any of its names, a version that was private stays hidden, and commit
    messages, which can name any page, are replaced for whoever may not read every page.
    """

    def __init__(self, service: Service, log: LogReader) -> None:
        self._service = service
        self._log = log
        self._sees_all = service.grant.read == EVERY_PAGE
        self._git = cache(open_git)
        self.shows_page = cache(self._shows_page)

    def changes_to(self, slug: str) -> Iterator[PageChange]:
        """Newest first, and on through its earlier names."""
        name: str | None = slug
        before = None
        while name and self.shows_page(name):
            changes, name = self._log.of_page(name, before), None
            for change in filter(self._shows, changes):
                yield change
                if name := self._former_name(change):
                    before = change.number
                    break

    def commits(self, since: float, until: float, author: str | None, start: str | None) -> Iterator[list[PageChange]]:
        for changes in self._log.commits(since, until, author, start):
            if shown := list(filter(self._shows, changes)):
                yield shown

    def whole_commit(self, change: PageChange) -> list[PageChange]:
        return list(filter(self._shows, self._log.of_commit(change.number)))

    def version(self, change: PageChange) -> Version:
        page = self._changed_page(change)
        subject = change.subject if self._sees_all else _describe([page])
        return Version(change.commit, change.author, _time(change), subject, page.action, change.slug, change.after)

    def operation(self, changes: list[PageChange]) -> Operation:
        pages = list(map(self._changed_page, changes))
        former = {page.renamed_from for page in pages}
        pages, first = [page for page in pages if page.slug not in former], changes[0]
        subject = first.subject if self._sees_all else _describe(pages)
        return Operation(first.commit, first.author, _time(first), subject, pages)

    def _changed_page(self, change: PageChange) -> ChangedPage:
        if former := self._former_name(change):
            return ChangedPage(change.slug, "renamed", former)
        if change.after is None:
            return ChangedPage(change.slug, "deleted")
        return ChangedPage(change.slug, "changed" if self._shows_text(change, change.before) else "added")

    def _former_name(self, change: PageChange) -> str | None:
        removal = change.renamed_from and next(self._log.of_page(change.renamed_from, change.number + 1), None)
        return removal.slug if removal and self._shows(removal) else None

    def _shows(self, change: PageChange) -> bool:
        return self.shows_page(change.slug) and self._shows_text(change, change.after or change.before)

    def _shows_page(self, slug: str) -> bool:
        service = self._service
        if service.grant.read.private or not service.grant.read.covers(slug):
            return service.grant.read.covers(slug)
        while not service.workspace.vault.stamp(slug):
            if (last := next(self._log.of_page(slug), None)) is None:
                return True
            if not self._shows_text(last, last.after or last.before):
                return False
            moved = self._log.renamed_to(last)
            if moved is None or not service.grant.read.covers(moved):
                return True
            slug = moved
        return service.read_file(slug) is not None

    def _shows_text(self, change: PageChange, blob: str | None) -> bool:
        if blob is None or self._service.grant.read.private:
            return blob is not None
        return self._service.may_read(change.slug, self._git(Path(change.work_tree))[blob].read_raw())


def page_history(service: Service, slug: str, *, limit: int = 100, cursor: str | None = None) -> History:
    """A page's versions, newest first. A deleted page still has them, and one that was never committed has none."""
    _check_limit(limit)
    exists = service.read_file(slug) is not None
    with service.workspace.vault.log.reading() as log:
        past = Past(service, log)
        versions = list(map(past.version, islice(_from(past.changes_to(slug), cursor), limit + 1)))
    if not versions and not exists:
        raise no_such_page(slug)
    return History(versions[:limit], versions[limit].commit if len(versions) > limit else None)


def page_at(service: Service, slug: str, commit: str) -> Stored:
    """A page's bytes at a commit, under whatever name it had then."""
    service.read_file(slug)  # refuses a bad slug as every read does
    vault = service.workspace.vault
    with vault.log.reading() as log:
        past = Past(service, log)
        if not past.shows_page(slug) or not (next(past.changes_to(slug), None) or vault.stamp(slug)):
            raise no_such_page(slug)
        work_tree = work_tree_of(vault.layout.path_of(slug).parent)
        revision = find_revision(service, commit, [work_tree] if work_tree else [])
        data = revision.read(name := slug)
        if data is None and revision.id:
            name = next((each.slug for each in _from(past.changes_to(slug), revision.id)), slug)
            data = revision.read(name)
    if data is None or not service.may_read(name, data):
        raise NotFound(f"There is no page {slug!r} at commit {commit}. Its history lists the commits that have it.")
    return Stored(data, digest(data))


def restore_page(service: Service, slug: str, commit: str, *, if_match: str | None = None) -> Written:
    """Writes an earlier version as a new one, so that nothing leaves history."""
    data = page_at(service, slug, commit).data

    def prepare() -> Changes:
        check_version(slug, service.read_file(slug), if_match)
        return {slug: data}

    return service.write(prepare, f"Restore {slug} from {commit[:12]}")


def operation_log(
    service: Service,
    *,
    since: str | None = None,
    until: str | None = None,
    page: str | None = None,
    author: str | None = None,
    limit: int = 100,
    cursor: str | None = None,
) -> OperationLog:
    """The commits that changed pages, newest first. Both dates count, and are in UTC."""
    _check_limit(limit)
    start, end = _span("since", since)[0], _span("until", until)[1]
    with service.workspace.vault.log.reading() as log:
        past = Past(service, log)
        commits = past.commits(start, end, author, cursor)
        if page is not None:
            service.read_file(page)
            commits = (
                past.whole_commit(change)
                for change in _from(past.changes_to(page), cursor)
                if start <= change.time < end and (author or change.author).lower() == change.author.lower()
            )
        operations = list(map(past.operation, islice(commits, limit + 1)))
    return OperationLog(operations[:limit], operations[limit].commit if len(operations) > limit else None)


def checkpoint(service: Service, message: str | None = None) -> Checkpoint:
    """Commits edits that were made outside graphsvc, to the pages that the caller may write."""
    grant = service.grant
    if not grant.write.prefixes:
        raise NotAllowed("A checkpoint is not allowed here: the server or your token is read-only.")
    with service.workspace.writing() as vault, vault.log.reading() if not grant.read.private else nullcontext() as log:
        shows = Past(service, log).shows_page if log else grant.read.covers

        def wanted(name: str) -> bool:
            if name == CONFIG_FILE:
                return grant.write == grant.read == EVERY_PAGE
            return grant.write.covers(name) and shows(name)

        commits = commit_edits(vault, message or KEEPS_EDITS, grant.name, wanted)
    return Checkpoint(list(commits), sorted(name for names in commits.values() for name in names))


def find_revision(service: Service, name: str, work_trees: list[Path]) -> Revision:
    """Branch names and counting back would tell of commits that a partial reader may not see."""
    if service.grant.read != EVERY_PAGE and not re.fullmatch(r"[0-9a-f]{40}|HEAD", name):
        raise no_such_commit(name)
    return Revision.find(service.workspace.vault.layout, name, work_trees)


def _from(changes: Iterator[PageChange], commit: str | None) -> Iterator[PageChange]:
    return dropwhile(lambda change: commit not in (None, change.commit), changes)


def _describe(pages: list[ChangedPage]) -> str:
    named = ", ".join(f"{page.action} {page.slug}" for page in pages[:_NAMED_IN_SUBJECT])
    more = len(pages) - _NAMED_IN_SUBJECT
    return named[:1].upper() + named[1:] + (f" and {more} more" if more > 0 else "")


def _time(change: PageChange) -> datetime:
    return datetime.fromtimestamp(change.time, UTC)


def _span(name: str, text: str | None) -> tuple[float, float]:
    """The first second of a year, month or day, and the first after it."""
    if not (date := written_date(name, text)):
        return 0, float("inf")
    parts = [int(part) for part in date.split("-")]
    year, month, day = (*parts, 1, 1)[:3]
    days = (365 + calendar.isleap(year), calendar.monthrange(year, month)[1], 1)[len(parts) - 1]
    start = calendar.timegm((year, month, day, 0, 0, 0))
    return start, start + timedelta(days).total_seconds()


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise InvalidInput(f"limit is {limit}, and must be from 1 to {MAX_LIMIT}. Use the cursor to get more.")
