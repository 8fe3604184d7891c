"""The `index`, `embedding` and `recall` sections."""

import shutil
import time
from itertools import islice

from graphsvc.config import STATE_FOLDER
from scripts.benchmark.bench import Bench
from scripts.benchmark.meter import megabytes, metering
from scripts.benchmark.processes import GRAPHSVC, run, serving
from scripts.benchmark.results import BenchmarkError, percentile
from scripts.benchmark.vectors import add_stand_ins, recalls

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
            while not busy.milliseconds or (milestones and time.monotonic() - started < settings.embed_seconds):
                for _ in range(_QUESTIONS_BETWEEN_LOOKS):
                    time.sleep(_SECONDS_BETWEEN_QUESTIONS)
                    with busy.call():
                        client.ask(next(questions))
                status = client.get("/v1/status")
                for count in [count for count in milestones if not status[count]]:
                    results.add(milestones.pop(count), time.monotonic() - started, "s")
    results.timings.append(busy.timing("http question while embedding"))
    if milestones:
        add_stand_ins(bench.vault)
        left = status["vectors_pending"]
        results.note(f"{left:,} texts were still to be embedded after {settings.embed_seconds:g} s, and got stand-ins.")
    # At the same pace, since a server that rests between questions answers them with cold caches.
    with bench.serving() as server, metering(server.process) as idle:
        client = server.client()
        for _ in range(min(settings.calls, len(busy.milliseconds))):
            time.sleep(_SECONDS_BETWEEN_QUESTIONS)
            with idle.call():
                client.ask(next(questions))
    results.timings.append(idle.timing("http question at the same pace, afterwards"))
    ratio = percentile(busy.milliseconds, 0.95) / percentile(idle.milliseconds, 0.95)
    results.add("question p95 while embedding, against idle", ratio, "x")


def measure_recall(bench: Bench) -> None:
    if not bench.settings.vectors:
        return
    with bench.serving():
        pass  # completes the vectors
    measured = dict(recalls(bench.vault, list(islice(bench.workload.questions(), bench.settings.calls))))
    for name, recall in measured.items():
        bench.results.add(f"recall@10 among {name}", recall, "")
    bench.results.add("least recall@10", min(measured.values()), "")
