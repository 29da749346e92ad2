"""The all-in equity of every starting hand against every other."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat_odds.combos import CELL_COMBOS, CELL_SIZES, COMBOS, Floats, compatible, ratio
from pokerdat_odds.combos.preflop import BOARDS, preflop


class PreflopMatrix(NamedTuple):
    """Each is [hero, villain]."""

    equity: Floats
    """The hero's share of the pot; 0 where there is no deal."""
    deals: NDArray[np.int64]
    """The ways to deal both hands and a board; 0 for two combos that share a card."""


def preflop_matrix(size: int = 169) -> PreflopMatrix:
    """The exact heads-up equity of each hold'em hand against each, as `.equity` and `.deals`.

    Args:
        size: 169 for starting hands, in the order of `STARTING_HANDS`; or 1326 for combos,
            in the order of `Range.weights`.

    Raises:
        ValueError: The size is neither.

    >>> matrix = preflop_matrix(169)
    >>> round(float(matrix.equity[0, 14]), 4), int(matrix.deals[0, 14])  # AA against KK
    (0.8195, 61642944)
    """
    if size not in (len(CELL_COMBOS), COMBOS):
        raise ValueError(f"size must be 169, for starting hands, or 1326, for combos, not {size!r}")
    every = np.arange(COMBOS)
    wins, pairs = preflop().wins, compatible(every, every)
    if size != COMBOS:
        wins, pairs = _by_cell(wins), _by_cell(pairs)
    deals = pairs * np.int64(BOARDS)
    # Twice the wins, and the ties: what is neither won nor lost is tied.
    points = deals + wins - wins.T
    return PreflopMatrix(ratio(points, 2 * deals, otherwise=0), deals)


def _by_cell(by_combo: NDArray[Any]) -> NDArray[Any]:
    """Add up the rows, and then the columns, of each starting hand."""
    order, starts = np.concatenate(CELL_COMBOS), np.cumsum(CELL_SIZES) - CELL_SIZES
    rows = np.add.reduceat(by_combo[order], starts, axis=0, dtype=np.int64)
    return np.add.reduceat(rows[:, order], starts, axis=1)
