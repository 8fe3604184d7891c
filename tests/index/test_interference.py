"""Settings that change, and an index that goes or fails, in the middle of a read or a write."""

import errno
import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import apsw
import pytest

from graphsvc.errors import StorageFailure, VersionMismatch
from graphsvc.index import loading
from graphsvc.index.indexer import Indexer
from graphsvc.service.background import running
from graphsvc.service.core import Service
from graphsvc.service.edit_kinds import Put
from graphsvc.service.edits import apply_edits
from graphsvc.service.pages import get_page, put_page
from graphsvc.service.rename import Rename, rename
from graphsvc.service.status import status
from graphsvc.service.workspace import Workspace
from graphsvc.vault import digest


@pytest.fixture
def service(save):
    """Not indexed yet, and too impatient to hang on a lock."""
    with closing(Workspace(save({"a.md": "one"}), vectors=False, patience=0.5)) as workspace:
        yield Service(workspace)


def before_indexing(monkeypatch, interfere):
    update = Indexer.update

    def interfered_with(*arguments, **options):
        interfere()
        return update(*arguments, **options)

    monkeypatch.setattr(Indexer, "update", interfered_with)


@pytest.mark.parametrize("settings", ['untrusted = ["inbox"]', "half typed ["])
def test_a_write_ends_under_the_settings_that_it_began_with(service, save, settings):
    def prepare():
        save({"graphsvc.toml": settings})
        return {"b": b"[[a]] is one of %d" % status(service).pages}

    assert len(service.write(prepare, "Write").edges_added) == 1
    save({"graphsvc.toml": 'exclude = ["a.md"]'})
    assert (status(service).pages, status(service).edges) == (1, 0)


def test_a_read_during_a_write_does_not_wait_for_it(service, root, monkeypatch):
    seen = []

    def read_once_saved():
        if (root / "b.md").exists():
            with ThreadPoolExecutor(1) as other_thread:
                seen.append(other_thread.submit(status, service).result().pages)

    before_indexing(monkeypatch, read_once_saved)
    put_page(service, "b", b"[[a]]")
    assert (seen[0], status(service).pages) == (1, 2)


@pytest.mark.parametrize("failure", [apsw.FullError, apsw.CorruptError])
def test_a_committed_write_is_no_error_when_the_index_fails(service, root, monkeypatch, failure):
    def fail_once_saved():
        if (root / "b.md").exists():
            raise failure("no good")

    with monkeypatch.context() as patch:
        before_indexing(patch, fail_once_saved)
        written, created = put_page(service, "b", b"[[a]]")
    assert created and "saved and committed" in written.warnings[0]
    assert status(service).edges == 1


@pytest.mark.parametrize(
    "write",
    [lambda service: apply_edits(service, [Put("b", "new")]), lambda service: rename(service, Rename("a", "b"))],
    ids=["batch", "rename"],
)
def test_nor_is_a_committed_batch_or_rename(service, root, monkeypatch, write):
    def fail_once_saved():
        if (root / "b.md").exists():
            raise apsw.FullError("no room")

    before_indexing(monkeypatch, fail_once_saved)
    done = write(service)
    assert done.commit and "committed" in done.warnings[0]


def test_a_page_saved_during_the_first_build_is_not_overwritten(service, save, monkeypatch):
    before_indexing(monkeypatch, lambda: save({"a.md": "saved meanwhile"}))
    with pytest.raises(VersionMismatch):
        put_page(service, "a", b"two", if_match=digest(b"one"))
    assert get_page(service, "a").data == b"saved meanwhile"


@pytest.mark.parametrize("is_being_rebuilt", [False, True])
def test_an_index_that_goes_just_as_a_read_begins(service, root, monkeypatch, is_being_rebuilt):
    index = service.index
    keep_up = index.keep_up

    def keep_up_then_lose_it():
        keep_up()
        monkeypatch.setattr(index, "keep_up", keep_up)
        shutil.rmtree(root / ".graphsvc")
        if is_being_rebuilt:
            with Service.open(root, vectors=False) as other:
                other.index.trust_feed()  # makes the tables, and leaves them empty

    monkeypatch.setattr(index, "keep_up", keep_up_then_lose_it)
    with service.reading() as graph:
        assert graph.find("a")


def test_a_shutdown_gives_up_the_first_build(service, save, monkeypatch):
    save({f"n/{number}.md": "" for number in range(300)})
    begun, read_page, slugs = threading.Event(), loading.read_page, set()

    def read_slowly(slug, *rest):
        slugs.add(slug)
        begun.set()
        time.sleep(0.005)
        return read_page(slug, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(loading, "read_page", read_slowly)
        with running(service.workspace):
            assert begun.wait(30)
    assert len(slugs) < 300
    assert status(service).pages == 301


def test_a_vault_that_cannot_be_written_to_says_so(service, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(StorageFailure, match=r"\.graphsvc/ cannot be written: Read-only"):
        status(service)
