"""The tools that read."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from graphsvc.mcp.brief import Fact, cite, few, quoted
from graphsvc.mcp.tool import QUOTED, Reply, Request, Tool
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.service import context as packs
from graphsvc.service import history as past
from graphsvc.service import overview, pages, questions, walks
from graphsvc.service.core import Service
from graphsvc.service.past import ChangedPage, Operation, Version

Time = Annotated[str, Meta(description="now, past, ever, a date such as 2026-03, or 2024..2026.")]
Slug = Annotated[str, Meta(description="A page's path without .md.")]


class Ask(Request):
    question: str = ""
    plan: Annotated[Plan | None, Meta(description="The plan of an earlier reply, edited, in place of a question.")] = (
        None
    )
    when: Time | None = None
    max_answers: Annotated[int, Meta(ge=1, le=500)] = 10
    limit: Annotated[int, Meta(ge=1, le=50, description="The length of the reading list.")] = 5


class Found(Struct, omit_defaults=True):
    slug: str
    title: str
    path: list[Fact] = []
    quote: str = ""
    status: str | None = None
    successor: str | None = None


class Answered(Reply):
    plan: dict[str, Any] | None = None
    verdict: Literal["yes", "no"] | None = None
    total: int | None = None
    answers: list[Found] = []
    reading: list[Found] = []


def ask(service: Service, request: Ask) -> Answered:
    """Answer a question in plain words, such as "who manages the owner of the billing service?". `answers` is exactly
    what the graph knows, each with the sentences that prove it; `plan` says how the question was read. `reading` is
    other pages worth reading, and is all there is for a question that names no relation."""
    query = questions.Query(
        question=request.question,
        plan=request.plan,
        when=request.when,
        max_answers=request.max_answers,
        limit=request.limit,
    )
    reply = questions.ask(service, query)
    cited: set[str] = set()
    answers = [
        Found(each.slug, each.title, cite(each.path, cited), quoted(each.quote.text) if each.quote else "")
        for each in reply.answers
    ]
    shown = {each.slug for each in answers}
    reading = [
        Found(
            each.slug,
            each.title,
            quote="" if answers else quoted(each.snippet),
            status=each.status,
            successor=each.successor,
        )
        for each in reply.results
        if each.slug not in shown
    ]
    return Answered(
        plan=_without_defaults(reply.plan) if reply.plan else None,
        verdict=reply.verdict,
        total=reply.total if reply.plan else None,
        answers=answers,
        reading=reading,
        warnings=reply.warnings,
        notice=QUOTED,
    )


def _without_defaults(plan: Plan) -> dict[str, Any]:
    blank = Plan()
    return {name: value for name in plan.__struct_fields__ if (value := getattr(plan, name)) != getattr(blank, name)}


class Gather(Request):
    question: str | None = None
    slug: Slug | None = None
    budget: Annotated[int, Meta(ge=1, le=packs.MAX_BUDGET, description="In tokens.")] = 1000
    when: Time | None = None


class Gathered(Reply):
    quote: str
    tokens: int
    truncated: bool


def context(service: Service, request: Gather) -> Gathered:
    """Background on a `question` or a page, as cited Markdown that fits a token budget: catalogue lines and summaries
    first, then decisions and evidence as room allows."""
    pack = packs.context(service, packs.ContextQuery(request.question, request.slug, request.budget, request.when))
    return Gathered(
        quote=pack.text, tokens=pack.tokens, truncated=pack.truncated, warnings=pack.warnings, notice=QUOTED
    )


class Neighbours(Request):
    slug: Slug
    relation: str | None = None
    direction: walks.Direction = "both"
    when: Time = "now"
    limit: Annotated[int, Meta(ge=0, le=200, description="For each relation and direction.")] = 10
    offset: Annotated[int, Meta(ge=0, le=1 << 31)] = 0


class Group(Struct):
    relation: str
    direction: Literal["out", "in"]
    count: int
    edges: list[Fact]


class Around(Reply):
    groups: list[Group]


def neighbours(service: Service, request: Neighbours) -> Around:
    """A page's edges, incoming and outgoing, counted by relation. Name a `relation` to get its sentences too."""
    query = walks.NeighbourQuery(
        request.slug, request.relation, request.direction, request.when, request.limit, request.offset
    )
    groups = []
    for group in walks.neighbours(service, query).groups:
        facts = cite([each.edge for each in group.neighbours], set())
        shown = facts if request.relation else [Fact(fact.edge) for fact in facts]
        groups.append(Group(group.type, group.direction, group.count, shown))
    return Around(groups=groups, notice=QUOTED if request.relation else "")


class Path(Request):
    source: Slug
    target: Slug
    when: Time = "ever"
    limit: Annotated[int, Meta(ge=1, le=20)] = 3


class Connected(Reply):
    paths: list[list[Fact]]


def path(service: Service, request: Path) -> Connected:
    """How two pages are connected: the best paths between them, avoiding hubs."""
    found = walks.find_paths(service, walks.PathQuery(request.source, request.target, request.when, request.limit))
    cited: set[str] = set()
    return Connected(paths=[cite(each, cited) for each in found.paths], notice=QUOTED)


class Described(Reply):
    types: dict[str, int]
    relations: list[str]
    examples: list[str]


def schema(service: Service, request: Request) -> Described:
    """This vault's page types and relations with their counts, and example questions that it can answer."""
    known = overview.overview(service)
    relations = []
    for relation in known.relations:
        sources = relation.sources or [each.source for each in relation.signatures[:1]] or ["any"]
        targets = relation.targets or [each.target for each in relation.signatures[:1]] or ["any"]
        relations.append(f"{'|'.join(sources)} -{relation.name}-> {'|'.join(targets)}: {relation.count}")
    return Described(
        types={each.name: each.count for each in known.types}, relations=relations, examples=known.examples
    )


class Read(Request):
    slug: Slug
    commit: Annotated[str | None, Meta(description="Read the page as it was at this commit.")] = None
    offset: Annotated[int, Meta(ge=0, description="Start at this character, to go on with a long page.")] = 0
    length: Annotated[int, Meta(ge=1, le=1_000_000)] = 20_000


class Text(Reply):
    slug: str
    version: str
    quote: str
    next_offset: int | None = None


def read(service: Service, request: Read) -> Text:
    """A page's Markdown, and the `version` that `write` needs to replace it. `next_offset` means there is more."""
    slug = request.slug.partition("#")[0]
    data, etag = past.page_at(service, slug, request.commit) if request.commit else pages.get_page(service, slug)
    text, end = data.decode(errors="replace"), request.offset + request.length
    more = end if end < len(text) else None
    return Text(slug=slug, version=etag, quote=text[request.offset : end], next_offset=more, notice=QUOTED)


class History(Request):
    slug: Annotated[str | None, Meta(description="Only the commits that changed this page.")] = None
    since: str | None = None
    until: str | None = None
    author: str | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 10
    cursor: str | None = None


class Change(Struct):
    commit: str
    author: str
    time: datetime
    quote: str
    pages: list[str]


class Changes(Reply):
    changes: list[Change]
    next_cursor: str | None = None


def history(service: Service, request: History) -> Changes:
    """Who changed a page, or the vault, and when, newest first. Pass a `commit` to `read` for the text of that time."""
    if request.slug and not (request.since or request.until or request.author):
        # The log would name every other page of these commits, and one commit may hold a whole vault.
        found = past.page_history(service, request.slug, limit=request.limit, cursor=request.cursor)
        changes = [_change(each, [each]) for each in found.versions]
        return Changes(changes=changes, next_cursor=found.next_cursor, notice=QUOTED)
    log = past.operation_log(
        service,
        page=request.slug,
        since=request.since,
        until=request.until,
        author=request.author,
        limit=request.limit,
        cursor=request.cursor,
    )
    changes = [_change(each, each.pages) for each in log.operations]
    return Changes(changes=changes, next_cursor=log.next_cursor, notice=QUOTED)


def _change(commit: Version | Operation, pages: Iterable[Version | ChangedPage]) -> Change:
    named = few(f"{page.action} {page.slug}" for page in pages)
    return Change(commit.commit, commit.author, commit.time, quoted(commit.subject), named)


TOOLS = [Tool(function) for function in (ask, context, read, neighbours, path, history, schema)]
