"""What `equity` returns."""

from functools import cached_property
from typing import Any

import numpy as np

from pokerdat_odds.combos import Floats, by_cell, ratio
from pokerdat_odds.work import Workers

from .methods import Method
from .outs import find_outs
from .spot import Spot
from .totals import Details

# The sums behind a category may cancel to a trace of rounding. One deal in 10**13 is still more.
_TRACE = 1e-14


class Equity:
    """Each figure is a tuple with a fraction for each player.

    `categories`, `combo_equity`, `grid` and `outs` are worked out when first asked for.
    """

    equity: tuple[float, ...]
    """The mean share of the pot."""
    win: tuple[float, ...]
    """How often the player takes the whole pot."""
    tie: tuple[float, ...]
    """How often the player takes a part."""
    stderr: tuple[float, ...]
    """The standard error of `equity`; 0 where it is exact."""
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
        """(players, 1326): the equity when holding each combo; NaN for one that is never held."""
        if not self._spot.game.has_ranges:
            raise ValueError(f"{self._spot.game.name} has no two-card combos")
        weights, shares = self._details.by_combo.transpose(2, 0, 1)
        return np.minimum(ratio(shares, weights), 1)

    def grid(self, player: int = 0) -> Floats:
        """The equity of each of a player's starting hands, laid out as `Range.grid` is."""
        return by_cell(self.combo_equity[player], self._details.by_combo[player, :, 0])

    @cached_property
    def outs(self) -> tuple[tuple[int, ...], ...] | None:
        """Each player's outs as cards, the highest first; None unless on a flop or a turn."""
        return find_outs(self._spot, self._workers)

    @cached_property
    def _details(self) -> Details:
        return self._method.details(self._workers)
