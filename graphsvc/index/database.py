"""Opening an index file, and telling whether it was built by this code with these settings."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import apsw
import msgspec

import extractors
from graphsvc.config import Config
from graphsvc.index import fulltext, wal
from graphsvc.index.when import holds

_CACHE_KB = 4_000
_BULK_CACHE_KB = 64_000
DAMAGED = (apsw.CorruptError, apsw.NotADBError)


def connect(path: Path, *, writable: bool) -> apsw.Connection:
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE if writable else apsw.SQLITE_OPEN_READONLY
    db = apsw.Connection(str(path), flags, statementcachesize=400)
    db.set_busy_timeout(30_000)
    db.create_scalar_function("holds", holds, 3, deterministic=True)
    db.pragma("cache_size", -_CACHE_KB)
    if writable:
        db.pragma("journal_mode", "wal")
        # Pages and git are what must survive a power cut. The index only has to stay consistent, and catch up.
        db.pragma("synchronous", "normal")
        wal.keep_short(db)
    return db


@contextmanager
def in_bulk(db: apsw.Connection) -> Iterator[None]:
    """More cache for a large change, given back afterwards."""
    db.pragma("cache_size", -_BULK_CACHE_KB)
    try:
        yield
    finally:
        db.pragma("cache_size", -_CACHE_KB)


def create_tables(db: apsw.Connection, fingerprint: str) -> None:
    with db:
        db.execute(Path(__file__).with_name("tables.sql").read_text("utf-8") + fulltext.TABLES).fetchall()
        db.executemany(
            "INSERT INTO meta VALUES (?, ?)",
            [("fingerprint", fingerprint), ("position", None), ("generation", 0), ("names_generation", 0)],
        )


def stored_fingerprint(db: apsw.Connection) -> str | None:
    return db.execute("SELECT value FROM meta WHERE key = 'fingerprint'").get if db.table_exists(None, "meta") else None


def fingerprint_of(config: Config) -> str:
    """Changes with anything but pages that the index is a function of."""
    settings = (config.types, config.relations, config.untrusted, config.projects, config.sources)
    return hashlib.sha256(_code_digest() + msgspec.json.encode(settings, order="sorted")).hexdigest()


@cache
def _code_digest() -> bytes:
    """Hashing the rules and the indexer themselves means that nobody has to remember to raise a version number."""
    folders = (Path(extractors.__file__).parent, Path(__file__).parent)
    files = sorted(
        path for folder in folders for path in folder.rglob("*.*") if path.suffix in (".py", ".toml", ".sql")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def json_list(values: Iterable[object]) -> str:
    """Any number of values as one parameter, for `json_each(?)`."""
    return msgspec.json.encode(list(values)).decode()
