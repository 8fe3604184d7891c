"""Answering a question: plan it, run the plan, and draw up a reading list."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from graphsvc.errors import GraphsvcError, InvalidInput, LimitExceeded
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.indexer import PageFilter
from graphsvc.index.store import Index
from graphsvc.records import Evidence
from graphsvc.retrieval.paths import connect
from graphsvc.retrieval.planning.describing import describe
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.misses import near_misses
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.planning.planner import Understood, plan_question
from graphsvc.retrieval.planning.running import pages_of, run_plan
from graphsvc.retrieval.ranges import time_of
from graphsvc.retrieval.search.filters import allowed
from graphsvc.retrieval.search.options import SearchOptions
from graphsvc.retrieval.search.reading import Leads, look_ahead, reading_list
from graphsvc.retrieval.search.results import Result
from graphsvc.retrieval.vectors import Vectors
from graphsvc.retrieval.vectors.view import PENDING
from graphsvc.retrieval.walk import Answer, prove
from graphsvc.service.core import Service
from graphsvc.service.walks import MaxAnswers, cut_warnings
from graphsvc.service.workspace import Workspace
from graphsvc.vault import Vault

MAX_QUESTION_LENGTH = 1000
_CONNECTIONS = 3
Found = list[tuple[int, list[Triple]]]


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


Outcome = Reply | GraphsvcError | None


def ask(service: Service, query: Query) -> Reply:
    _check(query)
    semantics, index = service.workspace.semantics, service.index
    with semantics.giving_way():
        index.keep_up()
        reply = _in_turn(service, query) or _alone(service, query)
    if PENDING in reply.warnings:
        semantics.wake(index)
    return reply


def _in_turn(service: Service, query: Query) -> Reply | None:
    if service.config.embedding.url:  # most of a question's time is then spent waiting, so there is no queue
        return None
    here = partial(answer_together, service.workspace, Index.reading)
    outcome: Outcome = service.workspace.in_turn((service.grant.read, query), here)
    if isinstance(outcome, GraphsvcError):
        raise outcome
    return outcome


def _alone(service: Service, query: Query) -> Reply:
    vectors = service.workspace.semantics.vectors()
    with service.reading() as graph:
        look_ahead(graph, query.question, query, vectors, elsewhere=True)
        return _answer(service.workspace.vault, graph, query, vectors)


def answer_together(
    workspace: Workspace,
    reading: Callable[[Index], AbstractContextManager[Graph]],
    requests: list[tuple[PageFilter, Query]],
) -> Iterator[Outcome]:
    """Stage by stage, so that the model and then the vectors are still in the processor's cache for the next question.

    After a fault there is no outcome. The caller then asks by itself, and so reports the cause or mends it.
    """
    with suppress(Exception), ExitStack() as stack:
        graphs = {pages: stack.enter_context(reading(workspace.index(pages))) for pages in dict(requests)}
        semantics, vault = workspace.semantics, workspace.vault
        questions = [(graphs[pages], query, semantics.vectors()) for pages, query in requests]
        if len(requests) > 1 and (vectors := semantics.vectors()):
            vectors.embed([query.question for _, query in requests if "vector" in query.arms])
        for graph, query, vectors in questions:
            look_ahead(graph, query.question, query, vectors, elsewhere=len(requests) == 1)
        for graph, query, vectors in questions:
            try:
                yield _answer(vault, graph, query, vectors)
            except GraphsvcError as refusal:
                yield refusal


def _answer(vault: Vault, graph: Graph, query: Query, vectors: Vectors | None) -> Reply:
    understood = _understand(graph, query, vectors)
    plan = understood.plan
    found, quotes = _run(graph, plan, query, vectors) if plan else ([], {})
    shown = found[: query.max_answers]
    answers = prove(graph, shown)
    for proved, (node, _) in zip(answers, shown, strict=True):
        proved.quote = quotes.get(node)
    if plan:
        plan = replace(plan, sentence=describe(graph, plan))
    leads = _leads(graph, understood, found[: query.limit], query.limit)
    results, notes = reading_list(graph, query.question, query, leads, vectors, vault.last_commit_times)
    return Reply(
        plan,
        answers,
        results,
        [*understood.warnings, *cut_warnings(len(answers), len(found)), *notes],
        total=len(found),
        truncated=len(answers) < len(found),
        verdict=("yes" if found else "no") if plan and plan.form == "yes_no" and not plan.candidates else None,
    )


def _check(query: Query) -> None:
    if not query.question.strip() and query.plan is None:
        raise InvalidInput("question: it is empty. Give a question, or a plan to run.")
    if len(query.question) > MAX_QUESTION_LENGTH:
        raise LimitExceeded(
            f"question: {len(query.question):,} characters is past the limit of {MAX_QUESTION_LENGTH:,}. Shorten it."
        )
    if query.when is not None:
        time_of(query.when)


def _understand(graph: Graph, query: Query, vectors: Vectors | None) -> Understood:
    if query.plan is None and "graph" not in query.arms:
        return Understood(None, [], False, [])
    if query.plan is None:
        return plan_question(graph, query.question, query.when, vectors)
    plan = replace(query.plan, when=query.when or query.plan.when)
    if not plan.undecided:
        plan.candidates = []
    return Understood(plan, [node.id for node in pages_of(graph, plan.start, "plan.start")], plan.when != "now", [])


def _run(graph: Graph, plan: Plan, query: Query, vectors: Vectors | None) -> tuple[Found, dict[int, Evidence]]:
    if plan.form == "connection":
        return _connections(graph, plan), {}
    paths, quotes = run_plan(graph, plan, vectors)
    return [(node, paths[node]) for node in allowed(graph, query.filters, list(paths))], quotes


def _connections(graph: Graph, plan: Plan) -> Found:
    """The second page, once for each of the best paths to it."""
    if plan.candidates:
        return []
    if len(plan.start) != 2:
        raise InvalidInput(f"plan.start: a connection is between two pages, and there are {len(plan.start)}.")
    source, target = (graph.node(slug).id for slug in plan.start)
    return [(target, path) for path in connect(graph, source, target, time_of(plan.when), _CONNECTIONS)]


def _leads(graph: Graph, understood: Understood, found: Found, limit: int) -> Leads:
    answers = dict.fromkeys(node for node, _ in found)
    edges = [edge for _, path in found for edge in path]
    along = dict.fromkeys(end for source, _, target in edges for end in (source, target))
    # An answer at the older end of a succession was asked for as it is, and must not give way to its successor.
    older = any(target in answers and name in ends_of(graph).successions for _, name, target in edges)
    if understood.plan and len(answers | along) < limit:
        along |= dict.fromkeys(near_misses(graph, understood.plan))
    return Leads(list(answers), list(along), understood.named, understood.about_past or older)
