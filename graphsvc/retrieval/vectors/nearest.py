"""The nodes nearest to a query, by three sieves that are each finer and slower than the last.

1. The signs that differ, over every row.
2. Two-bit codes, over the nearer rows of the nearer nodes.
3. Cosines from sqlite-vec, for the best few rows of the nearest.

Each sieve keeps all that tie at its cut, so what comes out does not depend on the order of the rows.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsvc.retrieval.vectors.codes import FAR, estimated_cosines, sign_distances
from graphsvc.retrieval.vectors.encoder import Floats
from graphsvc.retrieval.vectors.matrix import Matrix, Places

_SIGN_MARGIN = 11  # how many more signs than in its node's best row may differ
_ROW_MARGIN = 0.04  # how far below its node's best row an estimate may fall and still be worth checking
LEAD_SHARE = 0.45  # the lead says what a page is about, and its best passage whether it holds the detail


class Match(NamedTuple):
    score: float
    similarity: float  # of the nearest excerpt
    excerpt: int  # its position in the node


def nearest(matrix: Matrix, query: Floats, depth: int, among: Collection[int] | None) -> dict[int, Match]:
    """The best `depth` and any that tie with the last, in no order."""
    with matrix.lock:
        if not matrix.codes.size:
            return {}
        live = matrix.nodes[: matrix.run_count]
        runs = np.flatnonzero(live > 0 if among is None else np.isin(live, np.fromiter(among, np.intp, len(among))))
        # These sizes keep at least 97% of the true top ten.
        shortlist = max(depth * 5 // 2, 2 * depth + len(runs) // 250)
        longlist = max(15 * depth, len(runs) // 12)
        rows, owners = _by_signs(matrix, query, runs, longlist) if len(runs) > longlist else _rows_of(matrix, runs)
        if not len(rows):
            return {}
        estimates = estimated_cosines(matrix.codes.take(rows, axis=1), query)
        scores, best, firsts = _blend(estimates, owners)
        sizes = np.diff(firsts, append=len(rows))
        worth_checking = estimates >= np.repeat(best, sizes) - _ROW_MARGIN
        worth_checking[firsts] = True
        kept = worth_checking & np.repeat(_best(scores, shortlist), sizes)
        rows, owners = rows[kept], owners[kept]
        keys, nodes, positions = matrix.keys_in_cache(rows), matrix.nodes[owners], rows - matrix.starts[owners]
        cosines = matrix.cache.similarities(keys, query)
        swept = np.isnan(cosines)
        matrix.forget(rows[swept])  # another process has dropped them from the cache
    cosines[swept] = 0
    scores, best, firsts = _blend(cosines, owners)
    closest, near = np.lexsort((-cosines, owners))[firsts], _best(scores, depth)
    matches = map(Match, scores[near].tolist(), best[near].tolist(), positions[closest[near]].tolist())
    return dict(zip(nodes[firsts[near]].tolist(), matches, strict=True))


def _by_signs(matrix: Matrix, query: Floats, runs: Places, count: int) -> tuple[Places, Places]:
    """As `_rows_of`, for the nearest of these runs, and only their leads and their nearer rows."""
    distances = sign_distances(matrix.codes[:, : matrix.row_count], query)
    distances |= matrix.blank[: matrix.row_count].view(np.uint8) * np.uint8(FAR)
    starts = matrix.starts[: matrix.run_count]
    least, leads = distances[starts], distances[starts]
    np.minimum.at(least, matrix.runs[: matrix.row_count], distances)  # twice as fast as `reduceat` on short runs
    blended = np.float32(LEAD_SHARE) * np.where(leads == FAR, least, leads) + np.float32(1 - LEAD_SHARE) * least
    rows, owners = _rows_of(matrix, runs[_best(-blended[runs], count)])
    kept = np.flatnonzero((distances[rows] - least[owners] <= _SIGN_MARGIN) | (rows == starts[owners]))
    return rows[kept], owners[kept]


def _rows_of(matrix: Matrix, runs: Places) -> tuple[Places, Places]:
    """The rows of these runs that have a vector, and the run of each."""
    starts = matrix.starts[runs]
    sizes = matrix.starts[runs + 1] - starts
    rows = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    owners, blank = np.repeat(runs, sizes), matrix.blank[rows]
    return (rows[~blank], owners[~blank]) if blank.any() else (rows, owners)


def _blend(similarities: NDArray[Any], owners: Places) -> tuple[NDArray[Any], NDArray[Any], Places]:
    """For each run: its score, its best similarity, and where its rows begin."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    best = np.maximum.reduceat(similarities, firsts)
    return LEAD_SHARE * similarities[firsts] + (1 - LEAD_SHARE) * best, best, firsts


def _best(scores: NDArray[Any], count: int) -> NDArray[np.bool_]:
    cut = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    return scores >= cut
