"""Equity by visiting every deal, with nothing of the apps but the runtime's scores."""

import collections
from itertools import combinations, product
from math import prod
from types import SimpleNamespace

import numpy as np


def combo_number(cards):
    return max(cards) * (max(cards) - 1) // 2 + min(cards)


def weighted_hands(weights):
    pairs = [(high, low) for high in range(52) for low in range(high)]
    return [(pair, weight) for pair, weight in zip(pairs, weights, strict=True) if weight]


def random_weights(random, count, cards=range(52)):
    """A range of so many combos from these cards, evenly weighted or not."""
    pairs = list(combinations(cards, 2))
    weights = np.zeros(1326)
    chosen = [combo_number(pairs[i]) for i in random.permutation(len(pairs))[:count]]
    weights[chosen] = random.choice([1, random.random(), 0.5, 1e-3], len(chosen))
    return weights if random.random() < 0.7 else np.sign(weights)


def score_each(evaluator, hand, boards):
    holes = np.tile(np.array(hand, dtype=np.uint8), (len(boards), 1))
    return evaluator.score_many(np.hstack([holes, boards]))


def every_deal(players, board, deck, high, low=None, board_size=5, score=score_each):
    """`players` lists each one's (hand, weight) pairs. `deck` excludes the board and the dead."""
    sums = np.zeros((3, len(players)))
    categories = [collections.Counter() for _ in players]
    by_hand = [collections.defaultdict(lambda: np.zeros(2)) for _ in players]
    total = deals = 0
    places = {}
    for chosen in product(*players):
        hands, weight = [hand for hand, _ in chosen], prod(weight for _, weight in chosen)
        rest = sorted(set(deck).difference(*hands))
        if len(rest) != len(deck) - sum(map(len, hands)):
            continue
        if not places:
            places[0] = np.array(list(combinations(range(len(rest)), board_size - len(board))), int)
        drawn = np.array(rest, dtype=np.uint8)[places[0]]
        boards = np.hstack([np.tile(np.array(board, dtype=np.uint8), (len(drawn), 1)), drawn])
        highs = np.array([score(high, hand, boards) for hand in hands])
        shares = _split(highs)
        if low:
            lows = np.array([score(low, hand, boards) for hand in hands])
            shares = np.where(lows.any(axis=0), (shares + _split(lows)) / 2, shares)
        found = np.array([shares, shares == 1, (shares > 0) & (shares < 1)]).sum(axis=2)
        sums += weight * found
        total, deals = total + weight * len(boards), deals + len(boards)
        for seat, hand in enumerate(hands):
            by_hand[seat][hand] += weight * np.array([found[0, seat], len(boards)])
            for value, count in zip(*np.unique(highs[seat], return_counts=True), strict=True):
                categories[seat][high.category(value)] += weight * count
    if not deals:
        return None
    return SimpleNamespace(
        **dict(zip(["equity", "win", "tie"], sums / total, strict=True)),
        deals=deals,
        categories=[{name: weight / total for name, weight in c.items()} for c in categories],
        by_hand=[{hand: share / met for hand, (share, met) in h.items()} for h in by_hand],
    )


def _split(scores):
    is_best = scores == scores.max(axis=0)
    return is_best / is_best.sum(axis=0)


def assert_same(result, right):
    """An exact result, with all its details, against `every_deal`."""
    assert (result.exact, result.deals) == (True, right.deals)
    for figure in ("equity", "win", "tie"):
        np.testing.assert_allclose(getattr(result, figure), getattr(right, figure), atol=1e-11)
    for ours, theirs in zip(result.categories, right.categories, strict=True):
        assert {name for name in ours if ours[name]} == theirs.keys()
        np.testing.assert_allclose([ours[name] for name in theirs], [*theirs.values()], atol=1e-11)
    if len(next(iter(right.by_hand[0]))) == 2:
        expected = np.full((len(right.by_hand), 1326), np.nan)
        for seat, shares in enumerate(right.by_hand):
            expected[seat, list(map(combo_number, shares))] = list(shares.values())
        np.testing.assert_allclose(result.combo_equity, expected, atol=1e-9)


def assert_near(result, right, sigmas=4.5):
    """A sampled result against the right equities."""
    assert not result.exact
    for ours, theirs, error in zip(result.equity, right, result.stderr, strict=True):
        assert abs(ours - theirs) <= sigmas * error + 10 / result.deals
