"""Wall time, CPU time, peak memory and disk space."""

import os
import resource
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import psutil

from scripts.benchmark.results import Timing, percentile

_SAMPLE_SECONDS = 0.02
_SAMPLES_BETWEEN_LISTINGS = 10  # listing a process's children reads the whole process table
_Item = TypeVar("_Item")


@dataclass
class Meter:
    milliseconds: list[float] = field(default_factory=list)
    cpu_seconds: float = 0
    peak_mb: float = 0
    processes: list[psutil.Process] = field(default_factory=list)  # whose memory counts, with their children's

    @contextmanager
    def call(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.milliseconds.append((time.perf_counter() - started) * 1000)

    def has_spent(self, seconds: float) -> bool:
        """Leaves out the first call, which may have had libraries to load."""
        return sum(self.milliseconds[1:]) > seconds * 1000

    def timing(self, name: str) -> Timing:
        calls = len(self.milliseconds)
        p50, p95 = (percentile(self.milliseconds, share) for share in (0.5, 0.95))
        return Timing(name, calls, p50, p95, self.cpu_seconds * 1000 / calls, self.peak_mb)


@contextmanager
def metering(process: psutil.Process | None = None) -> Iterator[Meter]:
    """Of a running process or, with none, of the commands that are run and waited for meanwhile."""
    meter = Meter(processes=[process] if process else [])
    stop = threading.Event()
    sampler = threading.Thread(target=_sample_memory, args=(meter, stop), daemon=True)
    before = _cpu_seconds(process)
    sampler.start()
    try:
        yield meter
    finally:
        stop.set()
        sampler.join()
    meter.cpu_seconds = _cpu_seconds(process) - before


def time_calls(
    name: str, process: psutil.Process, call: Callable[[_Item], object], items: Iterable[_Item], seconds: float
) -> Timing:
    """One call for each item, until they or the seconds run out."""
    with metering(process) as meter:
        for item in items:
            with meter.call():
                call(item)
            if meter.has_spent(seconds):
                break
    return meter.timing(name)


def megabytes(folder: Path, ending: str = "") -> float:
    """The disk space of the files whose names end so. They may come and go while they are counted."""
    blocks = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                blocks += Path(parent, name).lstat().st_blocks if name.endswith(ending) else 0
    return blocks * 512 / 1e6


def memory_mb(process: psutil.Process) -> float:
    """With that of its children."""
    return _resident_mb(_family([process]))


def _cpu_seconds(process: psutil.Process | None) -> float:
    if process is None:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    total = 0.0
    for member in _family([process]):
        with suppress(psutil.Error):
            total += sum(member.cpu_times()[:4])  # its own, and that of children that have ended
    return total


def _family(processes: list[psutil.Process]) -> list[psutil.Process]:
    family = list(processes)
    for process in processes:
        with suppress(psutil.Error):
            family += process.children(recursive=True)
    return family


def _sample_memory(meter: Meter, stop: threading.Event) -> None:
    children: list[psutil.Process] = []
    samples = 0
    while True:
        samples += 1
        if samples % _SAMPLES_BETWEEN_LISTINGS == 0:
            children = _family(meter.processes)
        meter.peak_mb = max(meter.peak_mb, _resident_mb({*meter.processes, *children}))
        if stop.wait(_SAMPLE_SECONDS):
            return


def _resident_mb(processes: Iterable[psutil.Process]) -> float:
    """They map the same libraries, which are in memory once. Only Linux says how much that is."""
    own = libraries = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            shared = getattr(memory, "shared", 0)
            own, libraries = own + memory.rss - shared, max(libraries, shared)
    return (own + libraries) / 1e6
