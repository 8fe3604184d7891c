"""`graphsvc context`."""

from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import (
    JsonOption,
    NoVectorsOption,
    ProjectOption,
    VaultOption,
    WhenOption,
    open_project,
    print_json,
    say,
    slug_named,
    warn,
)
from graphsvc.service import context as packing


def context(
    *question: str,
    page: Annotated[str | None, Parameter(help="The slug of a page, in place of a question.")] = None,
    budget: Annotated[int, Parameter(help="The most tokens to print, counted as three bytes each.")] = 2000,
    when: WhenOption = None,
    project: ProjectOption = None,
    vault: VaultOption = None,
    no_vectors: NoVectorsOption = False,
    json: JsonOption = False,
) -> None:
    """Print what to read about a question or a page, with citations, within a budget.

    Parameters
    ----------
    question
        In plain words.
    """
    with open_project(vault, project, vectors=bool(question) and not no_vectors) as service:
        service.workspace.semantics.settle(service.index)
        query = packing.ContextQuery(" ".join(question) or None, page and slug_named(service, page), budget, when)
        pack = packing.context(service, query)
    if json:
        print_json(pack, service)
        return
    say(pack.text.removesuffix("\n"))
    for warning in pack.warnings:
        warn(warning)
