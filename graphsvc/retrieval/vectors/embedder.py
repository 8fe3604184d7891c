"""A vault's embedding model together with its cache."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import apsw
import numpy as np

from graphsvc.config import STATE_FOLDER
from graphsvc.config.retrieval import EmbeddingConfig
from graphsvc.index import database
from graphsvc.index.excerpts import key_of
from graphsvc.index.graph import Graph
from graphsvc.retrieval.vectors.cache import VectorCache
from graphsvc.retrieval.vectors.encoder import MODEL_FILES, Encoder, Floats, LocalEncoder
from graphsvc.retrieval.vectors.loading import Loader, ModelFiles, Unavailable
from graphsvc.retrieval.vectors.matrix import Matrix
from graphsvc.vault import Vault
from graphsvc.vault.files import delete_database

_REMEMBERED_TEXTS = 2000
_LONGEST_QUERY = 2000


class Embedder:
    """Whatever needs the model or the cache raises `Unavailable` while it cannot be had."""

    def __init__(self, vault: Vault, config: EmbeddingConfig) -> None:
        self.config = config
        self._vault = vault
        self._loader = Loader(ModelFiles(vault.root, config.model, MODEL_FILES), partial(LocalEncoder, config))
        self._endpoint: Encoder | None = None
        self._cache: VectorCache | None = None
        self._opening = threading.RLock()
        self._remembered: dict[str, Floats] = {}

    def start(self) -> None:
        if not self.config.url:
            self._loader.start()

    def close(self) -> None:
        self._loader.close()
        self._cache = None

    def folder(self) -> Path:
        folder = self._vault.state_folder() / "vectors"
        folder.mkdir(exist_ok=True)
        return folder

    def encoder(self, patience: float | None = 0) -> Encoder:
        """`patience` is how many seconds to wait for a download."""
        if not self.config.url:
            return self._loader.get(patience)
        if self._endpoint is None:
            from graphsvc.retrieval.vectors.endpoint import EndpointEncoder

            self._endpoint = EndpointEncoder(self.config.url, self.config.model)
        return self._endpoint

    @contextmanager
    def cache(self) -> Iterator[VectorCache]:
        """Each model has a file of its own, so the vectors of another are never seen."""
        identity = f"{self.encoder().identity} {self.config.passage_prefix}"
        name = f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.sqlite"
        try:
            with self._opening:
                if self._cache is None or not self._cache.is_in_place():
                    self._cache = VectorCache(self.folder() / name)
                cache = self._cache
            yield cache
        except database.DAMAGED as error:
            delete_database(self.folder() / name)
            raise Unavailable("the vector cache was damaged, and is being made again") from error
        except (apsw.Error, OSError) as error:
            cause = getattr(error, "strerror", error)
            raise Unavailable(f"the vector cache in {STATE_FOLDER}/ cannot be used ({cause})") from error

    @contextmanager
    def matrix(self, graph: Graph) -> Iterator[Matrix]:
        with self.cache() as cache:
            matrix = graph.cached("vectors", cache, lambda: Matrix(cache))
            with matrix.lock:
                matrix.catch_up(graph.db)
            yield matrix

    def embed(self, texts: Sequence[str], *, keep: bool) -> Floats:
        remembered = self._remembered
        if len(remembered) > _REMEMBERED_TEXTS:
            remembered = self._remembered = {}
        if new := [text for text in dict.fromkeys(texts) if text not in remembered]:
            queries = [self.config.query_prefix + _encodable(text) for text in new]
            vectors = self._kept(queries) if keep else self._encode_queries(queries)
            remembered.update(zip(new, vectors, strict=True))
        return np.array([remembered[text] for text in texts], np.float32)

    def embed_passages(
        self, texts: dict[int, str], spread: Callable[..., Iterable[Floats]], stopped: Callable[[], bool]
    ) -> None:
        """Compute and cache a vector under each key. `spread` is `map`, or the same over several threads."""
        encoder = self.encoder()
        passages = [self.config.passage_prefix + text for text in texts.values()]
        batches = (passages[at : at + encoder.batch] for at in range(0, len(passages), encoder.batch) if not stopped())
        if done := list(spread(partial(encoder.encode, urgent=False), batches)):
            vectors = np.concatenate(done)
            self._check_length(vectors)
            with self.cache() as cache:
                cache.put(list(texts)[: len(vectors)], vectors)

    def _encode_queries(self, queries: list[str]) -> Floats:
        vectors = self.encoder().encode(queries, urgent=True)
        self._check_length(vectors)
        return vectors

    def _kept(self, queries: list[str]) -> list[Floats]:
        keys = {int.from_bytes(key_of(query), signed=True): query for query in queries}
        with self.cache() as cache:
            vectors = cache.phrases(keys)
            if missing := [key for key in keys if key not in vectors]:
                computed = dict(zip(missing, self._encode_queries([keys[key] for key in missing]), strict=True))
                cache.put_phrases(computed)
                vectors |= computed
        return [vectors[int.from_bytes(key_of(query), signed=True)] for query in queries]

    def _check_length(self, vectors: Floats) -> None:
        """An endpoint can put another model behind the same name."""
        with self.cache() as cache:
            if not cache.fits(vectors):
                delete_database(cache.path)
                self._remembered = {}
                raise Unavailable("the model's vectors have changed length, so all are being made again")


def _encodable(text: str) -> str:
    return text[:_LONGEST_QUERY].encode(errors="replace").decode().strip() or "?"
