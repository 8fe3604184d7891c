"""The models as one question sees them: whatever is missing becomes a warning, never an error."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from graphsvc.index.graph import Graph
from graphsvc.retrieval.vectors.embedder import Embedder
from graphsvc.retrieval.vectors.encoder import Floats
from graphsvc.retrieval.vectors.loading import Loader, Unavailable
from graphsvc.retrieval.vectors.matrix import Matrix
from graphsvc.retrieval.vectors.nearest import Match, nearest
from graphsvc.retrieval.vectors.reranker import Reranker

PENDING = (
    "Some vectors are pending, so search by meaning may miss pages."
    " A server computes them in the background, and `graphsvc index` does so at once."
)
_ahead = ThreadPoolExecutor(16, "nearest")


@dataclass
class Vectors:
    _embedder: Embedder
    _reranker: Loader[Reranker]
    warnings: list[str] = field(default_factory=list)
    _expected: dict[tuple[str, int], tuple[Matrix, Callable[[], dict[int, Match]]]] = field(default_factory=dict)

    def embed(self, texts: Sequence[str], *, keep: bool = False) -> Floats | None:
        """A unit vector for each short text. They are cached in memory, and with `keep` on disk too."""
        try:
            return self._embedder.embed(texts, keep=keep)
        except Unavailable as error:
            self._left_out(error)
            return None

    def expect(self, graph: Graph, text: str, depth: int, *, elsewhere: bool) -> None:
        """Do an unfiltered `nearest` now, or begin it on another core: the model and numpy do without the GIL."""
        with suppress(Unavailable), self._embedder.matrix(graph) as matrix:  # `nearest` will say what is missing
            search = partial(self._search, matrix, text, depth, None)
            self._expected[text, depth] = matrix, _ahead.submit(search).result if elsewhere else search().copy

    def nearest(self, graph: Graph, text: str, depth: int, among: Collection[int] | None) -> dict[int, Match]:
        try:
            if among is None and (expected := self._expected.get((text, depth))):
                matrix, matches = expected[0], expected[1]()
            else:
                with self._embedder.matrix(graph) as matrix:
                    matches = self._search(matrix, text, depth, among)
        except Unavailable as error:
            self._left_out(error)
            return {}
        if matrix.pending:
            self._warn(PENDING)
        return matches

    def relevance(self, question: str, passages: Sequence[str]) -> list[float] | None:
        """The cross-encoder's opinion of each passage, from 0 to 1."""
        try:
            reranker = self._reranker.get()
        except Unavailable as error:
            self._warn(f"The results are not reranked: {error}.")
            return None
        return [reranker.relevance(question, passage) for passage in passages]

    def _search(self, matrix: Matrix, text: str, depth: int, among: Collection[int] | None) -> dict[int, Match]:
        [query] = self._embedder.embed([text], keep=False)
        with self._embedder.cache():
            return nearest(matrix, query, depth, among)

    def _left_out(self, error: Unavailable) -> None:
        self._warn(f"Search by meaning was left out: {error}. The graph and the text were used.")

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)
