"""`graphsvc ask` and `schema`."""

from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from graphsvc.cli.common import (
    JsonOption,
    NoVectorsOption,
    ProjectOption,
    VaultOption,
    WhenOption,
    checked,
    open_project,
    print_json,
    say,
    warn,
)
from graphsvc.cli.walking import MaxAnswersOption, count_answers, print_answers
from graphsvc.errors import InvalidInput
from graphsvc.service import questions
from graphsvc.service.clipping import clip
from graphsvc.service.overview import overview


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
    query = checked(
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
            say(count_answers(reply.total))
        print_answers(reply.answers)
    shown = {answer.slug for answer in reply.answers}
    if results := [result for result in reply.results if result.slug not in shown]:
        say("\nAlso worth reading" if reply.plan else "Pages")
        for result in results:
            say(f"  {result.title}  ({result.slug})")
            if result.snippet:
                say(f"      {clip(result.snippet, 110)}")
    elif not reply.plan:
        say("No page matches.")
    for warning in reply.warnings:
        warn(warning)
