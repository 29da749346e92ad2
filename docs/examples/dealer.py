"""How a blackjack dealer ends, by up card: the chances of 17 to 21, a blackjack and a bust."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np

from pokerdat_gen import Arrays

OUTCOMES = [17, 18, 19, 20, 21, "blackjack", "bust"]


def TABLE(decks, hits_soft_17=False):
    shoe = {card: 4 * decks * (4 if card == 10 else 1) for card in range(1, 11)}

    @cache
    def chances(hand):
        """In exact fractions, so that the floats are the same on every machine."""
        is_soft = 1 in hand and sum(hand) <= 11
        total = sum(hand) + 10 * is_soft
        if total > 17 or (total == 17 and not (is_soft and hits_soft_17)):
            return {"bust" if total > 21 else "blackjack" if hand == (1, 10) else total: 1}
        found = Counter()
        for card in shoe:
            drawn = Fraction(shoe[card] - hand.count(card), 52 * decks - len(hand))
            for outcome, chance in chances(tuple(sorted([*hand, card]))).items() if drawn else ():
                found[outcome] += drawn * chance
        return found

    def build():
        rows = [[chances((up,))[outcome] for outcome in OUTCOMES] for up in shoe]
        return {"up-cards": np.array(list(shoe), np.uint8), "outcomes": np.array(rows, float)}

    def check(arrays):
        return np.allclose(arrays["outcomes"].sum(axis=1), 1)

    return Arrays(name="dealer", build=build, check=check)
