"""Stand-ins for the vectors that a run cannot wait for, and the recall of the search over a vault's vectors."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean

import numpy as np

from graphsvc.index import database
from graphsvc.retrieval.vectors import Embedder
from graphsvc.retrieval.vectors.cache import Keys
from graphsvc.retrieval.vectors.encoder import Floats, unit
from graphsvc.retrieval.vectors.matrix import Matrix
from graphsvc.retrieval.vectors.nearest import LEAD_SHARE, nearest
from graphsvc.service.core import Service
from scripts.benchmark.results import BenchmarkError

_AT_ONCE = 20_000
_MODELS = 50_000  # real vectors that stand-ins are made from
_NOISE = 0.03  # for each dimension, which leaves a stand-in about as near to its model as two pages on one topic
_TOP = 10
_FILTERS = {"every page": 1, "a third of the pages": 3, "a hundredth of the pages": 100}


def add_stand_ins(vault: Path) -> int:
    """Give each text that has no vector a real one of another text, with noise. Searching them costs the same."""
    random = np.random.default_rng(0)
    with _opened(vault) as (_, matrix):
        known = np.flatnonzero(~matrix.blank[: matrix.row_count])
        if not len(known):
            raise BenchmarkError("Not one vector has been computed. Raise --embed-seconds, or pass --no-vectors.")
        models = _stored(matrix, matrix.keys_in_cache(random.permutation(known)[:_MODELS]))
        missing = np.unique(matrix.keys[matrix.waiting])
        for start in range(0, len(missing), _AT_ONCE):
            some = missing[start : start + _AT_ONCE]
            chosen = random.choice(models, len(some))
            matrix.cache.put(some.tolist(), unit(chosen + _NOISE * random.standard_normal(chosen.shape, np.float32)))
    return len(missing)


def recalls(vault: Path, questions: list[str]) -> Iterator[tuple[str, float]]:
    """The share of the ten nearest pages, by a scan of every vector, that the search finds."""
    with _opened(vault) as (embedder, matrix):
        queries, keys = embedder.embed(questions, keep=False), matrix.keys[: matrix.row_count]
        cosines = np.concatenate(
            [_stored(matrix, keys[at : at + _AT_ONCE]) @ queries.T for at in range(0, len(keys), _AT_ONCE)]
        )
        starts, nodes = matrix.starts[: matrix.run_count], matrix.nodes[: matrix.run_count]
        scores = LEAD_SHARE * cosines[starts] + (1 - LEAD_SHARE) * np.maximum.reduceat(cosines, starts)
        for name, every in _FILTERS.items():
            among, shares = None if every == 1 else set(nodes[::every].tolist()), []
            for query, exact in zip(queries, scores[::every].T, strict=True):
                found = nearest(matrix, query, 3 * _TOP, among)
                best = nodes[::every][np.argsort(-exact)[:_TOP]]
                shares.append(np.isin(best, sorted(found, key=found.__getitem__)[-_TOP:]).mean())
            yield name, fmean(shares)


@contextmanager
def _opened(vault: Path) -> Iterator[tuple[Embedder, Matrix]]:
    with Service.open(vault, vectors=False) as service, service.reading() as graph:
        embedder = Embedder(service.workspace.vault, service.config.embedding)
        with closing(embedder), embedder.matrix(graph) as matrix:
            yield embedder, matrix


def _stored(matrix: Matrix, keys: Keys) -> Floats:
    with closing(database.connect(matrix.cache.path, writable=False)) as db:
        rows = db.execute(
            "SELECT vector FROM json_each(?) AS chosen CROSS JOIN vectors ON vectors.key = chosen.value",
            (database.json_list(keys.tolist()),),
        )
        joined = b"".join(vector for (vector,) in rows)
    return unit(np.frombuffer(joined, np.int8).reshape(len(keys), -1).astype(np.float32))
