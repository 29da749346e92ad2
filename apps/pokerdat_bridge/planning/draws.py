"""Lay a plan out as the `plan` of dealer.h.

Every weighted choice is a *group* of items with running totals, and an item is two numbers:

    the first seat's shape   ->  a group of cells, and a group of the second seat's shapes
    a cell                   ->  a group for the majors, and one for the minors
    one of those halves      ->  a class of holdings for each of its two suits
    the second seat's shape  ->  that shape, and a group of the third seat's shapes
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.tables import SHAPES, Integers, tables

from .plan import Plan


class Draws(NamedTuple):
    """Each `starts` array has one item past the end."""

    held: NDArray[np.uint16]
    """The predealt holdings, by seat and suit."""
    order: NDArray[np.int32]
    shaped: int
    """How many seats, in that order, have their shape drawn. The fourth never needs it."""
    first_items: NDArray[np.int32]
    """The group of the first seat's shapes."""
    first_totals: NDArray[np.uint64]
    """Its running totals, as a low word and a high word each."""
    items: NDArray[np.int32]
    """The other groups, side by side."""
    totals: NDArray[np.uint64]
    starts: NDArray[np.int32]
    holdings: NDArray[np.uint16]
    """The classes, side by side."""
    class_starts: NDArray[np.int32]
    shapes: NDArray[np.uint8]


class _Groups:
    def __init__(self) -> None:
        self.sizes: list[Integers] = [np.zeros(0, dtype=np.int64)]
        self.items: list[Integers] = [np.zeros((0, 2), dtype=np.int64)]
        self.totals: list[NDArray[np.uint64]] = [np.zeros(0, dtype=np.uint64)]

    def add(self, sizes: Integers, weights: Integers, items: Integers) -> int:
        """Add groups whose items lie side by side. Return the number of the first."""
        first = sum(map(len, self.sizes))
        # The running sum may wrap round, which taking off the sum before each group undoes.
        running = np.cumsum(np.append(0, weights).astype(np.uint64))
        before = running[np.cumsum(sizes) - sizes]
        self.totals.append(running[1:] - before.repeat(sizes))
        self.items.append(items)
        self.sizes.append(sizes)
        return first

    def add_rows(self, weights: Integers, shapes: Integers, then: Any = 0) -> int:
        """Add a group of shapes for each row of weights. `then` is the group that follows each."""
        rows, columns = np.nonzero(weights)
        following = np.broadcast_to(then, weights.shape)[rows, columns]
        items = np.column_stack([shapes[columns], following])
        return self.add(np.count_nonzero(weights, axis=1), weights[rows, columns], items)


def lay_out(plan: Plan) -> Draws:
    groups = _Groups()
    first_items = np.zeros((0, 2), dtype=np.int64)
    first_totals = []
    suits = []
    if plan.drawn:
        first_items = np.column_stack([_add_cells(plan, groups), _add_later_shapes(plan, groups)])
        first_totals = [(total % 2**64, total >> 64) for total in accumulate(plan.first_weights)]
        cells, _ = plan.first_cells
        suits = cells.suits
    holdings = [np.zeros(0, dtype=np.int64), *(suit.members for suit in suits)]
    return Draws(
        held=plan.program.held.astype(np.uint16),
        order=np.array(plan.order, dtype=np.int32),
        shaped=min(plan.drawn, 3),
        first_items=first_items.astype(np.int32, order="C"),
        first_totals=np.array(first_totals, dtype=np.uint64),
        items=np.concatenate(groups.items).astype(np.int32, order="C"),
        totals=np.concatenate(groups.totals),
        starts=_starts(groups.sizes),
        holdings=np.concatenate(holdings).astype(np.uint16),
        class_starts=_starts([suit.weights for suit in suits]),
        shapes=tables().shapes.astype(np.uint8, order="C"),
    )


def _add_cells(plan: Plan, groups: _Groups) -> Integers:
    """Add the halves and the cells. Return the group of cells for each of the first shapes."""
    cells, kept = plan.first_cells
    # The classes of all four suits are numbered as one list.
    first_classes = np.cumsum([0, *(len(suit.keys) for suit in cells.suits[:3])]).reshape(2, 2)
    first_halves = [
        groups.add(np.diff(half.starts), half.member_weights, half.members + firsts)
        for half, firsts in zip(cells.halves, first_classes, strict=True)
    ]
    shapes = cells.shapes[cells.kinds[kept]]
    by_shape = kept[np.argsort(shapes, kind="stable")]
    sizes = np.bincount(shapes, minlength=SHAPES)
    first = groups.add(sizes, cells.weights[by_shape], cells.pairs[:, by_shape].T + first_halves)
    return first + plan.counts.shapes[0]


def _add_later_shapes(plan: Plan, groups: _Groups) -> Integers:
    """Return the group of the second seat's shapes for each of the first shapes."""
    counts = plan.counts
    if plan.drawn == 1:
        return np.zeros_like(counts.shapes[0])
    first_third = groups.add_rows(counts.third_ways, counts.shapes[2]) if plan.drawn > 2 else 0
    weights = counts.second_ways * counts.last_two_ways
    first = groups.add_rows(weights, counts.shapes[1], first_third + counts.states)
    return first + np.arange(len(weights))


def _starts(sizes: list[Integers]) -> NDArray[np.int32]:
    return np.cumsum(np.concatenate([[0], *sizes])).astype(np.int32)
