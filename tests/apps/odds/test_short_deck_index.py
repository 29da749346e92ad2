"""An index, and a table of hand values, over fewer than 13 ranks."""

import pickle
from itertools import combinations, permutations
from math import comb, factorial, prod

import numpy as np
import pytest

from helpers import changed, random_hands, write
from pokerdat import CardError, TableError
from pokerdat_gen.content import Content
from pokerdat_gen.tables.boards import index_facts
from pokerdat_odds import HandIndex, HandTable

SHORT = range(4, 13)
GAPPED = (0, 3, 4, 12)


def deck_of(ranks):
    return [4 * rank + suit for rank in ranks for suit in range(4)]


def class_keys(hands, rounds):
    """By brute force: the least, over all renamings of the suits, of the sorted rounds."""
    keys = []
    for suits in permutations(range(4)):
        renamed = hands // 4 * 4 + np.array(suits)[hands % 4]
        parts = np.split(renamed, np.cumsum(rounds)[:-1], axis=1)
        keys.append(np.hstack([np.sort(part) for part in parts]) @ 52 ** np.arange(sum(rounds)))
    return np.min(keys, axis=0)


@pytest.mark.parametrize(
    ("rounds", "ranks"),
    [((2,), SHORT), ((2, 1), SHORT), ((2, 3), GAPPED), ((6,), GAPPED), ((1, 2, 1), [7])],
)
def test_every_hand_against_brute_force(rounds, ranks):
    hands, deck = [()], set(deck_of(ranks))
    for size in rounds:
        hands = [hand + more for hand in hands for more in combinations(deck - set(hand), size)]
    index, hands = HandIndex(rounds, ranks=ranks), np.array(hands)
    numbers, keys = index.index(hands), class_keys(hands, rounds)
    assert len(set(keys)) == len(set(zip(keys, numbers, strict=True))) == len(index)
    assert np.array_equal(np.bincount(numbers), index.multiplicity(np.arange(len(index))))
    assert np.array_equal(class_keys(index.unindex(numbers), rounds), keys)


@pytest.mark.parametrize(("rounds", "ranks"), [((2, 3), SHORT), ((2, 3, 1, 1), range(8, 13))])
def test_every_number_comes_back_and_all_hands_are_counted(rounds, ranks):
    index = HandIndex(rounds, ranks=ranks)
    numbers = np.arange(len(index))
    assert np.array_equal(index.index(index.unindex(numbers)), numbers)
    orders = factorial(sum(rounds)) // prod(map(factorial, rounds))
    assert index.multiplicity(numbers).sum() == comb(4 * len(ranks), sum(rounds)) * orders


def test_the_numbers_keep_the_order_of_the_full_deck():
    """With one round, that follows from the numbering as the manual defines it."""
    short = HandIndex([5], ranks=SHORT)
    in_full_deck = HandIndex([5]).index(short.unindex(np.arange(len(short))))
    assert (np.diff(in_full_deck) > 0).all()


def test_a_card_outside_the_deck_is_refused_and_a_pickle_keeps_the_deck():
    index = pickle.loads(pickle.dumps(HandIndex([2], ranks=reversed(SHORT))))
    assert repr(index) == "HandIndex((2,), ranks=(4, 5, 6, 7, 8, 9, 10, 11, 12))"
    with pytest.raises(CardError, match="card 5s is not in the index's deck"):
        index.index("As5s")


@pytest.mark.parametrize("ranks", [(), [13], [-1], [4, 4, 5], [4.5], "short-deck", 9, [12]])
def test_bad_ranks(ranks):
    with pytest.raises(ValueError, match="rank|at most 4 cards"):
        HandIndex([2, 3], ranks=ranks)


@pytest.fixture(scope="module")
def rank_sums():
    index = HandIndex((2, 1), ranks=SHORT)
    values = (index.unindex(np.arange(len(index))) // 4).sum(axis=1, dtype=np.uint8)
    facts = index_facts(index) | {"scale": (1,)}
    return Content("hand-values", "sums", 1, facts, {"values": values})


def test_a_table_over_a_short_deck(rank_sums, tmp_path):
    table = HandTable(path=write(rank_sums, tmp_path / "sums.dat"))
    hands = random_hands(500, 3, deck=deck_of(SHORT))
    assert np.array_equal(table.lookup(hands), (hands // 4).sum(axis=1))
    with pytest.raises(CardError, match="2c is not in"):
        table.lookup("AsKs2c")


@pytest.mark.parametrize("ranks", [None, (), (4, 5, 6), (*SHORT, 13)])
def test_a_table_with_other_ranks_than_its_values_is_refused(rank_sums, tmp_path, ranks):
    with pytest.raises(TableError, match="not a table of hands"):
        HandTable(path=write(changed(rank_sums, facts={"ranks": ranks}), tmp_path / "sums.dat"))
