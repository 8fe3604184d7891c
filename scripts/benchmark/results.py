"""What a run measures."""

import math

from msgspec import Struct


class BenchmarkError(Exception):
    """Something that was being timed failed, so its time would mean nothing."""


class Timing(Struct):
    """Repeated calls. CPU time and memory are those of the processes that did the work, not of the client."""

    name: str
    calls: int
    p50_ms: float
    p95_ms: float
    cpu_ms: float  # for each call
    peak_mb: float


class Figure(Struct):
    name: str
    value: float
    unit: str


class Results(Struct):
    """For one vault. The growth cases make vaults of their own, and have no `pages`."""

    title: str
    pages: int | None = None
    timings: list[Timing] = []
    figures: list[Figure] = []
    notes: list[str] = []
    failures: list[str] = []

    def add(self, name: str, value: float, unit: str) -> None:
        self.figures.append(Figure(name, value, unit))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def values(self) -> dict[str, float]:
        """Everything by the name that `targets.toml` uses."""
        named = {figure.name: figure.value for figure in self.figures}
        for timing in self.timings:
            named |= {f"{timing.name} p50": timing.p50_ms, f"{timing.name} p95": timing.p95_ms}
            named[f"{timing.name} peak"] = timing.peak_mb
        if peaks := [timing.peak_mb for timing in self.timings if timing.name.startswith("http ")]:
            named["server peak"] = max(peaks)
        return named


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[max(math.ceil(share * len(values)) - 1, 0)]
