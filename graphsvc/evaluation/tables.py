"""A report's figures and misses as text, ready for any format to lay out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphsvc.evaluation.edges import EDGE_METRICS, EdgeMiss, MissKind, describe_time
from graphsvc.evaluation.questions import QUESTION_METRICS, Attempt
from graphsvc.evaluation.report import Check, Report
from graphsvc.service.clipping import clip

_EDGE_HEADINGS: dict[MissKind, str] = {
    "trap": "Traps hit",
    "wrong": "Wrong edges",
    "missing": "Missing edges",
    "time": "Edges with the wrong time",
}
_SENTENCES = 3
_SENTENCE_CHARACTERS = 300
_SLUGS = 8


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # how many columns hold names; the rest hold numbers


class Miss(NamedTuple):
    headline: str
    details: list[str]


def verdict(report: Report) -> str:
    failed = sum(not check.passed for check in report.checks)
    if failed:
        return f"FAILED {failed} of {len(report.checks)} checks."
    return f"Passed {len(report.checks)} of {len(report.checks)} checks." if report.checks else "Not gated."


def tables(report: Report) -> Iterator[Table]:
    if report.edges:
        rows = report.edges.rows
        counts = [[relation, str(row.gold), str(row.found)] for relation, row in rows.items()]
        scores = [row.scores for row in rows.values()]
        yield _score_table("Edges", ["type", "gold", "found"], counts, EDGE_METRICS, scores, labels=1)
    if report.families:
        counts = [[row.family, row.arm, str(row.questions)] for row in report.families]
        scores = [row.scores for row in report.families]
        yield _score_table("Questions", ["family", "arm", "n"], counts, QUESTION_METRICS, scores, labels=2)
    # A baseline holds every metric, so only its failures are worth a row.
    if checks := [check for check in report.checks if not check.passed or check.against != "baseline"]:
        yield Table("Checks", ["result", "metric", "against", "wanted", "measured"], [*map(_check_row, checks)], 3)


def _score_table(
    title: str,
    header: list[str],
    starts: list[list[str]],
    metrics: Sequence[str],
    scores: list[dict[str, float]],
    labels: int,
) -> Table:
    names = [name for name in metrics if any(name in row for row in scores)]
    cells = ([f"{row[name]:.3f}" if name in row else "-" for name in names] for row in scores)
    return Table(title, header + names, [start + rest for start, rest in zip(starts, cells, strict=True)], labels)


def _check_row(check: Check) -> list[str]:
    wanted = f"{'≤' if check.at_most else '≥'} {check.bound:.4f}"
    return ["ok" if check.passed else "FAILED", check.metric, check.against, wanted, f"{check.value:.4f}"]


def misses(report: Report) -> dict[str, list[Miss]]:
    """By heading."""
    grouped: dict[str, list[Miss]] = {}
    for miss in report.edges.misses if report.edges else ():
        grouped.setdefault(_EDGE_HEADINGS[miss.kind], []).append(_edge_miss(miss))
    for attempt in report.missed_questions:
        heading = f"Missed questions: {attempt.question.family}, {attempt.arm}"
        grouped.setdefault(heading, []).append(_question_miss(attempt))
    return grouped


def _edge_miss(miss: EdgeMiss) -> Miss:
    details = [miss.note] if miss.note else []
    if not miss.found:
        details.append("no edge of any type joins the two")
    for edge in miss.found:
        if miss.kind == "missing":
            details.append(f"found instead: {edge.source} -{edge.type}-> {edge.target}")
        elif miss.kind == "time":
            details.append(f"found {describe_time(edge) or 'no dates, not ended'}")
        details += [
            f"{each.page}.md:{each.line} [{each.rule}] {clip(each.text, _SENTENCE_CHARACTERS)}"
            for each in edge.evidence[:_SENTENCES]
        ]
    return Miss(f"{miss.source} -{miss.type}-> {miss.target}", details)


def _question_miss(attempt: Attempt) -> Miss:
    question = attempt.question
    ranks = {slug: rank for rank, slug in enumerate(attempt.results, 1)}
    wanted = [f"{slug} ({f'rank {ranks[slug]}' if slug in ranks else 'not in results'})" for slug in question.answers]
    details = [f"plan: {attempt.plan['sentence'] if attempt.plan else 'none'}", f"wanted: {_few(wanted) or 'nobody'}"]
    lists = {
        "missing answers": [slug for slug in question.answers if slug not in attempt.answers] if attempt.plan else [],
        "extra answers": [slug for slug in attempt.answers if slug not in question.answers],
        "support not in results": [slug for slug in question.support if slug not in ranks],
        "top results": [] if attempt.answers else attempt.results[:5],
        "warnings": attempt.warnings,
    }
    details += [f"{name}: {_few(items)}" for name, items in lists.items() if items]
    return Miss(f"{question.id}: {clip(question.question, _SENTENCE_CHARACTERS)}", details)


def _few(items: list[str]) -> str:
    return ", ".join(items[:_SLUGS]) + (f" and {len(items) - _SLUGS} more" if len(items) > _SLUGS else "")
