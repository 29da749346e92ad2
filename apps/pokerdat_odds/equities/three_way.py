"""Exact preflop equity of three ranges that favour no suit, from the table `preflop-three`."""

from itertools import permutations

import numpy as np

from pokerdat_odds import _native
from pokerdat_odds.combos import CELL_COMBOS, CELL_SIZES, CELLS, COMBOS, HEADROOM, Floats
from pokerdat_odds.combos.three_way import HANDS, PLACES, columns_for, stored_orders, winners_among
from pokerdat_odds.work import Workers

from .spot import Spot
from .totals import COMBO_SUMS, Details, Totals

_ARRANGEMENTS = 8
_EXAMPLES = [combos[0] for combos in CELL_COMBOS]


def fits_the_table(spot: Spot) -> bool:
    if not spot.game.is_holdem or len(spot.seats) != 3 or spot.board or spot.dead:
        return False
    return all(np.array_equal(each[_EXAMPLES][CELLS], each) for each in spot.combo_weights)


class ThreeWayTable:
    def __init__(self, spot: Spot) -> None:
        self._weights = np.array(spot.combo_weights)[:, _EXAMPLES]
        self._is_winner = winners_among(3 - spot.bystanders)
        self._shares = self._is_winner / self._is_winner.sum(axis=1, keepdims=True)

    def totals(self, workers: Workers) -> Totals:
        by_hand, deals = self._orders_by_hand(0)
        orders = by_hand.sum(axis=0)[:, None]
        is_alone = self._shares == 1
        wins, ties, tied_shares = (
            (orders * part).sum(axis=0)
            for part in (is_alone, self._is_winner & ~is_alone, self._shares * ~is_alone)
        )
        none = np.zeros(3)
        return Totals(wins, ties, tied_shares, none, none, none, none, float(orders.sum()), deals)

    def details(self, workers: Workers) -> Details:
        by_combo = np.zeros((3, COMBOS, COMBO_SUMS))
        for seat in range(3):
            by_hand, _ = self._orders_by_hand(seat)
            for column, part in enumerate([1, self._shares[:, seat]]):
                by_combo[seat, :, column] = ((by_hand * part).sum(axis=1) / CELL_SIZES)[CELLS]
        return Details(None, by_combo)

    def _orders_by_hand(self, seat: int) -> tuple[Floats, int]:
        """(169, 13): the weight of each order by this seat's hand. And the number of deals."""
        seats = [seat, *(other for other in range(3) if other != seat)]
        weights = self._weights[seats] * np.array([[1], [HEADROOM], [1]])
        sums = np.zeros((HANDS, _ARRANGEMENTS, len(PLACES)))
        deals = _native.weigh_orders(table=stored_orders(), weights=weights, sums=sums)
        by_hand = np.zeros((HANDS, len(PLACES)))
        for a, b, c in permutations(range(3)):
            ascending = [seats[place] for place in np.argsort([a, b, c])]
            by_hand += sums[:, 4 * (a > b) + 2 * (a > c) + (b > c), columns_for(ascending)]
        return by_hand * weights[0, :, None], deals
