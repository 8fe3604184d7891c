"""A process that answers a server's questions while there are many. `Turns` starts it."""

import sys
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import cast

from graphsvc.index.store import Index
from graphsvc.process import share_heaps, tune
from graphsvc.service.questions import answer_together
from graphsvc.service.workspace import Workspace

IDLE_SECONDS = 60


def work(workspace: Workspace, lines: list[Connection], idle_seconds: float = IDLE_SECONDS) -> None:
    with suppress(EOFError, ConnectionError):
        while ready := cast("list[Connection]", wait(lines, idle_seconds)):
            for line in ready:
                line.send(list(answer_together(workspace, Index.as_it_stands, line.recv())))


if __name__ == "__main__":
    tune()
    share_heaps()
    root, vectors, *descriptors = sys.argv[1:]
    with closing(Workspace(Path(root), vectors=vectors == "vectors")) as opened:
        work(opened, [Connection(int(descriptor)) for descriptor in descriptors])
