"""Count the deals in which each seat has one of its allowed shapes.

A seat's shape is weighed by the ways to deal the later seats too. Without that, drawing one seat
and then fitting the next would favour the shapes that leave the next one little choice.
"""

from collections.abc import Sequence
from math import comb

import numpy as np

from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import Flags, tables


class ShapeCounts:
    """`allowed` has the shapes of each seat in `order`, none of them ruled out by the predeal.

    Only the first `shaped` seats are held to them; with three, so is the fourth.
    """

    def __init__(
        self,
        program: Program,
        order: Sequence[int],
        allowed: Sequence[Flags],
        shaped: int,
        pairs: Flags | None = None,
    ) -> None:
        t = tables()
        held = np.bitwise_count(program.held[list(order)]).astype(np.int64)
        self.shapes = [np.flatnonzero(flags) for flags in allowed[:3]]
        first, second, third = (t.shapes[shapes] - held[i] for i, shapes in enumerate(self.shapes))
        free = 13 - held.sum(axis=0)

        self.first_ways = t.ways(free[None], first)[0]
        self.second_ways = t.ways(free - first, second)
        """By the first shape and the second: the ways to deal the second seat."""
        if pairs is not None:
            self.second_ways *= pairs[np.ix_(*self.shapes[:2])]

        self.states = np.zeros_like(self.second_ways)
        """By the same: the row of `third_ways` for the cards that are left."""
        if shaped < 3:
            missing = 13 - held.sum(axis=1)
            self.third_ways = np.array([[comb(missing[2] + missing[3], missing[2])]])
        else:
            base, is_dealt = 14 ** np.arange(4), self.second_ways > 0
            codes = ((free - first) @ base)[:, None] - second @ base
            codes, states = np.unique(codes * is_dealt, return_inverse=True)
            self.states, left = states.reshape(is_dealt.shape), codes[:, None] // base % 14
            last = (left + held[3])[:, None, :3] - third[:, :3]
            fits = allowed[3][t.shape_numbers[tuple(np.moveaxis(last.clip(0, 13), 2, 0))]]
            self.third_ways = t.ways(left, third) * fits
        self.last_two_ways = self.third_ways.sum(axis=1)[self.states]
        self.later_ways = (self.second_ways * self.last_two_ways).sum(axis=1)
        """By the first shape: the ways to deal all the other seats."""

    @property
    def deals(self) -> int:
        return int(self.first_ways.astype(object) @ self.later_ways.astype(object))
