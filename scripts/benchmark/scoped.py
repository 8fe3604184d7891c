"""The `scoped` section: ten tokens with distinct grants against one that may see everything."""

import shutil
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmark.bench import Bench
from scripts.benchmark.meter import time_calls
from scripts.benchmark.operations import OPERATIONS
from scripts.benchmark.processes import Client, Server, serving
from scripts.benchmark.workload import WRITE_FOLDER

_GRANTS = 10


def time_scoped(bench: Bench) -> None:
    """The hardest case: every grant reads all the pages, and has the others' writes to catch up with."""
    with bench.serving():
        pass  # the copy takes the vectors with it
    everything = [path.name.removesuffix(".md") for path in bench.vault.iterdir() if not path.name.startswith(".")]
    # On a copy, because the first token turns authentication on for good.
    with TemporaryDirectory(dir=bench.work) as scratch:
        copy = replace(bench, vault=Path(shutil.copytree(bench.vault, Path(scratch, "vault"), symlinks=True)))
        owner = copy.graphsvc("token", "create", "owner", "--write", "/", "--private").strip()
        tokens = [
            copy.graphsvc(
                "token", "create", f"t{at}", "--read", *everything, f"own{at}", "--write", WRITE_FOLDER
            ).strip()
            for at in range(_GRANTS)
        ]
        with serving(copy.vault, vectors=bench.settings.vectors) as server:
            for token in (owner, *tokens):
                bench.wait_for_vectors(server, token)
                server.client(token).ask(next(bench.workload.questions()))
            for name in ("question", "write"):
                unscoped = _time(bench, server, name, "unscoped", [server.client(owner)])
                scoped = _time(bench, server, name, "scoped", [server.client(token) for token in tokens])
                bench.results.add(f"scoped {name}, against unscoped", scoped / unscoped, "x")


def _time(bench: Bench, server: Server, name: str, label: str, clients: list[Client]) -> float:
    calls = zip(cycle(clients), bench.workload.samples(bench.settings.calls))
    send = OPERATIONS[name].send
    timing = time_calls(f"{label} {name}", server.process, lambda call: send(*call), calls, bench.settings.seconds)
    bench.results.timings.append(timing)
    return timing.p50_ms
