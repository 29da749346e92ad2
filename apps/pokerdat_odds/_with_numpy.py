"""The public names that need NumPy."""

# `from . import tablekit` would ask the package's `__getattr__`, which is importing this module.
import pokerdat_odds.tablekit as tablekit

from .combos.starting_hands import STARTING_HANDS, starting_hand
from .equities import Equity, equity, equity_many, settle_many
from .equities.strength import Strength, strength, strengths
from .indexing.hand_index import HandIndex
from .indexing.hand_tables import HandTable
from .ranges import OmahaRange, Range, RangeError
from .ranges.breakdown import breakdown
from .vectors import COMBOS, Board, preflop_matrix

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
    "Strength",
    "breakdown",
    "equity",
    "equity_many",
    "preflop_matrix",
    "settle_many",
    "starting_hand",
    "strength",
    "strengths",
    "tablekit",
]
