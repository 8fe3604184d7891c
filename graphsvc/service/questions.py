"""Answering a question: plan it, run the plan, and draw up a reading list."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from graphsvc.errors import InvalidInput
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.planning.planner import plan_question
from graphsvc.retrieval.planning.running import Outcome, run_plan
from graphsvc.retrieval.search import Leads, Result, SearchOptions, reading_list
from graphsvc.retrieval.walk import Answer, prove
from graphsvc.service.core import Service
from graphsvc.service.walks import MaxAnswers, cut_warnings

MAX_QUESTION_LENGTH = 1000


class Query(SearchOptions, kw_only=True, forbid_unknown_fields=True):
    """A `question`, or a `plan` to run as it is. With both, the plan gives the answers and the question the rest."""

    question: Annotated[str, Meta(description=f"At most {MAX_QUESTION_LENGTH} characters.")] = ""
    plan: Plan | None = None
    max_answers: MaxAnswers = 50
    when: Annotated[
        str | None, Meta(description="now (the default), past, ever, or a date. A time in the question comes first.")
    ] = None


class Reply(Struct):
    """`answers` is what `plan` yields, cut to `max_answers`; `total` counts them all. `results` is the reading list."""

    plan: Plan | None
    answers: list[Answer]
    results: list[Result]
    warnings: list[str]
    total: int = 0
    truncated: bool = False
    verdict: Literal["yes", "no"] | None = None  # only for a plan whose form is yes_no


def ask(service: Service, query: Query) -> Reply:
    if not query.question.strip() and query.plan is None:
        raise InvalidInput("question: it is empty. Give a question, or a plan to run.")
    vectors = service.workspace.semantics.vectors(service.index)
    with service.reading() as graph:
        plan = query.plan or plan_question(graph, query.question, query.when)
        outcome = run_plan(graph, plan) if plan else Outcome({}, [])
        paths = dict(list(outcome.paths.items())[: query.max_answers])
        answers = prove(graph, paths)
        along = [end for path in paths.values() for source, _, target in path for end in (source, target)]
        leads = Leads(answers=list(paths), along=list(dict.fromkeys(along)), named=outcome.named, about_past=False)
        results, warnings = reading_list(graph, query.question, query, leads, vectors)
    total = len(outcome.paths)
    return Reply(plan, answers, results, cut_warnings(len(answers), total) + warnings, total, len(answers) < total)
