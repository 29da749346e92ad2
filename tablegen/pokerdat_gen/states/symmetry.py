"""Suit symmetry. A batch of hands is a (4, n) array: one 13-bit rank mask for each suit."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Hands = NDArray[np.uint16]

RANK_BITS = 0x1FFF
_LIVE = 0x2000
_SORTING_NETWORK = ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2))


class SuitOrder(NamedTuple):
    """How to rename the suits of each hand so that it takes its canonical form."""

    place: NDArray[np.uint8]
    """(4, n): each suit's new name. Live suits come first."""
    live: NDArray[np.uint8]
    """(n,): how many suits are live."""


def live_suits(hands: Hands, needed: int) -> NDArray[np.bool_]:
    """A suit is live while it holds `needed` cards: the flush size less the cards to come."""
    return np.bitwise_count(hands) >= max(needed, 0)


def class_keys(hands: Hands, needed: int) -> NDArray[np.uint64]:
    """Give equal keys to hands that differ only in suit names, or in which dead suit has a card."""
    is_live = live_suits(hands, needed)
    live = list((hands | np.uint16(_LIVE)) * is_live)
    dead = list(hands * ~is_live)
    for a, b in _SORTING_NETWORK:
        live[a], live[b] = np.maximum(live[a], live[b]), np.minimum(live[a], live[b])
        # Sorting every bit on its own leaves just the number of dead cards of each rank.
        dead[a], dead[b] = dead[a] & dead[b], dead[a] | dead[b]
    # Live masks gather at the front and dead ones at the back, so they never overlap.
    fields = np.stack([live[suit] | dead[suit] for suit in (3, 2, 1, 0)], axis=1)
    return fields.view(np.uint64).ravel()


def suit_order(hands: Hands, needed: int) -> SuitOrder:
    """Order live suits as `class_keys` does, and equal or dead suits by their present names."""
    is_live = live_suits(hands, needed)
    tie_break = np.arange(3, -1, -1, dtype=np.uint16)[:, None]
    weight = ((hands | np.uint16(_LIVE)) * is_live) << np.uint16(2) | tie_break
    place = (weight[:, None] < weight[None]).sum(axis=1, dtype=np.uint8)
    return SuitOrder(place, is_live.sum(axis=0, dtype=np.uint8))


def canonical(hands: Hands, needed: int) -> Hands:
    """Rename the suits of each hand into their canonical order."""
    renamed = np.empty_like(hands)
    np.put_along_axis(renamed, suit_order(hands, needed).place, hands, axis=0)
    return renamed


def hands_of(cards: NDArray[np.uint8]) -> Hands:
    """The hands that these (n, size) cards make."""
    bits = np.uint16(1) << cards // 4
    return np.stack([(bits * (cards % 4 == suit)).sum(1, np.uint16) for suit in range(4)])


def cards_of(hands: Hands) -> NDArray[np.uint8]:
    """The (n, size) cards, ascending, of hands that are all of one size."""
    held = hands.T[:, None, :] >> np.arange(13, dtype=np.uint16)[:, None] & 1
    cards = np.flatnonzero(held) % 52
    return cards.astype(np.uint8).reshape(hands.shape[1], -1)
