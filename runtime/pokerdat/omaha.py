"""Score Omaha hands: exactly two hole cards with exactly three of the board."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING

from .errors import CardError
from .kernel import open_kernel
from .scale import Scale
from .sources import open_table

if TYPE_CHECKING:
    from types import ModuleType

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .cards import Cards
    from .files import Data, Place


def load_omaha(
    path: Place | None = None,
    *,
    rules: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
    data: Data | None = None,
    package: str | ModuleType | None = None,
) -> Omaha:
    """As `load`, for the table "omaha", which is the default, or "omaha-low"."""
    if rules is None and path is None and data is None:
        rules = "omaha"
    table = open_table(
        rules, path, source=source, digest=digest, cache=cache, data=data, package=package
    )
    return Omaha(open_kernel(table, "omaha"))


class Omaha(Scale):
    """Scores 4 to 6 hole cards on 3 to 5 board cards, as their best five cards would score."""

    def score(self, hole: Cards, board: Cards) -> int:
        return self._kernel.score_omaha(hole, board)

    def score_many(
        self,
        holes: ArrayLike,
        boards: ArrayLike,
        *,
        threads: int = 1,
        out: NDArray[np.uint16] | None = None,
    ) -> NDArray[np.uint16]:
        """Score each row of `holes` on the same row of `boards`."""
        from .batch import as_cards, score_many

        kernel = self._kernel
        parts = [as_cards(holes, kernel.check_size), as_cards(boards, kernel.check_board_size)]
        if len(parts[0]) != len(parts[1]):
            raise CardError(f"there are {len(parts[0])} hands but {len(parts[1])} boards")
        return score_many(kernel.score_omaha_rows, kernel.check_omaha, parts, threads, out)

    def best_hand(self, hole: Cards, board: Cards) -> tuple[int, ...]:
        """The five cards that play, the most telling first; none if no hand qualifies."""
        held, shown = map(tuple, self._kernel.check_omaha(hole, board))
        if not (score := self.score(held, shown)):
            return ()
        choices = (two + three for two in combinations(held, 2) for three in combinations(shown, 3))
        # Of choices with the same ranks, only a flush can be better than the others.
        return min(self._playing(score, choices), key=lambda cards: len({c % 4 for c in cards}) > 1)
