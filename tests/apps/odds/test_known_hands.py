"""The quick path and `equity_many` give just what the general path gives, and refuse as it does."""

import pickle

import numpy as np
import pytest

import pokerdat
from brute_force import every_deal
from pokerdat import CardError, format_cards, parse_cards, parse_hands
from pokerdat_odds import equity, equity_many
from pokerdat_odds.equities.known import equity_of_known_hands
from pokerdat_odds.games import GAMES

pytestmark = pytest.mark.usefixtures("native")


def general(*spot, **options):
    return equity(*spot, progress=lambda done: None, **options)


def figures(result):
    return result.equity, result.win, result.tie, result.stderr, result.deals, result.exact


def random_spot(random, game, players, shown):
    """Often from few ranks or suits, where ties and flushes are common."""
    deck = np.array(GAMES[game].evaluators[0].deck)
    bias = random.choice([0, 1]) * (deck % 4) + random.choice([0, 0.3]) * (deck // 4)
    cards = deck[np.argsort(random.random(len(deck)) * 3 + bias)].tolist()
    size = int(random.choice(GAMES[game].hole_sizes))
    used = random.permutation(cards[: players * size + shown + random.integers(3)]).tolist()
    hands = [[used.pop() for _ in range(size)] for _ in range(players)]
    return hands, used[:shown], used[shown:]


@pytest.mark.parametrize("game", GAMES)
def test_the_quick_path_gives_the_very_same_figures(game):
    random = np.random.default_rng(1)
    for _ in range(40):
        shown = int(random.integers(GAMES[game].board_size + 1))
        hands, board, dead = random_spot(random, game, int(random.integers(2, 5)), shown)
        texts = [format_cards(hand, "") for hand in hands]
        quick = equity_of_known_hands(texts, format_cards(board).lower(), dead, game)
        assert figures(quick) == figures(general(hands, board, dead, game))
        many = equity_many([hands], [board], dead=[dead], game=game)
        assert tuple(many[0]) == quick.equity


@pytest.mark.parametrize("game", ["holdem", "short-deck", "short-deck-trips"])
def test_two_hands_on_a_flop_against_every_deal(game):
    random, evaluator = np.random.default_rng(2), GAMES[game].evaluators[0]
    for _ in range(120):
        hands, board, dead = random_spot(random, game, 2, 3)
        deck = set(evaluator.deck).difference(board, dead)
        right = every_deal([[(tuple(hand), 1)] for hand in hands], board, deck, evaluator)
        found = equity(hands, board, dead, game)
        assert (found.win, found.tie) == (tuple(right.win), tuple(right.tie))


def test_a_quick_result_has_every_detail_and_keeps_its_cards():
    hands = [list(parse_cards("AhKh")), list(parse_cards("QsQd"))]
    quick, slow = equity(hands, "2h7hJc", "3c"), general(hands, "2h7hJc", "3c")
    hands[0][0] = 0
    for result in (pickle.loads(pickle.dumps(quick)), quick):
        assert (result.categories, result.outs) == (slow.categories, slow.outs)
        np.testing.assert_array_equal(result.combo_equity, slow.combo_equity)


@pytest.mark.parametrize(
    ("spot", "options"),
    [
        ((["AhKh", "AhQd"],), {}),
        ((["AhKh", "QsQd"], "Ah2c3c"), {}),
        ((["AhKh", "QsQd"], "2c3c4c", "2c"), {}),
        ((["AhKh", "QsQd"], "2c3c4c5c6c7c"), {}),
        ((["AhKh", "QsQd"], "2c3c4"), {}),
        ((["AhKh", "QsQd"], "2c3c4c\0"), {}),
        ((["AhKh", "QsQd"], b"2c3c4c"), {}),
        ((["AhKh", "QsQdJc"],), {}),
        ((["AhKh", "Qs"],), {}),
        ((["AhKh", "\ud800"],), {}),
        ((["AhKh"],), {}),
        (([[0, 1], [2, 52]],), {}),
        (([[0, 1], [2, 256 + 3]],), {}),
        (([[0, True], [2, 3]],), {}),
        (([[0, 1], [2, 2**70]],), {}),
        (([[2 * n, 2 * n + 1] for n in range(11)],), {}),
        (([[0, 1], [2, 3]], "", list(range(4, 49))), {}),
        ((["AhKh", "2s2d"],), {"game": "short-deck"}),
        ((["AhKh", "QsQd"],), {"game": "omaha"}),
        ((["AhKhQhJh", "2s3s4s5s"], "9c"), {"game": "badugi"}),
        ((["AhKh", "QsQd"],), {"threads": 0}),
        ((["AhKh", "QsQd"],), {"seed": 0.5}),
        ((["AhKh", "QsQd"],), {"board_size": 5}),
        ((["AhKh", "QsQd"],), {"committed": [1]}),
    ],
)
def test_the_quick_path_keeps_every_check(spot, options):
    with pytest.raises(ValueError) as slow:  # noqa: PT011
        general(*spot, **options)
    with pytest.raises(slow.type) as quick:
        equity(*spot, **options)
    assert str(quick.value) == str(slow.value)


def test_known_hands_are_sampled_if_that_is_asked_for():
    for options in ({"exact": False}, {"trials": 10}, {"target_error": 0.1}):
        assert not equity(["AhKh", "QsQd"], "2c7d9h", **options).exact


def test_many_spots_of_mixed_streets_on_any_number_of_threads():
    random = np.random.default_rng(3)
    spots = [random_spot(random, "holdem", 2, random.choice([0, 3, 4, 5])) for _ in range(300)]
    hands, boards, dead = map(list, zip(*spots, strict=True))
    right = [equity(*spot).equity for spot in spots]
    texts = [[format_cards(hand) for hand in row] for row in hands]
    for found in (
        equity_many(hands, boards, dead=dead),
        equity_many(np.asfortranarray(hands), parse_hands(boards), dead=dead, threads=2),
        equity_many(texts, list(map(format_cards, boards)), dead=list(map(format_cards, dead))),
    ):
        np.testing.assert_array_equal(found, right)


def test_one_board_or_none_serves_all_rows():
    hands = [["AhKh", "QsQd"], ["7c7d", "AsKs"]]
    for board in ("2h3hJc", parse_cards("2h3hJc"), None):
        right = [equity(row, board).equity for row in hands]
        np.testing.assert_array_equal(equity_many(hands, board), right)
    assert equity_many(np.zeros((0, 3, 2), int), np.zeros((0, 3), int)).shape == (0, 3)


def test_many_spots_of_a_teams_game():
    joker, hands = pokerdat.load(rules="joker"), [["AhX", "QsQd"], ["7c7d", "AsKs"]]
    right = [equity(row, "2h3hJc", game=joker).equity for row in hands]
    np.testing.assert_array_equal(equity_many(hands, "2h3hJc", game=joker), right)


@pytest.mark.parametrize(
    ("hand", "board", "words"),
    [
        ([0, 1], [], "repeated card 2c"),
        ([0, 1], [8, 9, 10], "repeated card 2c"),
        ([4, 52], [], "unknown card 52"),
        ([4, 256 + 5], [8, 9, 10], "unknown card 261"),
        ([4, -1], [8, 9, 10], "seat 1"),
        ([4, 5], [8, -1, 10], "unknown card -1"),
        ([4, 5], [8, 9, 255], "unknown card 255"),
        ([4, 5], [8, 9, 10, 11, 12, 13], "at most 5 board cards"),
    ],
)
def test_a_bad_row_is_named(hand, board, words):
    hands, boards = np.tile([[0, 1], [2, 3]], (9000, 1, 1)), np.full((9000, 6), -1)
    boards[1::2, :5] = range(20, 25)
    hands[8500, 1], boards[8500, : len(board)] = hand, board
    with pytest.raises(CardError, match=f"^row 8500: .*{words}"):
        equity_many(hands, boards)


@pytest.mark.parametrize(
    ("hands", "boards", "words"),
    [
        ([[0, 1], [2, 3]], None, "hands must be"),
        ([[[0.0, 1], [2, 3]]], None, "must be integers"),
        ([[[0, True], [2, 3]]], None, "hands: .*a boolean is not a card"),
        ([[[0, np.True_], [2, 3]]], None, "a boolean is not a card"),
        ([[[4, 5], [2, 3]]], [[True, 8, 9]], "boards: .*a boolean is not a card"),
        ([[[4, 5], [2, 3]]], [True, 8, 9], "a boolean is not a card"),
        ([[[4, 5], [2, 3]]] * 2, [[True, 8, 9], []], "unknown card True"),
        (np.array([[[0, True], [2, 3]]], object), None, "unknown card True"),
        ([[[0, 1], np.ma.masked_equal([2, 3], 3)]], None, "hands: .*a card is masked"),
        ([["AhKh"]], None, "2 to 10 players"),
        ([["AhKh", "QQ+"]], None, "seat 1: row 0"),
        ([["AhKh", "QsQd"]] * 3, ["2c3c4c"] * 2, "a row for each of the 3"),
        ([["AhKh", "QsQd"]] * 3, ["2c", "3c", "4c"], "one card for each row"),
    ],
)
def test_a_bad_shape_is_refused(hands, boards, words):
    with pytest.raises(ValueError, match=words):
        equity_many(hands, boards)


def test_a_list_of_single_dead_cards_has_two_readings():
    hands, dead = [["AhKh", "QsQd"]] * 2, ["3h", "4h"]
    with pytest.raises(ValueError, match="one card for each row"):
        equity_many(hands, "2h7hJc", dead=dead)
    each = equity_many(hands, "2h7hJc", dead=[[card] for card in dead])
    assert tuple(each[1]) == equity(hands[0], "2h7hJc", dead="4h").equity
