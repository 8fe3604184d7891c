"""The table of operations, and the `http` and `cli` sections that time it."""

import json
import re
import sys
import tomllib
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from graphsvc.cli.app import COMMANDS
from scripts.benchmark.bench import Bench, noting_failure
from scripts.benchmark.meter import metering, time_calls
from scripts.benchmark.processes import GRAPHSVC, Client, run, serving, vector_flags
from scripts.benchmark.workload import Sample

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_CLI_SHARE = 20
_TIMED_BY_SECTIONS = ("serve", "mcp", "token")
_PROGRAMS = {"graphsvc": [*GRAPHSVC], "write_brain": [sys.executable, "-P", str(Path(__file__).with_name("brain.py"))]}


class Operation(Struct, forbid_unknown_fields=True):
    """The head of operations.toml says what each field means."""

    http: str | None = None
    body: Any = None
    tool: str | None = None
    arguments: dict[str, Any] = {}
    cli: list[str] = []
    after: list[str] = []
    commands: list[list[str]] = []
    share: float = 1

    def send(self, client: Client, sample: Sample) -> bytes:
        method, path = str(self.http).split()
        return client.send(method, fill(path, sample, quote), fill(self.body, sample))


OPERATIONS = msgspec.convert(
    tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")), dict[str, Operation]
)


def fill(template: Any, sample: Sample, escape: Callable[[str], str] = str) -> Any:
    """A string that is only a placeholder takes its value as it is, which may be a list."""
    if isinstance(template, dict):
        return {key: fill(value, sample) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(value, sample) for value in template]
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return sample[whole[1]]
    return _PLACEHOLDER.sub(lambda match: escape(str(sample[match[1]])), template)


def prepared(bench: Bench, operation: Operation, client: Client | None, calls: int) -> list[Sample]:
    """Samples for that many calls, each with the state that the operation needs."""
    samples = bench.workload.samples(max(1, round(calls * operation.share)))
    if client:
        for sample in samples:
            for name in operation.after:
                sample.update(json.loads(OPERATIONS[name].send(client, sample)) | sample)
    return samples


def note_untimed(bench: Bench, kind: str, offered: Iterable[str], timed: Iterable[str]) -> None:
    if untimed := sorted(set(offered) - set(timed)):
        bench.results.note(f"{kind} that operations.toml does not time: {', '.join(untimed)}.")


def time_http(bench: Bench) -> None:
    chosen = {name: operation for name, operation in OPERATIONS.items() if operation.http}
    with bench.serving() as server:
        client = server.client()
        for name, operation in chosen.items():
            with noting_failure(bench.results, f"http {name}"):
                samples = prepared(bench, operation, client, bench.settings.calls)
                send = partial(operation.send, client)
                timing = time_calls(f"http {name}", server.process, send, samples, bench.settings.seconds)
                bench.results.timings.append(timing)
        replies = [json.loads(client.ask(each["question"])) for each in bench.workload.samples(bench.settings.calls)]
        paths = client.get("/openapi.json")["paths"]
    # A question is quick to answer with nothing, so this says how much work the timings stand for.
    bench.results.add("questions that had answers", 100 * fmean(bool(each["answers"]) for each in replies), "%")
    offered = (_route(f"{method.upper()} {path}") for path, methods in paths.items() for method in methods)
    note_untimed(bench, "Routes", offered, (_route(str(operation.http)) for operation in chosen.values()))


def _route(request: str) -> str:
    return _PLACEHOLDER.sub("{}", request.partition("?")[0])


def time_cli(bench: Bench) -> None:
    """Each call is a new process, with no server running."""
    chosen = {name: operation for name, operation in OPERATIONS.items() if operation.cli}
    calls = max(3, bench.settings.calls // _CLI_SHARE)
    with bench.serving():
        pass  # leaves the vectors in place, as a vault in use has them
    for name, operation in chosen.items():
        with noting_failure(bench.results, f"cli {name}"), TemporaryDirectory(dir=bench.work) as scratch:
            with serving(bench.vault, vectors=False) if operation.after else nullcontext() as server:
                samples = prepared(bench, operation, server.client() if server else None, calls)
            for sample in samples:
                sample.update(_PROGRAMS, scratch=scratch, vectors=vector_flags(bench.settings.vectors))
                for command in operation.commands:
                    run(_words(command, sample), bench.vault)
            with metering() as meter:
                for sample in samples:
                    run([*GRAPHSVC, *_words(operation.cli, sample)], bench.vault, meter)
                    if meter.has_spent(bench.settings.seconds):
                        break
            bench.results.timings.append(meter.timing(f"cli {name}"))
    note_untimed(bench, "Commands", COMMANDS, [*_TIMED_BY_SECTIONS, *(each.cli[0] for each in chosen.values())])


def _words(command: list[str], sample: Sample) -> list[str]:
    return [word for part in fill(command, sample) for word in (part if isinstance(part, list) else [part])]
