"""Weighted sets of two-card hands."""

from __future__ import annotations

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pokerdat_io.text import name_of, read_text
from pokerdat_odds.combos import CARDS, COMBOS, NUMBERS, Floats, Hands, by_cell, combo_name, within
from pokerdat_odds.games import GAMES, Game, find_game

from .errors import RangeError
from .parser import MAX_CHARACTERS, read_range
from .weighted import Weighted
from .writer import format_range


class Range(Weighted):
    """A weight from 0 to 1 for each of the 1,326 combos. It never changes.

    `in` and `[]` look hands up, `|`, `&` and `-` combine ranges, and `*` multiplies one by a number
    or by likelihoods. Only these and `breakdown` can give an empty range.

    Args:
        source: Text such as "QQ+,AKs:0.5", or a `Path` to a file of text; 1,326 weights; or 169
            in the order of `STARTING_HANDS`, flat or as a `grid`.
        game: Keep only the hands of this game's deck, and read `15%` by its order of hands.
            Without it, `15%` is the best hands of hold'em, in whatever game they are then used.

    Raises:
        RangeError: The text is not understood, could mean two things, or holds no hand.

    >>> len(Range("QQ+, AKs (50%)")), len(Range("random", game="short-deck"))
    (22, 630)
    >>> wide = Range("TT+, AQs+")
    >>> "KdKs" in wide, (0.5 * wide)["AKs"], wide - "QQ+" | "AKo", wide & "Ah*"
    (True, 0.5, Range('JJ-TT,AQs+,AKo'), Range('AsAh,AhAd,AhAc,AhKh,AhQh'))
    """

    __slots__ = ("_game",)

    _HAND_SIZE, _HANDS = 2, COMBOS
    _name_of = staticmethod(combo_name)

    def __init__(
        self, source: str | Range | os.PathLike[str] | ArrayLike, *, game: str | None = None
    ) -> None:
        self._game = game
        """The game in which the other side of an operator is read."""
        if game is not None:
            self._weights = _within_deck(source, find_game(game))
        elif isinstance(source, Range):
            self._weights, self._game = source._weights, source._game
        elif isinstance(source, Weighted):
            raise RangeError("an OmahaRange has hands of four cards, where a Range is needed")
        elif isinstance(source, (str, os.PathLike)):
            self._weights = weights_in(GAMES["holdem"], source)
        else:
            self._weights = self._checked(source)

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], name: str | None = None, *, game: str | None = None
    ) -> Range:
        """Read a text file in any usual encoding.

        Args:
            path: The file; "-" is standard input.
            name: One of the ranges of a PioSOLVER tree or an Equilab file.
            game: As for `Range`.

        Raises:
            RangeError: As for text. For a file of several ranges and no name, it lists them.
            ValueError: The file cannot be read, or is too long.
        """
        return cls(_read_file(path, name, find_game(game or "holdem")), game=game)

    @classmethod
    def _of(cls, weights: Floats, game: str | None = None) -> Self:
        hands = super()._of(weights)
        hands._game = game
        return hands

    def _with_weights(self, weights: Floats) -> Self:
        return self._of(weights, self._game)

    def _operand(self, other: str | Weighted) -> Floats:
        if self._game is None:
            return super()._operand(other)
        game = find_game(self._game)
        weights = weights_in(game, other)
        in_deck = weights * within(game.evaluators[0].deck)
        # Hands that the deck lacks altogether are in no range of it, rather than in every one.
        return in_deck if in_deck.any() else weights

    @staticmethod
    def _cards() -> Hands:
        return CARDS

    @staticmethod
    def _number_of(cards: tuple[int, ...]) -> int:
        return int(NUMBERS[cards])

    @property
    def weights(self) -> Floats:
        """Read-only. Cards hi > lo are at hi * (hi - 1) // 2 + lo."""
        return self._weights

    def grid(self) -> Floats:
        """The mean weight of each starting hand, 13 x 13 from AA, suited above the diagonal."""
        return by_cell(self._weights, np.ones(COMBOS))

    def __str__(self) -> str:
        return format_range(self._weights)

    def __repr__(self) -> str:
        return f"Range({str(self)!r})" if self else "<empty Range>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Range._of, (self._weights, self._game)


def weights_in(game: Game, source: Any) -> Floats:
    """The weights of whatever a `Range` is made from. Text and files are read in the game."""
    if isinstance(source, str):
        return Range._checked(read_range(source, game))
    if isinstance(source, os.PathLike):
        return _read_file(source, None, game)
    return (source if isinstance(source, Range) else Range(source)).weights


def _read_file(path: str | os.PathLike[str], name: str | None, game: Game) -> Floats:
    text = read_text(path, MAX_CHARACTERS)
    try:
        return Range._checked(read_range(text, game, name))
    except RangeError as error:
        raise RangeError(f"{name_of(path)}: {error}") from None


def _within_deck(source: Any, game: Game) -> Floats:
    if not game.has_ranges:
        raise RangeError(f"{game.name} takes no ranges: its hands are not of two cards")
    weights = weights_in(game, source) * within(game.evaluators[0].deck)
    if not weights.any():
        raise RangeError(f"no hand of the range is in the deck of {game.name}")
    return Range._checked(weights)
