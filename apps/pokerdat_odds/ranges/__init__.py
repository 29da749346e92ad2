"""Weighted sets of two-card hands."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerdat_odds.combos import COMBOS, Floats, by_cell, combo_name
from pokerdat_odds.lines import read_text

from .compact import compact
from .hands import RangeError
from .notation import MAX_CHARACTERS, parse

__all__ = ["Range", "RangeError"]


class Range:
    """A weight from 0 to 1 for each of the 1,326 combos. It never changes.

    It is made from text such as "QQ+,AKs:0.5", from 1,326 weights, or from a `Path` to a file.
    """

    __slots__ = ("_weights",)

    def __init__(self, source: str | Range | os.PathLike[str] | ArrayLike) -> None:
        if isinstance(source, os.PathLike):
            source = Range.from_file(source)
        if isinstance(source, Range):
            source = source.weights
        self._weights = _checked(parse(source) if isinstance(source, str) else source)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Range:
        """Read a text file in any usual encoding; "-" is standard input."""
        text, origin = read_text(path, MAX_CHARACTERS)
        try:
            return cls(text)
        except RangeError as error:
            raise RangeError(f"{origin}: {error}") from None

    @property
    def weights(self) -> Floats:
        """Read-only. Cards hi > lo are at hi * (hi - 1) // 2 + lo."""
        return self._weights

    def grid(self) -> Floats:
        """The mean weight of each starting hand, 13 x 13 from AA, suited above the diagonal."""
        return by_cell(self._weights, np.ones(COMBOS))

    def items(self) -> Iterator[tuple[str, float]]:
        """Each combo in the range, as ("AsAh", weight), from the highest cards down."""
        for combo in np.flatnonzero(self._weights)[::-1].tolist():
            yield combo_name(combo), float(self._weights[combo])

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __str__(self) -> str:
        return compact(self._weights)

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (self._weights,)


def _checked(source: ArrayLike) -> Floats:
    try:
        given = np.asarray(source)
    except ValueError:
        given = np.asarray(None)
    if given.dtype.kind not in "buif" or np.ma.is_masked(source):
        raise RangeError(f"a range is text or 1,326 numbers, not this {type(source).__name__}")
    if given.shape != (COMBOS,):
        raise RangeError(f"a range needs 1,326 weights, not an array of shape {given.shape}")
    # Adding zero copies, and turns -0.0 into 0.0.
    weights: Floats = np.add(given, 0.0, dtype=np.float64)
    least, most = weights.min(), weights.max()
    if not 0 <= least <= most <= 1:
        combo = int(np.argmin((weights >= 0) & (weights <= 1)))
        raise RangeError(
            f"weights run from 0 to 1, but weight {combo} ({combo_name(combo)}) is {given[combo]}"
        )
    if not most:
        raise RangeError("the range is empty")
    weights.flags.writeable = False
    return weights
