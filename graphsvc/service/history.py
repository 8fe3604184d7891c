"""Listing, reading and restoring earlier versions, and committing outside edits."""

import calendar
import re
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import timedelta
from itertools import dropwhile, islice
from pathlib import Path

from msgspec import Struct

from graphsvc.config import CONFIG_FILE
from graphsvc.errors import InvalidInput, NotAllowed, NotFound
from graphsvc.index.graph import no_such_page
from graphsvc.service.core import Changes, Service, Written
from graphsvc.service.dates import written_date
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.pages import Stored, check_version
from graphsvc.service.past import Operation, Past, Version
from graphsvc.vault import digest
from graphsvc.vault.checkpoint import checkpoint as commit_edits
from graphsvc.vault.commits import KEEPS_EDITS
from graphsvc.vault.ignore import work_tree_of
from graphsvc.vault.log import PageChange
from graphsvc.vault.revisions import Revision, no_such_commit

MAX_LIMIT = 1000


class History(Struct):
    versions: list[Version]
    next_cursor: str | None


class OperationLog(Struct):
    operations: list[Operation]
    next_cursor: str | None


class Checkpoint(Struct):
    commits: list[str]  # one for each repository that had edits
    pages: list[str]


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
