"""What a caller may read and write."""

from dataclasses import dataclass

from graphsvc.config import Config
from graphsvc.index.indexer import PageFilter
from graphsvc.service.tokens import Token

EVERY_PAGE = PageFilter()
NO_PAGE = PageFilter(())


@dataclass(frozen=True)
class Grant:
    """The default is the vault's owner, who may do anything and commits under git's own identity."""

    name: str | None = None  # the author of its commits
    read: PageFilter = EVERY_PAGE
    write: PageFilter = EVERY_PAGE


OWNER = Grant()


def grant_of(token: Token, config: Config) -> Grant:
    """Whoever may write a page may read it."""

    def pages(prefixes: tuple[str, ...]) -> PageFilter:
        return PageFilter.of([under_current_name(prefix, config) for prefix in prefixes], private=token.private)

    return Grant(token.name, pages(token.read + token.write), pages(token.write))


def under_current_name(prefix: str, config: Config) -> str:
    """A prefix that starts with the former name of a source follows the source."""
    first, slash, rest = prefix.partition("/")
    renamed = (name for name, source in config.sources.items() if first in source.former_names)
    return next(renamed, first) + slash + rest
