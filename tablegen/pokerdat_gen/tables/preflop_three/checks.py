"""Check the three-way table by dealing out boards, and against the heads-up table."""

import random
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from math import comb

import numpy as np
from numpy.typing import NDArray

import pokerdat
from pokerdat import Evaluator, Table
from pokerdat_gen.job import Job
from pokerdat_gen.tables.boards import CARDS
from pokerdat_gen.verify import wrong_table
from pokerdat_odds import STARTING_HANDS, preflop_matrix, starting_hand, tablekit
from pokerdat_odds.tablekit import three_way

_SAMPLE, _LARGE_SAMPLE = 4, 100
_THIRD_HANDS = comb(43, 2)
"""How many hands are left beside two hands and a board."""


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    orders = three_way.orders_in(table)
    _check_against_heads_up(table, orders)
    yield "sums: over every third hand, each two starting hands win and tie as in preflop.dat"

    poker = pokerdat.load()
    rows = random.Random(0).sample(range(three_way.SETS), _LARGE_SAMPLE if exhaustive else _SAMPLE)
    for done, row in enumerate(rows):
        job.progress("dealing out a sample", done / len(rows))
        hands = three_way.sets_of_three()[:, row].tolist()
        if (right := deal_out(poker, hands)) != orders[row].tolist():
            names = ", ".join(STARTING_HANDS[hand] for hand in hands)
            raise wrong_table(table.origin, f"it gives {names} {orders[row].tolist()}, not {right}")
    yield f"sample: {len(rows)} random sets of starting hands, on every board"


def deal_out(poker: Evaluator, hands: Sequence[int]) -> list[int]:
    """The deals in each order, by scoring every board. One combo stands for the first hand's."""
    first, *others = (CARDS[starting_hand(CARDS) == hand].tolist() for hand in hands)
    boards = tablekit.run_outs((), sorted(set(range(52)) - set(first[0])), 5)

    def scores_of(combo: list[int]) -> NDArray[np.uint16]:
        """0 on a board that has one of its cards."""
        is_free = ~np.isin(boards, combo).any(axis=1)
        scores = np.zeros(len(boards), np.uint16)
        cards = np.tile(np.array(combo, np.uint8), (int(is_free.sum()), 1))
        scores[is_free] = poker.score_many(np.hstack([cards, boards[is_free]]))
        return scores

    ours, counts = scores_of(first[0]), np.zeros(27, np.int64)
    scored = [[(combo, scores_of(combo)) for combo in combos] for combos in others]
    for (second, by_second), (third, by_third) in product(*scored):
        if len({*first[0], *second, *third}) == 6:
            scores = np.stack([ours, by_second, by_third])
            places = [(scores > own).sum(axis=0, dtype=np.uint8) for own in scores]
            codes = 9 * places[0] + 3 * places[1] + places[2]
            counts += np.bincount(codes[scores.all(axis=0)], minlength=27)
    return [len(first) * count for count in counts.reshape(3, 3, 3)[*three_way.PLACES.T].tolist()]


def _check_against_heads_up(table: Table, orders: NDArray[np.uint32]) -> None:
    hands, size = three_way.sets_of_three().astype(np.intp), len(STARTING_HANDS)
    # (wins, deals) of the first of three seats against the second, which are whole in float64.
    found = np.zeros((2, size * size))
    for seats in permutations(range(3)):
        # Equal hands in exchanged seats are the same deals, so those count once.
        is_new = np.ones(three_way.SETS, bool)
        for one, other in [(0, 1), (0, 2), (1, 2)]:
            is_new &= (hands[seats[one]] != hands[seats[other]]) | (seats[one] < seats[other])
        beats = three_way.PLACES[:, seats[0]] < three_way.PLACES[:, seats[1]]
        for sums, columns in zip(found, [beats, np.ones_like(beats)], strict=True):
            counts = orders[:, columns].sum(axis=1) * is_new
            sums += np.bincount(hands[seats[0]] * size + hands[seats[1]], counts, size * size)

    by_hand = (starting_hand(CARDS)[:, None] == np.arange(size)).astype(np.int64)
    wins = by_hand.T @ tablekit.preflop_wins(pokerdat.open_table("preflop")) @ by_hand
    right = _THIRD_HANDS * np.stack([wins, preflop_matrix().deals])
    for _, hero, villain in np.argwhere(found.reshape(right.shape) != right)[:1].tolist():
        names = f"{STARTING_HANDS[hero]} against {STARTING_HANDS[villain]}"
        raise wrong_table(table.origin, f"its sums for {names} differ from those of preflop.dat")
