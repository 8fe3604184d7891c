"""The `index` and `embedding` sections."""

import shutil
import time

from graphsvc.config import STATE_FOLDER
from scripts.benchmark.bench import Bench
from scripts.benchmark.meter import Meter, megabytes, metering
from scripts.benchmark.processes import GRAPHSVC, run, serving
from scripts.benchmark.results import BenchmarkError, percentile

_INDEX = (*GRAPHSVC, "index", "--no-vectors")
_RESYNCS = 5
_SECONDS_BETWEEN_QUESTIONS = 0.1
_QUESTIONS_BETWEEN_LOOKS = 5


def time_index(bench: Bench) -> None:
    """Whole commands, so the start of Python counts."""
    results = bench.results
    shutil.rmtree(bench.vault / STATE_FOLDER, ignore_errors=True)
    with metering() as build:
        run(_INDEX, bench.vault, build)
    results.timings.append(build.timing("cli index from nothing"))
    results.add("index rate", (results.pages or 0) / build.milliseconds[0] * 1000, "pages/s")
    results.add("index size", megabytes(bench.vault / STATE_FOLDER), "MB")
    with metering() as resync:
        for _ in range(_RESYNCS):
            run(_INDEX, bench.vault, resync)
    results.timings.append(resync.timing("cli resync"))


def time_embedding(bench: Bench) -> None:
    """From the server's launch, with a question every tenth of a second meanwhile."""
    results, settings = bench.results, bench.settings
    if not settings.vectors:
        return
    questions = bench.workload.questions()
    started = time.monotonic()
    with serving(bench.vault, vectors=True) as server:
        client = server.client()
        if not client.get("/v1/status")["vectors_pending"]:
            raise BenchmarkError("No vectors are pending. Run the index section first, which deletes them.")
        client.ask(next(questions))
        milestones = {"leads_pending": "searchable by meaning", "vectors_pending": "all passages embedded"}
        with metering(server.process) as busy:
            while milestones and time.monotonic() - started < settings.embed_seconds:
                for _ in range(_QUESTIONS_BETWEEN_LOOKS):
                    time.sleep(_SECONDS_BETWEEN_QUESTIONS)
                    with busy.call():
                        client.ask(next(questions))
                status = client.get("/v1/status")
                for count in [count for count in milestones if not status[count]]:
                    results.add(milestones.pop(count), time.monotonic() - started, "s")
        bench.waited_for_vectors = True
        if busy.milliseconds:
            results.timings.append(busy.timing("http question while embedding"))
        if milestones:
            left = client.get("/v1/status")["vectors_pending"]
            results.note(f"{left} vectors were still pending after {settings.embed_seconds:g} s.")
            return
        # At the same pace, since a server that rests between questions answers them with cold caches.
        idle = Meter()
        for _ in range(min(settings.calls, len(busy.milliseconds))):
            time.sleep(_SECONDS_BETWEEN_QUESTIONS)
            with idle.call():
                client.ask(next(questions))
    ratio = percentile(busy.milliseconds, 0.95) / percentile(idle.milliseconds, 0.95)
    results.add("question p95 while embedding, against idle", ratio, "x")
