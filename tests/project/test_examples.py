"""The games of docs/examples/, against published counts, other libraries and brute force."""

import json
import shutil
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from cribbage_scorer.cribbage_scorer import show_calc_score
from mahjong.shanten import Shanten

import pokerdat
from helpers import ROOT, random_hands, run_here
from pokerdat_gen import CARDS, Project
from pokerdat_odds import HandTable

pytestmark = pytest.mark.slow

# Lumetta, "Amusing Cribbage Facts": the hands that score 0 to 29.
CRIBBAGE = """1009008 99792 2813796 505008 2855676 697508 1800268 751324 1137236 361224 388740 51680
317340 19656 90100 9168 58248 11196 2708 0 8068 2496 444 356 3680 0 0 0 76 4"""


@pytest.fixture
def built(tmp_path):
    def build(name):
        project = Project(shutil.copytree(ROOT / "docs/examples", tmp_path / "examples"))
        project.build([name])
        return project.path_of(name)

    return build


@pytest.fixture
def example(built):
    def build(name):
        path = built(name)
        counts = json.loads(run_here("tablegen", "inspect", path, "--counts", "--json").stdout)
        return pokerdat.load_machine(path), {int(s): n for s, n in counts["counts"].items()}

    return build


def mixed_hands(size, whole, dense):
    """Random hands seldom meld, so half come from a few neighbouring pieces."""
    return [
        *random_hands(1500, size, deck=whole).tolist(),
        *random_hands(1500, size, deck=dense).tolist(),
    ]


def test_cribbage(example):
    machine, counts = example("cribbage")
    assert [counts.get(score, 0) for score in range(30)] == list(map(int, CRIBBAGE.split()))
    for hand in mixed_hands(5, range(52), [*range(8, 20), *range(32, 40)]):
        *held, starter = (
            ("A23456789TJQK".index(CARDS[c][0]) + 1, CARDS[c][1].upper()) for c in hand
        )
        assert machine.score(hand) == show_calc_score(starter, held)[0]


def test_the_crib(example):
    assert example("crib")[1][0] == 1_022_208


@cache
def least_deadwood(hand):
    """The lowest card is deadwood, or in a set, or starts a run."""
    if not hand:
        return 0
    low = min(hand)
    others = [card for card in hand if card // 4 == low // 4 and card != low]
    melds = [{low, *more} for size in (2, 3) for more in combinations(others, size)]
    melds += [set(range(low, low + 4 * length, 4)) for length in (3, 4, 5)]
    alone = min(low // 4 + 1, 10) + least_deadwood(hand - {low})
    return min([alone, *(least_deadwood(hand - meld) for meld in melds if meld <= hand)])


def test_gin(example):
    machine, counts = example("gin")
    assert (sum(counts.values()), counts[0], max(counts), counts[98]) == (
        15_820_024_220,
        136_694,
        98,
        1584,
    )
    assert sum(counts[deadwood] for deadwood in range(11)) == 10_212_276
    hands = mixed_hands(10, range(52), range(24, 44))
    assert machine.score_many(hands).tolist() == [least_deadwood(frozenset(hand)) for hand in hands]


def tile_counts(dense):
    tiles = np.array(mixed_hands(14, range(136), dense)) // 4
    return [np.bincount(hand, minlength=34).tolist() for hand in tiles]


def complete_patterns(path):
    """The paths with no points on the way, since the start has the least score."""
    table, paths, first = pokerdat.open_table(path=path), np.array([0, 1]), 0
    targets, points = (table.section(name).reshape(-1, 5) for name in ("targets", "points"))
    for states in table.section("layers").tolist():
        rows = slice(first, first := first + states)
        paths = np.bincount(targets[rows].ravel(), (paths[1:, None] * (points[rows] == 0)).ravel())
    return paths[1]


def test_shanten(example, tmp_path):
    machine, counts = example("shanten")
    assert complete_patterns(tmp_path / "examples/artifacts/poker-shanten.dat") == 11_498_658
    assert counts[-1] == 11_353_128_141_498
    assert machine.score("1m 2m 3m 4m 5m 6m 7m 8m 9m 1p 1p 1p 1p 5z") == 0
    hands = tile_counts([*range(36), *range(108, 116)])
    right = [Shanten.calculate_shanten_for_regular_hand(hand) for hand in hands]
    assert machine.score_counts(hands).tolist() == right


def test_shanten_of_any_form(example):
    machine, _ = example("shanten-any-form")
    orphans = [0, 8, 9, 17, 18, 26, *range(27, 34)]
    hands = tile_counts([4 * kind + copy for kind in orphans for copy in range(2)])
    assert machine.score_counts(hands).tolist() == list(map(Shanten.calculate_shanten, hands))
    assert machine.score("1m 1m 4m 4m 7m 7m 2p 2p 5p 5p 1z 1z 3z 3z") == -1
    assert machine.score([*orphans, 0]) == -1


def test_blackjack(example):
    machine, _ = example("blackjack")
    for size in (2, 3, 4, 7):
        for hand in (random_hands(300, size, deck=[*range(13), 0, 0, 0, 1, 1, 2])).tolist():
            totals = map(sum, product(*([1, 11] if not r else [min(r + 1, 10)] for r in hand)))
            assert machine.score(hand) == max((t for t in totals if t <= 21), default=0)
    assert machine.score("A " * 21) == 21


def test_trick(example):
    machine, counts = example("trick")
    assert sum(counts.values()) == 52 * 51 * 50 * 49
    for trick in random_hands(3000, 4).tolist():
        order = [(card % 4 == 3, card % 4 == trick[0] % 4, card) for card in trick]
        assert machine.score(trick) == order.index(max(order))


def best_return(table):
    hands = table.index.multiplicity(range(len(table.index)))
    return Fraction(int(table.values.max(axis=1) @ hands), table.scale * 2_598_960)


def test_jacks_or_better(built):
    table, poker = HandTable(path=built("jacks-or-better")), pokerdat.load()
    assert best_return(table) == Fraction(1653526326983, 1661102543100)

    pays = np.array([0, 0, 2, 3, 4, 6, 9, 25, 50])[poker.category_index(range(1, 9842))]
    high_pairs = ("pair, jacks", "pair, queens", "pair, kings", "pair, aces")
    pays += [poker.describe(score).startswith(high_pairs) for score in range(1, 9842)]
    pays[-1] = 800
    for deal in mixed_hands(5, range(52), range(32, 52))[::150]:
        stock, values = sorted({*range(52)} - {*deal}), table.lookup(deal)
        for hold in (hold for hold in range(32) if hold.bit_count() >= 2):
            held = tuple(card for place, card in enumerate(deal) if hold >> place & 1)
            hands = np.array([held + drawn for drawn in combinations(stock, 5 - len(held))])
            assert values[hold] == pytest.approx(pays[poker.score_many(hands) - 1].mean(), 1e-12)


def test_full_pay_deuces(built):
    assert f"{float(best_return(HandTable(path=built('full-pay-deuces')))):.4%}" == "100.7620%"


def test_the_dealer_against_shuffled_decks(built):
    outcomes = pokerdat.open_table(path=built("dealer-one-deck")).section("outcomes")
    deck, deals = np.minimum(np.arange(52) // 4 + 1, 10), 400_000
    cards = np.random.default_rng(0).permuted(np.tile(deck, (deals, 1)), axis=1)[:, :12]
    hard = cards.cumsum(axis=1)
    totals = hard + 10 * (np.maximum.accumulate(cards == 1, axis=1) & (hard <= 11))
    last = (totals >= 17).argmax(axis=1)
    final = totals[np.arange(deals), last]
    column = np.select([final > 21, (final == 21) & (last == 1)], [6, 5], final - 17)
    for up, chances in enumerate(outcomes, start=1):
        seen = column[cards[:, 0] == up]
        assert np.bincount(seen, minlength=7) / len(seen) == pytest.approx(chances, abs=0.01)


def test_pair_plus(built):
    summary = run_here("tablegen", "inspect", built("pair-plus"), "--counts", "--json").stdout
    won = 48 * 40 + 52 * 30 + 720 * 6 + 1096 * 4 + 3744
    assert json.loads(summary)["mean"] == (won - 16_440) / 22_100
