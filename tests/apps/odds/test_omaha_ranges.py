import pickle
from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest

import pokerdat
from brute_force import assert_near, assert_same, every_deal
from helpers import ROOT
from pokerdat import CardError, format_cards, parse_cards
from pokerdat_odds import OmahaRange, Range, RangeError, equity


@pytest.mark.parametrize(
    ("text", "hands", "weight"),
    [
        ("AA**", 6961, 6961),
        ("aaXx", 6961, 6961),
        ("AAKK", 36, 36),
        ("AAKKds", 6, 6),
        ("AA**ds", 864, 864),
        ("****ds", 36_504, 36_504),
        ("****r", 28_561, 28_561),
        ("****ss", 205_660, 205_660),
        ("random", 270_725, 270_725),
        ("100%", 270_725, 270_725),
        ("AA(2A)", 12, 12),
        ("(AK)(AK), (AKQJ)", 10, 10),
        ("AsAh**", 1225, 1225),
        ("AsAhKsKh:0.5 A♠10♠9♦8♦", 2, 1.5),
        ("AAKK:50%; AAKKds@25\n# a note\nAsAhKsKh:0", 35, 16.25),
        ("AsAhKsKh:0, AAKK", 36, 36),
        ("AAKK, AAKKds:0, AAKK", 36, 36),
        ("AAKK, AA(2A)", 48, 48),
        ("monker: AAA2@50,AA(2A)@100", 16, 14),
        ("AAA2\r\n0.5;-120.0\r\nAA(2A)\r\n1.0;30\r\n", 16, 14),
        ('hand,weight\n"AAKK","0.5"\nQQJJ,1\n', 72, 54),
        ("AAKK\t0.5\nQQJJ\t1\n", 72, 54),
        ("AAKK 0.5\nQQJJ 1\n", 72, 54),
        ("AAKK,50%\nQQJJ,100%", 72, 54),
        ("My opens\nweight;hand;note\n0,5;AAKK;x\n1;9876;y\n", 292, 274),
        ("hand,weight\nAAKK,50\n(AK)(QJ),100", 48, 30),
        ("AAKK,9876\nQQJJ,8765", 584, 584),
        ("9876\n8765", 512, 512),
        ("hand\nAAKK\nQQJJ", 72, 72),
        ("AAKK:1,9876", 292, 292),
    ],
)
def test_sizes(text, hands, weight):
    found = OmahaRange(text)
    assert (len(found), found.weights.sum()) == (hands, weight)


def test_a_weight_in_monkers_file_may_have_no_value():
    hands = OmahaRange.from_file(ROOT / "tests/fixtures/ranges/monker-omaha.rng")
    assert (len(hands), hands.weights.sum()) == (18, 12)
    assert OmahaRange("AA(2A)\n0.5\nAAKK\n1") == hands == OmahaRange("AA(2A):0.5, AAKKr")
    assert OmahaRange("monker:\nAAKK\n1") == OmahaRange("AAKKr")


def fits(hand, places, suffix, groups):
    """By trying the cards in every order."""
    suited = sum(count > 1 for count in Counter(card % 4 for card in hand).values())
    if suffix and suffix != ["r", "ss", "ds"][suited]:
        return False
    for cards in permutations(hand):
        names = format_cards(cards).split()
        if all(
            name.startswith(place.strip("*")) for name, place in zip(names, places, strict=True)
        ):
            pairs = combinations(zip(cards, groups or (), strict=False), 2)
            if all((a % 4 == b % 4) == (one == other) for (a, one), (b, other) in pairs):
                return True
    return False


@pytest.mark.parametrize(
    ("text", "places", "suffix", "groups"),
    [
        ("AK**ss", "A K * *", "ss", None),
        ("K*Kxr", "K K * *", "r", None),
        ("AhAK*ds", "Ah A K *", "ds", None),
        ("KdKQQ", "Kd K Q Q", "", None),
        ("(A*)K*", "A * K *", "", [0, 0, 1, 2]),
        ("(AK)(Q*)", "A K Q *", "", [0, 0, 1, 1]),
        ("K(AK*)", "K A K *", "", [0, 1, 1, 1]),
        ("(KA)QK", "K A Q K", "", [0, 0, 1, 2]),
    ],
)
def test_patterns_against_a_plain_matcher(text, places, suffix, groups):
    hands, count = OmahaRange(text), 0
    for hand in combinations([0, 1, *range(40, 52)], 4):
        assert (hand in hands) == fits(hand, places.split(), suffix, groups), format_cards(hand)
        count += hand in hands
    assert count


def test_shares_follow_the_ranking():
    best, next_best = OmahaRange("15%"), OmahaRange("15%-30%")
    assert abs(len(best) - 0.15 * 270_725) <= 12
    assert not best & next_best
    assert best | next_best == OmahaRange("top 30%")
    assert "AATTds" in OmahaRange("0.01%")
    assert "2222" in OmahaRange("99.99%-100%")


def test_a_range_reads_back_from_its_text_and_its_pickle():
    for text in ("AA**ds:0.3,KKQ*,2345r,(QJT)9@10,AsAh2c2d:0.7", "1%", "****:0.5"):
        hands = OmahaRange(text)
        assert OmahaRange(str(hands)) == hands == pickle.loads(pickle.dumps(hands))
    assert dict(OmahaRange("KhAsAhKs:0.5").items()) == {"AsAhKsKh": 0.5}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("AA", "4 cards, not 2"),
        ("AAKKQ", "not understood"),
        ("AAKK+", "not understood"),
        ("(AA)KK", "ranks must differ"),
        ("(AK)(QJ)T", "4 cards, not 5"),
        ("AAAKds", "no hand has"),
        ("AsAs**", "repeated card"),
        ("AKQJs", "write AKQJss or AKQJds; for the second, write JsAKQ"),
        ("AAKK:2", "a weight runs"),
        ("AAKK:0", "empty"),
        ("AAKK 50%", "AAKK:50%"),
        ("50% AAKK", "AAKK:50%"),
        ("AAKK,50%,QQJJ,25%", "AAKK:50%"),
        ("AAKK\n50%\nQQJJ\n25%", "AAKK:50%"),
        ("hand,weight\nAAKK,\nQQJJ,0.5", "no weight"),
        ("AAKK,0.5", "after a colon"),
        ("AAKK@12,5%", "decimal comma"),
        ("AAKK:1,5%", "decimal comma"),
        ("AAKK:0,5%", "decimal comma"),
        ("AAKK:0,2345", "decimal comma"),
        ("AAA2@50,AA(2A)", "MonkerSolver"),
        ("AAKK\n1\nQQJJ\n0.5", "MonkerSolver"),
        ("101%", "must rise"),
        ("", "empty"),
    ],
)
def test_what_is_unclear_is_refused(text, words):
    with pytest.raises(RangeError, match=words):
        OmahaRange(text)


def listed(text):
    return [(parse_cards(name), weight) for name, weight in OmahaRange(text).items()]


def score(evaluator, hand, boards):
    return evaluator.score_many(np.tile(hand, (len(boards), 1)), boards)


@pytest.mark.parametrize("game", ["omaha", "omaha-hilo"])
@pytest.mark.parametrize(
    ("players", "board"),
    [
        (["AAKKds,(A2)(A3):0.3", "(A2)(34),QsJsTh9h:0.5"], "Ks5h7h"),
        (["AAKKds", "(A2)(A3)", "(8765),KdKc2d2c:0.1"], "4s5h7hQd"),
    ],
)
def test_equity_against_every_deal(native, game, players, board):
    low = pokerdat.load_omaha(rules="omaha-low") if game == "omaha-hilo" else None
    shown = parse_cards(board)
    deck, high = set(range(52)) - set(shown), pokerdat.load_omaha()
    right = every_deal(list(map(listed, players)), shown, deck, high, low, score=score)
    assert_same(equity(players, board, game=game), right)
    assert_near(equity(players, board, game=game, trials=60_000, seed=1), right.equity)


def test_wide_ranges_are_sampled_fairly(native):
    players, board = [OmahaRange("AA**ds"), "AK**ds:0.2,KK**r", "QsJsTh9h"], "Ks5h7h2c3d"
    exact = equity(players, board, game="omaha")
    assert exact.exact
    assert_near(equity(players, board, game="omaha", trials=200_000, seed=1), exact.equity)
    assert not equity(["15%", "random"], game="omaha", target_error=0.01).exact


@pytest.mark.slow
def test_ranges_that_nearly_always_collide_are_refused(native):
    with pytest.raises(RangeError, match="fewer than 1 of 5,000"):
        equity([OmahaRange("30%")] * 10, game="omaha")


def test_cards_and_stars_are_still_a_hand(native):
    as_hand = equity(["AsAh**", "QsJsTh9h"], "Ks5h7h2c", game="omaha")
    as_range = equity([OmahaRange("AsAh**"), "QsJsTh9h"], "Ks5h7h2c", game="omaha")
    assert (as_hand.equity, as_hand.deals) == (as_range.equity, as_range.deals)


@pytest.mark.parametrize(
    ("players", "game", "error", "words"),
    [
        (["AA**", "AsKsQsJsTs"], "omaha", CardError, "same number of cards"),
        (["AA**", "KsKhQsQx"], "omaha", CardError, "unknown card"),
        (["AA**"] * 3, "omaha", RangeError, "cannot be dealt together"),
        (["AAAA", "AsKsQsJs"], "omaha", RangeError, "is blocked by a known card"),
        ([Range("AA"), "****"], "omaha", RangeError, "two cards"),
        ([OmahaRange("AA**"), "KK"], "holdem", RangeError, "four cards"),
        ([OmahaRange("AA**"), "****"], "badugi", RangeError, "takes no ranges"),
    ],
)
def test_a_range_that_does_not_fit_is_refused(native, players, game, error, words):
    with pytest.raises(error, match=words):
        equity(players, game=game)


def test_four_cards_in_holdem_point_to_the_game():
    with pytest.raises(RangeError, match="the game is omaha"):
        Range("AA**ds")
