"""Side pots and the halves of a hi-lo pot, against paying out every deal."""

from decimal import Decimal
from itertools import combinations, product

import numpy as np
import pytest

import pokerdat
from pokerdat import parse_cards
from pokerdat_odds import Range, equity

pytestmark = pytest.mark.usefixtures("native")

OMAHA = ["As2s3hKh", "AdAcJdTc", "Ah2d9c9d", "KsKc6h7h"]


def paid_out(players, board, committed, is_hi_lo=False):
    """The mean chips that each wins with the high hand and with the low, one chip at a time."""
    board, sums, total = parse_cards(board), np.zeros((2, len(players))), 0
    high = pokerdat.load_omaha() if is_hi_lo else pokerdat.load()
    low = pokerdat.load_omaha(rules="omaha-low")
    for chosen in product(*players):
        hands = [parse_cards(hand) for hand, _ in chosen]
        rest = set(range(52)).difference(board, *hands)
        if len(rest) != 52 - len(board) - sum(map(len, hands)):
            continue
        boards = np.array([board + more for more in combinations(rest, 5 - len(board))])
        weight = np.prod([weight for _, weight in chosen])
        total += weight * len(boards)
        holes = [np.tile(hand, (len(boards), 1)) for hand in hands]
        if is_hi_lo:
            highs, lows = ([one.score_many(hole, boards) for hole in holes] for one in (high, low))
        else:
            highs = [high.score_many(hole, board=boards) for hole in holes]
            lows = np.zeros_like(highs)
        for chip in range(max(committed)):
            is_in = np.array(committed)[:, None] > chip
            halves = np.array([highs, lows]) * is_in
            wins = (halves == halves.max(axis=1, keepdims=True)) & (halves > 0)
            shares = wins / np.maximum(wins.sum(axis=1, keepdims=True), 1)
            shares /= wins.any(axis=1).sum(axis=0)
            sums += weight * is_in.sum() * shares.sum(axis=2)
    return sums / total


@pytest.mark.parametrize("committed", [[1, 3, 3, 2], [5, 1, 2, 3], [2, 2, 2, 2], [0, 2, 1, 2]])
@pytest.mark.parametrize("board", ["4s5d9s", "4s5d9sQh"])
def test_side_pots_in_hi_lo(committed, board):
    right = paid_out([[(hand, 1)] for hand in OMAHA], board, committed, True).sum(axis=0)
    result = equity(OMAHA, board, game="omaha-hilo", committed=committed)
    np.testing.assert_allclose(result.chips, right, atol=1e-12)
    assert result.chips_stderr == (0, 0, 0, 0)


def test_side_pots_of_ranges_exact_and_sampled():
    players, committed = ["AA,KK:0.5", "AhKh", "JTs,7c7d:0.2"], [1, 4, 6]
    right = paid_out([list(Range(text).items()) for text in players], "2h7hQc", committed)[0]
    np.testing.assert_allclose(equity(players, "2h7hQc", committed=committed).chips, right)
    sampled = equity(players, "2h7hQc", committed=committed, trials=50_000, seed=1)
    assert sum(sampled.chips) == pytest.approx(11)
    assert (abs(sampled.chips - right) < 4 * np.array(sampled.chips_stderr)).all()
    assert [pot[:2] for pot in sampled.pots] == [(3, (0, 1, 2)), (6, (1, 2)), (2, (2,))]


def test_an_all_in_player_still_holds_cards():
    side_pot = equity(["AdAh", "AsKs", "QsQd"], committed=[1, 2, 2]).pots[1]
    assert side_pot.equity == (0, *equity(["AsKs", "QsQd"], dead="AdAh").equity)


def test_the_errors_are_the_spread_between_seeds():
    options = {"game": "omaha-hilo", "committed": [1, 3, 3, 2], "trials": 500}
    runs = [equity(OMAHA, "4s5d9s", seed=100 * seed, **options) for seed in range(150)]
    for figure in ("chips", "high", "low"):
        spread = np.std([getattr(run, figure) for run in runs], axis=0)
        claimed = np.mean([getattr(run, f"{figure}_stderr") for run in runs], axis=0)
        np.testing.assert_allclose(spread, claimed, rtol=0.2, atol=1e-4)


@pytest.mark.parametrize("board", ["4s5d", "4s5d9s", "4s5d9s8c", "KdQd9s8cJs"])
def test_the_high_and_low_shares(board):
    high, low = paid_out([[(hand, 1)] for hand in OMAHA], board, [1] * 4, True) / 4
    exact = equity(OMAHA, board, game="omaha-hilo")
    np.testing.assert_allclose([exact.high, exact.low], [high, low], atol=1e-12)
    sampled = equity(OMAHA, board, game="omaha-hilo", trials=40_000, seed=1)
    np.testing.assert_allclose([sampled.high, sampled.low], [high, low], atol=0.01)


def test_without_a_low_or_chips():
    result = equity(["AhKh", "QQ"])
    assert (result.high, result.low, result.chips, result.pots) == (
        result.equity,
        (0, 0),
        None,
        None,
    )


def test_any_kind_of_number_serves():
    for committed in (np.array([1, 2]), (Decimal(1), 2.0), iter([1, 2])):
        assert equity(["AhKh", "QsQd"], "Ac2d7s8c9h", committed=committed).chips == (2, 1)


@pytest.mark.parametrize(
    "committed",
    [[1], [1, 2, 3], [1, -1], [1, np.nan], [1, np.inf], [0, 0], [1, "2"], [True, 1], "12", 5],
)
def test_bad_amounts_are_refused(committed):
    with pytest.raises(ValueError, match="committed"):
        equity(["AhKh", "QQ"], committed=committed)
