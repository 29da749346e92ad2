"""The plain readers, for when there is no C. They are also what the C is tested against."""

from __future__ import annotations

from bisect import bisect_left
from itertools import combinations
from math import prod
from typing import TYPE_CHECKING, Any

from .errors import CardError
from .kernel import Kernel
from .layouts import Layout

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .cards import Cards


class PythonKernel(Kernel):
    name = "python"

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._parts = layout.all_parts(max)

    def score(self, cards: Cards, /) -> int:
        hand = self.check(cards)
        parts = self._parts[len(hand)]
        if self.layout.name == "hash":
            return _read_hash(hand, parts, self.layout.flush_size)
        return (_read_machine if self.layout.name == "machine" else _read_prime)(hand, parts)

    def score_rows(self, cards: NDArray[Any], out: NDArray[Any], /) -> int:
        from .numpy_readers import score_rows

        return score_rows(self.layout, self._parts[cards.shape[1]], [cards], out)

    def score_omaha(self, hole: Cards, board: Cards, /) -> int:
        return _read_omaha(*self.check_omaha(hole, board), self._parts[4])

    def score_omaha_rows(
        self, holes: NDArray[Any], boards: NDArray[Any], out: NDArray[Any], /
    ) -> int:
        from .numpy_readers import score_rows

        return score_rows(self.layout, self._parts[4], [holes, boards], out)

    def next_scores(self, hand: bytes, /) -> list[int]:
        def score_with(card: int) -> int:
            try:
                return self.score([*hand, card])
            except CardError:
                return -1

        return [score_with(card) for card in range(52)]


def _read_hash(hand: bytes, parts: list[memoryview], flush_size: int) -> int:
    keys, offsets, scores, *flushes = parts
    for suit in range(4):
        ranks = [card // 4 for card in hand if card % 4 == suit]
        if len(ranks) >= flush_size:
            return flushes[0][sum(1 << rank for rank in ranks)]
    key = [sum(keys[card // 4 * 4 + byte] for card in hand) % 256 for byte in range(4)]
    offset = offsets[(key[2] + 256 * key[3]) % len(offsets)]
    return scores[(key[0] + 256 * key[1] + offset) % len(scores)]


def _read_machine(hand: bytes, layers: list[memoryview]) -> int:
    row, groups = 0, [0, 1, 2, 3]
    for card, layer in zip(hand, layers, strict=True):
        entry = layer[13 * (row + groups[card % 4]) + card // 4]
        row, groups = entry >> 8, [entry >> 2 * group & 3 for group in groups]
    return entry


def _read_omaha(hole: bytes, board: bytes, parts: list[memoryview]) -> int:
    steps, state_rows, flush_rows, scores = parts
    state, best = 0, 0
    for card in board:
        state = steps[(13 * state + card // 4) % len(steps)]
    for low, high in combinations(sorted(hole), 2):
        rows, column = [state_rows[state]], high // 4 * (high // 4 + 1) // 2 + low // 4
        suited = [1 << card // 4 for card in board if card % 4 == low % 4 == high % 4]
        rows += [flush_rows[sum(suited)]] * (len(suited) >= 3)
        best = max(best, *(scores[91 * row + column] for row in rows))
    return best


def _read_prime(hand: bytes, parts: list[memoryview]) -> int:
    primes, products, scores = parts
    return scores[bisect_left(products, prod(primes[card] for card in hand), hi=len(products) - 1)]
