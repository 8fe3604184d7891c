"""The nodes nearest to a query, by three sieves that are each finer and slower than the last.

1. Hamming distance between signs, over every row.
2. The query's real values against the signs, over the rows of the nearer nodes.
3. Cosines from sqlite-vec, for the best few rows of the nearest.

Each sieve keeps all that tie at its cut, so what comes out does not depend on the order of the rows.
"""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsvc.retrieval.vectors.cache import padded, signs_of
from graphsvc.retrieval.vectors.encoder import Floats
from graphsvc.retrieval.vectors.matrix import Matrix, Places

_FAR = 0xFFFF
_BITS_OF_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).T * np.float32(2) - 1
_BLOCK_ROWS = 1 << 15  # small enough to stay in the processor's cache
_ROW_MARGIN = 0.08  # how far below its node's best row an estimate may fall and still be worth checking
LEAD_SHARE = 0.45  # the lead says what a page is about, and its best passage whether it holds the detail


class Match(NamedTuple):
    score: float
    similarity: float  # of the nearest excerpt
    excerpt: int  # its position in the node


def nearest(matrix: Matrix, query: Floats, depth: int, among: Collection[int] | None) -> dict[int, Match]:
    """At least the best `depth`, in no order."""
    with matrix.lock:
        if not matrix.signs.size:
            return {}
        live = matrix.nodes[: matrix.run_count]
        runs = np.flatnonzero(live if among is None else np.isin(live, np.fromiter(among, np.intp, len(among))))
        shortlist = max(depth, round(2.5 * math.cbrt(len(runs))))
        if len(runs) > 5 * shortlist:
            runs = runs[_best(_by_signs(matrix, query)[runs], 5 * shortlist)]
        rows, owners = _rows_of(matrix, runs)
        if not len(rows):
            return {}
        estimates = _by_values(matrix, rows, query)
        scores, best, firsts = _blend(estimates, owners)
        sizes = np.diff(firsts, append=len(rows))
        worth_checking = estimates >= np.repeat(best, sizes) - _ROW_MARGIN
        worth_checking[firsts] = True
        kept = worth_checking & np.repeat(_best(scores, shortlist), sizes)
        rows, owners = rows[kept], owners[kept]
        keys, nodes, positions = matrix.keys[rows], matrix.nodes[owners], rows - matrix.starts[owners]
        cosines = matrix.cache.similarities(keys, query)
        swept = np.isnan(cosines)
        matrix.waiting[rows[swept]] = True  # another process has dropped them from the cache
    cosines[swept] = 0
    scores, best, firsts = _blend(cosines, owners)
    closest = np.lexsort((-cosines, owners))[firsts]
    matches = map(Match, scores.tolist(), best.tolist(), positions[closest].tolist())
    return dict(zip(nodes[firsts].tolist(), matches, strict=True))


def _by_signs(matrix: Matrix, query: Floats) -> Floats:
    """A score for every run."""
    distances = np.zeros(matrix.row_count, np.uint16)
    words = signs_of(query)
    for start in range(0, matrix.row_count, _BLOCK_ROWS):
        block = distances[start : start + _BLOCK_ROWS]
        for signs, word in zip(matrix.signs[:, start : start + len(block)], words, strict=True):
            block += np.bitwise_count(signs ^ word)
    np.copyto(distances, _FAR, where=matrix.waiting[: matrix.row_count])
    starts = matrix.starts[: matrix.run_count]
    least, leads = np.minimum.reduceat(distances, starts), distances[starts]
    return -(np.float32(LEAD_SHARE) * np.where(leads == _FAR, least, leads) + np.float32(1 - LEAD_SHARE) * least)


def _by_values(matrix: Matrix, rows: Places, query: Floats) -> Floats:
    """An estimate of each row's cosine, summed from a table of what each byte of signs adds."""
    table = padded(query).reshape(-1, 8) @ _BITS_OF_BYTES * np.float32(math.sqrt(math.pi / 2 / len(query)))
    signs = np.ascontiguousarray(matrix.signs.take(rows, axis=1).T).view(np.uint8)
    return table.ravel().take(signs + np.arange(0, table.size, 256)).sum(axis=1)  # type: ignore[no-any-return]


def _rows_of(matrix: Matrix, runs: Places) -> tuple[Places, Places]:
    """The rows of these runs that have a vector, and the run of each."""
    starts = matrix.starts[runs]
    sizes = matrix.starts[runs + 1] - starts
    rows = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    ready = ~matrix.waiting[rows]
    return rows[ready], np.repeat(runs, sizes)[ready]


def _blend(similarities: Floats, owners: Places) -> tuple[Floats, Floats, Places]:
    """For each run: its score, its best similarity, and where its rows begin."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    best = np.maximum.reduceat(similarities, firsts)
    return LEAD_SHARE * similarities[firsts] + (1 - LEAD_SHARE) * best, best, firsts


def _best(scores: NDArray[Any], count: int) -> NDArray[np.bool_]:
    cut = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    return scores >= cut
