"""Computing the vectors that an index lacks, and dropping those that no index needs."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

import apsw
import numpy as np

from graphsvc.index import database
from graphsvc.index.excerpts import keys_of
from graphsvc.index.fulltext import read_excerpts
from graphsvc.index.graph import Graph
from graphsvc.index.store import Index
from graphsvc.locking import FileLock
from graphsvc.retrieval.vectors.cache import Keys
from graphsvc.retrieval.vectors.embedder import Embedder
from graphsvc.retrieval.vectors.encoder import Floats
from graphsvc.retrieval.vectors.matrix import Matrix, read_keys
from graphsvc.vault.files import delete_database

SPARE_VECTORS = 2000
_BATCH = 64
_SKETCH_CHARS = 256  # takes a third of a whole lead's time
_TURN_SECONDS = 2
_UNUSED_MODEL_SECONDS = 30 * 24 * 3600


class Filler:
    def __init__(self, embedder: Embedder, stopped: Callable[[], bool]) -> None:
        self._embedder = embedder
        self._stopped = stopped
        self._turn = FileLock(lambda: embedder.folder() / "turn.lock")
        self._added = self._room = 0  # counting the cache reads all of it, so that waits until it may be full
        self._last_node: tuple[object, dict[int, str]] = (None, {})

    def step(self, index: Index, spread: Callable[..., Iterable[Floats]], *, sketching: bool = False) -> int:
        """Embed one batch, and say how many are still pending. `sketching` does less of a lead that has nothing yet."""
        # Processes take turns only so as not to repeat each other's work, so one that is stuck is not waited for.
        with self._embedder.cache():
            has_turn = self._turn.acquire(_TURN_SECONDS)
        try:
            with index.reading() as graph, self._embedder.matrix(graph) as matrix:
                texts = self._next_texts(graph, matrix, sketching)
            self._embedder.embed_passages(texts, spread, self._stopped)
            self._added += len(texts)
        finally:
            if has_turn:
                self._turn.release()
        with self._embedder.cache(), matrix.lock:
            matrix.look_ahead(2 * _BATCH)
            return matrix.pending

    def sweep(self, index: Index) -> None:
        """Runs in full only once the cache has grown by a quarter, so its cost is spread over that many writes."""
        if self._added <= self._room:
            return
        with self._embedder.cache() as cache:
            count, kept = cache.growth()
            self._room = max(0, kept + kept // 4 + SPARE_VECTORS - count)
            if not self._room:
                cache.keep_only(np.concatenate([_keys_in(each) for each in _index_files(index)]), SPARE_VECTORS)
            for other in set(cache.path.parent.glob("*.sqlite")) - {cache.path}:
                if time.time() - other.stat().st_mtime > _UNUSED_MODEL_SECONDS:
                    delete_database(other)
        self._added = 0

    def _next_texts(self, graph: Graph, matrix: Matrix, sketching: bool) -> dict[int, str]:
        with matrix.lock:
            matrix.look_ahead(_BATCH)
            rows = matrix.next_rows(_BATCH)
            keys, nodes = matrix.keys[rows].tolist(), matrix.nodes_of(rows).tolist()
            sketching = sketching and len(matrix.pending_leads()) > 0
        texts: dict[int, str] = {}
        for key, node in zip(keys, nodes, strict=True):
            if text := self._texts_of(graph, matrix, node).get(key):  # else it is newer than this snapshot
                texts |= {~key: text[:_SKETCH_CHARS]} if sketching and len(text) > _SKETCH_CHARS else {key: text}
        return texts

    def _texts_of(self, graph: Graph, matrix: Matrix, node: int) -> dict[int, str]:
        """The last node is remembered, because a very long one fills many batches."""
        version, texts = self._last_node
        current = (matrix, graph.db.execute("SELECT revision FROM excerpts WHERE node = ?", (node,)).get)
        if version != current:
            excerpts = read_excerpts(graph.db, node)
            keys = np.frombuffer(keys_of(excerpts), np.int64).tolist()
            texts = {key: excerpt.text for key, excerpt in zip(keys, excerpts, strict=True)}
            self._last_node = (current, texts)
        return texts


def _index_files(index: Index) -> set[Path]:
    return {index.path, *index.path.parent.glob("*.sqlite")}


def _keys_in(path: Path) -> Keys:
    with suppress(apsw.Error), closing(database.connect(path, writable=False)) as db:
        return read_keys(db)[2]
    return np.zeros(0, np.int64)  # an index that is damaged or outdated will be built again
