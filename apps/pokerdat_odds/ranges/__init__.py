"""Weighted sets of two-card hands."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerdat_io.text import name_of, read_text
from pokerdat_odds.combos import COMBOS, Floats, by_cell, combo_name, within
from pokerdat_odds.games import GAMES, Game, find_game

from .compact import compact
from .errors import RangeError
from .shapes import MAX_CHARACTERS, read_range

__all__ = ["Range", "RangeError", "weights_in"]


class Range:
    """A weight from 0 to 1 for each of the 1,326 combos. It never changes.

    Args:
        source: Text such as "QQ+,AKs:0.5", 1,326 weights, or a `Path` to a file of text.
        game: Keep only the hands of this game's deck, and read `15%` by its order of hands.
            Without it `weights` are those of hold'em, and another game reads `15%` anew.

    Raises:
        RangeError: The text is not understood, could mean two things, or holds no hand.

    >>> len(Range("QQ+, AKs (50%)")), len(Range("random", game="short-deck"))
    (22, 630)
    """

    __slots__ = ("_shares", "_weights")

    def __init__(
        self, source: str | Range | os.PathLike[str] | ArrayLike, *, game: str | None = None
    ) -> None:
        self._shares: tuple[str, str | None] | None = None
        """The text and the name within it, where they mean other hands in another game."""
        if isinstance(source, os.PathLike):
            source = Range.from_file(source)
        if game is not None:
            self._weights = _within_deck(source, find_game(game))
        elif isinstance(source, Range):
            self._weights, self._shares = source._weights, source._shares
        elif isinstance(source, str):
            self._read(source, None)
        else:
            self._weights = _checked(source)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], name: str | None = None) -> Range:
        """Read a text file in any usual encoding; "-" is standard input.

        `name` picks one of the ranges of a PioSOLVER tree or an Equilab file. Without it, the
        `RangeError` for a file of several lists them.
        """
        text, hands = read_text(path, MAX_CHARACTERS), cls.__new__(cls)
        try:
            if "\0" in text:
                raise RangeError("not readable as text; save the file as CSV or plain text")
            hands._read(text, name)
        except RangeError as error:
            raise RangeError(f"{name_of(path)}: {error}") from None
        return hands

    def _read(self, text: str, name: str | None) -> None:
        weights, has_shares = read_range(text, GAMES["holdem"], name)
        self._weights = _checked(weights)
        self._shares = (text, name) if has_shares else None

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
        return Range, (self._weights,), (None, {"_shares": self._shares})


def weights_in(game: Game, source: Any) -> Floats:
    """The weights of whatever a `Range` is made from, with its shares read as the game's own."""
    if isinstance(source, str):
        return _checked(read_range(source, game).weights)
    hands = source if isinstance(source, Range) else Range(source)
    if hands._shares is None or game.is_holdem:
        return hands.weights
    text, name = hands._shares
    return _checked(read_range(text, game, name).weights)


def _within_deck(source: Any, game: Game) -> Floats:
    if not game.has_ranges:
        raise RangeError(f"{game.name} takes no ranges: its hands are not of two cards")
    weights = weights_in(game, source) * within(game.judges[0].deck)
    if not weights.any():
        raise RangeError(f"no hand of the range is in the deck of {game.name}")
    return _checked(weights)


def _checked(source: ArrayLike) -> Floats:
    try:
        given = np.asarray(source)
    except ValueError:
        given = np.asarray(None)
    if given.dtype.kind not in "buif" or (given is not source and np.ma.is_masked(source)):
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
