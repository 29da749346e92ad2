"""A hand that is dealt card by card."""

from __future__ import annotations

from typing import TYPE_CHECKING, SupportsIndex

from .cards import format_cards
from .errors import CardError
from .kernel import Kernel

if TYPE_CHECKING:
    from .cards import Cards


class State:
    """Part of a hand of a fixed size. It never changes, so branches of a search can share it."""

    __slots__ = ("_hand", "_kernel", "_size")

    def __init__(self, kernel: Kernel, size: int, hand: bytes = b"") -> None:
        self._kernel = kernel
        self._size = size
        self._hand = hand

    def __repr__(self) -> str:
        return f"<State [{format_cards(self.cards)}] of {self._size} cards>"

    @property
    def cards(self) -> tuple[int, ...]:
        return tuple(self._hand)

    def add(self, cards: Cards | SupportsIndex) -> State:
        """A new state with one or several cards more."""
        added = self._kernel.check_cards(cards if hasattr(cards, "__iter__") else [cards])  # type: ignore[arg-type]
        hand = self._kernel.check_cards([*self._hand, *added])
        if len(hand) > self._size:
            raise CardError(f"this hand takes {self._size} cards, not {len(hand)}")
        return State(self._kernel, self._size, hand)

    def score(self) -> int:
        """The score of the complete hand."""
        self._require(self._size, "score")
        return self._kernel.score(self.cards)

    def next_scores(self) -> list[int]:
        """With one card to come: the score for each of the 52, or -1 for a card held."""
        self._require(self._size - 1, "next_scores")
        return self._kernel.next_scores(self._hand)

    def _require(self, count: int, method: str) -> None:
        if len(self._hand) != count:
            raise CardError(f"{method} needs {count} of {self._size} cards, not {len(self._hand)}")
