"""The sums that every method adds up, in the order in which the C loops write them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pokerdat_odds.combos import COMBOS, Floats
from pokerdat_odds.games import categories_of
from pokerdat_odds.ranges import RangeError

from .spot import MAX_PLAYERS, Spot

COMBO_SUMS = 3
# The `totals` of showdown.h: seven sums for each seat, and then the weight and the deals.
_PLAYER_SUMS = 7
_SUMS = _PLAYER_SUMS * MAX_PLAYERS + 2

# Relative to HEADROOM this is 1e-500. Much smaller sums lose precision, and then underflow.
_LEAST_WEIGHT = 1e-229


def check_weight(weight: float, can_be_dealt: Callable[[], bool]) -> None:
    """Raise unless the deals' total weight, scaled by HEADROOM, is large enough to divide by."""
    if weight >= _LEAST_WEIGHT:
        return
    if not can_be_dealt():
        raise RangeError("the ranges cannot be dealt together: they always share a card")
    raise RangeError(
        "the weights are too far apart: the heavy hands of the ranges share cards, and the deals "
        "that are left weigh under 1e-500 of theirs. Raise the light weights"
    )


class Totals(NamedTuple):
    """Sums of the weights of deals. The arrays have an item for each player."""

    wins: Floats
    ties: Floats
    tied_shares: Floats
    low_shares: Floats
    tied_squares: Floats
    """Sums of squared shares, like the next two fields. They are 0 unless sampled."""
    high_squares: Floats
    low_squares: Floats
    weight: float
    deals: int

    @property
    def equities(self) -> Floats:
        check_weight(self.weight, lambda: self.deals > 0)
        return np.minimum((self.wins + self.tied_shares) / self.weight, 1)

    @property
    def standard_errors(self) -> Floats:
        """Of the equities, if the deals were sampled."""
        return self.errors_of(self.equities, self.wins + self.tied_squares)

    def errors_of(self, means: Floats, squares: Floats) -> Floats:
        """The standard errors of these means. A single trial gives no estimate of the variance."""
        if self.deals < 2:
            return np.full(len(self.wins), 0.5)
        variances = squares / self.weight - means**2
        return np.sqrt(np.maximum(variances, 0) / (self.deals - 1))


class Details(NamedTuple):
    categories: list[dict[str, float]] | None
    """For each player, the weight that ends in each category; None if the method cannot tell."""
    by_combo: Floats
    """(players, 1326, COMBO_SUMS): the weight of each combo's deals, its share of them and, if
    they were sampled, the sum of its squared shares."""


class Tally:
    """The totals as one flat array that a C loop adds to.

    Two tallies are merged by one addition.
    """

    def __init__(self, spot: Spot, detailed: bool) -> None:
        self._spot = spot
        self.by_combo: Floats | None = None
        self.by_score: Floats | None = None
        if not detailed:
            self.all = self.sums = np.zeros(_SUMS)
            return
        players = len(spot.seats)
        scores_start = _SUMS + players * COMBOS * COMBO_SUMS
        self.all = np.zeros(scores_start + players * (spot.evaluators[0].top_score + 1))
        self.sums = self.all[:_SUMS]
        self.by_combo = self.all[_SUMS:scores_start].reshape(players, COMBOS, COMBO_SUMS)
        self.by_score = self.all[scores_start:].reshape(players, -1)

    @property
    def detail_sums(self) -> tuple[Floats, Floats]:
        """`by_combo` and `by_score`, which only a detailed tally has."""
        if self.by_combo is None or self.by_score is None:
            raise TypeError("this tally has no details")
        return self.by_combo, self.by_score

    def totals(self, boards_a_deal: int = 1) -> Totals:
        by_player = self.sums[: _PLAYER_SUMS * len(self._spot.seats)].reshape(-1, _PLAYER_SUMS)
        weight, deals = self.sums[-2:].tolist()
        return Totals(*by_player.T, weight, int(deals) * boards_a_deal)  # type: ignore[call-arg]

    def details(self) -> Details:
        by_combo, by_score = self.detail_sums
        names, places = categories_of(self._spot.evaluators[0])
        sums = [np.bincount(places, weights[1:]).tolist() for weights in by_score]
        categories = [dict(zip(names, found, strict=True)) for found in sums]
        evaluator, unqualified = self._spot.game.own, by_score[:, 0].tolist()
        if evaluator and any(unqualified):
            no_hand = evaluator.category(0)
            categories = [
                {no_hand: 0.0} | found | {no_hand: weight + found.get(no_hand, 0)}
                for found, weight in zip(categories, unqualified, strict=True)
            ]
        return Details(categories, by_combo)
