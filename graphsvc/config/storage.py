"""Settings for where pages live and how they reach git."""

from msgspec import Struct


class SourceConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """A folder mounted under a name that prefixes its slugs."""

    path: str
    former_names: tuple[str, ...] = ()  # links and grants that use one of these keep working


class GitConfig(Struct, frozen=True, forbid_unknown_fields=True):
    commit_outside_edits: bool = False
    lock_wait_seconds: float = 10.0  # how long a write waits for another writer, or for a git command
