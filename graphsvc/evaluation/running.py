"""One run of one suite."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from graphsvc.errors import InvalidInput
from graphsvc.evaluation.arms import ARMS, ARMS_WITHOUT_VECTORS, Stages
from graphsvc.evaluation.edges import score_edges
from graphsvc.evaluation.questions import Attempt, attempt
from graphsvc.evaluation.report import Report, family_rows, named_metrics
from graphsvc.evaluation.scratch import scratch_vault
from graphsvc.evaluation.suite import ALL, Question, Suite
from graphsvc.index.indexer import Progress
from graphsvc.records import Edge
from graphsvc.service.core import Service
from graphsvc.service.edges import MAX_EDGES, EdgeQuery, list_edges
from graphsvc.service.indexing import unreadable_files
from graphsvc.service.status import status

Stage = Callable[[str], AbstractContextManager[Progress | None]]  # shows the progress of the step with this name
_EXAMPLES = 5


@dataclass(frozen=True)
class Options:
    only: Literal["edges", "questions"] | None = None
    arms: tuple[str, ...] = ()  # none means every arm that can run
    families: tuple[str, ...] = ()
    model: bool = True
    page_vectors: bool = True  # without them, the model still helps to read questions
    config: Path | None = None


def run_suite(suite: Suite, vault: Path | None, options: Options, stage: Stage = lambda _: nullcontext()) -> Report:
    """`vault` is scored if the suite has no pages."""
    questions = _chosen_questions(suite, options)
    arms = _chosen_arms(options) if questions else {}
    with_edges = bool(suite.edges or suite.traps) and options.only != "questions"
    if not (questions or with_edges):
        raise InvalidInput(f"{suite.name} has no {options.only} to score. Leave out --only.")
    model = options.model and any(stages != ("text",) for stages in arms.values())
    report = Report(suite=suite.name)
    with _folder(suite, vault, options.config or suite.config) as root, Service.open(root, vectors=model) as service:
        with stage("Indexing") as progress:
            service.refresh(progress)
        report.warnings = list(_page_warnings(service, suite))
        if with_edges:
            report.edges = score_edges(suite, _every_edge(service), service.config.schema)
        if any("vector" in stages for stages in arms.values()):
            with stage("Embedding") as progress:
                service.wait_for_vectors(progress)
            if status(service).vectors_pending:
                arms = _arms_without_vectors(arms)
                report.warnings.append("The vectors could not be computed, so the full arm is graph and text alone.")
        with stage("Asking") as progress:
            report.attempts = list(_ask_all(service, questions, arms, progress))
    report.warnings += _reply_warnings(report.attempts)
    # Some of the families are not `all`, whose threshold must not be met by an easier part.
    pooled = ALL if len(questions) == len(suite.questions) else "+".join(dict.fromkeys(options.families))
    report.families = family_rows(report.attempts, pooled)
    report.metrics = named_metrics(report)
    return report


def _chosen_questions(suite: Suite, options: Options) -> list[Question]:
    if options.only == "edges":
        return []
    families = dict.fromkeys(question.family for question in suite.questions)
    for family in options.families:
        if family not in families:
            raise InvalidInput(
                f"{suite.name} has no family {family!r}. It has {', '.join(families) or 'no questions'}."
            )
    return [each for each in suite.questions if not options.families or each.family in options.families]


def _chosen_arms(options: Options) -> dict[str, Stages]:
    possible = ARMS if options.model and options.page_vectors else ARMS_WITHOUT_VECTORS
    for arm in options.arms:
        if arm not in possible:
            cause = "needs page vectors" if arm in ARMS else "does not exist"
            raise InvalidInput(f"The arm {arm!r} {cause}. Choose from {', '.join(possible)}.")
    return {arm: stages for arm, stages in possible.items() if not options.arms or arm in options.arms}


def _arms_without_vectors(arms: dict[str, Stages]) -> dict[str, Stages]:
    if left := {arm: stages for arm, stages in ARMS_WITHOUT_VECTORS.items() if arm in arms}:
        return left
    raise InvalidInput(f"The vectors for {' and '.join(arms)} could not be computed. Check embedding.model.")


def _folder(suite: Suite, vault: Path | None, config: Path | None) -> AbstractContextManager[Path]:
    if suite.pages is not None:
        return scratch_vault(suite.pages, config)
    if vault is None:
        raise InvalidInput(f"{suite.name} has no pages of its own. Name the vault to score with --vault.")
    # Other settings would rebuild the user's index under a running server, so they are tried on a copy.
    return scratch_vault(vault, config) if config else nullcontext(vault)


def _page_warnings(service: Service, suite: Suite) -> Iterator[str]:
    for name, cause in unreadable_files(service):
        yield f"{name} was skipped: {cause}"
    with service.reading() as graph:
        absent = sorted(slug for slug in suite.labelled_slugs() if graph.find(slug) is None)
    if absent:
        yield (
            f"The labels name pages that are not in the vault ({len(absent)}): {', '.join(absent[:_EXAMPLES])}."
            " A slug is the file's path without .md, exactly as spelled."
        )


def _every_edge(service: Service) -> Iterator[Edge]:
    query = EdgeQuery(when="ever", limit=MAX_EDGES)
    while True:
        listed = list_edges(service, query)
        yield from listed.edges
        if listed.next_cursor is None:
            return
        query.cursor = listed.next_cursor


def _ask_all(
    service: Service, questions: list[Question], arms: dict[str, Stages], progress: Progress | None
) -> Iterator[Attempt]:
    for done, question in enumerate(questions, 1):
        for arm, stages in arms.items():
            yield attempt(service, question, arm, stages)
        if progress:
            progress(done, len(questions))


def _reply_warnings(attempts: list[Attempt]) -> Iterator[str]:
    said = Counter(warning for each in attempts for warning in each.warnings)
    for warning, count in said.most_common(_EXAMPLES):
        yield f"{warning} (in {count} of {len(attempts)} replies)"
    if len(said) > _EXAMPLES:
        yield f"The replies gave {len(said) - _EXAMPLES} other warnings, which --json shows."
