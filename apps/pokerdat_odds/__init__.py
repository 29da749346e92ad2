"""Ranges, equity and hand strength, on the pokerdat runtime."""

import sys as _sys
import typing as _typing

from pokerdat_io.versions import require_numpy as _require_numpy

from .games.payouts import settle
from .games.showdowns import Showdown, showdown, winners

__all__ = [
    "COMBOS",
    "STARTING_HANDS",
    "Board",
    "Equity",
    "HandIndex",
    "HandTable",
    "OmahaRange",
    "Range",
    "RangeError",
    "Showdown",
    "Strength",
    "breakdown",
    "equity",
    "equity_many",
    "preflop_matrix",
    "settle",
    "settle_many",
    "showdown",
    "starting_hand",
    "strength",
    "strengths",
    "tablekit",
    "winners",
]

# An old NumPy is refused now if it is already imported, and otherwise by `combos`.
if "numpy" in _sys.modules:
    _require_numpy()

# Showdowns and `pokerodds score` never import NumPy, so the other names wait for their first use.
if _typing.TYPE_CHECKING:
    from ._with_numpy import (
        COMBOS,
        STARTING_HANDS,
        Board,
        Equity,
        HandIndex,
        HandTable,
        OmahaRange,
        Range,
        RangeError,
        Strength,
        breakdown,
        equity,
        equity_many,
        preflop_matrix,
        settle_many,
        starting_hand,
        strength,
        strengths,
        tablekit,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _with_numpy

        return globals().setdefault(name, getattr(_with_numpy, name))

    def __dir__() -> list[str]:
        return __all__
