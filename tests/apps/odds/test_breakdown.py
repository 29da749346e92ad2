"""A range on a board, against a classifier that looks at one hand and uses no table."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from pokerdat import CardError, format_cards, parse_cards
from pokerdat_odds import Range, RangeError, breakdown, equity
from pokerdat_odds.ranges.breakdown import MADE_HANDS

BOARDS = [
    "Kh7h2c",
    "9h8d2c",
    "KsKh2c",
    "7s7h7d",
    "AhKhQh",
    "5c4d3h",
    "As2d2h",
    "Ks7h2c2d",
    "KsKh7c7d",
    "9s9h9d9c",
    "8s8h8d3c",
    "9h8h7h6h",
    "AsKdQcJh",
    "Th9h4c3c",
    "9h8d7c6s5h",
    "Ah9h7h4h2h",
    "KsKhKd7c7s",
    "7s7h7dKcKs",
    "KsKh7c7d9h",
    "9s9h9d9cKh",
    "AsAh8c5d3h",
    "9h8h7h6h5h",
    "Ks7h2c2d7c",
    "Qs8h8c4d2h",
    "6s6h6dKc2s",
]


def straight_top(ranks):
    ranks = {*ranks, *([-1] if 12 in ranks else [])}
    return max((top for top in ranks if all(top - n in ranks for n in range(5))), default=0)


def best_five(cards):
    """Its category from 0 to 8, and the ranks that matter: those of no kicker."""

    def value(five):
        counts = Counter(card // 4 for card in five)
        ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
        shape = tuple(count for count in sorted(counts.values(), reverse=True) if count > 1)
        is_flush = len(five) == 5 and len({card % 4 for card in five}) == 1
        if top := straight_top(counts):
            return 8 if is_flush else 4, [top]
        if is_flush:
            return 5, ranks
        category = {(): 0, (2,): 1, (2, 2): 2, (3,): 3, (3, 2): 6, (4,): 7}[shape]
        return category, ranks[: len(shape)]

    return max(map(value, combinations(cards, min(5, len(cards)))))


def made_hand(hole, board):
    (category, playing), alone = best_five(hole + board), best_five(board)
    held, shown = [card // 4 for card in hole], sorted({card // 4 for card in board})[::-1]
    if (category, playing) == alone:
        return "ace high" if 12 in held and category in (0, 1, 2, 3, 7) else "nothing"
    if category == 3:
        return "set" if held[0] == held[1] else "trips"
    if category > 3:
        return ["straight", "flush", "full house", "quads", "straight flush"][category - 4]
    ours = [rank for rank in playing if rank in held]
    if len(ours) == 2:
        return "two pair"
    above = sum(rank > ours[0] for rank in shown)
    names = ["top pair", "second pair"] if ours[0] in shown else ["overpair", "underpair"]
    return names[above] if above < 2 else "weak pair"


def classes_of(hole, board):
    made = made_hand(hole, board)
    if len(board) == 5:
        return {made}
    held, shown = [card // 4 for card in hole], [card // 4 for card in board]
    longest = max(sum(card % 4 == own % 4 for card in hole + board) for own in hole)
    outs = sum(straight_top([*held, *shown, r]) > straight_top([*shown, r]) for r in range(13))
    outs *= best_five(hole + board)[0] < 4
    tests = {
        made: True,
        "flush draw": longest == 4,
        "backdoor flush draw": longest == 3 == len(board),
        "open-ended": outs > 1,
        "gutshot": outs == 1,
        "overcards": made in ("ace high", "nothing") and min(held) > max(shown),
    }
    return {name for name in tests if tests[name]}


def compare(board, hands):
    parts = breakdown(hands, board)
    for name, _ in hands.items():
        if not set(hole := parse_cards(name)) & set(board):
            found = {part for part in parts if hole in parts[part]}
            assert found == classes_of(hole, board), (name, format_cards(board))


def some_hands(random, count):
    return Range(random.random(1326) < count / 1326)


@pytest.mark.parametrize("board", BOARDS)
def test_against_a_plain_classifier(board):
    compare(
        parse_cards(board), some_hands(np.random.default_rng(list(board.encode())), 130) | "22+"
    )


@pytest.mark.slow
def test_every_hand_and_random_boards():
    random = np.random.default_rng(1)
    for board in BOARDS:
        compare(parse_cards(board), Range("random"))
    for _ in range(40):
        cards = random.permutation(random.choice([20, 52]))[: random.integers(3, 6)]
        compare(tuple(cards.tolist()), some_hands(random, 100))


def test_the_reference_counts():
    parts = breakdown("random", "Kh7h2c")
    names = ["set", "two pair", "overpair", "top pair", "flush draw"]
    assert [len(parts[name]) for name in names] == [9, 27, 6, 120, 55]
    parts = breakdown("random", "9h8d2c")
    assert (len(parts["open-ended"]), len(parts["gutshot"])) == (48, 96)
    assert len(breakdown("43", "KsKh2c")["nothing"]) == 16


def test_the_made_hands_part_the_live_range_with_its_weights():
    hands = Range(np.random.default_rng(2).random(1326))
    parts = breakdown(hands, "Kh7h2c", dead="As")
    live = hands - "Kh*,7h*,2c*,As*"
    np.testing.assert_array_equal(sum(parts[name].weights for name in MADE_HANDS), live.weights)
    assert equity([parts["top pair"], parts["set"]], "Kh7h2c").equity[0] < 0.1
    with pytest.raises(RangeError, match="player 1: the range is empty"):
        equity([parts["quads"], "AA"], "Kh7h2c")


def test_short_deck_has_its_own_straights():
    parts = breakdown("random", "7h8d9c", game="short-deck")
    assert "A6" in parts["straight"]
    assert "AK" in parts["gutshot"]
    assert sum(len(parts[name]) for name in MADE_HANDS) == 33 * 32 // 2


def test_bad_input_is_refused():
    for board in ("", "KhQh", "Kh7h2c3c4c5c", "KhKh2c"):
        with pytest.raises(CardError):
            breakdown("AA", board)
    with pytest.raises(RangeError, match="two hole cards"):
        breakdown("AA", "Kh7h2c", game="omaha")
