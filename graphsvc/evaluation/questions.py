"""Asking a suite's questions through each arm, and scoring the replies."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import msgspec
from msgspec import Struct

from graphsvc.errors import InvalidInput, LimitExceeded, TooLarge
from graphsvc.evaluation.arms import FULL, Stages
from graphsvc.evaluation.metrics import ANSWER_F1, DEPTH, RANKING_METRICS, answer_f1, ranking_scores
from graphsvc.evaluation.suite import Question
from graphsvc.service.core import Service
from graphsvc.service.questions import Query, ask
from graphsvc.service.walks import MAX_ANSWERS

QUESTION_METRICS = (*RANKING_METRICS, ANSWER_F1)
_RESULTS_ONLY = ("lookup", "fuzzy", "concept")  # families that name no relation


class Attempt(Struct):
    """What one arm made of one question."""

    question: Question
    arm: str
    results: list[str] = []
    answers: list[str] = []
    plan: dict[str, Any] | None = None
    warnings: list[str] = []
    scores: dict[str, float] = {}

    @property
    def missed(self) -> bool:
        """Whether it could have scored better on its answers or on the pages in its top five or ten."""
        gold, needed = set(self.question.answers), {*self.question.answers, *self.question.support}
        return (
            self.scores.get(ANSWER_F1, 1) < 1
            or len(gold.intersection(self.results[:5])) < min(len(gold), 5)
            or (len(needed) <= DEPTH and self.scores.get("all@10", 1) < 1)
        )


def attempt(service: Service, question: Question, arm: str, stages: Stages) -> Attempt:
    """The service is given the question's text and nothing else from the suite."""
    made = Attempt(question, arm)
    try:
        reply = ask(service, Query(question=question.question, limit=DEPTH, max_answers=MAX_ANSWERS, arms=stages))
    except (InvalidInput, LimitExceeded, TooLarge) as refusal:
        made.warnings = [f"A question was refused: {refusal}"]
    else:
        made.results = [result.slug for result in reply.results]
        made.answers = [answer.slug for answer in reply.answers]
        made.plan = msgspec.to_builtins(reply.plan)
        made.warnings = list(reply.warnings)
    gold = set(question.answers)
    if gold:
        made.scores = ranking_scores(made.results, gold, set(question.support))
    if arm == FULL and question.family not in _RESULTS_ONLY:
        made.scores[ANSWER_F1] = answer_f1(set(made.answers), gold, planned=made.plan is not None)
    return made


def mean_scores(attempts: Sequence[Attempt]) -> dict[str, float]:
    """Each metric's mean over the questions that it applies to."""
    values = {name: [each.scores[name] for each in attempts if name in each.scores] for name in QUESTION_METRICS}
    return {name: fmean(scores) for name, scores in values.items() if scores}


def select(attempts: Iterable[Attempt], families: Iterable[str], arm: str) -> list[Attempt]:
    chosen = set(families)
    return [each for each in attempts if each.arm == arm and each.question.family in chosen]
