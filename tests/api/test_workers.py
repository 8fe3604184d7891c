"""A queue of questions is shared with worker processes, and no caller can tell."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from multiprocessing import Pipe

import psutil
import pytest

from graphsvc.errors import InvalidInput
from graphsvc.index.indexer import PageFilter
from graphsvc.retrieval.search.options import Filters
from graphsvc.service import turns
from graphsvc.service.core import Service
from graphsvc.service.grant import EVERY_PAGE, NO_PAGE, Grant
from graphsvc.service.pages import put_page
from graphsvc.service.questions import Query, ask
from graphsvc.service.worker import work
from graphsvc.service.workspace import Workspace

QUESTION = Query(question="Who works at Orvane?")
PAGES = {
    "companies/orvane.md": "# Orvane\n",
    "people/ila.md": "# Ila Brandt\n\nIla works at [[Orvane]].\n",
    "people/oto.md": "---\nvisibility: private\n---\n# Oto Vance\n\nOto works at [[Orvane]].\n",
}


def workers(root):
    children = [each.as_dict(["pid", "cmdline"]) for each in psutil.Process().children()]
    return [psutil.Process(each["pid"]) for each in children if str(root) in (each["cmdline"] or ())]


def answers(service):
    return [each.slug for each in ask(service, QUESTION).answers]


@contextmanager
def desk_taken(workspace):
    """By a request that is slow to serve."""
    begun, ended = threading.Event(), threading.Event()

    def slowly(_requests):
        begun.set()
        yield ended.wait()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(workspace.in_turn, None, slowly)
        assert begun.wait(30)
        try:
            yield
        finally:
            ended.set()


@pytest.fixture
def crowded(save, root, monkeypatch):
    """The owner's service, with a worker. This process's own desk stays taken, so the worker gets every question."""
    with ExitStack() as stack:
        workspace = stack.enter_context(closing(Workspace(save(PAGES), vectors=False, workers=1)))
        service = Service(workspace)
        service.refresh()
        stack.enter_context(desk_taken(workspace))
        monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(answers, [service] * 6)) == [["people/ila", "people/oto"]] * 6
        assert len(workers(root)) == 1
        yield service


@pytest.fixture
def only_workers(monkeypatch):
    monkeypatch.setattr("graphsvc.service.questions._answer", lambda *_: pytest.fail("the server answered by itself"))


def test_a_worker_gives_the_same_reply(crowded, root):
    with Service.open(root, vectors=False) as alone:
        assert ask(crowded, QUESTION) == ask(alone, QUESTION)


def test_a_worker_sees_each_write_and_a_rebuilt_index(crowded, only_workers):
    put_page(crowded, "people/abe", b"# Abe Lund\n\nAbe works at [[Orvane]].\n")
    assert "people/abe" in answers(crowded)
    crowded.index.drop()
    put_page(crowded, "people/abe", b"# Abe Lund\n")
    assert answers(crowded) == ["people/ila", "people/oto"]


def test_a_worker_reads_the_callers_own_index(crowded, only_workers):
    guest = Service(crowded.workspace, Grant("guest", PageFilter(private=False), NO_PAGE))
    assert answers(guest) == ["people/ila"]


def test_bad_input_is_refused_as_usual(crowded, only_workers):
    with pytest.raises(InvalidInput, match=r"filters\.date"):
        ask(crowded, Query(question="Orvane", filters=Filters(date="soon")))


def test_each_question_of_a_batch_gets_its_own_reply(open_vault, monkeypatch, eventually):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
    owner = open_vault(PAGES)
    guest = Service(owner.workspace, Grant("guest", PageFilter(private=False), NO_PAGE))
    bad = Query(question="Orvane", filters=Filters(date="soon"))
    calls = [(owner, QUESTION), (guest, QUESTION), (owner, bad), (owner, Query(question="Where does Oto work?"))] * 4
    with ThreadPoolExecutor(len(calls)) as pool, desk_taken(owner.workspace):
        replies = [pool.submit(ask, *call) for call in calls]
        eventually(lambda: len(owner.workspace._turns._queue) == len(calls))
    for (service, query), reply in zip(calls, replies, strict=True):
        if query is bad:
            assert isinstance(reply.exception(), InvalidInput)
        else:
            assert reply.result() == ask(service, query)


def test_a_slow_question_does_not_hold_up_the_queue(open_vault, monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 0.01)
    service = open_vault(PAGES)
    with desk_taken(service.workspace):
        assert answers(service) == ["people/ila", "people/oto"]


def test_questions_outlive_a_worker(crowded, root, monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 0.01)
    workers(root)[0].kill()
    assert [answers(crowded) for _ in range(3)] == [["people/ila", "people/oto"]] * 3


def test_a_worker_ends_with_its_server(crowded, root, eventually):
    [worker] = workers(root)
    crowded.workspace.close()
    eventually(lambda: not worker.is_running())


@pytest.mark.parametrize("server_dies", [True, False])
def test_a_worker_that_is_not_needed_ends_by_itself(open_vault, server_dies):
    ours, theirs = Pipe()
    thread = threading.Thread(target=work, args=(open_vault(PAGES).workspace, [theirs], 60 if server_dies else 0.5))
    ours.send([(EVERY_PAGE, QUESTION)])
    thread.start()
    assert [reply.total for reply in ours.recv()] == [2]
    if server_dies:
        ours.close()
    thread.join(30)
    assert not thread.is_alive()
