import contextlib
import itertools
import math
import pickle

import numpy as np
import poker_equity
import pytest

import pokerdat
from brute_force import assert_same, every_deal, random_weights, weighted_hands
from pokerdat import CardError, format_cards, parse_cards
from pokerdat_odds import Equity, OmahaRange, Range, RangeError, equity
from pokerdat_odds.equities.enumeration import Enumeration
from pokerdat_odds.equities.heads_up import Pairwise, PreflopTable, Sweep
from pokerdat_odds.equities.parsing import read_spot
from pokerdat_odds.work import Workers

POKER = pokerdat.load()
RANGES = ["QQ+,AKs", "22+,A2s+,KTs+,ATo+"]
METHODS = {
    "boards": lambda spot: Enumeration(spot, by_classes=False),
    "classes": lambda spot: Enumeration(spot, by_classes=True),
    "pairwise": Pairwise,
    "sweep": Sweep,
}


def by_method(method, players, board="", dead=""):
    spot = read_spot(players, board, dead, "holdem")
    return Equity(spot, method(spot), Workers(), None)


@pytest.mark.parametrize(
    ("players", "board", "deals", "wins", "shared", "share"),
    [
        (["AhKh", "QsQd"], "", 1_712_304, [787_966, 917_606], 6_732, 0.46214457),
        (["AdAh", "QsQd", "6c5c"], "", 1_370_754, [824_364, 232_791, 310_124], 3_475, 0.60223959),
        (["AdAh", "AcAs"], "", 1_712_304, [37_210] * 2, 1_637_884, 0.5),
        (
            ["AhKh", "random"],
            "",
            2_097_572_400,
            [1_389_004_215, 673_957_209],
            34_610_976,
            0.67044632,
        ),
        (["random"] * 2, "", 2_781_381_002_400, [1_334_125_369_292] * 2, 113_130_263_816, 0.5),
        (RANGES, "", 5_866_353_504, [4_130_501_172, 1_604_416_704], 131_435_628, 0.71530278),
        (RANGES, "Ks7h2h", 2_461_140, [1_954_340, 480_574], 26_226, 0.79940719),
    ],
)
def test_published_counts(players, board, deals, wins, shared, share):
    result = equity(players, board)
    assert (result.exact, result.deals, set(result.stderr)) == (True, deals, {0})
    assert [round(win * deals) for win in result.win] == wins
    assert round(result.tie[0] * deals) == shared
    assert result.equity[0] == pytest.approx(share, abs=5e-9)


def test_weights():
    assert equity(["AA", "QQ:0.01,22"]).equity[0] == pytest.approx(0.822101, abs=5e-7)


def random_case(seed, players, most_combos):
    """A short deck of few suits or few ranks, so that flushes, ties and blockers are common."""
    random = np.random.default_rng(seed)
    order = np.lexsort([random.random(52), random.permutation(52)[np.arange(52) // 4]])
    if seed % 2:
        order = np.argsort(np.arange(52) % 4 + 1.5 * random.random(52))
    size = random.choice([0, 0, 1, 2, 3, 3, 4, 5])
    cards = random.permutation(order[: 2 * players + random.integers(9, 16)]).tolist()
    counts = random.integers(1, most_combos + 1, players)
    ranges = [random_weights(random, count, cards) for count in counts]
    return ranges, cards[:size], cards[size:], sorted(set(range(52)) - set(cards))


def check_case(method, ranges, board, deck, dead):
    right = every_deal(list(map(weighted_hands, ranges)), board, deck, POKER)
    if right is None:
        with pytest.raises((RangeError, CardError)):
            by_method(method, ranges, board, dead)
    else:
        assert_same(by_method(method, ranges, board, dead), right)


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("method", METHODS)
def test_each_heads_up_method_against_every_deal(method, seed):
    check_case(METHODS[method], *random_case(seed, 2, 9))


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("method", ["boards", "classes"])
def test_several_ranges_against_every_deal(method, seed):
    check_case(METHODS[method], *random_case(seed, 3 + seed % 3 // 2, 4))


@pytest.mark.parametrize("seed", range(12))
def test_up_to_ten_known_hands_against_the_peer(seed):
    random = np.random.default_rng(seed)
    cards, players = random.permutation(52).tolist(), 2 + seed % 9
    hands = [format_cards(cards[2 * seat :][:2], "") for seat in range(players)]
    board = format_cards(cards[20:][: [0, 3, 0, 4][seed % 4]], "")
    dead = format_cards(cards[30:][: random.integers(8)], "")
    peer = poker_equity.exact_from_text("holdem", hands, board, dead)
    result = equity(hands, board, dead)
    assert result.deals == peer["samples"]
    assert result.equity == pytest.approx([player["equity"] for player in peer["players"]])


@pytest.mark.parametrize("seed", range(5))
def test_the_preflop_table_against_classes_of_boards(seed):
    random = np.random.default_rng(seed)
    cards = random.permutation(52)[: [6, 52][seed % 2]].tolist()
    ranges = [random_weights(random, 12, cards) for _ in range(2)]
    table, classes = by_method(PreflopTable, ranges), by_method(METHODS["classes"], ranges)
    assert (table.deals, table.win) == (classes.deals, pytest.approx(classes.win))
    np.testing.assert_allclose(table.combo_equity, classes.combo_equity)
    for ours, theirs in zip(table.categories, classes.categories, strict=True):
        assert list(ours) == list(theirs)
        assert ours == pytest.approx(theirs)


def test_a_random_hand_ends_in_the_published_categories():
    found = equity(["random", "random"]).categories[0]
    assert round(found["straight flush"] * 133_784_560) == 41_584
    assert round(found["pair"] * 133_784_560) == 58_627_800


def test_wide_ranges_give_one_answer_by_each_method():
    ranges = [random_weights(np.random.default_rng(seed), 900) for seed in range(2)]
    first, *others = (
        by_method(METHODS[m], ranges, "Ah7h2h7d") for m in ("boards", "pairwise", "sweep")
    )
    for other in others:
        assert (other.deals, other.win) == (first.deals, pytest.approx(first.win, abs=1e-11))
        np.testing.assert_allclose(other.combo_equity, first.combo_equity, atol=1e-11)


def test_tiny_weights_survive_beside_blocked_heavy_ones():
    heavy, plain = (equity(["Ah*", f"xx:1e-30, Ah*:{w}"], "2c7d9s") for w in (1, 0.0))
    assert heavy.equity == pytest.approx(plain.equity, abs=1e-12)
    np.testing.assert_allclose(heavy.combo_equity, plain.combo_equity, atol=1e-12)


@pytest.mark.parametrize(
    "hand",
    [
        "AhKh",
        "kh ah",
        "[A♥ K♥]",
        "AH,KH",
        (50, 46),
        ["Ah", "Kh"],
        np.array([50, 46]),
        Range("AhKh"),
    ],
)
def test_the_ways_to_give_a_hand(hand):
    assert equity([hand, "QsQd"]).equity == equity(["AhKh", "QsQd"]).equity


@pytest.mark.parametrize("text", ["Ah*", "* Ah", "AhKh,QsQd", "AhKh AhQd", "**", "AhKh:0.5"])
def test_text_means_what_the_range_does(text):
    plain = Range("Ah*" if text == "* Ah" else text).weights
    assert equity([text, "JJ"], "2c3c4d").equity == pytest.approx(
        equity([plain, "JJ"], "2c3c4d").equity
    )


def test_threads_and_progress_change_nothing():
    seen, players = [], ["AA:0.3,KK", "AKs,QQ:0.7", "JTs,76s,22"]
    result = equity(players, threads=2, progress=seen.append)
    assert result.exact
    assert result.equity == equity(players).equity
    assert len(seen) > 1
    assert (seen, seen[-1]) == (sorted(seen), 1)


def test_a_result_pickles_with_its_details_still_to_come():
    result = equity(RANGES, "Ks7h2h", progress=lambda done: None)
    assert pickle.loads(pickle.dumps(result)).categories == result.categories


def test_outs():
    draw, pair = equity(["AhKh", "QsQd"], "2h7hJc").outs
    assert (draw, pair) == (parse_cards("AsAdAcKsKdKcQhJhTh9h8h6h5h4h3h"), ())
    assert equity(["AhKh", "QsQd"], "2h7hJc3s", dead="AsQh").outs[0] == draw[1:6] + draw[7:]
    assert equity(["5c4c", "AA,KK"], "6d7hJs").outs[0] == parse_cards("8s8h8d8c3s3h3d3c")
    assert equity(["AhKh", "QsQd"]).outs is None
    assert equity(["15%"] * 3, "2c7d9h").outs == ((), (), ())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["AA"],), "2 to 10 players, not 1"),
        ((["random"] * 11,), "not 11"),
        (("AA KK",), "must be a list"),
        ((["AhKh", "AhQd"],), "repeated card Ah: see player 1 and player 2"),
        ((["AhKh", "QQ"], "Ah2c3c"), "repeated card Ah: see the board and player 1"),
        ((["AhKh", "QQ"], "", "Kh"), "the dead cards and player 1"),
        ((["AhAh", "QQ"],), "player 1: repeated card Ah"),
        ((["QQ", "Ah"],), "player 2: .* 2 cards, not 1; write \\*"),
        ((["QQ", "AhKhQdJd"],), "2 cards, not 4"),
        ((["QQ", "AKx"],), "player 2: column 1, 'AKx'"),
        ((["QQ", ""],), "player 2"),
        ((["QQ", None],), "player 2"),
        ((["QQ", "KK"], "2c3c4c5c6c7c"), "at most 5 board cards, not 6"),
        ((["QQ", "KK"], "2x"), "the board: unknown card"),
        ((["QQ", "KK"], "QcQdQh"), "player 1: every hand in the range"),
        ((["QQ", "KK"], "", range(44)), "needs 9 cards, but only 8"),
        ((["QQ", "QQ"], "Qc2d3h"), "cannot be dealt together"),
        ((["Ah*", "AhKh,AhQh"],), "player 2: every hand"),
        ((["AhKh,AhQh"] * 2,), "cannot be dealt together"),
        ((["AA"] * 3,), "cannot be dealt together"),
        ((["AA", "KK"], "", "", "tarot"), "choose from holdem"),
    ],
)
def test_a_bad_deal_names_its_fault(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        equity(*arguments)


def test_exact_can_be_forced_up_to_a_limit():
    players = ["15%", "JJ+", "AK,55-22"]
    assert not equity(players).exact
    assert equity(["AhKh", "QQ+", "AK,55-22", "T9s"], "2c", exact=True).exact
    with pytest.raises(ValueError, match="past the limit"):
        equity(["random"] * 6, exact=True)


def test_without_c_the_table_still_answers_and_the_rest_says_why_not(monkeypatch):
    monkeypatch.setenv("POKERDAT_KERNEL", "python")
    assert equity(RANGES).equity[0] == pytest.approx(0.71530278)
    with pytest.raises(RuntimeError, match="needs the C extension"):
        equity(RANGES, "Ks7h2h")


@pytest.mark.parametrize("board", ["Ks7h2h", "Ks7h2c", "Kh7h2h", "7s7h7d", "Ks7h"])
@pytest.mark.parametrize(
    ("players", "dead"),
    [
        (["TT+,AK:0.3,76", "22+,A9+"], "Ad"),
        (["AA,AKs,76s", "KQo,A5s:0.4"], ""),
        (["Ah*", "JJ+"], ""),
        (["AhKd", "A9+"], "3c"),
        (["AhQh,AdQd,77", "AcKc,JJ"], ""),
    ],
)
def test_a_sweep_of_unlike_boards_is_a_count_of_all(players, dead, board):
    spot = read_spot(players, board, dead, "holdem")
    swept, counted = (method(spot).totals(Workers()) for method in (Sweep, Pairwise))
    np.testing.assert_allclose([swept.wins, swept.ties], [counted.wins, counted.ties], rtol=1e-11)


@pytest.mark.parametrize(
    ("players", "board", "dead", "game"),
    [
        (["AA,KQs:0.5", "AKs,99:0.25", "T9s"], "", "", "holdem"),
        (["AA,KQs:0.5", "AKs,99:0.25", "T9s", "88"], "7h6h2h", "", "holdem"),
        (["AA", "AKs,QsQh", "T9"], "7c7d6c6d", "", "short-deck"),
        (["AsKh,AhKs,AdKc,AcKd", "QQ", "JTs"], "", "", "holdem"),
        (["AA", "KK", "Qs*"], "2s3s4s", "5h", "holdem"),
        (["AAKKds", "QQJJ", "2233"], "9h8h4h", "", "omaha-hilo"),
    ],
)
def test_symmetric_deals_count_as_if_each_were_visited(native, players, board, dead, game):
    found = equity(players, board, dead, game, exact=True)
    kind = OmahaRange if game.startswith("omaha") else Range
    with_queen = ",".join(format_cards([43, card], "") for card in range(52) if card != 43)
    listed = [kind(with_queen if player == "Qs*" else player) for player in players]
    total, deals, shares = 0, 0, np.zeros(len(players))
    by_combo = {}
    for dealt in itertools.product(*(each.items() for each in listed)):
        hands, weight = [hand for hand, _ in dealt], math.prod(weight for _, weight in dealt)
        with contextlib.suppress(CardError):
            one = equity(hands, board, dead, game)
            total, deals = total + weight, deals + one.deals
            shares += np.multiply(weight, one.equity)
            by_combo.setdefault(hands[1], []).append((one.equity[1], weight))
    assert (found.deals, found.equity) == (deals, pytest.approx(shares / total, rel=1e-12))
    for hand, pairs in by_combo.items() if kind is Range else ():
        values, weights = zip(*pairs, strict=True)
        right = np.average(values, weights=weights)
        assert found.combo_equity[1, Range(hand).weights.argmax()] == pytest.approx(right)
