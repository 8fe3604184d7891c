"""Keeps a write-ahead log short.

SQLite's own checkpoint does not wait for readers, so while reads keep overlapping the log grows without end.
"""

import time
from contextlib import suppress

import apsw

PATIENCE_SECONDS = 1.0  # with a long log; a short one is worth far less
_SHORT_PAGES = 3000  # a checkpoint syncs twice, and the write that sets it off waits
_LONG_PAGES = 12_000
_POLL_SECONDS = 0.003


def keep_short(writer: apsw.Connection) -> None:
    due = _SHORT_PAGES

    def after_commit(db: apsw.Connection, _name: str, pages: int) -> int:
        nonlocal due
        if pages >= due:
            patience = PATIENCE_SECONDS * min(1, pages / _LONG_PAGES) ** 2
            due = _SHORT_PAGES if _restart(db, patience) else 2 * pages  # so that an export holds up few writes
        elif pages < _SHORT_PAGES or (pages >= _LONG_PAGES and _restart(db, 0)):
            due = _SHORT_PAGES
        return apsw.SQLITE_OK

    writer.pragma("journal_size_limit", 16 << 20)
    writer.set_wal_hook(after_commit)


def _restart(db: apsw.Connection, patience: float) -> bool:
    """Whether the next write starts the log afresh. Only reads that are under way are waited for, and none waits."""
    deadline, timeout = time.monotonic() + patience, db.pragma("busy_timeout")
    db.set_busy_timeout(0)  # SQLite would wait for one slot of readers, which newer ones may keep taking
    try:
        while True:
            with suppress(apsw.BusyError):
                db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_RESTART)
                return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
    except apsw.Error:  # such as a full disk: the commit stands, and must not be reported as failed
        return False
    finally:
        db.set_busy_timeout(timeout)
