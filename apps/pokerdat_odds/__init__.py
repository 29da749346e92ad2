"""Ranges, equity and hand strength, on the pokerdat runtime."""

from pokerdat_io.versions import require_numpy

require_numpy()

from . import tablekit
from .equities import Equity, equity
from .hand_index import HandIndex
from .hand_strength import Strength, strength, strengths
from .hand_tables import HandTable
from .ranges import Range, RangeError
from .showdowns import Showdown, showdown, winners

__all__ = [
    "Equity",
    "HandIndex",
    "HandTable",
    "Range",
    "RangeError",
    "Showdown",
    "Strength",
    "equity",
    "showdown",
    "strength",
    "strengths",
    "tablekit",
    "winners",
]
