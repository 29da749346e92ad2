"""Choose the method by which an equity is computed."""

import secrets
import warnings
from contextlib import suppress
from typing import Protocol

from pokerdat.errors import TableNotFound
from pokerdat_odds.combos.three_way import HOW_TO_GET, stored_orders
from pokerdat_odds.work import Workers

from .enumeration import MAX_EXACT_SECONDS, Enumeration
from .heads_up import Pairwise, PreflopTable, Sweep
from .sampling import Sampling
from .spot import Spot
from .three_way import ThreeWayTable, fits_the_table
from .totals import Details, Totals

QUICK_SECONDS = 1.0
_NOT_WORTH_A_TABLE_SECONDS = 0.03
_WORTH_A_WARNING_SECONDS = 60.0


class Method(Protocol):
    def totals(self, workers: Workers) -> Totals: ...
    def details(self, workers: Workers) -> Details: ...


def quickest_exact(spot: Spot) -> Enumeration | PreflopTable | Pairwise | Sweep:
    """The fastest exact method. Times are estimated from sizes, so every machine chooses alike."""
    if spot.game.own:
        return Enumeration(spot, by_classes=False)
    if not (spot.game.has_ranges and len(spot.seats) == 2):
        return Enumeration(spot)
    if spot.game.is_holdem and not spot.board and not spot.dead:
        return PreflopTable(spot)
    methods: list[Enumeration | Pairwise | Sweep] = [Enumeration(spot), Pairwise(spot), Sweep(spot)]
    return min(methods, key=lambda method: method.seconds)


def forced_exact(spot: Spot) -> Method:
    """As `quickest_exact`, but it may use a table that not every machine has."""
    method = quickest_exact(spot)
    if method.seconds <= _NOT_WORTH_A_TABLE_SECONDS or not fits_the_table(spot):
        _check_limit(spot, method.seconds, "sample it, narrow the ranges, or give more cards")
        return method
    with suppress(TableNotFound):
        stored_orders()
        return ThreeWayTable(spot)
    advice = f"The table preflop-three gives all but the categories at once. {HOW_TO_GET}"
    _check_limit(spot, method.seconds, f"sample it, or narrow the ranges. {advice}")
    _warn_if_long(method.seconds, advice)
    return method


def counted_categories(spot: Spot, workers: Workers) -> list[dict[str, float]]:
    """For a spot that was answered from a table without categories."""
    method, advice = Enumeration(spot), "The table preflop-three has no categories"
    _check_limit(spot, method.seconds, f"sample it. {advice}")
    _warn_if_long(method.seconds, advice)
    return method.details(workers).categories or []


def _check_limit(spot: Spot, seconds: float, advice: str) -> None:
    if seconds > QUICK_SECONDS:
        # Ranges with no possible deal fail here at once, and not after a long enumeration.
        Sampling(spot, 0, 1).check_ranges()
    if seconds > MAX_EXACT_SECONDS:
        raise ValueError(f"an exact answer is past the limit of about an hour's work: {advice}")


def _warn_if_long(seconds: float, advice: str) -> None:
    if seconds > _WORTH_A_WARNING_SECONDS:
        estimate = f"an exact answer takes about {seconds / 60:.0f} min on one core"
        warnings.warn(f"{estimate}. {advice}.", stacklevel=4)


def fresh_seed() -> int:
    """From the system, so that forked processes differ. 48 bits fit a spreadsheet's 15 digits."""
    return secrets.randbits(48)
