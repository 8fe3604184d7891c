"""Everything that one run of a suite measured."""

from msgspec import Struct

from graphsvc.evaluation.arms import ARMS
from graphsvc.evaluation.edges import EdgeReport
from graphsvc.evaluation.questions import Attempt, mean_scores, select


class FamilyRow(Struct):
    family: str
    arm: str
    questions: int
    scores: dict[str, float]


class Check(Struct):
    """One metric held against a threshold or a baseline."""

    metric: str
    value: float
    bound: float
    at_most: bool
    against: str
    passed: bool


class Report(Struct, kw_only=True):
    suite: str
    metrics: dict[str, float] = {}  # every score by the name that thresholds and baselines use
    checks: list[Check] = []
    warnings: list[str] = []
    edges: EdgeReport | None = None
    families: list[FamilyRow] = []
    attempts: list[Attempt] = []

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(each.arm for each in self.attempts))

    @property
    def missed_questions(self) -> list[Attempt]:
        """Those of the fullest arm that was run."""
        fullest = self.arms[-1:]
        return [each for each in self.attempts if each.arm in fullest and each.missed]


def family_rows(attempts: list[Attempt], pooled_name: str) -> list[FamilyRow]:
    families = list(dict.fromkeys(each.question.family for each in attempts))
    groups = {family: [family] for family in families} | {pooled_name: families}
    rows = [
        FamilyRow(name, arm, len(chosen), mean_scores(chosen))
        for name, members in groups.items()
        for arm in ARMS
        if (chosen := select(attempts, members, arm))
    ]
    return [row for row in rows if row.scores]


def named_metrics(report: Report) -> dict[str, float]:
    groups = {f"edges.{relation}": row.scores for relation, row in report.edges.rows.items()} if report.edges else {}
    groups |= {f"questions.{row.family}.{row.arm}": row.scores for row in report.families}
    return {f"{group}.{name}": value for group, scores in groups.items() for name, value in scores.items()}
