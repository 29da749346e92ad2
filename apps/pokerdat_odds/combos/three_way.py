"""Read the table of the orders in which three starting hands finish.

It has a row for each set of three, whose hands sit in ascending order, and a column for each order.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations_with_replacement, product
from math import comb

import numpy as np
from numpy.typing import NDArray

import pokerdat
from pokerdat.errors import TableNotFound
from pokerdat_odds.combos import Numbers
from pokerdat_odds.games.tables import cached, section_of

HANDS = 169
SETS = comb(HANDS + 2, 3)
BOARDS = comb(46, 5)

_PLACES = sorted(
    {
        tuple(sum(other > score for other in scores) for score in scores)
        for scores in product(range(3), repeat=3)
    }
)
PLACES: NDArray[np.int64] = np.array(_PLACES, np.int64)
"""(13, 3): for each order, how many of the others beat each seat."""
PLACES.flags.writeable = False

HOW_TO_GET = (
    "Run `tablegen build preflop-three --out tables`, which takes minutes, and set POKERDAT_PATH "
    "to that folder's full path. Or, if it is in a release, run `tablegen fetch SOURCE --version "
    "latest --table preflop-three`"
)


def orders_in(table: pokerdat.Table) -> NDArray[np.uint32]:
    counts = section_of(table, "orders", (SETS, len(PLACES)), 12**3 * BOARDS)
    return np.asarray(counts, np.uint32)


@cached
def stored_orders() -> NDArray[np.uint32]:
    try:
        return orders_in(pokerdat.open_table("preflop-three"))
    except TableNotFound:
        cause = "preflop-three.dat: it is not in POKERDAT_PATH or the cache"
        raise TableNotFound(f"{cause}. {HOW_TO_GET}.") from None


@cache
def sets_of_three() -> NDArray[np.uint8]:
    """(3, SETS): the starting hands of each row."""
    descending = combinations_with_replacement(reversed(range(HANDS)), 3)
    hands = np.fromiter(chain.from_iterable(descending), np.uint8, 3 * SETS)
    return hands[::-1].reshape(SETS, 3).T.copy()


def rows_of(ascending: Numbers) -> Numbers:
    """The row of each set of hands, which are along the last axis."""
    low, middle, high = np.moveaxis(ascending, -1, 0)
    rows: Numbers = high * (high + 1) * (high + 2) // 6 + middle * (middle + 1) // 2 + low
    return rows


def columns_for(seats: Sequence[int]) -> list[int]:
    """The column that holds each order, if the hands of a row are moved to these seats."""
    return [_PLACES.index(tuple(places[seat] for seat in seats)) for places in _PLACES]


def winners_among(contenders: int) -> NDArray[np.bool_]:
    """(13, 3): who has the best hand of the first two seats, or of all three, in each order."""
    best = PLACES[:, :contenders].min(axis=1, keepdims=True)
    is_winner: NDArray[np.bool_] = (best == PLACES) & (np.arange(3) < contenders)
    return is_winner
