"""The all-in equity of every starting hand against every other, or against every two others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any, ClassVar, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from pokerdat.caching import cached_property
from pokerdat_odds.combos import (
    CELL_COMBOS,
    CELL_SIZES,
    COMBOS,
    Floats,
    compatible,
    ratio,
    three_way,
)
from pokerdat_odds.combos.preflop import BOARDS, preflop


class PreflopMatrix(NamedTuple):
    """Each is [hero, villain]."""

    equity: Floats
    """The hero's share of the pot; 0 where there is no deal."""
    deals: NDArray[np.int64]
    """The ways to deal both hands and a board; 0 for two combos that share a card."""


@dataclass(frozen=True)
class ThreeWayMatrix:
    """Each is by the starting hands of the first, second and third seats."""

    equity: Floats
    """The first seat's share of the pot; 0 where there is no deal."""
    deals: NDArray[np.int64]
    """The ways to deal the three hands and a board."""
    places: ClassVar[NDArray[np.int64]] = three_way.PLACES
    """(13, 3): for each order of finishing, how many of the others beat each seat."""

    @cached_property
    def orders(self) -> NDArray[np.uint32]:
        """(169, 169, 169, 13): the deals that end in each order. It takes 251 MB."""
        stored = three_way.stored_orders()
        orders = np.empty((*self.deals.shape, len(self.places)), np.uint32)
        for seats, index in _seatings():
            orders[index] = stored[:, three_way.columns_for(seats)]
        return orders


@overload
def preflop_matrix(size: int = 169, *, players: Literal[2] = 2) -> PreflopMatrix: ...
@overload
def preflop_matrix(size: int = 169, *, players: Literal[3]) -> ThreeWayMatrix: ...
def preflop_matrix(size: int = 169, *, players: int = 2) -> PreflopMatrix | ThreeWayMatrix:
    """The exact all-in equity of each hold'em hand against the others, as `.equity` and `.deals`.

    Args:
        size: 169 for starting hands, in the order of `STARTING_HANDS`; or 1326 for combos,
            in the order of `Range.weights`.
        players: 2, or 3 with a size of 169. Three need the table `preflop-three`, and add the
            `.orders` in which they finish.

    Raises:
        ValueError: There is no matrix of that size for so many players.
        TableError: The table for three players is missing or damaged.

    >>> matrix = preflop_matrix(169)
    >>> round(float(matrix.equity[0, 14]), 4), int(matrix.deals[0, 14])  # AA against KK
    (0.8195, 61642944)
    """
    if size not in (len(CELL_COMBOS), COMBOS):
        raise ValueError(f"size must be 169, for starting hands, or 1326, for combos, not {size!r}")
    if players not in (2, 3):
        raise ValueError(f"players must be 2 or 3, not {players!r}")
    if players == 3 and size == COMBOS:
        raise ValueError("three players have only the matrix of size 169, by starting hand")
    return _heads_up(size) if players == 2 else _three_way()


def _heads_up(size: int) -> PreflopMatrix:
    every = np.arange(COMBOS)
    wins, pairs = preflop().wins, compatible(every, every)
    if size != COMBOS:
        wins, pairs = _by_cell(wins), _by_cell(pairs)
    deals = pairs * np.int64(BOARDS)
    # Twice the wins, and the ties: what is neither won nor lost is tied.
    points = deals + wins - wins.T
    return PreflopMatrix(ratio(points, 2 * deals, otherwise=0), deals)


def _three_way() -> ThreeWayMatrix:
    stored, is_winner = three_way.stored_orders(), three_way.winners_among(3)
    totals = stored.sum(axis=1, dtype=np.int64)
    # Sixths of a pot are whole for any number of winners.
    sixths = stored @ (6 * is_winner // is_winner.sum(axis=1, keepdims=True))
    shares = ratio(sixths, 6 * totals[:, None], otherwise=0)
    shape = (three_way.HANDS,) * 3
    equity, deals = np.empty(shape), np.empty(shape, np.int64)
    for seats, index in _seatings():
        equity[index], deals[index] = shares[:, seats.index(0)], totals
    return ThreeWayMatrix(equity, deals)


def _seatings() -> Iterator[tuple[tuple[int, ...], tuple[NDArray[np.uint8], ...]]]:
    """Each way to seat the hands of the table's rows, and where the rows then are in a matrix."""
    for seats in permutations(range(3)):
        yield seats, tuple(three_way.sets_of_three()[np.argsort(seats)])


def _by_cell(by_combo: NDArray[Any]) -> NDArray[Any]:
    """Add up the rows, and then the columns, of each starting hand."""
    order, starts = np.concatenate(CELL_COMBOS), np.cumsum(CELL_SIZES) - CELL_SIZES
    rows = np.add.reduceat(by_combo[order], starts, axis=0, dtype=np.int64)
    return np.add.reduceat(rows[:, order], starts, axis=1)
