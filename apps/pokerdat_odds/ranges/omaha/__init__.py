"""Weighted sets of four-card hands."""

from __future__ import annotations

import os
from typing import Any

from numpy.typing import ArrayLike

from pokerdat_io.text import name_of, read_text
from pokerdat_odds.combos import Floats, Hands, omaha_hands
from pokerdat_odds.ranges.errors import RangeError
from pokerdat_odds.ranges.weighted import Weighted
from pokerdat_odds.ranges.writer import format_omaha_range

from .parser import MAX_CHARACTERS, read_list

_LONGEST_SHOWN = 200


class OmahaRange(Weighted):
    """A weight from 0 to 1 for each of the 270,725 four-card hands. It never changes.

    It has the look-ups and the algebra of `Range`.

    Args:
        source: Text such as "AA**ds, KKQQ:0.5, 5%", 270,725 weights, or a `Path` to a file of text.

    Raises:
        RangeError: The text is not understood, could mean two things, or holds no hand.

    >>> len(OmahaRange("AA**ds")), "AsAhKsKh" in OmahaRange("5%")
    (864, True)
    >>> OmahaRange("AAKK") - "****ss"
    OmahaRange('AAKKr,(AK)(AK)')
    """

    __slots__ = ()

    _HAND_SIZE, _HANDS = 4, omaha_hands.COUNT
    _number_of = staticmethod(omaha_hands.number_of)
    _name_of = staticmethod(omaha_hands.name_of)

    def __init__(self, source: str | OmahaRange | os.PathLike[str] | ArrayLike) -> None:
        if isinstance(source, os.PathLike):
            source = OmahaRange.from_file(source)
        if isinstance(source, OmahaRange):
            self._weights = source._weights
        elif isinstance(source, Weighted):
            raise RangeError("a Range has hands of two cards, where an OmahaRange is needed")
        else:
            self._weights = self._checked(read_list(source) if isinstance(source, str) else source)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> OmahaRange:
        """Read a text file in any usual encoding.

        Args:
            path: The file; "-" is standard input.

        Raises:
            RangeError: As for text. The message names the file.
            ValueError: The file cannot be read, or is too long.
        """
        text = read_text(path, MAX_CHARACTERS)
        try:
            return cls(text)
        except RangeError as error:
            raise RangeError(f"{name_of(path)}: {error}") from None

    @staticmethod
    def _cards() -> Hands:
        return omaha_hands.cards()[:, ::-1]

    @property
    def weights(self) -> Floats:
        """Read-only. Cards a < b < c < d are at C(a, 1) + C(b, 2) + C(c, 3) + C(d, 4)."""
        return self._weights

    def __str__(self) -> str:
        return format_omaha_range(self._weights)

    def __repr__(self) -> str:
        text = str(self)
        if 0 < len(text) <= _LONGEST_SHOWN:
            return f"OmahaRange({text!r})"
        return f"<OmahaRange of {len(self):,} hands>"

    def __reduce__(self) -> tuple[Any, ...]:
        return OmahaRange._of, (self._weights,)
