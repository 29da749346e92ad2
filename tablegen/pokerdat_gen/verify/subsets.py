"""Walk all subsets of a deck in colex order, where {a < b < c} is number C(a,1)+C(b,2)+C(c,3)."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_LOW_CARDS = 4


class Block(NamedTuple):
    """Consecutive subsets of one size. Both arrays are (size, subsets)."""

    numbers: slice
    cards: NDArray[np.uint8]
    parents: NDArray[np.intp]
    """The number, among subsets of one card less, of what is left without that card."""


def blocks(deck: Sequence[int], size: int) -> Iterator[Block]:
    """Every subset once, in order. Those of a block differ only in their lowest cards."""
    low_size = min(size, _LOW_CARDS)
    low = np.array(_in_colex_order(range(len(deck)), low_size)).T
    choose = np.array([[comb(n, k) for n in range(len(deck))] for k in range(low_size)])
    low_parents = np.zeros(low.shape, dtype=np.intp)
    for dropped in range(low_size):
        for place, positions in enumerate(np.delete(low, dropped, axis=0), start=1):
            low_parents[dropped] += choose[place][positions]
    low_cards = np.array(deck, dtype=np.uint8)[low]
    low_numbers = np.arange(low.shape[1])

    for high in _in_colex_order(range(low_size, len(deck)), size - low_size):
        count = comb(high[0] if high else len(deck), low_size)
        cards = np.empty((size, count), dtype=np.uint8)
        parents = np.empty((size, count), dtype=np.intp)
        cards[:low_size] = low_cards[:, :count]
        np.add(low_parents[:, :count], _number(high, low_size - 1), out=parents[:low_size])
        for index, position in enumerate(high):
            cards[low_size + index] = deck[position]
            others = _number(high[:index] + high[index + 1 :], low_size)
            np.add(low_numbers[:count], others, out=parents[low_size + index])
        start = _number(high, low_size)
        yield Block(slice(start, start + count), cards, parents)


def _in_colex_order(positions: range, size: int) -> list[tuple[int, ...]]:
    return [subset[::-1] for subset in combinations(positions[::-1], size)][::-1]


def _number(positions: tuple[int, ...], cards_below: int) -> int:
    return sum(comb(position, cards_below + 1 + index) for index, position in enumerate(positions))
