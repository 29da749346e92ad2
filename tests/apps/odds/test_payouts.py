"""Whole chips, against a chip-by-chip count and against pokerkit."""

import random
from collections import Counter
from decimal import Decimal
from itertools import product

import numpy as np
import pokerkit
import pytest

import pokerdat
from pokerdat import CardError, format_cards
from pokerdat_odds import equity, settle, settle_many, showdown, winners
from pokerdat_odds.games import GAMES

BOARD = "2c7d9hJs3c"


def random_deals(game, count, seed=0):
    """With few ranks, and with many equal amounts, so that ties and shared levels are common."""
    rules, draw = GAMES[game], random.Random(seed)
    deck, size = rules.evaluators[0].deck, rules.hole_sizes[0]
    seats = min(6, (len(deck) - rules.board_size) // size)
    needed = seats * size + rules.board_size
    for _ in range(count):
        cards = draw.sample(
            [*deck[-4:], *deck[: max(needed - 4, draw.choice([0, len(deck) - 4]))]], needed
        )
        hands = [cards[at : at + size] for at in range(0, seats * size, size)]
        live = draw.sample(range(seats), draw.randint(1, seats))
        chips = [draw.choice([0, 1, 7, 7, 20, 33, 33, 33, draw.randrange(60)]) for _ in hands]
        yield (
            [hand if seat in live else None for seat, hand in enumerate(hands)],
            cards[seats * size :],
            chips,
        )


def chip_by_chip(hands, board, committed, game):
    """Each chip belongs to the seats that matched it. Chips are then dealt round the winners."""
    live = [seat for seat, hand in enumerate(hands) if hand]
    made = showdown([hands[seat] for seat in live], board, game)
    paid, pots = [0] * len(hands), Counter()
    for seat, amount in enumerate(committed):
        for chip in range(1, amount + 1):
            players = tuple(one for one in live if committed[one] >= chip)
            pots[players] += bool(players)
            paid[seat] += not players
    for players, chips in pots.items():
        halves = []
        for half, least in [(made.hands, 0), (made.lows, 1)]:
            scores = {seat: half[live.index(seat)].score for seat in players if half}
            halves.append([seat for seat in scores if scores[seat] == max(least, *scores.values())])
        halves = [half for half in halves if half]
        for chip in range(chips):
            half = halves[chip % len(halves)]
            paid[half[chip // len(halves) % len(half)]] += 1
    return tuple(paid)


def as_arrays(deals):
    hands, boards, chips = zip(*deals, strict=True)
    size = len(next(filter(None, hands[0])))
    return (
        np.array([[hand or [-1] * size for hand in row] for row in hands]),
        np.array(boards, int),
        np.array(chips),
    )


@pytest.mark.parametrize("game", GAMES)
def test_every_game_against_a_count_chip_by_chip(native, game):
    deals = list(random_deals(game, 250))
    right = [chip_by_chip(*deal, game) for deal in deals]
    assert [settle(*deal, game=game) for deal in deals] == right
    # Iterators and decimals are read by Python alone.
    in_python = [
        settle([hand and iter(hand) for hand in hands], board, map(Decimal, chips), game)
        for hands, board, chips in deals
    ]
    assert in_python == right
    arrays = as_arrays(deals)
    assert list(map(tuple, settle_many(*arrays, game=game).tolist())) == right
    assert [settle(*row, game=game) for row in zip(*arrays, strict=True)] == right
    assert [sum(paid) for paid in right] == [sum(chips) for *_, chips in deals]
    for hands, board, _ in deals:
        shown = list(filter(None, hands))
        assert winners(shown, board, game) == showdown(shown, board, game).winners


@pytest.mark.parametrize("seats", [2, 3, 9, 23])
def test_a_batch_for_any_number_of_seats(native, seats):
    generator = np.random.default_rng(seats)
    cards = generator.permuted(np.tile(np.arange(52, dtype=np.int8), (20_000, 1)), axis=1)
    hands, boards = cards[:, 5 : 5 + 2 * seats].reshape(-1, seats, 2), cards[:, :5]
    hands[:, 1:][generator.random((20_000, seats - 1)) < 0.4] = -1
    chips = generator.integers(1, 6, (20_000, seats), np.uint8)
    paid = settle_many(hands, boards, chips, threads=2)
    assert (paid.dtype, paid.sum()) == (np.int64, chips.sum())
    for row in range(0, 20_000, 199):
        listed = [None if hand[0] < 0 else hand for hand in hands[row].tolist()]
        assert tuple(paid[row]) == chip_by_chip(listed, boards[row], chips[row].tolist(), "holdem")


def by_pokerkit(kind, hands, board, stacks):
    automations = set(pokerkit.Automation)
    automations -= {
        pokerkit.Automation.HOLE_DEALING,
        pokerkit.Automation.BOARD_DEALING,
        pokerkit.Automation.CARD_BURNING,
    }
    state = kind.create_state(tuple(automations), True, 0, (1, 2), 2, stacks, len(stacks))
    for hand in hands:
        state.deal_hole(format_cards(hand, ""))
    committed = list(state.bets)
    while (seat := state.actor_index) is not None:
        if (
            hands[seat] is not hands[0]
            and stacks[seat] % 4 == 0
            and state.checking_or_calling_amount
        ):
            state.fold()
            hands = [None if place == seat else hand for place, hand in enumerate(hands)]
        elif state.can_complete_bet_or_raise_to():
            committed[seat] += state.stacks[seat]
            state.complete_bet_or_raise_to(committed[seat])
        else:
            committed[seat] += state.check_or_call().amount
    for street in (board[:3], board[3:4], board[4:]):
        if state.can_burn_card():
            state.burn_card("??")
            state.deal_board(format_cards(street, ""))
    assert not state.status
    return (
        hands,
        committed,
        [gain + amount for gain, amount in zip(state.payoffs, committed, strict=True)],
    )


def test_holdem_against_pokerkit():
    """Where seats tie, pokerkit rounds otherwise, by less than a chip for each winner of a pot."""
    draw, compared = random.Random(1), 0
    for _ in range(150):
        cards = draw.sample(range(24, 52), 15)
        hands, board = [cards[at : at + 2] for at in range(0, 10, 2)], cards[10:]
        stacks = [draw.randrange(5, 200) for _ in hands]
        hands, committed, right = by_pokerkit(pokerkit.NoLimitTexasHoldem, hands, board, stacks)
        scores = Counter(pokerdat.load().score(hand, board) for hand in hands if hand)
        ties = max(scores.values()) - 1
        assert settle(hands, board, committed) == pytest.approx(right, abs=ties * len(hands))
        compared += not ties
    assert compared > 80


def test_odd_chips_and_uncalled_bets():
    assert settle(["2c3d", None, "2d3h", "2h3s"], "AsKsQsJsTs", [10, 2, 10, 10]) == (11, 0, 11, 10)
    hi_lo = ["As2s3hKh", "9d9cJdTc", None]
    assert settle(hi_lo, "4s5d9h8cQd", [10, 10, 1], "omaha-hilo") == (10, 11, 0)
    assert settle([None, "AsAd", "KsKd"], BOARD, [100, 30, 40]) == (60, 90, 20)
    assert settle(["AsAd", "KsKd"], BOARD, [10**30, 10**30 + 1]) == (2 * 10**30, 1)


def test_the_last_seat_wins_before_the_deal_is_complete(native):
    assert settle([None, "7c2d", None], "", [1, 6, 2]) == (0, 9, 0)
    assert settle([None, "7c2d4h"], None, [1, 6], "stud") == (0, 7)
    hands, boards = [[None, "7c2d"], ["AsAd", "KsKd"]], ["", BOARD]
    assert settle_many(hands, boards, [5.0, 6.0]).tolist() == [[0, 11], [10, 1]]
    assert settle_many([[None, "7c2d4h"]], None, [1, 6], "stud").tolist() == [[0, 7]]


@pytest.mark.parametrize(
    ("hands", "board", "chips", "error", "cause"),
    [
        (
            ["AsAd", "KsKd"],
            BOARD,
            [5, -1],
            ValueError,
            "seat 1: chips must be a whole number from 0",
        ),
        (["AsAd", "KsKd"], BOARD, [5.5, 1], ValueError, "seat 0: .* not 5.5"),
        (["AsAd", "KsKd"], BOARD, [np.nan, 1], ValueError, "seat 0: .* not nan"),
        (["AsAd", "KsKd"], BOARD, [np.inf, 1], ValueError, "seat 0: .* not inf"),
        ([None, None], BOARD, [1, 2], ValueError, "every seat has folded"),
        (
            ["AsAd", None, "AsKd"],
            BOARD,
            [1, 2, 3],
            CardError,
            "repeated card As: see seat 0 and seat 2",
        ),
        (["AsAd", "KsKd"], "2c7d9h", [1, 2], CardError, "needs all 5 board cards, not 3"),
        (["AsAd", "Ks"], BOARD, [1, 2], CardError, "seat 1: a hand of holdem has 2 cards, not 1"),
        (["AsAdKc", None], BOARD, [1, 2], CardError, "seat 0: a hand of holdem has 2 cards, not 3"),
        (["As2c", None], "2c", [1, 2], CardError, "repeated card 2c"),
    ],
)
def test_a_mistake_is_named(native, hands, board, chips, error, cause):
    with pytest.raises(error, match=cause):
        settle(hands, board, chips)
    good = ["AsAd", "KsKd", "QsQd"][: len(hands)]
    with pytest.raises(error, match=f"row 1: .*{cause}"):
        settle_many([good, hands], [BOARD, board], [[1] * len(hands), chips])


def test_expected_chips_are_the_mean_of_the_payouts(native):
    hands, flop = [[51, 50], [47, 43], [20, 21]], [39, 35, 22]
    stock = sorted({*range(52)} - {*np.ravel(hands), *flop})
    boards = [[*flop, turn, river] for turn, river in product(stock, stock) if turn < river]
    chips = [600, 1800, 3000, 1200, 60]
    paid = settle_many([[*hands, [-1, -1], [-1, -1]]] * len(boards), boards, chips)
    expected = equity(hands, flop, committed=chips[:3], folded=chips[3:]).chips
    assert expected == pytest.approx(paid.mean(axis=0)[:3])


def test_an_evaluator_as_the_game(native):
    joker = pokerdat.load(rules="joker")
    assert settle(["AsX", None, "KsKd"], "Ac7d2s9h4c", [5, 1, 5], joker) == (11, 0, 0)
    assert settle_many([["AsX", None, "KsKd"]], "Ac7d2s9h4c", [5, 1, 5], joker).tolist() == [
        [11, 0, 0]
    ]

    class Lowest(pokerdat.Evaluator):
        def score(self, cards):
            return -super().score(cards)

    assert settle(["AsAd", "KsKd"], BOARD, [5, 5], Lowest(pokerdat.load())) == (0, 10)


@pytest.mark.parametrize("board", ["2c7d9h", "2c7d9hJs", None])
def test_a_loaded_table_pays_only_on_a_whole_board(native, board):
    omaha = ["AsAd3c3d", "KsKd4c4d"]
    for game, hands in [(pokerdat.load(), ["AsAd", "KsKd"]), (pokerdat.load_omaha(), omaha)]:
        with pytest.raises(CardError, match="all 5 board cards"):
            settle(hands, board, [2, 2], game)
        with pytest.raises(CardError, match="all 5 board cards"):
            settle_many([hands], board, [2, 2], game)
        assert settle_many([[hands[0], None]], board, [2, 2], game).tolist() == [[4, 0]]
    assert settle(["AsAd2c3c4c", "KsKd2d3d4d"], None, [2, 2], pokerdat.load()) == (4, 0)


def test_a_loaded_table_takes_another_size_of_board(native):
    poker, hands = pokerdat.load(), ["AsAd", "KsKd"]
    with pytest.raises(CardError, match="all 4 board cards"):
        settle(["AsAd3c", "KsKd4c"], "2c7d9h", [2, 2], poker)
    assert settle(hands, "2c7d9h", [2, 2], poker, board_size=3) == (4, 0)
    assert settle_many([hands], "2c7dKh", [2, 2], poker, board_size=3).tolist() == [[0, 4]]
    for board in ("2c7d", "2c7d9hJs"):
        with pytest.raises(CardError, match="all 3 board cards"):
            settle_many([hands], board, [2, 2], poker, board_size=3)
    with pytest.raises(ValueError, match="needs an evaluator"):
        settle(hands, BOARD, [2, 2], board_size=5)
