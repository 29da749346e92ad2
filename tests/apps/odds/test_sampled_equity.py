import multiprocessing

import numpy as np
import pytest

from brute_force import assert_near, random_weights
from pokerdat_odds import RangeError, equity
from pokerdat_odds.equities import dealing


@pytest.mark.parametrize(
    ("players", "board"),
    [
        (["AhKh", "random"], ""),
        (["Ah*", "QQ:0.01,22"], ""),
        (["AK,QQ", "Ks*", "random"], "Kh7h2d9s"),
        # Dealing one range after the other gets these wrong by many standard errors.
        (["AA,22", "AA,AKs", "AK,KK"], ""),
        (["AA,72o:0.001", "AA,KK:0.001", "AA,QQ:0.002"], "2c7d9h"),
        (["QQ+,AK"] * 4, "2c7d9hJs5s"),
    ],
)
def test_sampling_agrees_with_the_exact_answer(players, board):
    right = equity(players, board, exact=True)
    result = equity(players, board, trials=400_000, seed=1)
    assert result.deals == 400_000
    assert_near(result, right.equity)
    assert result.win + result.tie == pytest.approx(right.win + right.tie, abs=0.004)
    for ours, theirs in zip(result.categories, right.categories, strict=True):
        assert ours == pytest.approx(theirs, abs=0.004)


@pytest.mark.parametrize("hot", [0, 3, 8, 12])
@pytest.mark.parametrize("seed", range(4))
def test_any_number_of_hot_cards_deals_fairly(monkeypatch, hot, seed):
    monkeypatch.setattr(dealing, "_HOT_CARDS", {hot: 1.0})
    random = np.random.default_rng(seed)
    cards = random.permutation(52).tolist()
    ranges = [random_weights(random, 20, cards[:12]) for _ in range(4)]
    right = equity(ranges, cards[20:24], exact=True)
    assert_near(equity(ranges, cards[20:24], trials=100_000, seed=seed), right.equity)


@pytest.mark.parametrize("hands", ["TT+", "99+,AK", "AA,xx:1e-9", "30%"])
def test_ten_overlapping_ranges_share_evenly(hands):
    assert_near(equity([hands] * 10, trials=20_000, seed=1), [0.1] * 10)


@pytest.mark.parametrize(
    "players",
    [["AA"] * 3, ["JJ+"] * 9, ["AK"] * 5 + ["random"] * 5, ["AA", "AKs", "AA"] + ["50%"] * 7],
)
@pytest.mark.parametrize("options", [{}, {"exact": True}, {"trials": 10}])
def test_ranges_that_cannot_be_dealt_are_refused(players, options):
    with pytest.raises(RangeError, match="cannot be dealt together"):
        equity(players, **options)


def test_the_standard_error_is_the_spread_of_results():
    results = [equity(["AKs", "AKo", "AQ"], trials=2000, seed=seed) for seed in range(400)]
    spread = np.std([result.equity for result in results], axis=0)
    assert np.mean([result.stderr for result in results], axis=0) == pytest.approx(spread, rel=0.12)


@pytest.mark.parametrize("options", [{"trials": 300_001}, {"target_error": 0.0005}])
def test_a_seed_fixes_the_result_whatever_the_threads(options):
    players = ["AA", "22+:0.3,AK", "random"]
    one, two, other = (
        equity(players, seed=seed, threads=threads, **options)
        for seed, threads in [(5, 1), (5, 2), (6, 1)]
    )
    assert (one.equity, one.deals) == (two.equity, two.deals)
    assert one.equity != other.equity


def test_a_target_error_is_reached_without_much_to_spare():
    assert 0.0004 < max(equity(["AA", "random"], target_error=0.0005).stderr) <= 0.0005
    assert equity(["AA", "random"], target_error=1e-5, trials=1000).deals == 1000


def test_an_unseeded_result_can_be_repeated():
    result = equity(["AA", "KK"], exact=False)
    assert (result.exact, result.deals) == (False, 10**6)
    assert equity(["AA", "KK"], exact=False, seed=result.seed).equity == result.equity


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_processes_differ():
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    equity(["AA", "KK"], trials=10)
    for _ in range(2):
        child = context.Process(target=lambda: results.put(equity(["AA", "KK"], trials=10).seed))
        child.start()
        child.join()
    assert results.get() != results.get()


@pytest.mark.parametrize(
    "options",
    [
        {"trials": 0}, {"trials": 1.5}, {"trials": "9"}, {"trials": 10**13}, {"threads": 0},
        {"seed": 0.5}, {"target_error": 0}, {"target_error": float("nan")},
        {"exact": True, "trials": 9},
    ],
)  # fmt: skip
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options)).replace("_", " ")):
        equity(["AA", "KK"], **options)
