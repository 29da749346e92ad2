"""What the generator needs of this package: its C loops, and its readers of tables.

A *combo* is a two-card hand by its row of `COMBOS`. Only the C loops check their arguments.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator, Table
from pokerdat_odds import _native

from .combos import COMBOS, Hands, Numbers, compatible, suit_renamings, three_way
from .combos.boards import compare_pairwise, points_by_boards, run_outs, score_rows
from .combos.preflop import Preflop
from .indexing.hand_index import MAX_SUBSET_CARDS, values_by_subset
from .indexing.hand_tables import read_index

__all__ = [
    "MAX_SUBSET_CARDS",
    "compatible",
    "count_orders",
    "count_wins",
    "group_shares",
    "nearest_centres",
    "omaha_points",
    "points_by_boards",
    "preflop_wins",
    "read_index",
    "run_outs",
    "suit_renamings",
    "three_way",
    "values_by_subset",
]

_GROUPS = 8
# The C loop's number for each order of three hands: see native/three_way.h.
_PAIRWISE = 1 + np.sign(three_way.PLACES[:, [1, 2, 2]] - three_way.PLACES[:, [0, 0, 1]])
_OUTCOMES = _PAIRWISE @ np.array([9, 3, 1])


def preflop_wins(table: Table) -> NDArray[np.int32]:
    """[a, b]: the boards on which combo a beats combo b, as the odds read them from the table."""
    return Preflop(table).wins


def count_wins(poker: Evaluator, heroes: Numbers, boards: Hands) -> NDArray[np.uint16]:
    """(heroes, 1326): on how many of at most 65,535 boards each hero beats each combo.

    A board counts if neither hand shares a card with it. Hands that share one are compared too.
    """
    rows = score_rows(poker.capsule, np.arange(COMBOS), boards)
    wins: NDArray[np.uint16] = compare_pairwise(rows.take(heroes, axis=1), rows)[0]
    return wins


def count_orders(
    poker: Evaluator, ranks: NDArray[np.uint8], subsets: NDArray[np.uint8]
) -> NDArray[np.int32]:
    """(1 + subsets, 13): the boards on which three hands with these six ranks finish in each order.

    The first row ignores flushes. Each other is the change that the flushes of one suit make, if
    that suit has the cards at the set bits of a subset.
    """
    counts: NDArray[np.int32] = np.zeros((1 + len(subsets), 27), np.int32)
    _native.count_outcomes(high=poker.capsule, ranks=ranks, subsets=subsets, counts=counts)
    return counts[:, _OUTCOMES]


def omaha_points(
    hands: NDArray[np.uint8], stock: NDArray[np.uint8], pair_scores: NDArray[np.uint16]
) -> NDArray[np.int32]:
    """On one board, for each hand: 2 for each hand of other cards that it beats, and 1 for a tie.

    Cards that the board cannot tell apart are of one *kind*, of which there are at most 26.

    Args:
        hands: (n, 4): every multiset of kinds, each in ascending order. One that the stock cannot
            make gets 0.
        stock: How many cards of each kind are off the board.
        pair_scores: (kinds, kinds): the best score of two such cards with three of the board.
    """
    points = np.empty(len(hands), dtype=np.int32)
    _native.omaha_points(stock=stock, pair_scores=pair_scores, hands=hands, points=points)
    return points


def nearest_centres(
    points: NDArray[Any], centres: NDArray[Any], histograms: NDArray[np.uint8] | None = None
) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]:
    """For each point, the number of the first of the nearest centres, and the distance to it.

    Args:
        points: Contiguous rows. Rows of 50 bytes are compared by the sum of their gaps, and rows
            of 8 bytes by the sum of the squares of their gaps.
        centres: 1 to 65,536 rows of the same form.
        histograms: Rows of 50 bytes. If given, a point is a row of their 16-bit numbers, and
            stands for those histograms one after another.

    Raises:
        ValueError: An array is of no such form.

    >>> points = np.array([[9] * 8, [2] * 8], np.uint8)
    >>> [found.tolist() for found in nearest_centres(points, np.array([[0] * 8], np.uint8))]
    [[0, 0], [648, 32]]
    """
    if points.ndim != 2 or points.shape[1:] != centres.shape[1:]:
        raise ValueError(f"points of {points.shape} and centres of {centres.shape} do not fit")
    numbers = np.empty(len(points), np.uint16)
    distances = np.empty(len(points), np.uint32)
    arrays = {"points": points, "centres": centres, "numbers": numbers, "distances": distances}
    if histograms is not None:
        _native.nearest_sequences(steps=points.shape[1], histograms=histograms, **arrays)
    elif points.shape[1] == _GROUPS:
        _native.nearest_shares(**arrays)
    else:
        _native.nearest_histograms(**arrays)
    return numbers, distances


def group_shares(
    scores: NDArray[np.uint16], groups: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    """Each combo's showdown against eight groups of the combos that it leaves unblocked.

    Args:
        scores: (boards, 1326), as from `Evaluator.score_boards`.
        groups: Each combo's, from 0 to 7.

    Returns:
        (boards, 1326, 8) shares of the pot, to the nearest 1/255, and 128 where a group has no
        combo left. And (boards, 1326) points: 2 for each combo beaten and 1 for each tied. Both
        are 0 for a combo whose score is 0.

    Raises:
        ValueError: An array is of no such form.

    >>> import pokerdat
    >>> scores = pokerdat.load().score_boards([pokerdat.parse_cards("Qs Js Ts 2c 2d")])
    >>> shares, points = group_shares(scores, np.zeros(1326, np.uint8))
    >>> int(shares.max()), int(points.max())
    (255, 1980)
    """
    shares = np.zeros((*scores.shape, _GROUPS), np.uint8)
    points = np.zeros(scores.shape, np.uint16)
    _native.group_shares(scores=scores, groups=groups, shares=shares, points=points)
    return shares, points
