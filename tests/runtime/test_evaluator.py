import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import pokerdat
from helpers import EMBEDDED, SMALL_RULES, plain_value, random_hands, write
from pokerdat import CardError, format_cards


@pytest.mark.parametrize(
    ("hand", "description", "best"),
    [
        ("Ts As Ks Qs Js 9s 9d", "straight flush, ace high", "As Ks Qs Js Ts"),
        ("As 2s 3s 4s 5s 6d Ks", "straight flush, five high", "5s 4s 3s 2s As"),
        ("9c 9d 9h 9s 2c 2d Kd", "quads, nines with king kicker", "9c 9d 9h 9s Kd"),
        ("4c 4d 4h Kc Kd Kh As", "full house, kings over fours", "Kc Kd Kh 4c 4d"),
        ("2h 5h 9h Jh Kh 3h As", "flush, king-jack-nine-five-three", "Kh Jh 9h 5h 3h"),
        ("Ac 2d 3h 4s 5c 5d Kd", "straight, five high", "5c 4s 3h 2d Ac"),
        ("6c 6d 6h Ac 2d 9s", "trips, sixes with ace-nine kickers", "6c 6d 6h Ac 9s"),
        ("2c 2d 7c 7d Qc Qd 3s", "two pair, queens and sevens with three kicker", "Qc Qd 7c 7d 3s"),
        ("Ac Ad", "pair, aces", "Ac Ad"),
        ("Jc Qc Kc Ac", "high card, ace-king-queen-jack", "Ac Kc Qc Jc"),
        ("Qc Kd Ah 2s 3c", "high card, ace-king-queen-three-two", "Ah Kd Qc 3c 2s"),
    ],
)
def test_words_and_cards_that_play(poker, hand, description, best):
    score = poker.score(hand)
    assert poker.describe(score) == description
    assert poker.category(score) == description.partition(",")[0]
    assert format_cards(poker.best_hand(hand)) == best


def test_the_scale(poker):
    assert (poker.score("2c"), poker.score("As Ks Qs Js Ts")) == (1, 9841)
    assert poker.score("AsKdJhTc9c") < poker.score("AsKdQh") < poker.score("AsKdQh3c2c")
    assert len({poker.describe(score) for score in range(1, 9842)}) == 9841


def test_scores_are_ordered_as_the_plain_scorer_orders_hands(any_layout):
    hands = [hand for size in any_layout.sizes for hand in random_hands(500, size, size).tolist()]
    pairs = {(plain_value(hand), any_layout.score(hand)) for hand in hands}
    scores = [score for _, score in sorted(pairs)]
    assert scores == sorted(set(scores))
    assert len({value for value, _ in pairs}) == len(pairs)


def test_the_best_hand_is_a_subset_with_the_same_score(any_layout):
    for size in any_layout.sizes:
        for hand in random_hands(200, size).tolist():
            best = any_layout.best_hand(hand)
            assert set(best) <= set(hand)
            assert len(best) == min(size, 5)
            assert plain_value(best) == plain_value(hand)


def test_a_wrong_count_is_refused(any_layout):
    for size in {0, 1, 4, 6, 7, 8, 52} - set(any_layout.sizes):
        for cards in (list(range(size)), format_cards(range(size))):
            with pytest.raises(CardError, match=f"cards, not {size}"):
                any_layout.score(cards)


def test_every_repeat_is_refused(any_layout):
    for size in any_layout.sizes:
        for first in range(size):
            for second in range(first):
                hand = list(range(0, 7 * size, 7))
                hand[second] = hand[first]
                with pytest.raises(CardError, match="repeated card"):
                    any_layout.score(hand)


def test_classic_rank(poker):
    assert poker.classic_rank(np.uint16(9841)) == 1
    assert poker.classic_rank(poker.score("7c 5d 4h 3s 2c")) == 7462
    with pytest.raises(ValueError, match="fewer than five"):
        poker.classic_rank(poker.score("As Ad"))


@pytest.mark.parametrize("score", [0, -1, 9842, 2**70])
def test_a_number_off_the_scale_has_no_meaning(poker, score):
    for method in (poker.category, poker.describe, poker.classic_rank):
        with pytest.raises(ValueError, match="not a score"):
            method(score)


@pytest.mark.parametrize("layout", ["hash", "machine", "prime"])
def test_a_card_outside_a_short_deck_is_refused(kernel, small_content, tmp_path, layout):
    small = pokerdat.load(write(small_content, tmp_path / "small.dat"), layout=layout)
    with pytest.raises(CardError, match="Kd .* not in the deck"):
        small.score("As Kd 2c 3c 4c")
    hands = random_hands(3000, 5, deck=SMALL_RULES.deck)
    hands[1500, 2] = 45
    with pytest.raises(CardError, match="row 1500: card Kd"):
        small.score_many(hands)
    assert small.start(5).add("As 2c 3c 4c").next_scores().count(-1) == 52 - 24


def test_threads_share_an_evaluator(kernel):
    poker = pokerdat.load()
    batches = [random_hands(20_000, 5 + seed % 3, seed) for seed in range(9)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(poker.score_many, batches))
    for batch, result in zip(batches, results, strict=True):
        assert result[:300].tolist() == [poker.score(hand) for hand in batch[:300].tolist()]


def test_a_pickle_needs_no_file(kernel, tmp_path):
    path = tmp_path / "poker.dat"
    path.write_bytes(EMBEDDED.read_bytes())
    poker = pokerdat.load(path)
    saved = pickle.dumps(poker)
    path.unlink()
    copy = pickle.loads(saved)
    assert copy.info == poker.info
    assert copy.describe(copy.score("AsAd")) == "pair, aces"
    assert len(saved) < 300_000


def test_evaluators_and_their_methods_go_to_worker_processes(evaluator):
    poker, hands = evaluator("machine"), random_hands(20, 7)
    expected = poker.score_many(hands).tolist()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(poker.score, hands.tolist())) == expected
        assert pool.submit(poker.score_many, hands).result().tolist() == expected
        with pytest.raises(CardError, match="repeated"):
            pool.submit(poker.score, "AsAsKd").result()


def test_an_unknown_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("POKERDAT_KERNEL", "sse9")
    with pytest.raises(ValueError, match="avx2, sse4, neon, portable, python"):
        pokerdat.load()
