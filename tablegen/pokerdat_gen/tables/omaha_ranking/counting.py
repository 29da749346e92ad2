"""Count what four cards win against every other four, on every board, in whole numbers.

First all boards are judged as if there were no flushes. Only ranks matter then, so that is exact
and quick. Then come the boards with three or more of a suit, and what flushes change on them. They
are most of the work, so one in every STRIDE is counted and stands for its neighbours too.

A *point* is half a pot. A *kind* is a rank, or on a board with flushes a rank + 13 for their suit.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator
from pokerdat_gen.progress import Progress
from pokerdat_odds import tablekit

Array = NDArray[Any]
Ranks = tuple[int, ...]

DEALS = comb(48, 5) * comb(43, 4)
"""The boards and opposing hands that one hand can meet."""

# It shares no factor with the 91 or 13 ways to choose the other ranks, so those come evenly.
STRIDE = 23

_CHOOSE = np.array([[comb(n, k) for k in range(6)] for n in range(5)], dtype=np.int64)
_TRIPLES = {size: np.array([*combinations(range(size), 3)]).T for size in (3, 4, 5)}


class _Hands:
    """Every hand of four kinds, given how many cards the deck has of each kind."""

    def __init__(self, deck: list[int]) -> None:
        kinds = np.array([*combinations_with_replacement(range(len(deck)), 4)], dtype=np.uint8)
        held = (kinds == np.arange(len(deck))[:, None, None]).sum(axis=2)
        left = np.array(deck)[:, None] - held
        is_possible = (left >= 0).all(axis=0)
        self.kinds, self._deck = kinds[is_possible], deck
        # By kind, number of cards and hand: the ways to deal those cards beside the hand.
        self._ways = np.ascontiguousarray(_CHOOSE[left[:, is_possible]].transpose(0, 2, 1))
        self._keys = _keys(self.kinds)

    def places(self, kinds: Array) -> Array:
        return self._keys.searchsorted(_keys(np.sort(kinds, axis=1)))

    def points(self, board: Ranks, pair_scores: Array) -> Array:
        stock = np.array(self._deck) - np.bincount(board, minlength=len(self._deck))
        return tablekit.omaha_points(self.kinds, stock.astype(np.uint8), pair_scores)

    def boards_beside(self, board: Ranks) -> Array:
        """For each hand, how many boards of these kinds leave its cards free."""
        ways = np.ones(len(self.kinds), dtype=np.int64)
        for kind in set(board):
            ways *= self._ways[kind, board.count(kind)]
        return ways


class _FiveCards:
    """The score of any five ranks, in any order: in mixed suits, and in one. 0 if impossible."""

    def __init__(self, poker: Evaluator) -> None:
        ranks = np.sort(np.indices((13,) * 5, dtype=np.uint8).reshape(5, -1).T, axis=1)
        mixed, suited = np.zeros((2, len(ranks)), dtype=np.uint16)
        is_possible = ranks[:, 0] != ranks[:, 4]
        mixed_suits = np.array([0, 1, 2, 3, 0], dtype=np.uint8)
        mixed[is_possible] = poker.score_many(4 * ranks[is_possible] + mixed_suits)
        is_distinct = (np.diff(ranks) > 0).all(axis=1)
        suited[is_distinct] = poker.score_many(4 * ranks[is_distinct])
        self._mixed, self._suited = mixed.reshape((13,) * 5), suited.reshape((13,) * 5)

    def plain(self, board: Ranks) -> Array:
        """(13, 13): the best that two ranks make with three of the board."""
        return self._best(self._mixed, board)

    def with_flushes(self, suited: Ranks, others: Ranks) -> Array:
        """(26, 26): the same by kinds."""
        scores = np.tile(self.plain(suited + others), (2, 2))
        scores[13:, 13:] = np.maximum(scores[13:, 13:], self._best(self._suited, suited))
        return scores

    @staticmethod
    def _best(scores: Array, board: Ranks) -> Array:
        best: Array = scores[*np.array(board)[_TRIPLES[len(board)]]].max(axis=0)
        return best


def points_of(hands: Array, poker: Evaluator, progress: Progress, stride: int = STRIDE) -> Array:
    """For each row of four cards, over all its DEALS. With a stride of 1 it is exact."""
    scores = _FiveCards(poker)
    by_ranks, by_kinds = _Hands([4] * 13), _Hands([3] * 13 + [1] * 13)

    multisets = combinations_with_replacement(range(13), 5)
    boards: list[Ranks] = [ranks for ranks in multisets if len(set(ranks)) > 1]
    plain_points: dict[Ranks, Array] = {}
    plain_sums = np.zeros(len(by_ranks.kinds), dtype=np.int64)
    for done, board in enumerate(boards):
        progress("boards by their ranks", done / len(boards))
        plain_points[board] = by_ranks.points(board, scores.plain(board))
        plain_sums += by_ranks.boards_beside(board) * plain_points[board]

    flush_boards = list(_flush_boards())[stride // 2 :: stride]
    without_suits = by_ranks.places(by_kinds.kinds % 13)
    changes = np.zeros(len(by_kinds.kinds), dtype=np.int64)
    for done, (suited, others) in enumerate(flush_boards):
        progress("boards with flushes", done / len(flush_boards))
        board = (*others, *(rank + 13 for rank in suited))
        points = by_kinds.points(board, scores.with_flushes(suited, others))
        points -= plain_points[tuple(sorted(suited + others))].take(without_suits)
        changes += by_kinds.boards_beside(board) * points

    total: Array = plain_sums[by_ranks.places(hands // 4)]
    for suit in range(4):
        total += stride * changes[by_kinds.places(hands // 4 + 13 * (hands % 4 == suit))]
    return total


def _flush_boards() -> Iterator[tuple[Ranks, Ranks]]:
    """The ranks in the suit, and the others."""
    for count in (3, 4, 5):
        for suited in combinations(range(13), count):
            for others in combinations_with_replacement(range(13), 5 - count):
                yield suited, others


def _keys(kinds: Array) -> Array:
    """They rise as `combinations_with_replacement` lists the rows."""
    keys: Array = kinds.astype(np.int64) @ 26 ** np.arange(3, -1, -1)
    return keys
