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
    """Every grant reads the whole vault, and one more folder that is its alone. They take turns."""
    with bench.serving():
        pass  # the copy takes the vectors with it
    everything = [path.name.removesuffix(".md") for path in bench.vault.iterdir() if not path.name.startswith(".")]
    # On a copy, because the first token turns authentication on for good.
    with TemporaryDirectory(dir=bench.work) as scratch:
        copy = replace(bench, vault=Path(shutil.copytree(bench.vault, Path(scratch, "vault"), symlinks=True)))
        owner = copy.graphsvc("token", "create", "owner", "--write", "/", "--private").strip()
        tokens = [
            copy.graphsvc(
                "token", "create", f"t{at}", "--read", *everything, f"own{at}", "--write", WRITE_FOLDER, f"own{at}"
            ).strip()
            for at in range(_GRANTS)
        ]
        with serving(copy.vault, vectors=bench.settings.vectors) as server:
            for token in (owner, *tokens):
                copy.wait_for_vectors(server, token)
                server.client(token).ask(next(bench.workload.questions()))
            whole, shared = (
                [(server.client(owner), WRITE_FOLDER)],
                [(server.client(each), WRITE_FOLDER) for each in tokens],
            )
            apart = [(server.client(token), f"own{at}") for at, token in enumerate(tokens)]
            # Before any scoped write, so that no other index is catching up meanwhile.
            unscoped = {name: _time(bench, server, name, f"unscoped {name}", whole) for name in ("question", "write")}
            for operation, name, callers in (
                ("question", "question", shared),
                ("write", "write to a folder of one grant", apart),
                ("write", "write", shared),
            ):
                scoped = _time(bench, server, operation, f"scoped {name}", callers)
                bench.results.add(f"scoped {name}, against unscoped", scoped / unscoped[operation], "x")


def _time(bench: Bench, server: Server, operation: str, name: str, callers: list[tuple[Client, str]]) -> float:
    """Each caller writes to its folder."""
    samples = zip(cycle(callers), bench.workload.samples(bench.settings.calls))
    calls = [(client, sample | {"new": f"{folder}/{sample['name']}"}) for (client, folder), sample in samples]
    send = OPERATIONS[operation].send
    timing = time_calls(name, server.process, lambda call: send(*call), calls, bench.settings.seconds)
    bench.results.timings.append(timing)
    return timing.p50_ms
