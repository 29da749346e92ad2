"""Answers from outside the project: published counts, a peer, and real showdowns."""

import json

import numpy as np
import phevaluator
import pytest

import pokerdat
from helpers import ROOT, random_hands
from pokerdat_gen.verify.subsets import blocks

SHOWDOWNS = ROOT.parent / "shared/cases/showdowns.jsonl"

# Hands and distinct scores, for five, six and seven cards.
CATEGORIES = {
    "straight flush": [(40, 10), (1_844, 10), (41_584, 10)],
    "quads": [(624, 156), (14_664, 156), (224_848, 156)],
    "full house": [(3_744, 156), (165_984, 156), (3_473_184, 156)],
    "flush": [(5_108, 1_277), (205_792, 1_277), (4_047_644, 1_277)],
    "straight": [(10_200, 10), (361_620, 10), (6_180_020, 10)],
    "trips": [(54_912, 858), (732_160, 715), (6_461_620, 575)],
    "two pair": [(123_552, 858), (2_532_816, 846), (31_433_400, 763)],
    "pair": [(1_098_240, 2_860), (9_730_740, 2_135), (58_627_800, 1_470)],
    "high card": [(1_302_540, 1_277), (6_612_900, 770), (23_294_460, 407)],
}


@pytest.mark.parametrize("size", [5, 6, 7])
def test_hands_per_category(size):
    poker = pokerdat.load()
    counts = sum(
        np.bincount(poker.score_many(block.cards.T), minlength=9842)
        for block in blocks(range(52), size)
    )
    found = {}
    for score in np.flatnonzero(counts):
        hands, distinct = found.get(poker.category(score), (0, 0))
        found[poker.category(score)] = (hands + counts[score], distinct + 1)
    assert found == {name: figures[size - 5] for name, figures in CATEGORIES.items()}


@pytest.fixture(scope="module")
def ranked_by_peer():
    batches = [random_hands(count, size) for size, count in [(5, 10**5), (6, 10**5), (7, 10**6)]]
    return [(b, [phevaluator.evaluate_cards(*hand) for hand in b.tolist()]) for b in batches]


def test_classic_rank_is_phevaluators(any_layout, ranked_by_peer):
    for hands, ranks in ranked_by_peer:
        if hands.shape[1] in any_layout.sizes:
            scores, which = np.unique(any_layout.score_many(hands), return_inverse=True)
            ours = np.array([any_layout.classic_rank(score) for score in scores])[which]
            assert np.array_equal(ours, ranks)


@pytest.mark.skipif(
    not SHOWDOWNS.exists(), reason="the recorded showdowns are not beside the project"
)
@pytest.mark.parametrize("layout", ["hash", "machine"])
def test_recorded_holdem_showdowns(evaluator, layout):
    games = [json.loads(line) for line in SHOWDOWNS.read_text().splitlines()]
    games = [game for game in games if game["game"] == "holdem"]
    assert len(games) == 1677
    hands = [pokerdat.parse_cards(hand + game["board"]) for game in games for hand in game["hands"]]
    scores = iter(evaluator(layout).score_many(np.array(hands)))
    for game in games:
        shown = [next(scores) for _ in game["hands"]]
        assert [seat for seat, score in enumerate(shown) if score == max(shown)] == game["winners"]
