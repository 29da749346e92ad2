"""The 1,326 two-card hands. Cards hi > lo are combo number hi * (hi - 1) // 2 + lo."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokerdat import format_cards
from pokerdat.cards import RANKS
from pokerdat_io.versions import require_numpy

# Every module that computes with NumPy imports this one.
require_numpy()

Floats = NDArray[np.float64]
Numbers = NDArray[np.intp]
Hands = NDArray[np.uint8]

COMBOS = 1326

_HEADROOM_BITS = 900
HEADROOM = 2.0**_HEADROOM_BITS
"""The starting value of a product of weights, in place of 1, so that small ones do not underflow.

Scaling by a power of two is exact, and the sum over all deals of ten ranges stays below 2**1024.
"""

CARDS: Hands = np.stack(np.tril_indices(52, -1), axis=1).astype(np.uint8)
"""Each combo's cards, the higher first."""
MASKS: NDArray[np.uint64] = (np.uint64(1) << CARDS).sum(axis=1)
NUMBERS: Numbers = np.full((52, 52), -1)
"""The combo of two cards, in either order."""
NUMBERS[CARDS[:, 0], CARDS[:, 1]] = NUMBERS[CARDS[:, 1], CARDS[:, 0]] = np.arange(COMBOS)

RENAMINGS: NDArray[np.int64] = np.arange(52, dtype=np.int64) // 4 * 4 + np.tile(
    list(permutations(range(4))), 13
)
"""(24, 52): what each renaming of the suits makes of each card. The identity is the first."""


def cell_of(high: int, low: int, suited: bool) -> int:
    """A place on the 13 x 13 grid, which starts at AA and has suited hands above the diagonal."""
    row, column = (high, low) if suited else (low, high)
    return 13 * (12 - row) + 12 - column


CELLS: Numbers = np.array([cell_of(a // 4, b // 4, a % 4 == b % 4) for a, b in CARDS.tolist()])
CELL_SIZES: Numbers = np.bincount(CELLS)
CELL_COMBOS: list[Numbers] = np.split(np.argsort(CELLS, kind="stable"), np.cumsum(CELL_SIZES)[:-1])
CELL_NAMES = [
    RANKS[max(row, column)] + RANKS[min(row, column)] + "s" * (row > column) + "o" * (row < column)
    for row in reversed(range(13))
    for column in reversed(range(13))
]


def with_headroom(weights: Floats) -> Floats:
    """The weights times the power of two that brings the largest near HEADROOM."""
    _, exponent = np.frexp(weights.max())
    return np.ldexp(weights, _HEADROOM_BITS - int(exponent))


def combo_name(combo: int) -> str:
    return format_cards(CARDS[combo].tolist(), "")


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def avoiding(cards: Iterable[int]) -> NDArray[np.bool_]:
    """Which combos hold none of these cards."""
    is_free: NDArray[np.bool_] = MASKS & np.uint64(mask_of(cards)) == 0
    return is_free


def within(deck: Iterable[int]) -> NDArray[np.bool_]:
    """Which combos can be dealt from these cards."""
    return avoiding(set(range(52)).difference(deck))


def compatible(first: Numbers, second: Numbers) -> NDArray[np.bool_]:
    """For each combo of the first and each of the second, whether they share no card."""
    is_apart: NDArray[np.bool_] = MASKS[first, None] & MASKS[second] == 0
    return is_apart


def by_cell(values: Floats, weights: Floats) -> Floats:
    """The weighted mean of the combos' values as a 13 x 13 grid; NaN where there is none."""
    weights = np.where(np.isnan(values), 0, weights)
    sums = np.bincount(CELLS, np.nan_to_num(values) * weights)
    return ratio(sums, np.bincount(CELLS, weights)).reshape(13, 13)


def ratio(top: NDArray[np.number], bottom: NDArray[np.number], otherwise: float = np.nan) -> Floats:
    quotient: Floats = np.full(np.broadcast_shapes(top.shape, bottom.shape), float(otherwise))
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient


@cache
def suit_renamings() -> Numbers:
    """(24, 1326): what each renaming of the suits makes of each combo."""
    return renamed_combos(RENAMINGS)


def renamed_combos(renamings: NDArray[np.int64]) -> Numbers:
    """The same for some rows of `RENAMINGS`."""
    renamed: Numbers = NUMBERS[renamings[:, CARDS[:, 0]], renamings[:, CARDS[:, 1]]]
    return renamed


def subsets(cards: Sequence[int], size: int) -> Hands:
    """Every choice of `size` of these cards, a row each."""
    places = _cached_places if size <= 3 else _places
    return np.array(cards, dtype=np.uint8)[places(len(cards), size)]


def _places(count: int, size: int) -> Hands:
    rows = np.zeros((1, 0), dtype=np.uint8)
    for width in range(1, size + 1):
        tops = range(width - 1, count - size + width)
        lengths = [comb(top, width - 1) for top in tops]
        lower = np.concatenate([rows[:length] for length in lengths])
        rows = np.column_stack([lower, np.repeat(np.array(tops, dtype=np.uint8), lengths)])
    return rows


_cached_places = lru_cache(64)(_places)
