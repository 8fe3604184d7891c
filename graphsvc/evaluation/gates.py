"""Holding a report against thresholds and a saved baseline."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from graphsvc.errors import InvalidInput
from graphsvc.evaluation.edges import TRAPS_HIT
from graphsvc.evaluation.files import read_json, read_toml
from graphsvc.evaluation.questions import mean_scores, select
from graphsvc.evaluation.report import Check, Report
from graphsvc.evaluation.suite import Suite

_ROUNDING = 1e-9
_Share = Annotated[float, Meta(ge=0, le=1)]


class Thresholds(Struct, forbid_unknown_fields=True):
    edges: dict[str, dict[str, _Share]] = {}  # by relation and metric
    # By family, arm and metric. A list names the arms that this one must be no worse than.
    questions: dict[str, dict[str, dict[str, _Share | Annotated[list[str], Meta(min_length=1)]]]] = {}


class _SavedSuite(Struct):
    suite: str
    metrics: dict[str, float]


class Baseline(Struct):
    """A whole JSON report can be read as one too."""

    suites: list[_SavedSuite]


NO_THRESHOLDS = Thresholds()


def thresholds_for(suite: Suite, given: Path | None) -> Thresholds:
    """`given` is a file, or a folder with one named after each suite."""
    path = given / f"{suite.name}.toml" if given and given.is_dir() else given or suite.thresholds
    if path is None:
        return NO_THRESHOLDS
    thresholds = read_toml(path, Thresholds)
    tables = [*thresholds.edges.values(), *(table for arms in thresholds.questions.values() for table in arms.values())]
    if not any(tables):
        raise InvalidInput(f"{path} sets no threshold. Add one, such as f1 = 0.9 under [edges.all].")
    return thresholds


def load_baseline(path: Path, suite: str) -> dict[str, float]:
    saved = {each.suite: each.metrics for each in read_json(path, Baseline).suites}
    if suite not in saved:
        raise InvalidInput(f"{path} has no baseline for {suite!r}. Save one with --save-baseline.")
    return saved[suite]


def encode_baseline(reports: Iterable[Report]) -> str:
    saved = Baseline([_SavedSuite(report.suite, report.metrics) for report in reports])
    return msgspec.json.format(msgspec.json.encode(saved)).decode() + "\n"


def check_thresholds(report: Report, thresholds: Thresholds) -> list[Check]:
    checks = []
    for relation, bounds in thresholds.edges.items():
        for name, bound in bounds.items():
            metric = f"edges.{relation}.{name}"
            checks.append(_check(metric, _measured(report.metrics, metric, report), bound, "threshold"))
    for families, arms in thresholds.questions.items():
        metrics = report.metrics | _pooled(report, families)
        for arm, table in arms.items():
            for name, wanted in table.items():
                metric = f"questions.{families}.{arm}.{name}"
                value = _measured(metrics, metric, report)
                if isinstance(wanted, list):
                    rivals = {
                        each: _measured(metrics, f"questions.{families}.{each}.{name}", report) for each in wanted
                    }
                    checks += [_check(metric, value, score, f"arm {rival}") for rival, score in rivals.items()]
                else:
                    checks.append(_check(metric, value, wanted, "threshold"))
    return checks


def check_baseline(report: Report, baseline: dict[str, float], tolerance: float) -> list[Check]:
    return [
        _check(metric, _measured(report.metrics, metric, report), saved, "baseline", tolerance)
        for metric, saved in baseline.items()
    ]


def _pooled(report: Report, families: str) -> dict[str, float]:
    """The metrics of `a+b`, if each of the families was asked."""
    members = set(families.split("+"))
    if not members <= {each.question.family for each in report.attempts}:
        return {}
    return {
        f"questions.{families}.{arm}.{name}": value
        for arm in report.arms
        for name, value in mean_scores(select(report.attempts, members, arm)).items()
    }


def _measured(metrics: dict[str, float], metric: str, report: Report) -> float:
    if metric not in metrics:
        group = metric.rpartition(".")[0]
        beside = [name.rpartition(".")[2] for name in metrics if name.rpartition(".")[0] == group]
        known = f" {group} has {', '.join(beside)}." if beside else ""
        raise InvalidInput(
            f"{report.suite}: a threshold or baseline names {metric}, which this run did not measure.{known}"
            " Correct the name, run the part that measures it, or leave the gate out (--no-gate)."
        )
    return metrics[metric]


def _check(metric: str, value: float, bound: float, against: str, tolerance: float = 0) -> Check:
    at_most = metric.endswith(f".{TRAPS_HIT}")
    shortfall = value - bound if at_most else bound - value
    return Check(metric, value, bound, at_most, against, passed=shortfall <= tolerance + _ROUNDING)
