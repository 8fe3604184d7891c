"""What the service asks of search by meaning."""

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from graphsvc.config import Config
from graphsvc.index.indexer import Progress
from graphsvc.index.store import Index
from graphsvc.vault import Vault

if TYPE_CHECKING:
    from graphsvc.retrieval.vectors import Vectors


class Pending(NamedTuple):
    leads: int  # nodes that cannot yet be found by meaning
    vectors: int  # those, and the further passages


class Semantics:
    """As it is with vectors off. `Embedding` does the work, and is kept apart because numpy is slow to import."""

    def vectors(self) -> "Vectors | None":
        """For one question."""
        return None

    def start(self) -> None:
        """Begin to load the models, so that it overlaps whatever the caller does next."""

    def giving_way(self) -> AbstractContextManager[None]:
        """For the length of a request that wants the cores."""
        return nullcontext()

    def wake(self, index: Index) -> None:
        """This index may have changed. Returns at once."""

    def pending(self, index: Index) -> Pending:
        return Pending(0, 0)

    def wait(self, index: Index, progress: Progress | None = None) -> str | None:
        """Returns when nothing is pending, or with the reason why a model cannot be used."""
        return None

    def settle(self, index: Index, *, rerank: bool = False) -> None:
        """For a process that asks once and goes: a short wait for the models, and for a small backlog of vectors."""

    def close(self) -> None:
        """Stop the background work."""


def open_semantics(vault: Vault, config: Config, *, enabled: bool) -> Semantics:
    if not enabled:
        return Semantics()
    from graphsvc.service.embedding import Embedding

    return Embedding(vault, config)
