"""The edits that a batch can hold. `op` tells them apart."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Slug = Annotated[str, Meta(description="A page's path without .md")]
Node = Annotated[str, Meta(description="A page's slug, or page#anchor for an entry")]
Date = Annotated[str | None, Meta(description="A year, month or date, such as 2026-03-14")]
Version = Annotated[str | None, Meta(description="The page's ETag. The batch fails if the page has changed since.")]


class _Edit(Struct, tag_field="op", kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    version: Version = None


class Put(_Edit, tag="put"):
    """Write a whole page. With `create`, fail if it exists."""

    slug: Slug
    text: str
    create: bool = False


class Delete(_Edit, tag="delete"):
    """Delete a page. Its text stays in history."""

    slug: Slug


class AppendEvent(_Edit, tag="append_event"):
    """Add a dated entry to a page's timeline. The date defaults to today."""

    slug: Slug
    text: str
    date: Date = None
    source: str = ""


class SetSummary(_Edit, tag="set_summary"):
    """Replace the Markdown between a page's title and its timeline. Stated relations stay."""

    slug: Slug
    text: str


class SetField(_Edit, tag="set_field"):
    """Set a frontmatter key."""

    slug: Slug
    key: str
    value: str | bool | int | float | list[Any] | dict[str, Any]


class RemoveField(_Edit, tag="remove_field"):
    """Remove a frontmatter key."""

    slug: Slug
    key: str


class RelationEdit(_Edit):
    source: Node
    type: str
    target: Node
    page: Annotated[str | None, Meta(description="The page to write on. Default: the source's.")] = None


class StateRelation(RelationEdit, tag="state_relation"):
    """State an edge, taking back any denial of it."""

    since: Date = None
    until: Date = None


class EndRelation(RelationEdit, tag="end_relation"):
    """Say that an edge held once and is over."""

    until: Date = None


class DenyRelation(RelationEdit, tag="deny_relation"):
    """Say that an edge is wrong, whichever page asserts it."""


class RetypeRelation(RelationEdit, tag="retype_relation", kw_only=True):
    """Deny an edge, and state one of `new_type` between the same ends for the same time."""

    new_type: str


class Supersede(_Edit, tag="supersede"):
    """Record on a page or entry that `by` has taken its place."""

    slug: Node
    by: Node


class AppendDecision(_Edit, tag="append_decision"):
    """Add the next numbered entry to a decision log, which is made if it is missing."""

    slug: Slug
    title: str
    text: str = ""
    date: Date = None
    relations: Annotated[dict[str, list[str]], Meta(description="The entry's edges: target slugs by relation")] = {}


class Observe(_Edit, tag="observe"):
    """Add an observation to the timeline of a session page, which is made if it is missing."""

    slug: Slug
    text: str
    category: str = ""
    date: Date = None


Edit = (
    Put
    | Delete
    | AppendEvent
    | SetSummary
    | SetField
    | RemoveField
    | StateRelation
    | EndRelation
    | DenyRelation
    | RetypeRelation
    | Supersede
    | AppendDecision
    | Observe
)
