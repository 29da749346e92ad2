"""Score hands, and say what a score means."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, SupportsIndex

from .errors import table_fault
from .kernel import Kernel, open_kernel
from .layouts import LAYOUTS
from .sources import open_table
from .state import State

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .cards import Cards


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    rules: str | None = None,
    layout: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
) -> Evaluator:
    """Open a table as `open_table` does, and return its evaluator.

    `rules` is the table's name: by default whatever the path holds, or else "standard".
    `layout` is "hash", "machine" or "prime": by default the first that the table has.
    """
    if layout is not None and layout not in LAYOUTS:
        raise ValueError(f"unknown layout {layout!r}: choose from {', '.join(LAYOUTS)}")
    if rules is None and path is None:
        rules = "standard"
    if rules == "standard" and layout == "prime":
        rules = "prime"
    table = open_table(rules, path, source=source, digest=digest, cache=cache)
    return Evaluator(open_kernel(table, layout))


class Evaluator:
    """Scores hands; the higher score wins. It can be shared between threads, and pickled."""

    score: Callable[[Cards], int]
    """The score of one hand, given as text or as a sequence of numbers or names."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._layout = layout = kernel.layout
        self.info = layout.table.info._replace(layout=layout.name, kernel=kernel.name)
        self.sizes = layout.sizes
        self.top_score = layout.top_score
        self.deck = tuple(card for card in range(52) if layout.rank_mask >> card // 4 & 1)
        self.capsule = kernel.capsule()
        """For C code that includes pokerdat.h; None on the python kernel."""
        # Bound directly: a Python method in between would double the time of a call.
        self.score = kernel.score

    def __repr__(self) -> str:
        info = self.info
        return f"<Evaluator {info.name}: {info.source}, {info.layout} layout, {info.kernel} kernel>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluator, (self._kernel,)

    def score_many(
        self, cards: ArrayLike, *, threads: int = 1, out: NDArray[np.uint16] | None = None
    ) -> NDArray[np.uint16]:
        """Score each row of an (n, k) integer array. After a bad row, `out` holds zeros."""
        from .batch import score_many

        return score_many(self._kernel, cards, threads, out)

    def start(self, size: int) -> State:
        """An empty hand that will have `size` cards."""
        self._kernel.check_size(operator.index(size))
        return State(self._kernel, operator.index(size))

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

    def best_hand(self, cards: Cards) -> tuple[int, ...]:
        """The cards that play, the most telling first. Of equal choices, the earlier cards."""
        hand = tuple(self._kernel.check(cards))
        score, width = self.score(hand), self._layout.hand_size
        ranks = list(self._playing_ranks[score * width : (score + 1) * width])
        for playing in combinations(hand, min(width, len(hand))):
            if all(card // 4 in ranks for card in playing) and self.score(playing) == score:
                return tuple(sorted(playing, key=lambda card: ranks.index(card // 4)))
        raise self._layout.malformed(f"no {width} cards of this hand make its score, {score}")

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
    def _playing_ranks(self) -> memoryview:
        layout = self._layout
        return layout.view("playing-ranks", "u8", [(layout.top_score + 1, layout.hand_size)])

    @cached_property
    def _classic_ranks(self) -> memoryview:
        table = self._layout.table
        if "classic-ranks" not in table.description.sections:
            raise table_fault(table.origin, "it has no classic ranks", "Load the standard rules")
        return self._layout.view("classic-ranks", "u16", [(self._layout.top_score + 1,)])

    def _lines(self, name: str) -> list[str]:
        text = str(self._layout.view(name, "u8", None), "utf-8", "replace")
        if text.count("\n") != self._layout.top_score + 1:
            raise self._layout.malformed(f"section {name} does not have a line for each score")
        shared: dict[str, str] = {}
        return [shared.setdefault(line, line) for line in text.split("\n")]
