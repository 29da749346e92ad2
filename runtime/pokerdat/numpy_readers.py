"""The plain readers for batches. Here `columns[i]` is the i-th card of every hand."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .layouts import Layout

if int(np.__version__.partition(".")[0]) < 2:
    raise ImportError(f"batches without C need NumPy 2.0 or later, not {np.__version__}")

Array = NDArray[Any]

_ROWS_AT_ONCE = 8192


def score_rows(layout: Layout, views: list[memoryview], cards: list[Array], out: Array) -> int:
    """Fill `out` with scores. Return the first illegal row, or -1."""
    parts = [np.asarray(view) for view in views]
    for start in range(0, len(out), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        # The largest uint64 values turn negative, and so stay illegal.
        columns = np.vstack([part[rows].T.astype(np.int64, order="C") for part in cards])
        bits = np.where((columns >= 0) & (columns < 52), 1 << columns % 52, 0)
        in_deck = layout.rank_mask >> columns % 52 // 4 & 1
        illegal = np.bitwise_count(np.bitwise_or.reduce(bits * in_deck)) != len(columns)
        if illegal.any():
            return start + int(illegal.argmax())
        if layout.name == "hash":
            out[rows] = _read_hash(columns, parts, layout.flush_size)
        elif layout.name == "omaha":
            out[rows] = _read_omaha(
                columns[: cards[0].shape[1]], columns[cards[0].shape[1] :], parts
            )
        else:
            out[rows] = (_read_machine if layout.name == "machine" else _read_prime)(columns, parts)
    return -1


def _read_hash(columns: Array, parts: list[Array], flush_size: int) -> Array:
    keys, offsets, scores, *flushes = parts
    key = keys.reshape(13, 4)[columns >> 2].sum(axis=0, dtype=np.uint8).view("<u2").astype(np.int64)
    result: Array = scores[(key[:, 0] + offsets[key[:, 1] % len(offsets)]) % len(scores)]
    held = (1 << (16 * (columns & 3) + (columns >> 2))).sum(axis=0)
    for suit in range(4 if flushes else 0):
        ranks = held >> 16 * suit & 0x1FFF
        is_flush = np.bitwise_count(ranks) >= flush_size
        result[is_flush] = flushes[0][ranks[is_flush]]
    return result


def _read_machine(columns: Array, layers: list[Array]) -> Array:
    rows: Array = np.zeros(columns.shape[1], dtype=np.int64)
    groups = columns & 3
    for depth, layer in enumerate(layers):
        entries: Array = layer[13 * (rows + groups[depth]) + (columns[depth] >> 2)]
        rows = entries >> 8
        groups[depth + 1 :] = entries >> 2 * groups[depth + 1 :] & 3
    return entries


def _read_omaha(hole: Array, board: Array, parts: list[Array]) -> Array:
    steps, state_rows, flush_rows, scores = (part.astype(np.int32) for part in parts)
    best: Array = np.zeros(hole.shape[1], dtype=np.int32)
    state = best.copy()
    for cards in board:
        state = steps[(13 * state + (cards >> 2)) % len(steps)]
    for low, high in combinations(np.sort(hole, axis=0), 2):
        column = (high >> 2) * ((high >> 2) + 1) // 2 + (low >> 2)
        suited = (board & 3 == low & 3) & (low & 3 == high & 3)
        flush = scores[91 * flush_rows[(suited << (board >> 2)).sum(axis=0)] + column]
        best = np.maximum(best, flush * (suited.sum(axis=0) >= 3))
        best = np.maximum(best, scores[91 * state_rows[state] + column])
    return best


def _read_prime(columns: Array, parts: list[Array]) -> Array:
    primes, products, scores = parts
    found: Array = scores[np.searchsorted(products[:-1], primes[columns].prod(0, dtype=np.uint64))]
    return found
