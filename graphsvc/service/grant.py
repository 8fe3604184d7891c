"""What a caller may read and write."""

from dataclasses import dataclass

from graphsvc.index.indexer import PageFilter


@dataclass(frozen=True)
class Grant:
    """The default is the vault's owner, who may do anything and commits under git's own identity."""

    name: str | None = None  # the author of its commits
    read: PageFilter = PageFilter()  # noqa: RUF009
    write: PageFilter = PageFilter()  # noqa: RUF009


OWNER = Grant()
