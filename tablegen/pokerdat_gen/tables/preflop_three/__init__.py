"""The three-way preflop table: how every three starting hands finish, over all combos and boards.

The work is shared among the combos that have the same six ranks. Their boards are counted once
without flushes. Each suit then changes those counts, by an amount that depends only on which of
the six cards it has.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator, tablefile
from pokerdat_gen.content import Content
from pokerdat_gen.files.spool import Places
from pokerdat_gen.job import Job
from pokerdat_gen.shards import Arrays, run_shards
from pokerdat_odds import starting_hand, tablekit
from pokerdat_odds.tablekit import three_way

from .checks import check

__all__ = ["ThreeWayShards", "check", "make"]

_RANK_PAIRS = list(combinations_with_replacement(range(13), 2))
_RANK_SETS = comb(len(_RANK_PAIRS) + 2, 3)
_RANK_SETS_A_SHARD = 512
_SUITED = np.array(list(product([False, True], repeat=3)))
"""(8, 3): the ways for three hands to be suited or not."""


@dataclass(frozen=True)
class ThreeWayShards:
    """A shard is a run of sets of three pairs of ranks, with every way to suit each."""

    poker: Evaluator

    @property
    def count(self) -> int:
        return -(-_RANK_SETS // _RANK_SETS_A_SHARD)

    @property
    def identity(self) -> str:
        return self.poker.info.digest

    def compute(self, shard: int) -> Arrays:
        counts = np.stack([self._count(ranks) for ranks in _rank_sets(shard)])
        # The table seats each set of hands in ascending order.
        seats = _starting_hands(shard).argsort(axis=-1, kind="stable")
        orders = np.empty(counts.shape, np.uint32)
        for ascending in permutations(range(3)):
            rows = (seats == ascending).all(axis=-1)
            orders[rows] = counts[rows][:, np.argsort(three_way.columns_for(ascending))]
        return {"orders": orders[_exist(shard)]}

    def places(self, shard: int) -> Places:
        return three_way.rows_of(np.sort(_starting_hands(shard)[_exist(shard)], axis=-1))

    def _count(self, ranks: NDArray[np.uint8]) -> NDArray[np.int64]:
        """(8, 13): the deals that end in each order, for each way to be suited."""
        listed = ranks.tolist()
        subsets, factors = _ways_to_suit(tuple(map(listed.index, listed)))
        return factors @ tablekit.count_orders(self.poker, ranks, subsets)


def make(job: Job) -> Content:
    (standard,) = job.needed
    orders = np.zeros((three_way.SETS, len(three_way.PLACES)), np.uint32)

    def place(places: Places, computed: Arrays) -> None:
        orders[places] = computed["orders"]

    run_shards(ThreeWayShards(tablefile.evaluator(standard, "hash")), job, place)
    return Content("preflop-three", job.name, job.version, {}, {"orders": orders})


def _rank_sets(shard: int) -> NDArray[np.uint8]:
    """(n, 6): the two ranks of each of three hands."""
    start = shard * _RANK_SETS_A_SHARD
    pairs = three_way.sets_of_three()[:, :_RANK_SETS][:, start : start + _RANK_SETS_A_SHARD]
    return np.array(_RANK_PAIRS, np.uint8)[pairs.T].reshape(-1, 6)


def _exist(shard: int) -> NDArray[np.bool_]:
    """(n, 8): a pair cannot be suited."""
    ranks = _rank_sets(shard)[:, None]
    exist: NDArray[np.bool_] = ~(_SUITED & (ranks[..., ::2] == ranks[..., 1::2])).any(axis=-1)
    return exist


def _starting_hands(shard: int) -> NDArray[np.intp]:
    """(n, 8, 3), for each set of ranks and way to be suited."""
    ranks = _rank_sets(shard)[:, None]
    low, high = np.broadcast_arrays(ranks[..., ::2], ranks[..., 1::2], _SUITED)[:2]
    is_offsuit = ~_SUITED | (low == high)
    hands: NDArray[np.intp] = starting_hand(np.stack([4 * low, 4 * high + is_offsuit], axis=-1))
    return hands


@cache
def _ways_to_suit(ranks: tuple[int, ...]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The subsets of six cards that a suit can have, and the factors of their counts.

    Only the ranks' equalities matter. The factors have a row for each way to be suited: the number
    of sets of combos, and then how many of their suits have each subset.
    """
    suits = np.array(list(product(range(4), repeat=6)))
    for one, other in combinations(range(6), 2):
        if ranks[one] == ranks[other]:
            # The two cards of a pair are one combo in either order.
            differ = np.less if one // 2 == other // 2 else np.not_equal
            suits = suits[differ(suits[:, one], suits[:, other])]
    way = (suits[:, ::2] == suits[:, 1::2]) @ [4, 2, 1]
    held = (suits[:, None] == np.arange(4)[:, None]) @ (1 << np.arange(6))
    for first in range(0, 6, 2):
        if ranks[first] == ranks[first + 1]:
            # Either card of a pair changes the same boards, so only the first is counted.
            held = np.where(held >> first & 2, held ^ 3 << first, held)
    by_subset = np.zeros((len(_SUITED), 64), np.int64)
    np.add.at(by_subset, (way[:, None], held), 1)
    subsets = np.flatnonzero(by_subset.any(axis=0))
    combos = np.bincount(way, minlength=len(_SUITED))
    return subsets.astype(np.uint8), np.column_stack([combos, by_subset[:, subsets]])
