"""Weighted sets of hands."""

from .errors import RangeError
from .holdem import Range, weights_in
from .omaha import OmahaRange

__all__ = ["OmahaRange", "Range", "RangeError", "weights_in"]
