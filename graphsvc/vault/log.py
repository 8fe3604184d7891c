"""Which commit changed which page. Git answers that by reading all of history, so it is kept in a table."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import apsw
import msgspec

from graphsvc.config import Config
from graphsvc.errors import Busy, StorageFailure
from graphsvc.vault.files import delete_database, digest
from graphsvc.vault.layout import Layout
from graphsvc.vault.reports import Commit, logged_commits
from graphsvc.vault.revisions import contains, head_of, open_git

_TABLES = """
CREATE TABLE IF NOT EXISTS heads (work_tree TEXT PRIMARY KEY, head TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS commits (
    number INTEGER PRIMARY KEY,  -- parents before children
    work_tree TEXT NOT NULL,
    id TEXT NOT NULL,
    author TEXT NOT NULL,
    time INTEGER NOT NULL,
    rank INTEGER NOT NULL,  -- the time, raised to that of the commit before, so that it orders all repositories
    subject TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS commits_by_rank ON commits (rank);
CREATE INDEX IF NOT EXISTS commits_by_id ON commits (id);
CREATE TABLE IF NOT EXISTS changes (
    slug TEXT NOT NULL,
    number INTEGER NOT NULL,
    before TEXT,
    after TEXT,
    renamed_from TEXT,
    PRIMARY KEY (slug, number)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS changes_by_commit ON changes (number);
CREATE INDEX IF NOT EXISTS renames ON changes (renamed_from, number) WHERE renamed_from IS NOT NULL;
"""
_SELECT = "SELECT number, work_tree, id, author, time, subject, slug, before, after, renamed_from"
_LAST_TEXT = "SELECT after FROM changes WHERE slug = ? ORDER BY number DESC LIMIT 1"
_WAIT_MS = 120_000
_CACHE_KB = 64 * 1024  # a connection lasts for one request, and only reading in a long history fills it


class PageChange(NamedTuple):
    """What one commit did to one page. `before` and `after` are ids of its text; None is no page."""

    number: int
    work_tree: str
    commit: str
    author: str
    time: int
    subject: str
    slug: str
    before: str | None
    after: str | None
    renamed_from: str | None


class LogReader:
    """Lists run from newest to oldest."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db = db

    def of_page(self, slug: str, before: int | None = None) -> Iterator[PageChange]:
        query = f"{_SELECT} FROM changes JOIN commits USING (number) WHERE slug = ? AND number < ? ORDER BY number DESC"
        return map(PageChange._make, self._db.execute(query, (slug, before or 2**62)))

    def of_commit(self, number: int) -> list[PageChange]:
        query = f"{_SELECT} FROM changes JOIN commits USING (number) WHERE number = ? ORDER BY slug"
        return list(map(PageChange._make, self._db.execute(query, (number,))))

    def renamed_to(self, change: PageChange) -> str | None:
        """The slug to which this change moved the page, if it did."""
        query = "SELECT slug FROM changes WHERE renamed_from = ? AND number = ? LIMIT 1"
        slug: str | None = self._db.execute(query, (change.slug, change.number)).get
        return slug

    def latest(self, work_tree: Path) -> tuple[str | None, dict[str, str | None]]:
        """A repository's last commit, and by slug the id of the last text of every page that a commit has held."""
        with self._db:
            head = self._db.execute("SELECT head FROM heads WHERE work_tree = ?", (str(work_tree),)).get
            texts = dict(self._db.execute("SELECT slug, after FROM changes ORDER BY slug, number"))
        return head, texts

    def commits(self, since: float, until: float, author: str | None, start: str | None) -> Iterator[list[PageChange]]:
        """With `start`, from that commit on."""
        last = self._db.execute("SELECT rank, number FROM commits WHERE id = ? LIMIT 1", (start,)).get
        rows = self._db.execute(
            f"{_SELECT} FROM commits INDEXED BY commits_by_rank CROSS JOIN changes USING (number)"
            " WHERE (rank, number) <= (?1, ?2) AND rank >= ?3 AND time >= ?3 AND time < ?4"
            " AND (?5 IS NULL OR author = ?5 COLLATE NOCASE) ORDER BY rank DESC, number DESC",
            (*(last or (2**62 if start is None else -1, 0)), since, until, author),
        )
        for _, changes in groupby(map(PageChange._make, rows), key=lambda change: change.number):
            yield sorted(changes, key=lambda change: change.slug)


class CommitLog:
    """Follows the branch that is checked out. Like the index, it can be deleted at any time."""

    def __init__(self, layout: Layout, state_folder: Callable[[], Path], config: Config) -> None:
        self._layout = layout
        self._state_folder = state_folder
        settings = (_TABLES, config.sources, config.include, config.exclude)
        self._name = f"history-{digest(msgspec.json.encode(settings))[:12]}.sqlite"

    @contextmanager
    def reading(self) -> Iterator[LogReader]:
        path = self._state_folder() / self._name
        if not path.exists():
            for outdated in path.parent.glob("history-*"):
                if not outdated.name.startswith(self._name):
                    outdated.unlink(missing_ok=True)
        try:
            with closing(apsw.Connection(str(path))) as db:
                db.set_busy_timeout(_WAIT_MS)
                db.pragma("synchronous", "normal")
                db.pragma("cache_size", -_CACHE_KB)
                if not db.table_exists(None, "changes"):
                    db.pragma("journal_mode", "wal")
                    db.execute(f"BEGIN IMMEDIATE; {_TABLES} COMMIT")
                self._catch_up(db)
                yield LogReader(db)
        except (apsw.CorruptError, apsw.NotADBError) as error:
            delete_database(path)
            raise Busy("The table of history was damaged and has been dropped. Ask again.") from error
        except apsw.BusyError as error:
            raise Busy("History is being read in by another request. Try again shortly.") from error
        except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
            raise StorageFailure(f"The table of history cannot be written: {error}") from error

    def last_times(self, slugs: Collection[str]) -> dict[str, float]:
        with self.reading() as log:
            return {slug: last.time for slug in slugs if (last := next(log.of_page(slug), None))}

    def _catch_up(self, db: apsw.Connection) -> None:
        if dict(db.execute("SELECT * FROM heads")) == self._heads():
            return
        db.execute("BEGIN IMMEDIATE")
        known, heads = dict(db.execute("SELECT * FROM heads")), self._heads()
        for work_tree in sorted(known.keys() | heads.keys()):
            old, new = known.get(work_tree), heads.get(work_tree)
            if old and not (new and contains(open_git(Path(work_tree)), old)):
                old = None
                db.execute(
                    "DELETE FROM changes WHERE number IN (SELECT number FROM commits WHERE work_tree = :top);"
                    "DELETE FROM commits WHERE work_tree = :top; DELETE FROM heads WHERE work_tree = :top",
                    {"top": work_tree},
                )
            if new and new != old:
                self._take_in(db, Path(work_tree), f"{old}..{new}" if old else new)
                db.execute("INSERT OR REPLACE INTO heads VALUES (?, ?)", (work_tree, new))
        db.execute("COMMIT")

    def _heads(self) -> dict[str, str]:
        return {str(top): head for top in self._layout.work_trees() if (head := head_of(open_git(top)))}

    def _take_in(self, db: apsw.Connection, work_tree: Path, revisions: str) -> None:
        top = str(work_tree)
        slug_of = cache(lambda path: self._layout.slug_of(f"{top}/{path}"))
        rank = db.execute("SELECT rank FROM commits WHERE work_tree = ? ORDER BY rank DESC LIMIT 1", (top,)).get or 0
        first = (db.execute("SELECT max(number) FROM commits").get or 0) + 1
        commits = []

        def changes() -> Iterator[tuple[str, int, str | None, str | None, str | None]]:
            nonlocal rank
            logged = logged_commits(work_tree, revisions, self._layout.pathspecs(work_tree))
            for number, commit in enumerate(logged, first):
                rank = max(rank, commit.time)
                commits.append((number, top, commit.id, commit.author, commit.time, rank, commit.subject))
                for slug, before, after, renamed_from in _page_changes(commit, slug_of):
                    if commit.is_merge:  # it counts only where it leaves a page unlike its latest version
                        before, renamed_from = db.execute(_LAST_TEXT, (slug,)).get, None
                    if before != after:
                        yield slug, number, before, after, renamed_from

        db.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?)", changes())
        db.executemany("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?)", commits)


def _page_changes(
    commit: Commit, slug_of: Callable[[str], str | None]
) -> Iterator[tuple[str, str | None, str | None, str | None]]:
    """Each slug, with the ids of its text before and after, and the slug that it had. A move is two changes."""
    for path, before, after, moved_to in commit.files:
        if slug := slug_of(path):
            yield slug, before, None if moved_to else after, None
        if moved_to and (new_slug := slug_of(moved_to)):
            yield new_slug, None, after, slug
