"""Score hands."""

from __future__ import annotations

import operator
from collections.abc import Callable
from itertools import combinations
from typing import TYPE_CHECKING

from .kernel import Kernel, open_kernel
from .layouts import LAYOUTS
from .scale import Scale
from .sources import open_table
from .state import State

if TYPE_CHECKING:
    from types import ModuleType

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .cards import Cards
    from .files import Data, Place


def load(
    path: Place | None = None,
    *,
    rules: str | None = None,
    layout: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
    data: Data | None = None,
    package: str | ModuleType | None = None,
) -> Evaluator:
    """Open a table, and return its evaluator.

    Args:
        rules: The table's name. By default it is whatever the path, the data or a package of one
            table holds, or with none of those "standard".
        layout: "hash", "machine" or "prime". By default it is the first that the table has.
        path, source, digest, cache, data, package: As for `open_table`.

    Raises:
        TableError: The table is missing, damaged, or not the one asked for.

    >>> load(rules="three-card").score("As Ks Qs")
    741
    """
    if layout is not None and layout not in LAYOUTS:
        raise ValueError(f"unknown layout {layout!r}: choose from {', '.join(LAYOUTS)}")
    if rules is None and path is None and data is None and package is None:
        rules = "standard"
    if rules == "standard" and layout == "prime":
        rules = "prime"
    table = open_table(
        rules, path, source=source, digest=digest, cache=cache, data=data, package=package
    )
    return Evaluator(open_kernel(table, layout))


class Evaluator(Scale):
    """Scores hands; the higher score wins. It can be shared between threads, and pickled."""

    score: Callable[[Cards], int]
    """The score of one hand, given as text or as a sequence of numbers or names."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        # Bound directly: a Python method in between would double the time of a call.
        self.score = kernel.score

    def score_many(
        self, cards: ArrayLike, *, threads: int = 1, out: NDArray[np.uint16] | None = None
    ) -> NDArray[np.uint16]:
        """Score each row of an (n, k) integer array. After a bad row, `out` holds zeros."""
        from .batch import as_cards, score_many

        kernel = self._kernel
        hands = as_cards(cards, kernel.check_size)
        return score_many(kernel.score_rows, kernel.check, [hands], threads, out)

    def start(self, size: int) -> State:
        """An empty hand that will have `size` cards."""
        self._kernel.check_size(operator.index(size))
        return State(self._kernel, operator.index(size))

    def best_hand(self, cards: Cards) -> tuple[int, ...]:
        """The cards that play, the most telling first. Of equal choices, the earlier cards."""
        hand = tuple(self._kernel.check(cards))
        score, width = self.score(hand), min(self._layout.hand_size, len(hand))
        if not score:
            return ()
        best = next((some for some in combinations(hand, width) if self.score(some) == score), ())
        if not best:
            raise self._layout.malformed(f"no cards of this hand make its score, {score}")
        if "playing-ranks" not in self._layout.table.description.sections:
            return tuple(sorted(best, reverse=True))
        # Where only some of the cards play, as in badugi, they are of different suits.
        choices = combinations(best, len(self._playing_ranks(score)))
        return max(self._playing(score, choices), key=lambda cards: len({c % 4 for c in cards}))
