"""Video poker: what each of the 32 ways to hold a deal pays on average, with a deck of 52."""

from math import comb, lcm

import numpy as np

import pokerdat
from pokerdat_gen import HandValues

# A subset of up to five cards has a number: the subsets of fewer cards, plus its colex rank.
WAYS = np.array([[comb(card, size) for size in range(7)] for card in range(53)], np.int32)
FIRST = np.cumsum([0, *WAYS[52, :6]], dtype=np.int32)
HOLDS = np.arange(32)
HELD = np.bitwise_count(HOLDS)
DRAWS = np.array([comb(47, 5 - held) for held in HELD])


def payouts(hands, rules, pays):
    """A hand fits its category and perhaps a special line, and gets the better payout."""
    if rules not in ("standard", "deuces-wild"):
        raise ValueError(f"rules must be standard or deuces-wild, not {rules!r}")
    poker = pokerdat.load(rules=rules)
    scores, deuces = poker.score_many(hands), (hands < 4).sum(axis=1, dtype=np.uint8)
    categories, royal = poker.category_index(scores), scores == poker.score("As Ks Qs Js Ts")
    lines = {name: categories == number for number, name in enumerate(poker.categories)}
    lines["jacks or better"] = scores > poker.score("Tc Td Ah Ks Qc")
    lines["royal flush"], lines["wild royal flush"] = royal & (deuces == 0), royal & (deuces > 0)
    lines["four deuces"] = deuces == 4
    if unknown := pays.keys() - lines:
        raise ValueError(f"no hand is called {min(unknown)!r}. Choose from {', '.join(lines)}")
    paid = np.zeros(len(hands))
    for name in sorted(pays, key=pays.get):
        paid[lines[name]] = pays[name]
    return paid


def subset_totals(rules, pays):
    """For each subset, the sum of the payouts of all the hands that contain it."""
    subsets = [np.zeros((0, 1), np.uint8)]
    for size in range(5):  # Each size has a row for each card, and its subsets in colex order.
        smaller = np.hstack([subsets[size][:, :count] for count in WAYS[:52, size]])
        subsets.append(np.vstack([smaller, np.arange(52, dtype=np.uint8).repeat(WAYS[:52, size])]))
    totals = [payouts(subsets[5].T, rules, pays)]
    for size in range(5, 0, -1):
        cards = subsets[size]
        rank = sum(WAYS[:, place].take(cards[place]) for place in range(1, size))
        total = np.bincount(rank + np.zeros(len(totals[0]), int), totals[0], WAYS[52, size - 1])
        for place in range(1, size):  # Leave out the next card in place of the one before it.
            rank += WAYS[:, place].take(cards[place - 1]) - WAYS[:, place].take(cards[place])
            total += np.bincount(rank, totals[0], len(total))
        totals.insert(0, total / (6 - size))
    return np.concatenate(totals)


def TABLE(pays, rules="standard"):
    totals = subset_totals(rules, pays)
    # What a card adds to the rank of each hold: by its place, itself, and the lower cards' places.
    terms = WAYS[:, 1 + HELD[HOLDS[:, None] & HOLDS]].reshape(-1, 32)
    terms = [np.where(HOLDS >> place & 1, terms, 0) for place in range(5)]

    def values(hands):
        cards = hands.T.astype(np.intp, order="C")
        numbers = FIRST[HELD]
        for place, card in enumerate(cards):
            lower = sum((other < card) << bit for bit, other in enumerate(cards))
            numbers = numbers + terms[place].take(32 * card + lower, axis=0)
        paid = totals.take(numbers.T)
        # By inclusion and exclusion, take away the draws that have a discarded card.
        for place in range(5):
            pairs = paid.reshape(16 >> place, 2, -1)
            pairs[:, 0] -= pairs[:, 1]
        return paid.T / DRAWS

    return HandValues(
        name="video-poker",
        rounds=(5,),
        values=values,
        by_subset=True,
        dtype="int64",
        scale=lcm(*DRAWS.tolist()),  # Every value is then a whole number, so the table is exact.
        shard_size=4096,
    )
