"""Settings for where pages live and how they reach git."""

from typing import Annotated

from msgspec import Meta, Struct


class SourceConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """A folder mounted under a name that prefixes its slugs."""

    path: Annotated[str, Meta(min_length=1)]
    former_names: tuple[str, ...] = ()  # links and grants that use one of these keep working


class GitConfig(Struct, frozen=True, forbid_unknown_fields=True):
    commit_outside_edits: bool = False  # a server commits what editors save
    sync: bool = False  # a server pulls and pushes by itself
    remote: str | None = None  # a name or an address; by default the branch's own, else "origin"
    sync_seconds: Annotated[float, Meta(gt=0)] = 1.0  # how often the remote is asked for news
    lock_wait_seconds: Annotated[float, Meta(ge=0)] = 10.0  # how long a write waits for another, or for git
