"""Lay a plan out as the `plan` of dealer.h.

Every weighted choice is a *group* of items with running totals, and an item is two numbers:

    the first seat's shape   ->  a group of cells, and a group of the second seat's shapes
    a cell                   ->  a group for the majors, and one for the minors
    one of those halves      ->  a class of holdings for each of its two suits
    the second seat's shape  ->  that shape, and a group of the third seat's shapes
"""

from itertools import accumulate
from typing import Any

import numpy as np

from pokerdat_bridge.tables import SHAPES, Integers, tables

from .plan import Plan


class _Groups:
    def __init__(self) -> None:
        self.sizes, self.items, self.totals = ([np.zeros(0, dtype=np.int64)] for _ in range(3))

    def add(self, sizes: Integers, weights: Integers, first: Any, second: Any) -> int:
        """Add groups whose items lie side by side. Return the number of the first."""
        # The running sum may wrap round, which taking off the sum before each group undoes.
        running = np.cumsum(np.append(0, weights).astype(np.uint64))
        self.totals.append(
            (running[1:] - running[np.cumsum(sizes) - sizes].repeat(sizes)).view(np.int64)
        )
        self.items.append(np.column_stack([first, second]).ravel())
        self.sizes.append(sizes)
        return sum(map(len, self.sizes[:-1]))

    def add_rows(self, weights: Integers, shapes: Integers, then: Any = 0) -> int:
        rows, columns = np.nonzero(weights)
        following = np.broadcast_to(then, weights.shape)[rows, columns]
        return self.add(
            np.count_nonzero(weights, axis=1), weights[rows, columns], shapes[columns], following
        )


def lay_out(plan: Plan) -> tuple[object, ...]:
    groups, firsts, totals = _Groups(), np.zeros((0, 2)), []
    class_sizes: list[Any] = [[0]]
    holdings: list[Any] = [[]]
    if plan.drawn:
        counts, (cells, kept) = plan.counts, plan.first_cells
        class_sizes += [suit.weights for suit in cells.suits]
        holdings += [suit.members for suit in cells.suits]
        first_classes = np.cumsum([0, *(len(suit.keys) for suit in cells.suits[:3])]).reshape(2, 2)
        halves = [
            groups.add(np.diff(half.starts), half.member_weights, *(half.members + offsets).T)
            for half, offsets in zip(cells.halves, first_classes, strict=True)
        ]
        shapes = cells.shapes[cells.kinds[kept]]
        kept = kept[np.argsort(shapes, kind="stable")]
        sizes = np.bincount(shapes, minlength=SHAPES)
        by_shape = groups.add(sizes, cells.weights[kept], *(cells.pairs[:, kept].T + halves).T)

        thirds = groups.add_rows(counts.third_ways, counts.shapes[2]) if plan.drawn > 2 else 0
        weights = counts.second_ways * counts.last_two_ways * (plan.drawn > 1)
        seconds = groups.add_rows(weights, counts.shapes[1], thirds + counts.states)
        firsts = np.column_stack([by_shape + counts.shapes[0], seconds + np.arange(len(weights))])
        totals = list(accumulate(plan.first_weights))

    def packed(values: Any, dtype: str = "i4") -> bytes:
        return np.asarray(values).astype(dtype).tobytes()

    return (
        packed(plan.program.held, "u2"),
        packed(plan.order),
        min(plan.drawn, 3),
        b"".join(total.to_bytes(16, "little") for total in totals),
        packed(firsts),
        len(totals),
        packed(np.cumsum(np.concatenate([[0], *groups.sizes]))),
        packed(np.concatenate(groups.items)),
        packed(np.concatenate(groups.totals), "u8"),
        packed(np.cumsum(np.concatenate(class_sizes))),
        packed(np.concatenate(holdings), "u2"),
        packed(tables().shapes, "u1"),
    )
