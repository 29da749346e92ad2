"""Count the boards on which one starting hand beats another, in NumPy and in integers.

First count as if there were no flushes, by the ranks of the board. Then, for each suit, correct the
boards with three or more cards of it; no board has two such suits. That correction depends only on
each hand's *type*: its ranks, and which of its cards are in the suit.
"""

from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator
from pokerdat_gen.progress import Progress

Array = NDArray[Any]

_CHOOSE = np.array([[comb(n, k) for k in range(6)] for n in range(5)], dtype=np.int16)
# This divides the number of sets of three, four and five ranks, and a byte can count that far.
_RUN = 143


def _multisets(size: int) -> Array:
    rows = list(combinations_with_replacement(range(13), size))
    return np.array(rows, dtype=np.intp).reshape(len(rows), size)


def _counts(ranks: Array) -> Array:
    counts: Array = (ranks[..., None] == np.arange(13)).sum(axis=-2)
    return counts


def _ways(left: Array, wanted: Array) -> Array:
    """(rows of `left`, rows of `wanted`): the ways to take so many of so many of each rank."""
    ways = np.ones((len(left), len(wanted)), dtype=np.int16)
    for rank in range(13):
        ways *= _CHOOSE[:, wanted[:, rank]][np.maximum(left[:, rank], 0)]
    return ways


class Wins:
    def __init__(self, poker: Evaluator, progress: Progress) -> None:
        self._poker = poker
        self._holes, self._boards = _multisets(2), _multisets(5)
        self._hole_numbers = np.zeros((13, 13), dtype=np.intp)
        low, high = self._holes.T
        self._hole_numbers[low, high] = self._hole_numbers[high, low] = np.arange(len(low))
        self._rank_scores = self._score_ranks()
        self._by_ranks = self._count_by_ranks()

        # A type is 4 * hole, plus 1 if its lower rank is in the suit, plus 2 if its higher is.
        self._corrections = np.zeros((4 * len(low), 4 * len(low)), dtype=np.int32)
        for suited in (3, 4, 5):
            progress("correcting for flushes", (suited - 3) / 3)
            self._correct(suited)

    def count(self, heroes: Array, villains: Array) -> Array:
        """Take (n, 2) cards of each, the higher card first."""
        holes = [self._hole_numbers[c[:, 0] // 4, c[:, 1] // 4] for c in (heroes, villains)]
        wins: Array = self._by_ranks[holes[0], holes[1]]
        for suit in range(4):
            ours, theirs = (
                4 * hole + (cards % 4 == suit) @ [2, 1]
                for hole, cards in zip(holes, (heroes, villains), strict=True)
            )
            wins += self._corrections[ours, theirs]
        return wins

    def _score_ranks(self) -> Array:
        """(holes, boards), with no flush. Five of a rank never happen, and get 0."""
        shape = len(self._holes), len(self._boards)
        parts = [self._holes[:, None], self._boards[None]]
        wide = [np.broadcast_to(part.astype(np.uint8), (*shape, part.shape[2])) for part in parts]
        ranks = np.sort(np.concatenate(wide, axis=2))
        is_legal = (ranks[..., 4:] != ranks[..., :3]).all(axis=2)
        scores = np.zeros(shape, dtype=np.int16)
        # Dealing the suits round in turn keeps equal ranks apart, and makes no flush.
        scores[is_legal] = self._poker.score_many(
            4 * ranks[is_legal] + np.arange(7, dtype="u1") % 4
        )
        return scores

    def _count_by_ranks(self) -> Array:
        held, wanted, scores = _counts(self._holes), _counts(self._boards), self._rank_scores
        return np.array(
            [
                (_ways(4 - ours - held, wanted) * (our_scores > scores)).sum(axis=1)
                for ours, our_scores in zip(held, scores, strict=True)
            ]
        )

    def _score_flushes(self) -> Array:
        """By rank mask; 0 where there are too few cards."""
        scores = np.zeros(1 << 13, dtype=np.int16)
        for size in (5, 6, 7):
            ranks = np.array(list(combinations(range(13), size)))
            scores[(1 << ranks).sum(axis=1)] = self._poker.score_many(4 * ranks)
        return scores

    def _correct(self, suited: int) -> None:
        """Add the correction for the boards with just so many cards of the suit."""
        ranks = self._holes.repeat(4, axis=0)
        in_suit = (np.arange(len(ranks))[:, None] >> np.arange(2) & 1).astype(bool)
        masks = np.bitwise_or.reduce(in_suit << ranks, axis=1)
        off_suit = _counts(np.where(in_suit, -1, ranks))

        sets, others = np.array(list(combinations(range(13), suited))), _multisets(5 - suited)
        set_masks = (1 << sets).sum(axis=1)[:, None]
        board_keys = (6**self._boards).sum(axis=1)
        order = np.argsort(board_keys)
        keys = (6**sets).sum(axis=1)[:, None] + (6**others).sum(axis=1)
        boards = order[np.searchsorted(board_keys, keys, sorter=order)]

        # Scores are (sets, others, types), first without flushes and then with.
        plain = self._rank_scores.T[boards].repeat(4, axis=2)
        flushes = self._score_flushes()[set_masks | masks][:, None]
        both = np.stack([plain, np.maximum(plain, flushes)])
        is_blocked = (set_masks & masks != 0)[:, None]
        heroes, villains = np.where(is_blocked, -1, both), np.where(is_blocked, 2**15 - 1, both)

        has_flush = np.bitwise_count(masks) + suited >= 5
        with_flush = np.compress(has_flush, villains, axis=3)
        for hero in range(len(ranks)):
            met, scores = (slice(None), villains) if has_flush[hero] else (has_flush, with_flush)
            beats = (heroes[..., hero, None] > scores).view(np.uint8)
            runs = beats.reshape(2, -1, _RUN, *beats.shape[2:]).sum(axis=2, dtype=np.uint8)
            before, after = runs.sum(axis=1, dtype=np.int32)
            ways = _ways(3 - off_suit[hero] - off_suit[met], _counts(others))
            self._corrections[hero, met] += ((after - before).T * ways).sum(axis=1)
