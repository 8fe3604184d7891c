"""Results beside their targets, as Markdown and JSON."""

import os
import platform
import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec
import psutil
from msgspec import Struct

from graphsvc.evaluation.summary import markdown_table
from graphsvc.evaluation.tables import Table
from scripts.benchmark.results import Results


class _Target(Struct, forbid_unknown_fields=True):
    says: str
    at_most: dict[str, float] = {}
    at_least: dict[str, float] = {}
    needs_vectors: bool = False


class Standing(Struct):
    """`met` is null where nothing was measured, or where there is no target for a vault of this size."""

    says: str
    measured: float | None
    target: str
    met: bool | None


_TARGETS = msgspec.convert(
    tomllib.loads(Path(__file__).with_name("targets.toml").read_text("utf-8")), dict[str, _Target]
)


def standings(results: Results, vectors: bool) -> Iterator[Standing]:
    values, size = results.values(), str(results.pages)
    for name, target in _TARGETS.items() if results.pages else ():
        value = values.get(name) if vectors or not target.needs_vectors else None
        bounds, sign = (target.at_most, "≤") if target.at_most else (target.at_least, "≥")
        if size in bounds:
            met = None if value is None else value <= bounds[size] if target.at_most else value >= bounds[size]
            yield Standing(target.says, value, f"{sign} {bounds[size]:,g}", met)
        else:
            pages, bound = next(iter(bounds.items()))
            yield Standing(target.says, value, f"({sign} {bound:,g} at {int(pages):,} pages)", None)


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    system = f"{platform.system()} {platform.machine()}"
    return f"{os.cpu_count()} cores, {memory:.0f} GiB, {system}, Python {platform.python_version()}"


def as_json(runs: list[Results], vectors: bool) -> bytes:
    listed = [msgspec.to_builtins(each) | {"targets": list(standings(each, vectors))} for each in runs]
    return msgspec.json.format(msgspec.json.encode({"machine": machine(), "vectors": vectors, "runs": listed}))


def as_markdown(results: Results, vectors: bool) -> str:
    verdicts = {True: "met", False: "MISSED", None: ""}
    targets = [
        [
            each.says,
            verdicts[each.met],
            "not measured" if each.measured is None else _number(each.measured),
            each.target,
        ]
        for each in standings(results, vectors)
    ]
    timings = [
        [each.name, str(each.calls), *map(_number, (each.p50_ms, each.p95_ms, each.cpu_ms, each.peak_mb))]
        for each in results.timings
    ]
    figures = [[each.name, f"{_number(each.value)} {each.unit}"] for each in results.figures]
    tables = (
        Table("Targets", ["what", "result", "measured", "target"], targets, labels=2),
        Table("Timings", ["operation", "calls", "p50 ms", "p95 ms", "CPU ms a call", "peak MB"], timings, labels=1),
        Table("Figures", ["figure", "value"], figures, labels=1),
    )
    blocks = [f"# {results.title}", machine() + ("." if vectors else ". Without vectors.")]
    blocks += [f"## {table.title}\n\n{markdown_table(table)}" for table in tables if table.rows]
    return "\n\n".join([*blocks, *results.notes, *(f"FAILED {failure}" for failure in results.failures)]) + "\n"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
