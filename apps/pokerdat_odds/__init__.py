"""Ranges, equity and hand strength, on the pokerdat runtime."""

from .equities import Equity, equity
from .hand_strength import Strength, strength, strengths
from .ranges import Range, RangeError

__all__ = ["Equity", "Range", "RangeError", "Strength", "equity", "strength", "strengths"]
