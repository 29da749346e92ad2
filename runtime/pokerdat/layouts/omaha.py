"""An Omaha table's sections and plain look-ups. docs/reference/format.md specifies them."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, Any

from ..facts import Sections

if TYPE_CHECKING:
    from numpy.typing import NDArray

HOLE_SIZES, BOARD_SIZES = (4, 5, 6), (3, 4, 5)

_COLUMNS = 91
_STEP_ROWS = 4096


class OmahaReader:
    """A board chooses rows of `scores`, which have a column for each two ranks in the hole."""

    def __init__(self, sections: Sections) -> None:
        if sections.facts.sizes != HOLE_SIZES:
            raise sections.facts.malformed("it is not for 4 to 6 hole cards")
        self.scores = sections.take_scores("omaha.scores")
        last_row = len(self.scores) // _COLUMNS - 1
        self.state_rows = sections.take("omaha.state-rows", "u16", highest=last_row)
        self.flush_rows = sections.take("omaha.flush-rows", "u16", [(1 << 13,)], last_row)
        last_state = len(self.state_rows) - 1
        self.steps = sections.take("omaha.steps", "u16", [(_STEP_ROWS, 13)], last_state)

    def read(self, hole: bytes, board: bytes) -> int:
        state, best = 0, 0
        for card in board:
            state = self.steps[13 * (state % _STEP_ROWS) + card // 4]
        for low, high in combinations(sorted(hole), 2):
            column = high // 4 * (high // 4 + 1) // 2 + low // 4
            best = max(best, self.scores[_COLUMNS * self.state_rows[state] + column])
            suited = [1 << card // 4 for card in board if card % 4 == low % 4 == high % 4]
            if len(suited) >= 3:
                best = max(best, self.scores[_COLUMNS * self.flush_rows[sum(suited)] + column])
        return best

    def read_columns(self, hole: NDArray[Any], board: NDArray[Any]) -> NDArray[Any]:
        """Here `hole[i]` and `board[i]` are the i-th card of every hand."""
        import numpy as np

        def at(section: memoryview, indexes: NDArray[Any]) -> NDArray[np.int64]:
            return np.asarray(np.asarray(section)[indexes], dtype=np.int64)

        state = np.zeros(hole.shape[1], dtype=np.int64)
        for cards in board:
            state = at(self.steps, 13 * (state % _STEP_ROWS) + (cards >> 2))
        row, best = at(self.state_rows, state), np.zeros_like(state)
        for low, high in combinations(np.sort(hole, axis=0), 2):
            column = (high >> 2) * ((high >> 2) + 1) // 2 + (low >> 2)
            best = np.maximum(best, at(self.scores, _COLUMNS * row + column))
            is_suited = (board & 3 == low & 3) & (low & 3 == high & 3)
            flush_row = at(self.flush_rows, (is_suited << (board >> 2)).sum(axis=0))
            flush = at(self.scores, _COLUMNS * flush_row + column)
            best = np.where(is_suited.sum(axis=0) >= 3, np.maximum(best, flush), best)
        return best
