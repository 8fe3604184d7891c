"""Vectors cut down to a few bits for each dimension, which can be compared by counting the bits that differ.

A code is a row of 64-bit words for each bit plane, from the sign down. Each plane counts twice as much as the next.
"""

import math

import numpy as np
from numpy.typing import NDArray

from graphsvc.retrieval.vectors.encoder import Floats

Words = NDArray[np.uint64]
STORED_PLANES, _QUERY_PLANES = 2, 3
_STEPS = {2: 0.996, 3: 0.586}  # the even spacing of levels that loses least of a normal variable, in its deviations
_TELLING = 0.5  # deviations: the sign of a smaller component of the query is more noise than signal
_MOST_TELLING = 254  # so that a distance fits a byte, and stays under FAR
FAR = 0xFF
_BLOCK_ROWS = 1 << 13  # small enough to stay in the processor's cache


def codes_of(vectors: Floats, planes: int = STORED_PLANES) -> Words:
    """For unit vectors."""
    levels = np.floor(vectors * (math.sqrt(vectors.shape[-1]) / _STEPS[planes])) + 2 ** (planes - 1)
    levels = levels.clip(0, (1 << planes) - 1).astype(np.uint8)
    return np.concatenate([_packed((levels & (1 << plane)) != 0) for plane in reversed(range(planes))], axis=-1)


def sign_distances(codes: Words, query: Floats) -> NDArray[np.uint8]:
    """Rough and quick. Here and below, `codes` is by word and then by row."""
    sizes = np.abs(query) * math.sqrt(len(query))
    cut = np.sort(sizes)[::-1][_MOST_TELLING:].max(initial=_TELLING)
    signs, telling = _packed(np.stack([query >= 0, sizes > cut]))[:, :, None]
    distances = np.empty(codes.shape[1], np.uint8)
    room = np.empty((len(signs), min(_BLOCK_ROWS, len(distances))), np.uint64)
    for start in range(0, len(distances), _BLOCK_ROWS):
        block = codes[: len(signs), start : start + _BLOCK_ROWS]
        differing = np.bitwise_xor(block, signs, out=room[:, : block.shape[1]])
        differing &= telling
        np.bitwise_count(differing).sum(axis=0, dtype=np.uint8, out=distances[start : start + _BLOCK_ROWS])
    return distances


def estimated_cosines(codes: Words, query: Floats) -> NDArray[np.floating]:
    """But for a constant. Whole numbers are summed, so a row's estimate does not depend on where the row is."""
    stored = codes.reshape(STORED_PLANES, -1, codes.shape[1])
    distances = np.zeros(codes.shape[1], np.int32)
    for level, plane in enumerate(codes_of(query, _QUERY_PLANES).reshape(_QUERY_PLANES, -1, 1)[::-1]):
        high, low = np.bitwise_count(stored ^ plane).sum(axis=1, dtype=np.uint16).astype(np.int32)
        distances += (2 * high + low) << level
    return distances * (-_STEPS[STORED_PLANES] * _STEPS[_QUERY_PLANES] / 2 / len(query))


def _packed(bits: NDArray[np.bool_]) -> Words:
    padding = np.zeros((*bits.shape[:-1], -bits.shape[-1] % 64), bool)
    return np.packbits(np.concatenate([bits, padding], axis=-1), axis=-1).view(np.uint64)
