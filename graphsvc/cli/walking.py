"""`graphsvc walk`, and how answers are printed."""

from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import (
    JsonOption,
    ProjectOption,
    VaultOption,
    WhenOption,
    checked,
    open_project,
    print_json,
    say,
    slug_named,
    warn,
)
from graphsvc.retrieval.walk import Answer
from graphsvc.service import walks
from graphsvc.service.clipping import clip

MaxAnswersOption = Annotated[int, Parameter(help=f"How many answers to list, up to {walks.MAX_ANSWERS}.")]


def walk(
    start: str,
    /,
    *steps: str,
    when: WhenOption = None,
    max_answers: MaxAnswersOption = 50,
    vault: VaultOption = None,
    project: ProjectOption = None,
    json: JsonOption = False,
) -> None:
    """Follow steps from a page.

    Parameters
    ----------
    start
        A slug, or the page's file.
    steps
        Quoted, for the shell: '>relation' goes along an edge, '<relation' against it, '<>' either way. + repeats.
    """
    query = checked(walks.WalkQuery, start=start, steps=steps, when=when or "now", max_answers=max_answers)
    with open_project(vault, project) as service:
        query.start = slug_named(service, start)
        walked = walks.walk(service, query)
    if json:
        print_json(walked, service)
        return
    say(count_answers(walked.total))
    print_answers(walked.answers)
    for warning in walked.warnings:
        warn(warning)


def print_answers(answers: list[Answer]) -> None:
    quoted: set[tuple[str, str, str]] = set()
    for answer in answers:
        say(f"\n{answer.title}  ({answer.type}, {answer.slug})")
        for edge in answer.path:
            say(f"  {edge.source} -{edge.type}-> {edge.target}" + (f"  ({edge.timing})" if edge.timing else ""))
            # Paths often share their first edges, whose sentences need only be read once.
            if edge.evidence and (triple := (edge.source, edge.type, edge.target)) not in quoted:
                quoted.add(triple)
                best = edge.evidence[0]
                say(f'      "{clip(best.text, 200)}"  {best.page}.md:{best.line}')
        if answer.quote:
            say(f'  "{clip(answer.quote.text, 200)}"  {answer.quote.page}.md:{answer.quote.line}')


def count_answers(total: int) -> str:
    return {0: "No answer: the pages state none.", 1: "1 answer"}.get(total, f"{total:,} answers")
