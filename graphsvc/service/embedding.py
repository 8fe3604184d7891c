"""Keeps the vectors of every open index up to date in the background."""

import atexit
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import partial

from graphsvc.config import Config
from graphsvc.errors import GraphsvcError
from graphsvc.index.excerpts import count_excerpts
from graphsvc.index.indexer import Progress
from graphsvc.index.store import Index
from graphsvc.process import cores
from graphsvc.retrieval.vectors import Embedder, Unavailable, Vectors
from graphsvc.retrieval.vectors.encoder import Floats
from graphsvc.retrieval.vectors.filling import Filler
from graphsvc.retrieval.vectors.loading import Loader, ModelFiles
from graphsvc.retrieval.vectors.reranker import RERANKER_FILES, Reranker
from graphsvc.service.lulls import Lulls
from graphsvc.service.semantics import Pending, Semantics
from graphsvc.vault import Vault

_Texts = Sequence[str]
_log = logging.getLogger(__name__)
_GATHER_SECONDS = 0.05  # writes that come together are embedded together, and a command that only writes has gone
_RETRY_SECONDS = 15
_STOP_SECONDS = 3
_NICENESS = 5  # any lower a priority, and a busy machine starves it while it holds a lock
_THREADS = 2
# The longest that a text waits for a lull in the requests. Without its lead, a page cannot be found by meaning at all.
_LEAD_PATIENCE_SECONDS = 0.1
_PASSAGE_PATIENCE_SECONDS = 1
_SMALL_BACKLOG = 3000
_SETTLE_SECONDS = 15
_DOWNLOAD_SECONDS = 30
_DOWNLOAD_REST_SECONDS = 600


class Embedding(Semantics):
    """One for a workspace. It is cheap to make, and does nothing until it is woken."""

    def __init__(self, vault: Vault, config: Config) -> None:
        self._reranks = config.rerank.enabled
        self._embedder = Embedder(vault, config.embedding)
        self._reranker = Loader(ModelFiles(vault.root, config.rerank.model, RERANKER_FILES), Reranker)
        self._closed = threading.Event()
        self._filler = Filler(self._embedder, self._closed.is_set)
        self._changed = threading.Condition()
        self._woken: dict[Index, None] = {}  # in the order of their turns
        self._worker: threading.Thread | None = None
        self._started = False
        self._is_local = config.embedding.url is None
        self._lulls = Lulls()

    def vectors(self) -> Vectors:
        self.start()
        return Vectors(self._embedder, self._reranker)

    def giving_way(self) -> AbstractContextManager[None]:
        return self._lulls.request()

    def start(self) -> None:
        if not self._started:
            self._started = True
            atexit.register(self.close)
            self._embedder.start()
            if self._reranks:
                self._reranker.start()

    def wake(self, index: Index) -> None:
        with self._changed:
            if not self._closed.is_set():
                self._woken[index] = None
                self._changed.notify()
                if self._worker is None:
                    self._worker = threading.Thread(target=self._work, name="embed", daemon=True)
                    self._worker.start()

    def pending(self, index: Index) -> Pending:
        """While there is no model, everything is."""
        self.start()
        if (pending := self._count_pending(index)).vectors:
            self.wake(index)
        return pending

    def wait(self, index: Index, progress: Progress | None = None) -> str | None:
        self.start()
        try:
            self._embedder.encoder(patience=None)
            self._fill(index, progress, deadline=float("inf"))
            if self._reranks:
                self._reranker.get(patience=None)
        except Unavailable as error:
            return str(error)
        return None

    def settle(self, index: Index, *, rerank: bool = False) -> None:
        self.start()
        with suppress(Unavailable, OSError):  # the reply will say what is missing
            if 0 < self._count_pending(index).vectors <= _SMALL_BACKLOG:
                self._await_download()
                self._embedder.embed(["a trial"], keep=False)  # quick to fail, where a batch would be patient
                self._fill(index, None, deadline=time.monotonic() + _SETTLE_SECONDS)
            if rerank or self._reranks:
                self._reranker.get(_DOWNLOAD_SECONDS)

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify()
        self._reranker.close()
        self._embedder.close()
        if self._worker and self._worker is not threading.current_thread():
            self._worker.join(_STOP_SECONDS)
        atexit.unregister(self.close)

    def _count_pending(self, index: Index) -> Pending:
        with index.reading() as graph:
            with suppress(Unavailable), self._embedder.matrix(graph) as matrix, matrix.lock:
                return Pending(len(matrix.pending_leads()), matrix.pending)
            return graph.cached("excerpts", graph.generation, lambda: Pending(*count_excerpts(graph.db)))

    def _await_download(self) -> None:
        """A wait that came to nothing is noted, so that a machine with no network does not wait at every question."""
        note = self._embedder.folder() / "no-download"
        rested = not note.exists() or time.time() - note.stat().st_mtime > _DOWNLOAD_REST_SECONDS
        try:
            self._embedder.encoder(_DOWNLOAD_SECONDS if rested else 0)
        except Unavailable:
            if rested:
                note.touch()
            raise

    def _fill(self, index: Index, progress: Progress | None, deadline: float) -> None:
        """On every core, since the caller is waiting."""
        total = left = self._count_pending(index).vectors
        with ThreadPoolExecutor(min(cores(), 8)) as threads:
            while left and time.monotonic() < deadline and not self._closed.is_set():
                left = self._filler.step(index, threads.map)
                total = max(total, left)
                if progress:
                    progress(total - left, total)
        self._filler.sweep(index)

    def _work(self) -> None:
        if self._closed.wait(_GATHER_SECONDS):
            return
        self.start()  # first, because a thread inherits its starter's priority
        if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
        with ThreadPoolExecutor(_THREADS) as threads:
            self._take_turns(threads)

    def _take_turns(self, threads: ThreadPoolExecutor) -> None:
        logged = ""
        while index := self._next_woken():
            try:
                self._embedder.encoder(patience=None)
                in_lulls = partial(self._in_lulls, threads, self._count_pending(index).leads > 0)
                if self._filler.step(index, in_lulls if self._is_local else map, sketching=self._is_local):
                    self.wake(index)
                else:
                    self._filler.sweep(index)
                    self._closed.wait(_GATHER_SECONDS)
            except Exception as error:  # its cause may get mended, so the thread lives on
                if str(error) != logged and not self._closed.is_set():
                    logged = str(error)
                    _log.warning("Vectors are on hold: %s", error, exc_info=not isinstance(error, GraphsvcError))
                self.wake(index)
                self._closed.wait(getattr(error, "retry_after", _RETRY_SECONDS))

    def _in_lulls(
        self,
        threads: ThreadPoolExecutor,
        are_leads: bool,
        encode: Callable[[_Texts], Floats],
        batches: Iterable[_Texts],
    ) -> Iterator[Floats]:
        """Stops short when passages find no lull, so that the leads of later writes do not wait behind them."""
        given_up = threading.Event()

        def encode_in_lull(texts: _Texts) -> Floats | None:
            if given_up.is_set():
                return None
            if are_leads:
                self._lulls.wait(_LEAD_PATIENCE_SECONDS)
            elif not self._lulls.wait(_PASSAGE_PATIENCE_SECONDS):
                given_up.set()
            return encode(texts)

        for vectors in threads.map(encode_in_lull, batches):
            if vectors is None:
                return
            yield vectors

    def _next_woken(self) -> Index | None:
        with self._changed:
            self._changed.wait_for(lambda: self._woken or self._closed.is_set())
            if self._closed.is_set():
                return None
            index = next(iter(self._woken))
            del self._woken[index]
            return index
