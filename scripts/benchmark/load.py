"""The `load` and `soak` sections: readers and writers at once, for a set time."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from statistics import median

from graphsvc.config import STATE_FOLDER
from scripts.benchmark.bench import Bench
from scripts.benchmark.meter import Meter, megabytes, memory_mb, metering
from scripts.benchmark.processes import Client, Server
from scripts.benchmark.results import BenchmarkError
from scripts.benchmark.workload import WRITE_FOLDER

_READERS = 16
_WRITERS = 2
_WRITES_A_SECOND = 10
_SOAK_PAGES = 50  # rewritten in turn, so that the vault itself does not grow
_SOAK_LOOKS = 60


@dataclass
class _Traffic:
    """One kind of call, made over and over by one or more threads."""

    calls: list[Callable[[], object]]  # one for each thread
    seconds_apart: float = 0
    meter: Meter = field(default_factory=Meter)
    errors: list[str] = field(default_factory=list)

    def repeat(self, call: Callable[[], object], stop: threading.Event) -> None:
        due = time.monotonic()
        while not stop.wait(max(0, due - time.monotonic())):
            due += self.seconds_apart
            try:
                with self.meter.call():
                    call()
            except BenchmarkError as error:
                self.errors.append(str(error))
                stop.wait(0.1)


@contextmanager
def _flowing(*traffic: _Traffic) -> Iterator[None]:
    stop = threading.Event()
    with ThreadPoolExecutor(sum(len(each.calls) for each in traffic)) as pool:
        threads = [pool.submit(each.repeat, call, stop) for each in traffic for call in each.calls]
        try:
            yield
        finally:
            stop.set()
    for thread in threads:
        thread.result()


def _readers(bench: Bench, server: Server, how_many: int) -> _Traffic:
    def ask(client: Client, questions: Iterator[str]) -> None:
        client.ask(next(questions))

    return _Traffic([partial(ask, server.client(), bench.workload.questions()) for _ in range(how_many)])


def _writers(bench: Bench, server: Server, pages: int | None = None) -> _Traffic:
    def write(client: Client) -> None:
        sample = bench.workload.sample()
        client.put(_recycled("written", sample["name"], pages) if pages else sample["new"], sample["text"])

    return _Traffic([partial(write, server.client()) for _ in range(_WRITERS)], _WRITERS / _WRITES_A_SECOND)


def _recycled(folder: str, name: str, pages: int) -> str:
    return f"{WRITE_FOLDER}/{folder}/{hash(name) % pages}"


def _record(bench: Bench, section: str, seconds: float, readers: _Traffic, writers: _Traffic) -> None:
    for name, traffic in (("questions", readers), ("writes", writers)):
        bench.results.add(f"{section} {name} a second", len(traffic.meter.milliseconds) / seconds, "/s")
    errors = readers.errors + writers.errors
    bench.results.add(f"{section} errors", len(errors), "")
    if errors:
        raise BenchmarkError(f"{len(errors)} calls failed. The first: {errors[0]}")


def time_load(bench: Bench) -> None:
    with bench.serving() as server:
        readers, writers = _readers(bench, server, _READERS), _writers(bench, server)
        started = time.monotonic()
        with metering(server.process) as readers.meter, _flowing(readers, writers):
            time.sleep(bench.settings.seconds)
        _record(bench, "load", time.monotonic() - started, readers, writers)
    bench.results.timings.append(readers.meter.timing("http question under load"))


def time_soak(bench: Bench) -> None:
    def edit_outside() -> None:
        sample = bench.workload.sample()
        file = bench.vault / f"{_recycled('edited', sample['name'], _SOAK_PAGES)}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(sample["text"], "utf-8")

    seconds = bench.settings.soak_seconds
    with bench.serving() as server:
        gauges: dict[tuple[str, str], Callable[[], float]] = {
            ("memory", "MB"): lambda: memory_mb(server.process),
            ("descriptors", ""): server.process.num_fds,
            ("WAL", "MB"): lambda: megabytes(bench.vault / STATE_FOLDER, "-wal"),
            ("git", "MB"): lambda: megabytes(bench.vault / ".git"),
        }
        readings: dict[tuple[str, str], list[float]] = {gauge: [] for gauge in gauges}
        readers, writers = _readers(bench, server, _READERS), _writers(bench, server, _SOAK_PAGES)
        started = time.monotonic()
        with _flowing(readers, writers, _Traffic([edit_outside], seconds_apart=1)):
            for look in range(1, _SOAK_LOOKS + 1):
                time.sleep(max(0, started + seconds * look / _SOAK_LOOKS - time.monotonic()))
                for gauge, read in gauges.items():
                    readings[gauge].append(read())
    quarter = _SOAK_LOOKS // 4
    for (name, unit), values in readings.items():
        # The first quarter is left out: caches are still filling.
        early, late = median(values[quarter : 2 * quarter]), median(values[-quarter:])
        bench.results.add(f"soak {name}, second quarter", early, unit)
        bench.results.add(f"soak {name}, last quarter", late, unit)
        bench.results.add(f"soak {name}, peak", max(values), unit)
    _record(bench, "soak", seconds, readers, writers)
