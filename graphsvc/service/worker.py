"""A process that answers a server's questions while there are many. `Turns` starts it."""

import sys
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import cast

from graphsvc.index.indexer import PageFilter
from graphsvc.process import share_heaps, tune
from graphsvc.service.questions import Query, Reply, answer
from graphsvc.service.workspace import Workspace

IDLE_SECONDS = 60


def work(workspace: Workspace, lines: list[Connection], idle_seconds: float = IDLE_SECONDS) -> None:
    with suppress(EOFError, ConnectionError):
        while ready := cast("list[Connection]", wait(lines, idle_seconds)):
            requests: dict[Connection, tuple[PageFilter, Query]] = {line: line.recv() for line in ready}
            if vectors := workspace.semantics.vectors():
                # One after another, they find the model's weights in the processor's cache.
                vectors.embed([query.question for _, query in requests.values() if "vector" in query.arms])
            for line, request in requests.items():
                line.send(_reply(workspace, *request))


def _reply(workspace: Workspace, pages: PageFilter, query: Query) -> Reply | None:
    try:
        with workspace.index(pages).as_it_stands() as graph:
            return answer(graph, query, workspace.semantics.vectors(), workspace.vault.last_commit_times)
    except Exception:  # the server then asks for itself, and reports or mends the cause
        return None


if __name__ == "__main__":
    tune()
    share_heaps()
    root, vectors, *descriptors = sys.argv[1:]
    with closing(Workspace(Path(root), vectors=vectors == "vectors")) as opened:
        work(opened, [Connection(int(descriptor)) for descriptor in descriptors])
