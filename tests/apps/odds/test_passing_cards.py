"""One way to pass cards, and one order of the starting hands."""

from collections import Counter

import numpy as np
import pytest

import pokerdat
from conformance.cases import hand_values
from helpers import random_hands, write
from pokerdat import CardError
from pokerdat_odds import (
    COMBOS,
    STARTING_HANDS,
    HandTable,
    OmahaRange,
    Range,
    RangeError,
    equity,
    equity_many,
    preflop_matrix,
    settle_many,
    starting_hand,
)  # fmt: skip

DEALS = random_hands(40, 9)


@pytest.mark.parametrize("kernel", ["", "python"])
def test_a_board_may_come_apart(kernel, monkeypatch):
    monkeypatch.setenv("POKERDAT_KERNEL", kernel)
    poker, omaha = pokerdat.load(), pokerdat.load_omaha()
    for row in DEALS:
        hole, board, whole = row[:2], row[2:7], poker.score(row[:7].tolist())
        assert (
            poker.score(hole, board=board)
            == poker.score(list(hole), pokerdat.format_cards(board))
            == whole
        )
        assert poker.best_hand(hole, board=board) == poker.best_hand(row[:7])
    assert poker.score_many([[51, 47]], board="Qs Js Ts").tolist() == [9841]
    holes = [[51, 47, 0, 1], [20, 21, 22, 23]]
    each = [omaha.score(hole, board="Qs Js Ts") for hole in holes]
    assert omaha.score_many(holes, board=[43, 39, 35]).tolist() == each
    assert omaha.score_many(np.array([holes]), board="QsJsTs").tolist() == [each]
    with pytest.raises(CardError, match="repeated card As"):
        poker.score("As Ks", board="As Js Ts")
    with pytest.raises(TypeError):
        poker.score("As Ks", flop="Qs Js Ts")


@pytest.mark.parametrize("scale", [1, 10])
def test_a_lookup_takes_a_board(native, tmp_path, scale):
    table = HandTable(path=write(hand_values((2, 1), "u2", (2,), scale=scale), tmp_path / "t.dat"))
    holes, boards = np.array([[0, 1], [50, 51]]), np.array([[[9]], [[20]], [[33]]], np.uint8)
    right = [[table.lookup([*hole, *board[0]]).tolist() for hole in holes] for board in boards]
    assert table.lookup(holes, board=boards).tolist() == right
    assert table.lookup(holes, board="4d").tolist() == right[0]
    assert table.lookup("2c 2d", board="4d").tolist() == right[0][0]
    with pytest.raises(CardError, match="not 1 cards on a board of 2"):
        table.lookup("2c", board="2d 4d")
    with pytest.raises(CardError, match=r"row \(1, 0\) .*: repeated card 2c"):
        table.lookup(holes, board=[[[9]], [[0]]])


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", ">i4", "u8", "i8"])
def test_a_row_of_an_array_is_as_good_as_a_list(native, dtype):
    poker, deal = pokerdat.load(), DEALS[0].astype(dtype)
    assert poker.score(deal[:1:-1]) == poker.score(list(deal[2:])) == poker.score(deal[2:].tolist())
    spot = deal[:4].reshape(2, 2), deal[4:7]
    assert equity(*spot).equity == equity(*(part.tolist() for part in spot)).equity
    for wrong in (-1, 52, 256 + 3, 2**32 + 3):
        hand = np.array([51, 47, wrong]).astype(dtype)
        if hand[2] != 3:
            with pytest.raises(CardError, match="unknown card"):
                poker.score(hand)


def test_no_other_buffer_passes_for_cards():
    masked = np.ma.masked_equal([51, 47, 3], 3)
    for hand in (
        masked,
        np.array([True, False]),
        np.array([51.0]),
        b"23",
        [np.True_, 7],
        np.bytes_("23"),
    ):
        with pytest.raises(CardError):
            pokerdat.load().score(hand)


def test_empty_seats_get_nothing(native):
    rows = [["AhKh", None, "QsQd"], ["", "7c7d", "AsKs"], ["AhKh", "7c7d", "QsQd"]]
    for board in ("", "2h7hJc"):
        found = equity_many(rows, board)
        for row, shares in zip(rows, found.tolist(), strict=True):
            right = iter(equity(list(filter(None, row)), board).equity)
            assert shares == [next(right) if hand else 0 for hand in row]
    with pytest.raises(CardError, match="row 1: at least two seats"):
        equity_many([rows[0], [None, None, "AsKs"]])
    with pytest.raises(CardError, match="row 1: repeated card As: see seat 1 and seat 2"):
        equity_many([rows[0], [None, "AsAd", "AsKs"]])


def test_the_starting_hands_have_one_order():
    numbers = starting_hand(COMBOS)
    for number, name in enumerate(STARTING_HANDS):
        assert Range(name).grid().ravel().tolist() == (np.arange(169) == number).tolist()
        assert Range(np.arange(169) == number) == Range(numbers == number) == Range(name)
        assert starting_hand(name) == number
    assert preflop_matrix().equity[*starting_hand(["AsAd", "7c2d"])] == pytest.approx(
        0.882, abs=1e-3
    )
    assert starting_hand(["As", "Ks"]) == starting_hand("Ks As") == starting_hand(COMBOS[-4]) == 1
    for wrong in ("AK", "AsAs", "As", [[0, 0]], [[0, 52]], [[-1, 5]], ["AsKs", "AsKsQs"]):
        with pytest.raises(CardError):
            starting_hand(wrong)


def test_a_range_takes_its_grid_and_likelihoods():
    wide = Range("TT+, AQs+:0.5")
    assert Range(wide.grid()) == wide
    raises = Range("AA:0.9, AKs:0.5")
    for likelihoods in (raises, raises.weights, raises.grid(), raises.grid().ravel().tolist()):
        assert wide * likelihoods == likelihoods * wide == Range("AA:0.9, AKs:0.25")
    for wrong in (np.full(169, 1.5), np.full(1326, np.nan), -raises.weights, np.ones(168)):
        with pytest.raises(RangeError):
            wide * wrong


def test_a_sample_follows_the_weights():
    hands = Range("AA, KK:0.5, AKs:0.25")
    drawn = hands.sample(60_000, dead="As", seed=1)
    seen = Counter(pokerdat.format_cards(hand, "") for hand in drawn.tolist())
    right = {name: weight / 6.75 for name, weight in hands.items() if "As" not in name}
    assert {name: count / 60_000 for name, count in seen.items()} == pytest.approx(right, abs=0.006)
    assert np.array_equal(hands.sample(9, seed=1), hands.sample(9, seed=np.random.default_rng(1)))
    assert OmahaRange("AAKK").sample(dead="AcAdKcKd").tolist() == [51, 50, 47, 46]
    with pytest.raises(RangeError, match="no hand without a dead card"):
        Range("AA").sample(dead="AcAdAh")


def test_what_pandas_reads_and_labels(native):
    pandas = pytest.importorskip("pandas")
    aces = pandas.Series({hand: float(hand == "AA") for hand in STARTING_HANDS})
    assert Range(aces) == Range("QQ+") * aces == aces * Range("QQ+") == Range("AA")
    chart = pandas.DataFrame(Range("AKs").grid(), list("AKQJT98765432"), list("AKQJT98765432"))
    assert Range(chart) == Range("AKs")
    for labelled in (aces, chart):
        with pytest.raises(RangeError, match="labels are in another order"):
            Range(labelled.sort_index())
    seats = pandas.DataFrame([["AsAd", np.nan, "KsKd"]])
    assert settle_many(seats, "2c7d9hJs3c", [5, 1, 5]).tolist() == [[11, 0, 0]]
