"""Asking questions, walking, and showing the schema."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from cyclopts import Parameter

from graphsvc.cli.common import (
    JsonOption,
    NoVectorsOption,
    ProjectOption,
    VaultOption,
    open_project,
    print_json,
    say,
    warn,
)
from graphsvc.errors import InvalidInput
from graphsvc.retrieval.walk import Answer
from graphsvc.service import questions, walks
from graphsvc.service.overview import overview

WhenOption = Annotated[str | None, Parameter(help="now (the default), past, ever, or a year, month or date.")]
MaxAnswersOption = Annotated[int, Parameter(help=f"How many answers to list, up to {walks.MAX_ANSWERS}.")]
_Request = TypeVar("_Request")


def ask(
    *question: str,
    plan: Annotated[Path | None, Parameter(help="Run the plan in this JSON file, as it is.")] = None,
    when: WhenOption = None,
    limit: Annotated[int, Parameter(help="How many pages to list for reading.")] = 10,
    max_answers: MaxAnswersOption = 50,
    prefix: Annotated[tuple[str, ...], Parameter(name="--path", negative=(), help="Only pages under this path.")] = (),
    kind: Annotated[tuple[str, ...], Parameter(name="--type", negative=(), help="Only pages of this type.")] = (),
    tag: Annotated[tuple[str, ...], Parameter(negative=(), help="Only pages with this tag.")] = (),
    status: Annotated[tuple[str, ...], Parameter(negative=(), help="Only pages with this status.")] = (),
    where: Annotated[tuple[str, ...], Parameter(negative=(), help="Only pages with this KEY=VALUE field.")] = (),
    decay: Annotated[bool | None, Parameter(help="Favour recent pages.")] = None,
    rerank: Annotated[bool | None, Parameter(help="Reorder the best pages with a cross-encoder.")] = None,
    vault: VaultOption = None,
    project: ProjectOption = None,
    no_vectors: NoVectorsOption = False,
    json: JsonOption = False,
) -> None:
    """Answer a question, with the paths and sentences that prove each answer.

    Parameters
    ----------
    question
        In plain words.
    """
    query = _checked(
        questions.Query,
        question=" ".join(question),
        plan=_read_json(plan) if plan else None,
        when=when,
        limit=limit,
        max_answers=max_answers,
        filters={"path": prefix, "type": kind, "tag": tag, "status": status, "fields": _fields(where)},
        decay=decay,
        rerank=rerank,
    )
    with open_project(vault, project, vectors=not no_vectors) as service:
        service.workspace.semantics.settle(service.index, rerank=bool(rerank))
        reply = questions.ask(service, query)
    if json:
        print_json(reply, service)
    else:
        _print_reply(reply)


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
        The slug of the page.
    steps
        Quoted, for the shell: '>relation' goes along an edge, '<relation' against it, '<>' either way. + repeats.
    """
    query = _checked(walks.WalkQuery, start=start, steps=steps, when=when or "now", max_answers=max_answers)
    with open_project(vault, project) as service:
        walked = walks.walk(service, query)
    if json:
        print_json(walked, service)
        return
    say(_count(walked.total))
    _print_answers(walked.answers)
    for warning in walked.warnings:
        warn(warning)


def schema(*, vault: VaultOption = None, project: ProjectOption = None, json: JsonOption = False) -> None:
    """Show the types and relations that the vault uses, with counts and questions to try."""
    with open_project(vault, project) as service:
        survey = overview(service)
    if json:
        print_json(survey, service)
        return
    say("Types")
    for kind in survey.types:
        if kind.count:
            say(f"{kind.count:9,}  {kind.name}")
    say("\nRelations")
    for relation in survey.relations:
        if relation.count:
            ends = ", ".join(f"{each.source} -> {each.target}" for each in relation.signatures[:3])
            say(f"{relation.count:9,}  {relation.name:16} {ends}{', ...' if relation.signatures[3:] else ''}")
    if unused := [relation.name for relation in survey.relations if not relation.count]:
        say(f"\nDeclared but unused: {', '.join(unused)}")
    if survey.examples:
        say("\nTry")
        for example in survey.examples:
            say(f"  {example}")


def _checked(kind: type[_Request], **fields: object) -> _Request:
    """The request, held to the same limits as over HTTP."""
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise InvalidInput(str(error).replace("`$.", "`")) from error


def _fields(conditions: tuple[str, ...]) -> dict[str, list[str]]:
    """A key that is given twice may have either value."""
    fields: dict[str, list[str]] = {}
    for condition in conditions:
        key, equals, value = condition.partition("=")
        if not (key and equals):
            raise InvalidInput(f"--where: {condition!r} is not a condition. Write KEY=VALUE.")
        fields.setdefault(key, []).append(value)
    return fields


def _read_json(path: Path) -> object:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidInput(f"--plan: {path} cannot be read as JSON: {error}") from error


def _print_reply(reply: questions.Reply) -> None:
    if reply.plan:
        say(f"Read as: {reply.plan.sentence}\n")
        for candidate in reply.plan.candidates:
            say(f"  {candidate.title}  ({candidate.type}, {candidate.slug})")
        if reply.verdict:
            say("Yes." if reply.verdict == "yes" else "No, not as far as the pages say.")
        elif reply.plan.form == "connection" and reply.answers:
            say("The best first:")
        elif not reply.plan.candidates:
            say(_count(reply.total))
        _print_answers(reply.answers)
    shown = {answer.slug for answer in reply.answers}
    if results := [result for result in reply.results if result.slug not in shown]:
        say("\nAlso worth reading" if reply.plan else "Pages")
        for result in results:
            say(f"  {result.title}  ({result.slug})")
            if result.snippet:
                say(f"      {_excerpt(result.snippet, 110)}")
    elif not reply.plan:
        say("No page matches.")
    for warning in reply.warnings:
        warn(warning)


def _print_answers(answers: list[Answer]) -> None:
    quoted: set[tuple[str, str, str]] = set()
    for answer in answers:
        say(f"\n{answer.title}  ({answer.type}, {answer.slug})")
        for edge in answer.path:
            say(f"  {edge.source} -{edge.type}-> {edge.target}" + (f"  ({edge.timing})" if edge.timing else ""))
            # Paths often share their first edges, whose sentences need only be read once.
            if edge.evidence and (triple := (edge.source, edge.type, edge.target)) not in quoted:
                quoted.add(triple)
                best = edge.evidence[0]
                say(f'      "{_excerpt(best.text, 200)}"  {best.page}.md:{best.line}')
        if answer.quote:
            say(f'  "{_excerpt(answer.quote.text, 200)}"  {answer.quote.page}.md:{answer.quote.line}')


def _count(total: int) -> str:
    return {0: "No answer: the pages state none.", 1: "1 answer"}.get(total, f"{total:,} answers")


def _excerpt(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 3].rstrip() + "..."
