"""A few random hands, the same on every machine, by which the planner chooses where to work.

They never decide which deals are kept.
"""

import hashlib

import numpy as np

from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import Integers

_HANDS = 2000


def sample_hands(program: Program, seat: int) -> Integers:
    """(hands, suits): holdings that agree with the predealt cards."""
    is_free = ~program.held.sum(axis=0)[:, None] >> np.arange(13) & 1
    suits, ranks = is_free.nonzero()
    cards = np.int64(1) << 16 * suits + ranks
    data = hashlib.shake_128(b"hands").digest(4 * _HANDS * len(cards))
    # Each key ends in its card's place, so that sorting the keys shuffles the places.
    keys = np.frombuffer(data, "<u4").reshape(_HANDS, -1) << 6 | np.arange(len(cards), dtype="u4")
    missing = 13 - int(np.bitwise_count(program.held[seat]).sum())
    hands = cards[np.sort(keys)[:, :missing] & 63].sum(axis=1)
    holdings: Integers = hands[:, None] >> 16 * np.arange(4) & 0x1FFF | program.held[seat]
    return holdings
