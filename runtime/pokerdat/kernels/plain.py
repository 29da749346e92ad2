"""The kernel for when there is no C. It uses each layout's plain reader."""

import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from threading import Lock
from typing import Any

from ..cards import Cards
from ..errors import CardError
from ..facts import Sections
from ..layouts.omaha import BOARD_SIZES
from .base import Kernel


class PlainKernel(Kernel):
    name = "python"

    def __init__(self, sections: Sections, readers: Mapping[int, Any]) -> None:
        """There is a reader for each size of hand or, in Omaha, of hole."""
        sections.prove()
        self.facts, self.readers = sections.facts, readers
        has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
        self._lock = nullcontext() if has_gil else Lock()

    def capsule(self) -> None:
        return None

    def score(self, cards: Cards, /, board: Cards | None = None) -> int:
        """The score of one hand and any board, given as text or as a sequence of numbers or names.

        The higher wins. An illegal hand raises CardError. `Evaluator.score` has an example.
        """
        hand = self.check(cards, board)
        score: int = self.readers[len(hand)].read(hand)
        return score

    def next_scores(self, hand: bytes, /) -> list[int]:
        def score_with(card: int) -> int:
            try:
                return self.score([*hand, card])
            except CardError:
                return -1

        return [score_with(card) for card in range(52 + self.facts.jokers)]

    def try_omaha(self, hole: Cards, board: Cards, /) -> int:
        # An iterator must reach the caller's checks unread.
        if not isinstance(hole, list) or not isinstance(board, list):
            return -1
        try:
            held, shown = self.check(hole), self.check_cards(board)
        except CardError:
            return -1
        if len(shown) not in BOARD_SIZES or set(held) & set(shown):
            return -1
        score: int = self.readers[len(held)].read(held, shown)
        return score

    def score_hands(self, *arguments: Any) -> int:
        from . import plain_arrays

        return self._on_arrays(plain_arrays.score_hands, arguments)

    def score_masks(self, *arguments: Any) -> int:
        from . import plain_arrays

        return self._on_arrays(plain_arrays.score_masks, arguments)

    def score_boards(self, *arguments: Any) -> int:
        from . import plain_arrays

        return self._on_arrays(plain_arrays.score_boards, arguments)

    def _on_arrays(self, score: Callable[..., int], arguments: tuple[Any, ...]) -> int:
        """Without a GIL, threads that make arrays of one memoryview at once can release it."""
        with self._lock:
            return score(self.facts, self.readers, *arguments)
