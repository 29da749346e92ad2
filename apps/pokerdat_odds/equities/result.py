"""What `equity` returns."""

from itertools import starmap
from math import hypot
from typing import Any

import numpy as np

from pokerdat.caching import cached_property
from pokerdat_odds.combos import CELLS, COMBOS, Floats, Numbers, by_cell, ratio
from pokerdat_odds.games import AnyEvaluator, Game
from pokerdat_odds.games.payouts import pots
from pokerdat_odds.work import Workers

from .methods import Method, counted_categories, quickest_exact
from .outs import find_outs
from .pooling import pools
from .sampling import Sampling
from .side_pots import Pot
from .spot import Seat, Spot
from .three_way import ThreeWayTable
from .totals import Details, Totals

# A category below this is rounding error from subtraction. One deal in 10**13 is above it.
_TRACE = 1e-14


class Equity:
    """What `equity` returns. Each figure is a tuple with an item for each player.

    `categories`, `combo_equity`, `grid`, `outs`, `pots` and `chips` are worked out when first asked
    for. Every figure has a standard error of the same shape, which is 0 where the result is exact.

    >>> from pokerdat_odds import equity
    >>> result = equity(["AhKh", "QsQd"], "2h7hJc3s")
    >>> result.win[0] == 15 / 44, len(result.outs[0]), result.exact
    (True, 15, True)
    """

    equity: tuple[float, ...]
    """The mean share of the pot."""
    win: tuple[float, ...]
    """How often the player takes the whole pot."""
    tie: tuple[float, ...]
    """How often the player takes a part."""
    stderr: tuple[float, ...]
    """The standard error of `equity`."""
    exact: bool
    deals: int
    """How many were counted, whatever their weights, or how many were sampled."""
    seed: int | None
    """The seed that repeats a sampled result."""

    _workers = Workers()
    _committed: tuple[float, ...] | None = None
    _known: tuple[Game, list[AnyEvaluator], tuple[bytes, bytes, bytes]]
    """Set by the fast path, from which the other figures are computed on demand."""

    def __init__(self, spot: Spot, method: Method, workers: Workers, seed: int | None) -> None:
        self._spot, self._method, self._workers = spot, method, workers
        totals = self._totals
        self.equity = tuple(totals.equities.tolist())
        self.win = tuple(np.minimum(totals.wins / totals.weight, 1).tolist())
        self.tie = tuple(np.minimum(totals.ties / totals.weight, 1).tolist())
        self.exact = seed is None
        self.stderr = tuple(
            [0.0] * len(self.win) if self.exact else totals.standard_errors.tolist()
        )
        self.deals = totals.deals
        self.seed = seed

    def __repr__(self) -> str:
        shares = " ".join(f"{share:.2%}" for share in self.equity)
        return f"<Equity {shares}, {'exact' if self.exact else 'sampled'}, {self.deals:,} deals>"

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_spot": self._spot, "_workers": Workers(self._workers.threads)}
        state.pop("_known", None)
        return state

    @property
    def high(self) -> tuple[float, ...]:
        """The part of `equity` that the high hand wins: half the pot, or all if there is no low."""
        return tuple(
            max(whole - low, 0.0) for whole, low in zip(self.equity, self.low, strict=True)
        )

    @property
    def low(self) -> tuple[float, ...]:
        """The part of `equity` that the low hand wins; 0 unless the game is hi-lo."""
        if not self._spot.game.low:
            return (0.0,) * len(self.equity)
        return tuple((self._totals.low_shares / self._totals.weight).tolist())

    @property
    def high_stderr(self) -> tuple[float, ...]:
        """The standard error of `high`."""
        if self.exact or not self._spot.game.low:
            return self.stderr
        errors = self._totals.errors_of(np.array(self.high), self._totals.high_squares)
        return tuple(errors.tolist())

    @property
    def low_stderr(self) -> tuple[float, ...]:
        """The standard error of `low`."""
        if self.exact or not self._spot.game.low:
            return (0.0,) * len(self.equity)
        return tuple(self._totals.errors_of(np.array(self.low), self._totals.low_squares).tolist())

    @cached_property
    def pots(self) -> tuple[Pot, ...] | None:
        """The main pot and then each side pot; None unless `committed` was given.

        Each has its `chips`, its `players` counted from 0, and everyone's `equity` and `stderr`.
        """
        if self._committed is None:
            return None
        return tuple(starmap(self._pot, pots(self._committed, range(len(self.equity)))))

    @property
    def chips(self) -> tuple[float, ...] | None:
        """What each can expect back, side pots included; None unless `committed` was given."""
        if self.pots is None:
            return None
        players = range(len(self.equity))
        return tuple(sum(pot.chips * pot.equity[one] for pot in self.pots) for one in players)

    @property
    def chips_stderr(self) -> tuple[float, ...] | None:
        """The standard error of `chips`."""
        if self.pots is None:
            return None
        players = range(len(self.equity))
        return tuple(hypot(*(pot.chips * pot.stderr[one] for pot in self.pots)) for one in players)

    @cached_property
    def categories(self) -> tuple[dict[str, float], ...]:
        """How often each player ends with each category of hand, the best first."""
        found = []
        for weights in self._details.categories or counted_categories(self._spot, self._workers):
            total = sum(weights.values())
            shares = {name: weight / total for name, weight in reversed(weights.items())}
            found.append({name: share if share > _TRACE else 0.0 for name, share in shares.items()})
        return tuple(found)

    @cached_property
    def combo_equity(self) -> Floats:
        """(players, 1326): the equity when holding each combo; NaN for one that is never held.

        In a sample, the combos that the spot cannot tell apart share their trials and their figure.
        """
        weights, shares, _ = self._by_combo
        return np.minimum(ratio(shares, weights), 1)

    def grid(self, player: int = 0) -> Floats:
        """The equity of each of a player's starting hands, laid out as `Range.grid` is.

        Args:
            player: Counting from 0.

        Raises:
            ValueError: The game does not have two hole cards.
        """
        weights, shares, _ = self._unpooled[:, player]
        return by_cell(np.minimum(ratio(shares, weights), 1), weights)

    @property
    def win_stderr(self) -> tuple[float, ...]:
        """The standard error of `win`."""
        return tuple(map(self._error_of_frequency, self.win))

    @property
    def tie_stderr(self) -> tuple[float, ...]:
        """The standard error of `tie`."""
        return tuple(map(self._error_of_frequency, self.tie))

    @property
    def categories_stderr(self) -> tuple[dict[str, float], ...]:
        """The standard errors of `categories`."""
        return tuple(
            {name: self._error_of_frequency(share) for name, share in shares.items()}
            for shares in self.categories
        )

    @property
    def combo_stderr(self) -> Floats:
        """The standard errors of `combo_equity`."""
        return self._errors(*self._by_combo)

    def grid_stderr(self, player: int = 0) -> Floats:
        """The standard errors of `grid`."""
        by_cells = (np.bincount(CELLS, sums).astype(float) for sums in self._unpooled[:, player])
        return self._errors(*by_cells).reshape(13, 13)

    @cached_property
    def outs(self) -> tuple[tuple[int, ...], ...] | None:
        """Each player's outs as cards, the highest first; None unless on a flop or a turn."""
        return find_outs(self._spot, self._workers)

    @cached_property
    def _spot(self) -> Spot:
        game, evaluators, (hands, board, dead) = self._known
        size = len(hands) // len(self.equity)
        seats = tuple(Seat(tuple(hands[at : at + size])) for at in range(0, len(hands), size))
        return Spot(game, evaluators, seats, size, tuple(board), game.board_size, tuple(dead))

    @cached_property
    def _method(self) -> Method:
        return quickest_exact(self._spot)

    @cached_property
    def _totals(self) -> Totals:
        return self._method.totals(self._workers)

    def _pot(self, chips: float, players: tuple[int, ...]) -> Pot:
        if len(players) == len(self.equity):
            return Pot(chips, players, self.equity, self.stderr)
        shares, errors = np.zeros((2, len(self.equity)))
        spot, seats = self._spot.contested_by(players), list(players)
        if len(players) == 1:
            shares[seats] = 1
        elif self.seed is None:
            from_table = isinstance(self._method, ThreeWayTable)
            method = ThreeWayTable(spot) if from_table else quickest_exact(spot)
            shares[seats] = method.totals(self._workers).equities[: len(seats)]
        else:
            # Each pot has trials of its own, so that the errors of the pots are independent.
            totals = Sampling(spot, self.seed + len(seats), self.deals).totals(self._workers)
            shares[seats] = totals.equities[: len(seats)]
            errors[seats] = totals.standard_errors[: len(seats)]
        return Pot(chips, players, tuple(shares.tolist()), tuple(errors.tolist()))

    @cached_property
    def _details(self) -> Details:
        return self._method.details(self._workers)

    @property
    def _unpooled(self) -> Floats:
        """(weights, shares, squares), each by player and combo."""
        if not self._spot.game.has_ranges:
            raise ValueError(f"{self._spot.game.name} has no two-card combos")
        return self._details.by_combo.transpose(2, 0, 1)

    @cached_property
    def _by_combo(self) -> Floats:
        """`_unpooled`, except that in a sample each combo has the sums of its whole pool."""
        if self.exact:
            return self._unpooled
        pooled = np.zeros_like(self._unpooled)
        for player, weights in enumerate(self._spot.combo_weights):
            pool = pools(self._spot, player)
            pooled[:, player] = [_pooled(sums, pool) for sums in self._unpooled[:, player]]
            pooled[:, player, weights == 0] = 0
        return pooled

    def _error_of_frequency(self, share: float) -> float:
        trials, hits = np.array(float(self.deals)), np.array(share * self.deals)
        return float(self._errors(trials, hits, hits))

    def _errors(self, trials: Floats, sums: Floats, squares: Floats) -> Floats:
        """The standard errors of means of shares from 0 to 1; NaN where there is no trial."""
        if self.exact:
            return np.where(trials > 0, 0.0, np.nan)
        # A few trials may all agree by chance, so the variance includes an extra win and loss.
        variances = (squares + 1) / (trials + 2) - ((sums + 1) / (trials + 2)) ** 2
        return np.sqrt(ratio(np.asarray(variances), trials))


def _pooled(sums: Floats, pool: Numbers) -> Floats:
    return np.bincount(pool, sums, COMBOS)[pool].astype(np.float64)
