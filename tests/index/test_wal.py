"""The write-ahead log beside readers. Each write here adds about a megabyte to it."""

import threading
import time
from contextlib import closing

import pytest

from graphsvc.index import database, wal


@pytest.fixture
def path(tmp_path):
    return tmp_path / "index.sqlite"


@pytest.fixture
def writer(path):
    with closing(database.connect(path, writable=True)) as db:
        db.execute("CREATE TABLE kept (number, filler); INSERT INTO kept VALUES (0, NULL)")
        yield db


def write(db):
    db.execute("UPDATE kept SET number = number + 1, filler = randomblob(1000000)")


def snapshot(path):
    db = database.connect(path, writable=False)
    db.execute("BEGIN; SELECT number FROM kept").fetchall()
    return db


def megabytes(path):
    return path.with_name(f"{path.name}-wal").stat().st_size / 1e6


def test_readers_that_always_overlap_do_not_let_it_grow(path, writer):
    stop, held = threading.Event(), [snapshot(path)]

    def relay():
        while not stop.wait(0.005):
            held.append(snapshot(path))
            held.pop(0).close()

    thread = threading.Thread(target=relay)
    thread.start()
    try:
        sizes = [write(writer) or megabytes(path) for _ in range(100)]
    finally:
        stop.set()
        thread.join()
    assert max(sizes) < 60
    assert writer.execute("SELECT number FROM kept").get == 100


def test_a_long_read_keeps_its_snapshot_and_seldom_holds_up_a_write(path, writer, monkeypatch):
    monkeypatch.setattr(wal, "PATIENCE_SECONDS", 0.05)
    waited, sleep = set(), time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: waited.add(megabytes(path)) or sleep(seconds))
    with closing(snapshot(path)) as reader:
        for _ in range(70):
            write(writer)
        assert reader.execute("SELECT number FROM kept").get == 0
    assert 1 <= len(waited) <= 3
    assert megabytes(path) > 65
    write(writer)
    write(writer)
    assert megabytes(path) < 20
    assert writer.pragma("busy_timeout") == 30_000
