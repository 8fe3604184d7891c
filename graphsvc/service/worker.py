"""A process that answers a server's questions while there are many. `Turns` starts it."""

import sys
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import cast

from graphsvc.index.indexer import PageFilter
from graphsvc.process import tune
from graphsvc.service.questions import Query, Reply, answer
from graphsvc.service.workspace import Workspace

IDLE_SECONDS = 60


def work(workspace: Workspace, lines: list[Connection], idle_seconds: float = IDLE_SECONDS) -> None:
    with suppress(EOFError, ConnectionError):
        while ready := cast("list[Connection]", wait(lines, idle_seconds)):
            for line in ready:
                line.send(_reply(workspace, *line.recv()))


def _reply(workspace: Workspace, pages: PageFilter, query: Query) -> Reply | None:
    try:
        with workspace.index(pages).as_it_stands() as graph:
            return answer(graph, query, workspace.semantics.vectors(), workspace.vault.last_commit_times)
    except Exception:  # the server then asks for itself, and reports or mends the cause
        return None


if __name__ == "__main__":
    tune()
    root, vectors, *descriptors = sys.argv[1:]
    with closing(Workspace(Path(root), vectors=vectors == "vectors")) as opened:
        work(opened, [Connection(int(descriptor)) for descriptor in descriptors])
