"""Find the deals and run-outs that are equivalent, so that only one of each is scored."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pokerdat_odds.combos import CARDS, RENAMINGS, Hands, Numbers, boards, within

from .spot import Spot

Keys = NDArray[np.int64]

_DECK = np.arange(52, dtype=np.int64)
IDENTITY: Keys = RENAMINGS[:1]
_RANK_PAIRS = CARDS[:, 0] // 4 * 13 + CARDS[:, 1].astype(np.intp) // 4
# With fewer boards than this, grouping takes longer than it saves.
_FEWEST_RUN_OUTS = 200


def suit_symmetries(spot: Spot) -> Keys:
    """(n, 52): each renaming of suits that leaves the spot unchanged, as a map of the cards.

    The identity is the first.
    """
    if spot.game.own:
        return IDENTITY
    known = [spot.board, spot.dead, *(seat.known for seat in spot.seats)]
    renamings = RENAMINGS
    for cards in filter(None, known):
        masks = (1 << renamings[:, cards]).sum(axis=1)
        renamings = renamings[masks == masks[0]]
    for hands, weights in spot.ranges.values():
        if len(renamings) > 1:
            masks = (1 << renamings)[:, hands.T].sum(axis=1)
            order = masks.argsort(axis=1)
            masks, weights = np.take_along_axis(masks, order, axis=1), weights[order]
            renamings = renamings[((masks == masks[0]) & (weights == weights[0])).all(axis=1)]
    return renamings


def distinct_run_outs(spot: Spot) -> tuple[Hands, Numbers]:
    """One board of each group and the group's size, with equal sizes adjacent.

    Two boards are equivalent if a permutation of the unseen cards maps one to the other, and
    preserves every weight and score. It also permutes the hands, so only sums over a whole range
    are equal.
    """
    every = boards.run_outs(spot.board, spot.unseen, spot.board_size)
    if len(every) < _FEWEST_RUN_OUTS:
        return every, np.ones(len(every), dtype=np.intp)
    to_come = every[:, len(spot.board) :].T
    if _is_blind_to_suits(spot):
        keys = _keys_but_for_idle_suits(every, to_come)
    else:
        bits = 1 << suit_symmetries(spot)
        if len(bits) == 1:
            return every, np.ones(len(every), dtype=np.intp)
        keys = reduce(np.minimum, (bit_of[to_come].sum(axis=0) for bit_of in bits))
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    order = np.lexsort((firsts, counts))
    return every.take(firsts[order], axis=0), counts[order]


def runs_of(counts: Numbers) -> Iterator[tuple[slice, int]]:
    """Each stretch of equal counts, and that count."""
    changes = np.flatnonzero(counts[1:] != counts[:-1]) + 1
    for start, end in pairwise([0, *changes.tolist(), len(counts)]):
        yield slice(start, end), int(counts[start])


def _is_blind_to_suits(spot: Spot) -> bool:
    """Whether each range's weights depend on ranks alone. A seat without a range draws evenly."""
    free = np.flatnonzero(within(spot.unseen))
    by_ranks = np.zeros(13 * 13)
    for player in spot.ranges:
        weights = spot.combo_weights[player][free]
        by_ranks[_RANK_PAIRS[free]] = weights
        if (by_ranks[_RANK_PAIRS[free]] != weights).any():
            return False
    return True


def _keys_but_for_idle_suits(every: Hands, to_come: Hands) -> Keys:
    """A key of the new ranks, and of those in the flush suit, if the board has three of a suit."""
    # Packed counters: `by_suit` has 4 bits for each suit, and `keys` 3 bits for each rank to come.
    by_suit = (1 << 4 * (_DECK % 4))[every.T].sum(axis=0)
    keys: Keys = (1 << 3 * (_DECK // 4))[to_come].sum(axis=0)
    for suit in range(4):
        has_flushes = np.flatnonzero(by_suit >> 4 * suit & 15 >= 3)
        if not len(has_flushes):
            continue
        rank_bits = np.where(suit == _DECK % 4, 1 << _DECK // 4, 0)
        suited_ranks = rank_bits[to_come[:, has_flushes]].sum(axis=0)
        keys[has_flushes] += (suited_ranks * 8 + suit + 1) << 3 * 13
    return keys
