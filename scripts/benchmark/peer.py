"""The `peer` section: basic-memory on the same pages, from its package and in an environment of its own."""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scripts.benchmark.bench import Bench
from scripts.benchmark.meter import metering, time_calls
from scripts.benchmark.processes import run
from scripts.benchmark.results import BenchmarkError
from scripts.benchmark.tools import launched
from scripts.benchmark.workload import WRITE_FOLDER, Sample

_PACKAGE = "basic-memory==0.24.1"
_MAX_PAGES = 1000  # it imports a few pages a second
_TOOLS: dict[str, Callable[[Sample], dict[str, Any]]] = {
    "search_notes": lambda sample: {"query": sample["question"]},
    "read_note": lambda sample: {"identifier": sample["slug"]},
    "build_context": lambda sample: {"url": f"memory://{sample['slug']}", "depth": 2},
    "write_note": lambda sample: {"title": sample["name"], "content": sample["text"], "directory": WRITE_FOLDER},
}
# Text search alone, which is its fastest, and no model download, update check or analytics.
_SETTINGS = {
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
    "HF_HUB_OFFLINE": "1",
}


def time_peer(bench: Bench) -> None:
    results, pages = bench.results, bench.results.pages or 0
    if pages > _MAX_PAGES:
        results.note(f"basic-memory is timed only on vaults of up to {_MAX_PAGES:,} pages.")
        return
    program = str(_install(bench))
    with TemporaryDirectory(dir=bench.work) as home:
        # On a copy, because it rewrites the files that it reads.
        vault = Path(shutil.copytree(bench.vault, Path(home, "vault"), ignore=shutil.ignore_patterns(".*")))
        variables = _SETTINGS | {
            "HOME": home,
            "BASIC_MEMORY_HOME": str(vault),
            "BASIC_MEMORY_CONFIG_DIR": f"{home}/config",
        }

        def command(name: str, *arguments: str) -> float:
            with metering() as meter:
                run([program, *arguments], vault, meter, variables)
            results.timings.append(meter.timing(f"basic-memory cli {name}"))
            return meter.milliseconds[0] / 1000

        run([program, "project", "list"], vault, variables=variables)  # makes its database, which is not timed
        results.add("basic-memory index rate", pages / command("index", "reindex", "--search"), "pages/s")
        run([program, "reindex", "--search"], vault, variables=variables)  # takes in its own rewrites
        command("resync", "reindex", "--search")
        command("question", "tool", "search-notes", next(bench.workload.questions()))
        with launched([program, "mcp"], variables) as (session, process):
            for tool, arguments in _TOOLS.items():
                first, *rest = map(arguments, bench.workload.samples(bench.settings.calls + 1))
                session.call(tool, first)
                name = f"basic-memory mcp/stdio {tool}"
                results.timings.append(
                    time_calls(name, process, partial(session.call, tool), rest, bench.settings.seconds)
                )
    results.note(f"The peer is {_PACKAGE}, without vectors.")


def _install(bench: Bench) -> Path:
    environment = bench.work / "peer"
    program = environment / "bin" / "basic-memory"
    if not program.exists():
        if bench.settings.peer_python is None and sys.version_info < (3, 12):
            raise BenchmarkError("basic-memory needs Python 3.12 or later. Name one with --peer-python.")
        run([bench.settings.peer_python or sys.executable, "-m", "venv", environment], bench.work)
        run([environment / "bin" / "python", "-m", "pip", "install", "--quiet", _PACKAGE], bench.work)
    return program
