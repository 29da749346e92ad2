"""Exact equity for any game and any number of players: every set of hands, on every board.

With three or more players, one set of hands stands for all that differ from it only by suits.
"""

from collections.abc import Iterator
from itertools import product
from math import comb, prod
from operator import getitem

import numpy as np

from pokerdat.caching import cached_property
from pokerdat_odds import _native
from pokerdat_odds.combos import HEADROOM, Floats, Hands, renamed_combos, subsets
from pokerdat_odds.work import TASK_SECONDS, Workers

from .spot import Spot
from .symmetry import IDENTITY, Keys, suit_symmetries
from .totals import Details, Tally, Totals

MAX_EXACT_SECONDS = 3600.0

_MAX_LISTED_HANDS = 30_000_000
# Rough times, only to choose a method. The first is by the number of board cards to come.
_CLASS_SECONDS = {2: 5e-6, 3: 15e-6, 4: 70e-6, 5: 250e-6}
_SCORE_SECONDS = 7e-9
_SYMMETRY_SECONDS = 2e-4


class Enumeration:
    def __init__(self, spot: Spot, by_classes: bool | None = None) -> None:
        self._spot = spot
        self._by_classes = spot.to_come in _CLASS_SECONDS if by_classes is None else by_classes
        self._counts = [self._count_hands(player) for player in range(len(spot.seats))]
        look_ups = len(spot.seats) * len(spot.evaluators) * max(1, comb(spot.hole_size, 2) / 4)
        if self._by_classes:
            self._seconds_each = _CLASS_SECONDS.get(spot.to_come, 1e-6) * (1 + look_ups) / 3
        else:
            self._seconds_each = _SCORE_SECONDS * (spot.boards + 1) * (1 + look_ups)

    @property
    def seconds(self) -> float:
        return self._seconds_for_all / len(self._symmetries)

    @property
    def _seconds_for_all(self) -> float:
        if sum(self._counts) > _MAX_LISTED_HANDS:
            return np.inf
        return prod(self._counts) * self._seconds_each

    @cached_property
    def _symmetries(self) -> Keys:
        """They are looked for only where they can save time, and bring it within the limit."""
        can_help = _SYMMETRY_SECONDS < self._seconds_for_all <= 24 * MAX_EXACT_SECONDS
        return suit_symmetries(self._spot) if can_help and len(self._counts) > 2 else IDENTITY

    def totals(self, workers: Workers) -> Totals:
        return self._run(workers, False).totals(self._spot.boards)

    def details(self, workers: Workers) -> Details:
        details = self._run(workers, True).details()
        renamed = renamed_combos(self._symmetries)
        return details._replace(by_combo=details.by_combo[:, renamed].mean(axis=1))

    def _run(self, workers: Workers, detailed: bool) -> Tally:
        spot = self._spot
        setting = spot.setting(spot.deck)
        hands, weights = zip(*map(self._list_hands, range(len(spot.seats))), strict=True)
        weights = (weights[0] * HEADROOM, *weights[1:])
        renamings = self._symmetries[:, :4].astype(np.uint8, order="C")

        def work(parts: tuple[slice, ...]) -> Tally:
            tally = Tally(spot, detailed)
            _native.enumerate(
                **setting,
                sums=tally.sums,
                by_score=tally.by_score,
                by_combo=tally.by_combo,
                hands=tuple(map(getitem, hands, parts)),
                weights=tuple(map(getitem, weights, parts)),
                by_classes=self._by_classes,
                renamings=renamings,
            )
            return tally

        slices = list(self._slices())[::-1]
        total = Tally(spot, detailed)
        for done, tally in enumerate(workers.in_order(work, product(*slices)), start=1):
            total.all += tally.all
            workers.report(done / prod(map(len, slices)))
        return total

    def _slices(self) -> Iterator[list[slice]]:
        """Slice the players' lists of hands, last player first, so that each task is short."""
        room = TASK_SECONDS / self._seconds_each
        for count in reversed(self._counts):
            step = max(1, min(count, int(room)))
            room /= step
            yield [slice(start, start + step) for start in range(0, count, step)]

    def _count_hands(self, player: int) -> int:
        spot, seat = self._spot, self._spot.seats[player]
        if seat.weights is not None:
            return len(spot.ranges[player].cards)
        return comb(len(spot.unseen), spot.hole_size - len(seat.known))

    def _list_hands(self, player: int) -> tuple[Hands, Floats]:
        spot, seat = self._spot, self._spot.seats[player]
        if seat.weights is not None:
            return spot.ranges[player]
        hands = np.empty((self._counts[player], spot.hole_size), dtype=np.uint8)
        hands[:, : len(seat.known)] = seat.known
        if len(seat.known) < spot.hole_size:
            hands[:, len(seat.known) :] = subsets(spot.unseen, spot.hole_size - len(seat.known))
        return hands, np.ones(len(hands))
