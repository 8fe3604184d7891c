"""The sieves against a plain scan, on clustered vectors that share a direction, as those of one vault do."""

import apsw
import numpy as np
import pytest

from graphsvc.index import excerpts
from graphsvc.retrieval.vectors.cache import VectorCache
from graphsvc.retrieval.vectors.encoder import unit
from graphsvc.retrieval.vectors.matrix import Matrix
from graphsvc.retrieval.vectors.nearest import LEAD_SHARE, nearest

NODES, ROWS, DIMENSIONS = 4000, 3, 384


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    random = np.random.default_rng(0)
    basis = random.normal(size=(60, DIMENSIONS))
    topics = random.normal(size=(40, 60)) + 0.7
    pages = topics[random.integers(40, size=NODES)] + random.normal(size=(NODES, 60))
    vectors = unit(((pages.repeat(ROWS, 0) + random.normal(size=(NODES * ROWS, 60))) @ basis).astype(np.float32))
    queries = unit(((topics + random.normal(size=topics.shape)) @ basis).astype(np.float32))
    keys = random.integers(-(2**63), 2**63 - 1, (NODES, ROWS))
    cache = VectorCache(tmp_path_factory.mktemp("cache") / "vectors.sqlite")
    cache.put(keys.ravel().tolist(), vectors)
    return cache, keys, vectors, queries


def matrix_after(world, *rounds):
    cache, keys, _, _ = world
    db, matrix = apsw.Connection(":memory:"), Matrix(cache)
    db.execute(excerpts.TABLES)
    for nodes in rounds:
        rows = [(int(node) + 1, keys[node].tobytes()) for node in nodes]
        db.executemany("INSERT OR REPLACE INTO excerpts VALUES (NULL, ?, ?, '[]')", rows)
        matrix.catch_up(db)
    return matrix


@pytest.mark.parametrize("every", [1, 3, 100])
def test_recall_holds_under_filters(world, every):
    _, _, vectors, queries = world
    matrix, passing = matrix_after(world, range(NODES)), np.arange(0, NODES, every)
    hits = 0
    for query in queries:
        cosines = (vectors @ query).reshape(NODES, ROWS)[passing]
        exact = passing[np.argsort(-(LEAD_SHARE * cosines[:, 0] + (1 - LEAD_SHARE) * cosines.max(1)))[:10]] + 1
        found = nearest(matrix, query, 30, None if every == 1 else set(passing + 1))
        hits += len(set(exact) & set(sorted(found, key=found.get)[-10:]))
    assert hits / (10 * len(queries)) >= 0.97


def test_the_order_of_writes_changes_nothing_and_dead_rows_are_let_go(world):
    random = np.random.default_rng(1)
    lived = matrix_after(world, random.permutation(NODES), *(random.permutation(NODES)[:110] for _ in range(50)))
    fresh = matrix_after(world, range(NODES))
    assert fresh.row_count < lived.row_count
    assert lived.codes.shape == fresh.codes.shape
    assert all(nearest(lived, query, 30, None) == nearest(fresh, query, 30, None) for query in world[3])


def test_rows_without_a_vector_are_still_awaited_after_others_have_gone(world):
    cache, keys, _, _ = world
    unknown = np.arange(1, ROWS + 1)
    matrix = matrix_after((cache, np.vstack([keys, unknown]), None, None), range(NODES + 1), range(NODES // 2))
    rows = np.flatnonzero(matrix.waiting)
    assert matrix.row_count == (NODES + 1) * ROWS
    assert matrix.keys[rows].tolist() == unknown.tolist()
    assert matrix.nodes_of(matrix.pending_leads()).tolist() == [NODES + 1]
