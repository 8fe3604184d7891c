"""What happened to pages, as far as one caller may know."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct

from graphsvc.service.core import Service
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.vault.log import LogReader, PageChange
from graphsvc.vault.revisions import open_git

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


def _describe(pages: list[ChangedPage]) -> str:
    named = ", ".join(f"{page.action} {page.slug}" for page in pages[:_NAMED_IN_SUBJECT])
    more = len(pages) - _NAMED_IN_SUBJECT
    return named[:1].upper() + named[1:] + (f" and {more} more" if more > 0 else "")


def _time(change: PageChange) -> datetime:
    return datetime.fromtimestamp(change.time, UTC)
