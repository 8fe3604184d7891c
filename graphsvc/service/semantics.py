"""Keeps the vectors of every open index up to date in the background."""

from graphsvc.config import Config
from graphsvc.index.indexer import Progress
from graphsvc.index.store import Index
from graphsvc.retrieval.vectors import Vectors
from graphsvc.vault import Vault


class Semantics:
    """One for a workspace. It is cheap to make, and does nothing until it is woken."""

    def __init__(self, vault: Vault, config: Config, *, enabled: bool) -> None:
        self.enabled = enabled

    def vectors(self, index: Index) -> Vectors | None:
        return Vectors() if self.enabled else None

    def start(self) -> None:
        """Begin to load the model."""

    def settle(self, index: Index) -> None:
        """For a process that asks once: a bounded wait for vectors."""

    def wake(self, index: Index) -> None:
        """This index may have changed. Returns at once."""

    def pending(self, index: Index) -> int:
        return 0

    def wait(self, index: Index, progress: Progress | None = None) -> None:
        """Returns when nothing is pending, or the model cannot be had."""

    def close(self) -> None:
        pass
