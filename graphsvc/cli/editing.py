"""`graphsvc edit` and `graphsvc rename`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import App, Parameter

from graphsvc.cli.common import (
    JsonOption,
    Text,
    VaultOption,
    open_service,
    print_json,
    read_text,
    say,
    slug_named,
    warn,
)
from graphsvc.errors import InvalidInput
from graphsvc.records import Edge
from graphsvc.service import edit_kinds as kinds
from graphsvc.service import rename as renaming
from graphsvc.service.core import Service
from graphsvc.service.edits import Batch, Edit, apply_edits

edit = App("edit", help="Change part of a page and commit it. Every other byte stays as it is.")

Slug = Annotated[str, Parameter(help="A page's path without .md.")]
End = Annotated[str, Parameter(help="The slug at this end of the edge.")]
Relation = Annotated[str, Parameter(help="A name that `graphsvc schema` lists.")]
Date = Annotated[str | None, Parameter(help="A year, month or date.")]
Page = Annotated[str | None, Parameter(help="The page to write on. Default: the source's.")]


@Parameter(name="*")
@dataclass(frozen=True)
class Options:
    message: Annotated[str | None, Parameter(name=("--message", "-m"), help="The commit's subject.")] = None
    vault: VaultOption = None
    json: JsonOption = False


_DEFAULTS = Options()


@edit.command
def event(slug: Slug, text: Text, /, *, date: Date = None, source: str = "", options: Options = _DEFAULTS) -> None:
    """Add an entry to a page's timeline, dated today unless --date says otherwise."""
    _apply([kinds.AppendEvent(slug, read_text(text), date, source)], options)


@edit.command
def summary(slug: Slug, text: Text, /, *, options: Options = _DEFAULTS) -> None:
    """Replace the summary above a page's timeline."""
    _apply([kinds.SetSummary(slug, read_text(text))], options)


@edit.command(name="set")
def set_key(slug: Slug, key: str, value: str, /, *more: str, options: Options = _DEFAULTS) -> None:
    """Set a frontmatter key. Several values make a list."""
    _apply([kinds.SetField(slug, key, [_scalar(each) for each in (value, *more)] if more else _scalar(value))], options)


@edit.command
def unset(slug: Slug, key: str, /, *, options: Options = _DEFAULTS) -> None:
    """Remove a frontmatter key."""
    _apply([kinds.RemoveField(slug, key)], options)


@edit.command
def state(
    source: End,
    relation: Relation,
    target: End,
    /,
    *,
    since: Date = None,
    until: Date = None,
    page: Page = None,
    options: Options = _DEFAULTS,
) -> None:
    """State an edge, taking back any denial of it."""
    _apply([kinds.StateRelation(source, relation, target, page, since, until)], options)


@edit.command
def end(
    source: End,
    relation: Relation,
    target: End,
    /,
    *,
    until: Date = None,
    page: Page = None,
    options: Options = _DEFAULTS,
) -> None:
    """Say that an edge held once and is over."""
    _apply([kinds.EndRelation(source, relation, target, page, until)], options)


@edit.command
def deny(source: End, relation: Relation, target: End, /, *, page: Page = None, options: Options = _DEFAULTS) -> None:
    """Say that an edge is wrong, whichever page asserts it."""
    _apply([kinds.DenyRelation(source, relation, target, page)], options)


@edit.command
def retype(
    source: End,
    relation: Relation,
    target: End,
    new_relation: Relation,
    /,
    *,
    page: Page = None,
    options: Options = _DEFAULTS,
) -> None:
    """Give an edge another relation."""
    _apply([kinds.RetypeRelation(source, relation, target, page, new_type=new_relation)], options)


@edit.command
def supersede(slug: Slug, /, *, by: Slug, options: Options = _DEFAULTS) -> None:
    """Record that another page or entry has taken this one's place."""
    _apply([kinds.Supersede(slug, by)], options)


@edit.command
def decide(log: Slug, title: str, text: Text = "", /, *, date: Date = None, options: Options = _DEFAULTS) -> None:
    """Add the next numbered entry to a decision log."""
    _apply([kinds.AppendDecision(log, title, read_text(text), date)], options)


@edit.command
def observe(session: Slug, text: Text, /, *, category: str = "", options: Options = _DEFAULTS) -> None:
    """Add an observation to a session page, which is made if it is missing."""
    _apply([kinds.Observe(session, read_text(text), category)], options)


@edit.command
def batch(file: Annotated[Path, Parameter(allow_leading_hyphen=True)], /, *, options: Options = _DEFAULTS) -> None:
    """Apply the edits in a JSON file, or - for standard input, as one commit. It is the body of POST /v1/edits."""
    try:
        request = msgspec.json.decode(read_text("-") if str(file) == "-" else file.read_text("utf-8-sig"), type=Batch)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InvalidInput(f"{file}: {getattr(error, 'strerror', error)}") from error
    _apply(request.edits, Options(options.message or request.message, options.vault, options.json))


def rename(
    slug: Slug,
    to: Slug,
    /,
    *,
    dry_run: Annotated[bool, Parameter(negative=(), help="Only say what would change.")] = False,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Move a page to another slug, and rewrite every link to it in one commit."""
    with open_service(vault) as service:
        slug, to = slug_named(service, slug), slug_named(service, to)
        renamed = renaming.rename(service, renaming.Rename(slug, to, dry_run))
    if json:
        print_json(renamed)
        return
    say(f"Would rename {slug} to {to}." if dry_run else f"Renamed {slug} to {to} in {(renamed.commit or '')[:10]}.")
    for page in renamed.rewritten:
        say(f"  links in {page}")
    for alias in renamed.aliases:
        say(f"  alias {alias}")
    _print_edges({"+": renamed.edges_added, "-": renamed.edges_removed}, renamed.warnings)


def _scalar(text: str) -> str | int | float | bool:
    """A number or `true` is written bare, but only if that keeps its spelling."""
    try:
        value: int | float | bool = msgspec.json.decode(text, type=int | float | bool)
    except (msgspec.DecodeError, UnicodeError):
        return read_text(text) if text != "-" else text
    return value if msgspec.json.encode(value).decode() == text else text


def _with_slugs(service: Service, edit: Edit) -> Edit:
    """An event's `source` is where it was heard of, and a relation's is a page."""
    keys = ("source", "target", "page") if hasattr(edit, "target") else ("slug", "by")
    pages = {key: slug_named(service, page) for key in keys if (page := getattr(edit, key, None))}
    return msgspec.structs.replace(edit, **pages)


def _apply(edits: list[Edit], options: Options) -> None:
    with open_service(options.vault) as service:
        edited = apply_edits(service, [_with_slugs(service, each) for each in edits], options.message)
    if options.json:
        print_json(edited)
        return
    say(f"Committed {edited.commit[:10]}.")
    for slug in edited.created:
        say(f"  new {slug}")
    changes = {"+": edited.edges_added, "-": edited.edges_removed, "~": edited.edges_changed}
    _print_edges(changes, [*edited.warnings, *map(str, edited.hints)])


def _print_edges(changes: dict[str, list[Edge]], warnings: list[str]) -> None:
    for sign, edges in changes.items():
        for edge in edges:
            say(f"  {sign} {edge.source} {edge.type} {edge.target}{' (ended)' if edge.ended else ''}")
    for warning in warnings:
        warn(warning)
