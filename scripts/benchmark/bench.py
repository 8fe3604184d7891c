"""One vault that is being timed, and what its sections share."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from scripts.benchmark.processes import GRAPHSVC, Server, run, serving
from scripts.benchmark.results import BenchmarkError, Results
from scripts.benchmark.vectors import add_stand_ins
from scripts.benchmark.workload import Workload


def _between(low: float, high: float) -> Parameter:
    return Parameter(validator=validators.Number(gte=low, lte=high))


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    vectors: bool = True
    """Load the embedding model, so that questions use all three arms."""
    calls: Annotated[int, _between(1, 10_000)] = 200
    """How often each operation is called. The CLI is called a twentieth as often."""
    seconds: Annotated[float, _between(0.1, 600)] = 20
    """The longest that one operation is repeated, and the length of the load section."""
    embed_seconds: Annotated[float, _between(0, 86_400)] = 900
    """How long to wait for all vectors. The rest are given stand-ins, so that searches are of full size."""
    soak_seconds: Annotated[float, _between(1, 7200)] = 600
    growth_scale: Annotated[float, _between(0.001, 10)] = 1
    """Multiplies the sizes of the growth cases."""
    peer_python: Path | None = None
    """A Python of 3.12 or later for basic-memory's environment. Default: the one running this."""


@dataclass
class Bench:
    vault: Path
    work: Path  # for anything else that a section needs on disk
    settings: Settings
    results: Results
    waited_for_vectors: bool = False

    @cached_property
    def workload(self) -> Workload:
        self.graphsvc("index", "--no-vectors")
        return Workload(self.vault, self.settings.seed)

    def graphsvc(self, *arguments: str) -> str:
        return run([*GRAPHSVC, *arguments], self.vault)

    @contextmanager
    def serving(self) -> Iterator[Server]:
        """A server that has its vectors, and has loaded what reading a page and a question needs."""
        samples = self.workload.samples(10)
        with serving(self.vault, vectors=self.settings.vectors) as server:
            self.wait_for_vectors(server)
            client = server.client()
            client.send("POST", f"/v1/explain/{samples[0]['new']}", samples[0]["text"])
            replies = [json.loads(client.ask(sample["question"])) for sample in samples]
            arms = {arm for reply in replies for result in reply["results"] for arm in result["ranks"]}
            if self.settings.vectors and "vector" not in arms:
                raise BenchmarkError(f"Questions ran without vectors. Pass --no-vectors. {replies[-1]['warnings']}")
            yield server

    def wait_for_vectors(self, server: Server, token: str | None = None) -> None:
        """The long wait comes once. Later ones are for the pages that sections have written."""
        patience = min(30, self.settings.embed_seconds) if self.waited_for_vectors else self.settings.embed_seconds
        self.waited_for_vectors = True
        client, deadline = server.client(token), time.monotonic() + patience
        while self.settings.vectors and client.get("/v1/status")["vectors_pending"]:
            if time.monotonic() > deadline:
                if count := add_stand_ins(self.vault):
                    self.results.note(f"{count:,} texts were given stand-in vectors. Raise --embed-seconds to wait.")
                deadline = time.monotonic() + 30
            time.sleep(0.25)


@contextmanager
def noting_failure(results: Results, name: str) -> Iterator[None]:
    """One thing that fails does not lose the rest of a long run."""
    try:
        yield
    except Exception as error:
        results.failures.append(f"{name}: {error if isinstance(error, BenchmarkError) else repr(error)}")
