"""What every scorer has: its table's identity, and what each score means."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any, SupportsIndex

from .kernel import Kernel


class Scale:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._layout = layout = kernel.layout
        self.info = layout.table.info._replace(layout=layout.name, kernel=kernel.name)
        self.sizes = layout.sizes
        self.top_score = layout.top_score
        self.deck = tuple(card for card in range(52) if layout.rank_mask >> card // 4 & 1)
        self.capsule = kernel.capsule()
        """For C code that includes pokerdat.h; None on the python kernel."""

    def __repr__(self) -> str:
        kind, info = type(self).__name__, self.info
        return f"<{kind} {info.name}: {info.source}, {info.layout} layout, {info.kernel} kernel>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._kernel,)

    def category(self, score: SupportsIndex) -> str:
        """The kind of hand, such as "full house"."""
        return self._categories[self._check_score(score)]

    def describe(self, score: SupportsIndex) -> str:
        """The hand in words, such as "full house, kings over fours"."""
        return self._descriptions[self._check_score(score)]

    def classic_rank(self, score: SupportsIndex) -> int:
        """The rank among five-card hands as treys and phevaluator give it: 1 (best) to 7462."""
        if rank := self._classic_ranks[self._check_score(score)]:
            return rank
        raise ValueError(f"score {score} has no classic rank: it belongs to fewer than five cards")

    def _playing(self, score: int, choices: Iterable[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """The choices of cards that have just the ranks that play, the most telling first."""
        ranks = self._playing_ranks(score)
        found = [
            tuple(sorted(cards, key=lambda card: ranks.index(card // 4)))
            for cards in choices
            if sorted(card // 4 for card in cards) == sorted(ranks)
        ]
        if not found:
            raise self._layout.malformed(f"no cards of this hand make its score, {score}")
        return found

    def _playing_ranks(self, score: int) -> list[int]:
        width = self._layout.hand_size
        return [rank for rank in self._ranks_by_score[score * width :][:width] if rank < 13]

    def _check_score(self, score: SupportsIndex) -> int:
        number = operator.index(score)
        # A score that the rules never give, as 0 in most games, has an empty category.
        if not (0 <= number <= self._layout.top_score and self._categories[number]):
            raise ValueError(
                f"{number} is not a score: they run from 1 to {self._layout.top_score}"
            )
        return number

    @cached_property
    def _categories(self) -> list[str]:
        return self._lines("categories")

    @cached_property
    def _descriptions(self) -> list[str]:
        return self._lines("descriptions")

    @cached_property
    def _ranks_by_score(self) -> memoryview:
        layout = self._layout
        return layout.view("playing-ranks", "u8", [(layout.top_score + 1, layout.hand_size)])

    @cached_property
    def _classic_ranks(self) -> memoryview:
        if "classic-ranks" not in self._layout.table.description.sections:
            raise ValueError(f"{self.info.name} has no classic ranks: they are for standard poker")
        return self._layout.view("classic-ranks", "u16", [(self._layout.top_score + 1,)])

    def _lines(self, name: str) -> list[str]:
        text = str(self._layout.view(name, "u8", None), "utf-8", "replace")
        if text.count("\n") != self._layout.top_score + 1:
            raise self._layout.malformed(f"section {name} does not have a line for each score")
        shared: dict[str, str] = {}
        return [shared.setdefault(line, line) for line in text.split("\n")]
