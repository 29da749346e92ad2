"""Odds for a team's game, against every deal."""

from itertools import combinations

import numpy as np
import pytest

import pokerdat
from brute_force import assert_near, assert_same, every_deal
from pokerdat import parse_cards, tablefile
from pokerdat_gen import Rules
from pokerdat_gen.files.packing import as_table
from pokerdat_gen.tables.evaluator.layouts import evaluator_content
from pokerdat_odds import equity, showdown, winners

# The most cards of one suit, and then their highest; with under two of a suit, no hand.
SUITED = Rules(
    name="suited",
    ranks=range(7, 13),
    sizes=(3, 4),
    value=lambda cards: max(
        (
            (len(ranks), max(ranks))
            for suit in range(4)
            if len(ranks := [card // 4 for card in cards if card % 4 == suit]) > 1
        ),
        default=None,
    ),
    category=lambda value: f"{value[0]} suited",
)


@pytest.fixture(scope="module")
def suited():
    return tablefile.evaluator(as_table(evaluator_content(SUITED)))


def holdings(player, size, deck):
    known = parse_cards(player.replace("*", ""))
    rest = combinations([card for card in deck if card not in known], size - len(known))
    return [((*known, *cards), 1) for cards in rest]


@pytest.mark.parametrize(
    ("rules", "layout", "players", "board", "board_size"),
    [
        ("suited", None, ["AsKd*", "QhJc*"], "", 0),
        ("suited", None, ["AsKd", "Qh*", "9c9d"], "", 2),
        ("suited", None, ["As", "*"], "Kh", 2),
        ("suited", None, ["AsKdQh", "JcTd9h"], "", 1),
        ("three-card", "hash", ["AsKs*", "QhQd2c"], "", 0),
        ("three-card", "hash", ["AsKs", "QhQd"], "", 1),
        ("standard", "machine", ["AsKs2d", "QhQd9c"], "2s7s", 4),
        ("ace-to-five", "hash", ["As2s", "3h4d"], "9c8dKs", 5),
    ],
)
def test_any_evaluator_has_odds(suited, rules, layout, players, board, board_size):
    evaluator = suited if rules == "suited" else pokerdat.load(rules=rules, layout=layout)
    deck = [card for card in evaluator.deck if card not in parse_cards(board)]
    size = len(parse_cards(players[0].replace("*", ""))) + players[0].count("*")
    hands = [holdings(player, size, deck) for player in players]
    right = every_deal(hands, parse_cards(board), deck, evaluator, board_size=board_size)
    assert_same(equity(players, board, game=evaluator, board_size=board_size), right)
    sampled = equity(players, board, game=evaluator, board_size=board_size, trials=50_000, seed=1)
    assert_near(sampled, right.equity)


def test_the_deal_is_taken_from_the_cards_where_it_is_plain(suited):
    three = pokerdat.load(rules="three-card")
    assert equity(["As Ks Qs", "random"], game=three).deals == 18_424
    assert equity(["AA", "KK"], game=pokerdat.load()).equity == equity(["AA", "KK"]).equity
    omaha = ["AsAhKsKh", "JdTd9c8c"]
    assert equity(omaha, game=pokerdat.load_omaha()).equity[0] == pytest.approx(0.61481315)
    assert equity(["AK", "QQ"], "9sTs", game=suited).exact


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (["AsKs", "QhQd"], {}, "give board_size"),
        (["AsKs", "QhQd"], {"board_size": 5}, "scores 3 cards, not 2 on a board of 5"),
        (["AsKsQs", "QhQd"], {}, "player 2"),
        (["15%", "QhQd"], {"board_size": 1}, "no order of starting hands"),
        (["AsKs", "QhQd"], {"board_size": 3, "game": "holdem"}, "needs an evaluator"),
    ],
)
def test_a_deal_that_is_not_plain_is_refused(players, options, cause):
    with pytest.raises(ValueError, match=cause):
        equity(players, **{"game": pokerdat.load(rules="three-card")} | options)


def test_a_showdown_by_an_evaluator(suited):
    assert winners(["AsKd", "9h9c"], "Th", game=suited) == [1]
    assert showdown(["AsKdQh", "JcTd9h"], game=suited).shares == (0.5, 0.5)
    with pytest.raises(ValueError, match="not in the deck of suited"):
        showdown(["2sKdQh", "JcTd9h"], game=suited)


def test_the_command_takes_a_table(call):
    table = f"{tablefile.DATA_FOLDER}/poker-three-card.dat"
    assert (
        "exact: 18,424 deals" in call("pokerodds", "equity", "AsKsQs", "*", "--table", table).stdout
    )


@pytest.mark.parametrize(
    ("rules", "players", "board", "options"),
    [
        ("two-jokers", ["X As", "Kd *"], "2c 7d 9h Ts", {}),
        ("two-jokers", ["X As", "X Kd"], "2c 7d 9h", {}),
        ("joker", ["As Ah 7d 2c *", "Ks Qs Js 9s *"], "", {}),
        ("deuces-wild", ["AsKs", "2c7h"], "Qs 7d 9h", {}),
        ("standard-nine", ["As Ks", "7c 7h"], "Qs 2d 9h 3s 8c", {"board_size": 7}),
        ("standard-nine", ["AsKsQsJs2c3d7h8c*", "KhKcKd9h4s5d6cJc*"], "", {}),
    ],
)
def test_any_deck_against_every_deal(rules, players, board, options):
    poker, cards = pokerdat.load(rules=rules), []
    for text in (board, *players):
        taken = [card for some in cards for card in some]
        names = [text.replace("*", "")] if text else []
        cards.append(parse_cards([*taken, *names], jokers=2)[len(taken) :])
    shown, first, second = cards
    rest = sorted(set(poker.deck) - {*shown, *first, *second})
    to_come = options.get("board_size", 5 * bool(board)) - len(shown)
    shares = []
    for ours in combinations(rest, players[0].count("*")):
        for theirs in combinations(set(rest) - {*ours}, players[1].count("*")):
            for last in combinations(set(rest) - {*ours, *theirs}, to_come):
                a, b = (
                    poker.score(shown + last + hole) for hole in (first + ours, second + theirs)
                )
                shares.append((a > b) + (a == b) / 2)
    right = sum(shares) / len(shares)
    exact = equity(players, board, game=poker, **options)
    assert (exact.deals, exact.equity[0]) == (len(shares), pytest.approx(right))
    assert sum(exact.categories[0].values()) == pytest.approx(1)
    sampled = equity(players, board, game=poker, trials=40_000, seed=1, **options)
    assert_near(sampled, (right, 1 - right))
    assert sum(sampled.categories[0].values()) == pytest.approx(1)


def test_jokers_in_a_showdown():
    one, two = pokerdat.load(rules="joker"), pokerdat.load(rules="two-jokers")
    result = showdown(["X 7c", ["Jk", "Ah"]], "As Kd 7h", two)
    assert (result.winners, 53 in result.hands[1].cards) == ([1], True)
    with pytest.raises(pokerdat.CardError, match="hand 2: repeated joker"):
        showdown(["X 7c", "X Ah"], "As Kd 7h", one)
    with pytest.raises(pokerdat.CardError, match="repeated card"):
        showdown([[52, 0], [52, 1]], "As Kd 7h", two)
    with pytest.raises(ValueError, match="takes no ranges"):
        equity(["QQ+", "X Kd"], game=two)
    with pytest.raises(ValueError, match="any hand or a joker"):
        equity(["xx", "X Kd"], game=two)


def test_jokers_however_the_hands_are_held(call):
    two, board = pokerdat.load(rules="two-jokers"), "2c 3d 9h"
    right = equity(["X Ks", "X As"], board, game=two).equity
    for hand in (np.array(["X", "As"]), iter(["X", "As"]), [53, 51]):
        assert equity(["X Ks", hand], board, game=two).equity == right
    printed = call("pokerodds", "equity", "X Ks", "X As", "-b", board, "--rules", "two-jokers")
    assert f"{right[0]:.2%}" in printed.stdout
