"""How a hand stands against an opponent's range now, and how that may change."""

from __future__ import annotations

from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from pokerdat import CardError
from pokerdat_odds.combos import (
    COMBOS,
    NUMBERS,
    Floats,
    Numbers,
    boards,
    compatible,
    ratio,
    with_headroom,
    within,
)
from pokerdat_odds.games import find_game, read_cards
from pokerdat_odds.ranges import Range, RangeError, weights_in
from pokerdat_odds.vectors.board import standings_now
from pokerdat_odds.work import whole_number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pokerdat import Cards

Figure = TypeVar("Figure", float, Floats)

MAX_BINS = 1000


@dataclass(frozen=True, eq=False)
class Strength(Generic[Figure]):
    """Floats for one hand. For every hand, arrays by combo, with NaN where it cannot be held.

    >>> found = strength("AdQc", "3h4cJh")
    >>> round(found.ppot, 4), round(found.npot, 4)
    (0.2083, 0.2737)
    """

    hs: Figure
    """The share of the opponent's hands that it beats now, with ties as half."""
    ppot: Figure
    """The chance of getting ahead, if behind."""
    npot: Figure
    """The chance of falling behind, if ahead."""
    expected_hs: Figure
    """The mean strength on the river, which is also the equity."""
    expected_hs2: Figure
    """The mean of its square."""
    histogram: Floats
    """The chance of a river strength in each of the equal bins from 0 to 1."""


def strength(
    hand: Cards,
    board: Cards,
    opponent: str | Range | ArrayLike = "random",
    ahead: int | None = None,
    *,
    dead: Cards = "",
    bins: int = 10,
    game: str = "holdem",
) -> Strength[float]:
    """The strength of one hand, and its potential.

    Args:
        hand: Two cards.
        board: 3 to 5 cards.
        opponent: A range, or whatever one is made from.
        ahead: Potential looks 1 or 2 cards on; by default to the river.
        dead: Cards that are out of play.
        bins: Of the histogram, up to 1,000.
        game: Any game with two hole cards.

    Raises:
        CardError: A card is unknown or repeated, or there are too few or too many.
        RangeError: The range is not understood, or has no hand left.
        ValueError: Another argument is wrong.

    >>> round(strength("AdQc", "3h4cJh").hs, 4)
    0.5851
    """
    spot = _Spot(hand, board, dead, opponent, game)
    if len(spot.hand) != 2:
        raise CardError(f"the hand needs 2 cards, not {len(spot.hand)}")
    found = spot.measure(NUMBERS[spot.hand][None], ahead, bins)
    figures = {name: values[0].tolist() for name, values in vars(found).items()}
    return Strength(**figures | {"histogram": found.histogram[0]})


def strengths(
    board: Cards,
    opponent: str | Range | ArrayLike = "random",
    ahead: int | None = None,
    *,
    dead: Cards = "",
    bins: int = 10,
    game: str = "holdem",
) -> Strength[Floats]:
    """The strength of every hand on a board, in the order of `Range.weights`.

    Args:
        board: 3 to 5 cards. The other arguments are those of `strength`.

    Raises:
        CardError, RangeError, ValueError: As `strength` does.

    >>> strengths("3h4cJh2d", opponent="15%").histogram.shape
    (1326, 10)
    """
    spot = _Spot("", board, dead, opponent, game)
    found = spot.measure(spot.free, ahead, bins)
    is_held = ~np.isnan(found.hs)

    def spread(values: Floats) -> Floats:
        by_combo = np.full((COMBOS, *values.shape[1:]), np.nan)
        by_combo[spot.free[is_held]] = values[is_held]
        return by_combo

    return Strength(*map(spread, vars(found).values()))


class _Spot:
    def __init__(self, hand: Cards, board: Cards, dead: Cards, opponent: Any, name: str) -> None:
        game = find_game(name)
        if not game.has_ranges:
            raise ValueError(f"strength needs a game with two hole cards, which {name} is not")
        places = {"the hand": hand, "the board": board, "the dead cards": dead}
        evaluator = game.evaluators[0]
        shown = read_cards(places, game, evaluator)
        self.hand, self.board, _ = shown
        if not 3 <= len(self.board) <= 5:
            raise CardError(f"the board needs 3 to 5 cards, not {len(self.board)}")
        self.capsule = evaluator.capsule
        self.deck = sorted(set(evaluator.deck).difference(*shown))
        if len(self.deck) + len(self.hand) + len(self.board) < 9:
            raise CardError("too few cards are left to finish the deal")
        self.free = np.flatnonzero(within(self.deck))
        try:
            self.weights = with_headroom(weights_in(game, opponent))
        except RangeError as error:
            raise RangeError(f"the opponent: {error}") from None
        if not self.weights.any():
            raise RangeError("the opponent: the range is empty")
        by_weight = self.free[np.argsort(self.weights[self.free], kind="stable")]
        self.villains = by_weight[self.weights[by_weight] > 0]
        if not len(self.villains):
            raise RangeError("the opponent: every hand in the range is blocked by a known card")

    def measure(self, heroes: Numbers, ahead: int | None, bins: int) -> Strength[Floats]:
        to_come = 5 - len(self.board)
        bins = whole_number("bins", bins, 1, MAX_BINS)
        ahead = to_come if ahead is None else whole_number("ahead", ahead, 1, 2)
        if ahead > to_come:
            raise ValueError(f"cannot look {ahead} ahead on a board of {len(self.board)} cards")
        if not to_come and not self.hand:
            return self._measure_river(heroes, bins)
        now, river = self._score(heroes, 0), self._score(heroes, to_come)
        later = river if ahead == to_come else self._score(heroes, ahead)
        # Each pair of hands leaves the same number of run-outs.
        run_outs = comb(len(self.deck) + len(self.hand) - 4, ahead)
        weights = compatible(heroes, self.villains) * self.weights[self.villains]
        standing = _potential(
            boards.compare_pairwise(*now), boards.compare_pairwise(*later), run_outs, weights
        )

        if self.hand:
            shares, met = boards.standings_of_one(*river, self.weights[self.villains])
        else:
            shares, met = boards.standings(river[0], heroes, self.weights[heroes])
        return Strength(*standing, *_on_the_river(shares, met, bins))

    def _measure_river(self, heroes: Numbers, bins: int) -> Strength[Floats]:
        """On a river the potentials are 0, so no pairwise comparison is needed."""
        board = np.array([self.board], dtype=np.uint8)
        scores = np.zeros(COMBOS, dtype=np.uint16)
        scores[heroes] = boards.score_rows(self.capsule, heroes, board)[0]
        shares, met = (sums[None, heroes] for sums in standings_now(scores, self.weights))
        no_potential = np.zeros(len(heroes))
        hs = ratio(shares[0], met[0])
        return Strength(hs, no_potential, no_potential, *_on_the_river(shares, met, bins))

    def _score(self, heroes: Numbers, ahead: int) -> tuple[boards.Rows, boards.Rows]:
        run_outs = boards.run_outs(self.board, self.deck, len(self.board) + ahead)
        ours, theirs = (
            boards.score_rows(self.capsule, c, run_outs) for c in (heroes, self.villains)
        )
        return ours, theirs


def _potential(
    now: Any, later: Any, run_outs: int, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """Strength and potentials, from the boards won and tied by each hero against each villain."""
    ahead, tied = now * weights
    behind = weights - ahead - tied
    wins, ties = later / run_outs
    losses = (run_outs - later[0] - later[1].astype(np.float64)) / run_outs
    gained = (behind * (wins + ties / 2) + tied * wins / 2).sum(axis=1)
    lost = (ahead * (losses + ties / 2) + tied * losses / 2).sum(axis=1)
    leading, trailing = ((side + tied / 2).sum(axis=1) for side in (ahead, behind))
    return ratio(leading, leading + trailing), ratio(gained, trailing, 0), ratio(lost, leading, 0)


def _on_the_river(shares: Floats, met: Floats, bins: int) -> tuple[Floats, Floats, Floats]:
    """A run-out is as likely as the weight of the opponent's hands that leave its cards free."""
    river, total = np.minimum(ratio(shares, met, 0), 1), met.sum(axis=0)
    # A strength on the edge of a bin goes to the upper one, however it was rounded.
    places = np.minimum(river * bins + 1e-9, bins - 1).astype(np.intp)
    places += bins * np.arange(len(total))
    histograms = np.bincount(places.ravel(), met.ravel(), bins * len(total)).reshape(-1, bins)
    mean, mean_square = (ratio((power * met).sum(axis=0), total) for power in (river, river**2))
    return mean, mean_square, ratio(histograms, total[:, None])
