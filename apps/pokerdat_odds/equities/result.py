"""What `equity` returns."""

from functools import cached_property
from typing import Any

import numpy as np

from pokerdat_odds.combos import CELLS, COMBOS, Floats, Numbers, by_cell, ratio
from pokerdat_odds.work import Workers

from .methods import Method
from .outs import find_outs
from .pooling import pools
from .spot import Spot
from .totals import Details

# The sums behind a category may cancel to a trace of rounding. One deal in 10**13 is still more.
_TRACE = 1e-14


class Equity:
    """Each figure is a tuple with a fraction for each player.

    `categories`, `combo_equity`, `grid` and `outs` are worked out when first asked for. Every
    figure has a standard error of the same shape, which is 0 where the result is exact.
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
    """What repeats a sampled result."""

    def __init__(self, spot: Spot, method: Method, workers: Workers, seed: int | None) -> None:
        self._spot, self._method, self._workers = spot, method, workers
        totals = method.totals(workers)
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
        return vars(self) | {"_workers": Workers(self._workers.threads)}

    @cached_property
    def categories(self) -> tuple[dict[str, float], ...]:
        """How often each player ends with each category of hand, the best first."""
        found = []
        for weights in self._details.categories:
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
        """The equity of each of a player's starting hands, laid out as `Range.grid` is."""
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
        """The same, but in a sample each combo of a range has the sums of its whole pool."""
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
        """Of the means of shares from 0 to 1; NaN where there is no trial."""
        if self.exact:
            return np.where(trials > 0, 0.0, np.nan)
        # A few trials may all agree by chance, so the spread counts one more win and one more loss.
        variances = (squares + 1) / (trials + 2) - ((sums + 1) / (trials + 2)) ** 2
        return np.sqrt(ratio(np.asarray(variances), trials))


def _pooled(sums: Floats, pool: Numbers) -> Floats:
    return np.bincount(pool, sums, COMBOS)[pool].astype(np.float64)
