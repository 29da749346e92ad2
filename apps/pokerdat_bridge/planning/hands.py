"""All of one seat's hands, in *cells* whose hands have one shape and the same counts.

A count is a sum over the suits. So each suit's holdings fall into classes, two suits' classes into
*halves*, and a cell is a half of the majors with a half of the minors. The counts are packed into
one key, in a way that lets keys be added.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from pokerdat_bridge.language.expressions import Count
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import HOLDINGS, Integers, tables

_MAX_CELLS = 1_500_000


class Classes(NamedTuple):
    """Distinct keys, ascending, with the weight of each and its members side by side."""

    keys: Integers
    weights: Integers
    starts: Integers
    members: Integers
    member_weights: Integers


class TooManyCells(Exception):
    pass


def possible_holdings(program: Program, seat: int, suit: int) -> Integers:
    every, ours = np.arange(HOLDINGS), program.held[seat, suit]
    is_possible = every & program.held[:, suit].sum() == ours
    room = 13 - np.bitwise_count(program.held[seat]).sum(dtype=int)
    is_possible &= np.bitwise_count(every ^ ours) <= room
    if (seat, suit) in program.lengths:
        is_possible &= tables().counts["length"] == program.lengths[seat, suit]
    return np.flatnonzero(is_possible)


class Cells:
    """`counts` are told apart, beside the four lengths."""

    def __init__(self, program: Program, seat: int, counts: Sequence[Count]) -> None:
        self.counts = [*(Count(seat, "length", suit) for suit in range(4)), *counts]
        holdings = [possible_holdings(program, seat, suit) for suit in range(4)]
        values = [
            np.array(
                [program.count(c.function)[held] * (c.suit in (None, suit)) for c in self.counts]
            )
            for suit, held in enumerate(holdings)
        ]
        least = [by_holding.min(axis=1) for by_holding in values]
        self._least = np.sum(least, axis=0)
        self._spans = np.sum([by_holding.max(axis=1) for by_holding in values], 0) - self._least + 1
        if prod(self._spans.tolist()) >= 2**62:
            raise TooManyCells
        self._units = np.cumprod(self._spans) // self._spans

        # A cell's weight may pass 32 bits, which is all that NumPy's own integers may have.
        self.suits = [
            _classify(self._units @ (by_holding - low[:, None]), np.ones(len(held), np.int64), held)
            for by_holding, low, held in zip(values, least, holdings, strict=True)
        ]
        self.halves = [self._join(0, 1), self._join(2, 3)]
        majors, minors = (
            self._cards(half.keys, suits)
            for half, suits in zip(self.halves, [(0, 1), (2, 3)], strict=True)
        )
        self.pairs = _pairs_adding_up(majors, minors, [13])
        """(2, cells): the half of the majors, and that of the minors."""
        first, second = self.halves
        self.weights = first.weights[self.pairs[0]] * second.weights[self.pairs[1]]
        self.keys, self.kinds = np.unique(
            first.keys[self.pairs[0]] + second.keys[self.pairs[1]], return_inverse=True
        )
        """Cells with equal keys are of one kind, which the condition cannot tell apart."""
        self.shapes = tables().shape_numbers[tuple(self.value(i, self.keys) for i in range(3))]
        """By kind."""

    def value(self, count: int, keys: Integers) -> Integers:
        """Of one of `counts`, in whole hands with these keys."""
        values: Integers = keys // self._units[count] % self._spans[count] + self._least[count]
        return values

    def _cards(self, keys: Integers, suits: Sequence[int]) -> Integers:
        cards: Integers = np.sum([self.value(suit, keys) for suit in suits], axis=0)
        return cards

    def _join(self, *suits: int) -> Classes:
        first, second = (self.suits[suit] for suit in suits)
        lengths = self._cards(first.keys, suits[:1]), self._cards(second.keys, suits[1:])
        a, b = pairs = _pairs_adding_up(*lengths, range(14))
        return _classify(
            first.keys[a] + second.keys[b], first.weights[a] * second.weights[b], pairs.T
        )


def _classify(keys: Integers, weights: Integers, members: Integers) -> Classes:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    totals = np.add.reduceat(weights[order], starts)
    return Classes(distinct, totals, np.append(starts, len(keys)), members[order], weights[order])


def _pairs_adding_up(first: Integers, second: Integers, totals: Sequence[int]) -> Integers:
    """(2, n): the places of a length in each whose sum is one of the totals."""
    sides = [
        (np.flatnonzero(first == length), np.flatnonzero(np.isin(second + length, totals)))
        for length in range(14)
    ]
    if sum(len(a) * len(b) for a, b in sides) > _MAX_CELLS:
        raise TooManyCells
    return np.hstack([[a.repeat(len(b)), np.tile(b, len(a))] for a, b in sides])
