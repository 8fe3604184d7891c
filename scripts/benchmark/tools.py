"""The `mcp` section: the table of operations through the official client, on both transports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import mcp
import psutil
from anyio.from_thread import BlockingPortal, start_blocking_portal

from scripts.benchmark.bench import Bench, noting_failure
from scripts.benchmark.meter import time_calls
from scripts.benchmark.operations import OPERATIONS, fill, note_untimed, prepared
from scripts.benchmark.processes import GRAPHSVC, LOOPBACK, Client, vector_flags
from scripts.benchmark.results import BenchmarkError


@dataclass(frozen=True)
class Session:
    portal: BlockingPortal
    client: mcp.Client

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        try:
            result = self.portal.call(self.client.call_tool, tool, arguments)
        except mcp.MCPError as error:
            raise BenchmarkError(f"{tool}: {error}") from error
        text = "".join(getattr(part, "text", "") for part in result.content)
        if result.is_error:
            raise BenchmarkError(f"{tool}: {text[:300]}")
        return text


@contextmanager
def connected(server: str | mcp.StdioServerParameters) -> Iterator[Session]:
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server)) as client:
        yield Session(portal, client)


@contextmanager
def launched(command: list[str], variables: dict[str, str]) -> Iterator[tuple[Session, psutil.Process]]:
    """A session with a stdio server, and that server's process."""
    others = set(psutil.Process().children())
    parameters = mcp.StdioServerParameters(command=command[0], args=command[1:], env={**os.environ, **variables})
    with connected(parameters) as session:
        (process,) = set(psutil.Process().children()) - others
        yield session, process


def time_mcp(bench: Bench) -> None:
    flags = ["--vault", str(bench.vault), *vector_flags(bench.settings.vectors)]
    with bench.serving() as server:
        with connected(f"http://{LOOPBACK}:{server.port}/mcp") as session:
            _time_tools(bench, "mcp/http", session, server.process, server.client())
            offered = [tool.name for tool in session.portal.call(session.client.list_tools).tools]
            sizes = [len(session.call("ask", {"question": each["question"]})) for each in bench.workload.samples(21)]
            bench.results.add("mcp ask reply, median", sorted(sizes)[10] / 1000, "KB")
        bench.wait_for_vectors(server)
        with launched([*GRAPHSVC, "mcp", *flags], {}) as (session, process):
            session.call("ask", {"question": next(bench.workload.questions())})
            _time_tools(bench, "mcp/stdio", session, process, server.client())
    note_untimed(bench, "Tools", offered, (operation.tool or "" for operation in OPERATIONS.values()))


def _time_tools(bench: Bench, transport: str, session: Session, process: psutil.Process, client: Client) -> None:
    for name, operation in OPERATIONS.items():
        if operation.tool:
            with noting_failure(bench.results, f"{transport} {name}"):
                samples = prepared(bench, operation, client, bench.settings.calls)
                arguments = [fill(operation.arguments, sample) for sample in samples]
                call = partial(session.call, operation.tool)
                timing = time_calls(f"{transport} {name}", process, call, arguments, bench.settings.seconds)
                bench.results.timings.append(timing)
