"""Lay a plan out as the `plan` of dealer.h.

Every weighted choice is a *group* of items with running totals, and an item is two numbers:

    the first seat's shape   ->  a group of cells, and a group of the second seat's shapes
    a cell                   ->  a group for the majors, and one for the minors
    one of those halves      ->  a class of holdings for each of its two suits
    the second seat's shape  ->  that shape, and a group of the third seat's shapes
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import SHAPES, Integers, tables

if TYPE_CHECKING:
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
        running = np.cumsum(np.append([0], weights).astype(np.uint64))
        before = running[np.cumsum(sizes) - sizes]
        self.totals.append(running[1:] - before.repeat(sizes.astype(np.intp)))
        self.items.append(items)
        self.sizes.append(sizes)
        return first

    def add_rows(self, weights: Integers, shapes: Integers, then: Any = 0) -> int:
        """Add a group of shapes for each row of weights. `then` is the group that follows each."""
        rows, columns = np.nonzero(weights)
        following = np.broadcast_to(then, weights.shape)[rows, columns]
        items = np.column_stack([shapes[columns], following])
        return self.add(np.count_nonzero(weights, axis=1), weights[rows, columns], items)


def plain_draws(program: Program) -> Draws:
    """With no seat drawn, for a script with no predealt lengths."""
    return Draws(
        held=program.held.astype(np.uint16),
        order=np.arange(4, dtype=np.int32),
        shaped=0,
        first_items=np.zeros((0, 2), dtype=np.int32),
        first_totals=wide_totals([]),
        items=np.zeros((0, 2), dtype=np.int32),
        totals=np.zeros(0, dtype=np.uint64),
        starts=_starts([]),
        holdings=np.zeros(0, dtype=np.uint16),
        class_starts=_starts([]),
        shapes=tables().shapes.astype(np.uint8, order="C"),
    )


def lay_out(plan: "Plan") -> Draws:
    plain = plain_draws(plan.program)._replace(order=np.array(plan.order, dtype=np.int32))
    if not plan.drawn:
        return plain
    groups, suits = _Groups(), plan.first_seat.cells.suits
    first_items = np.column_stack([_add_cells(plan, groups), _add_later_shapes(plan, groups)])
    return plain._replace(
        shaped=min(plan.drawn, 3),
        first_items=first_items.astype(np.int32, order="C"),
        first_totals=wide_totals(plan.first_weights),
        items=np.concatenate(groups.items).astype(np.int32, order="C"),
        totals=np.concatenate(groups.totals),
        starts=_starts(groups.sizes),
        holdings=np.concatenate([suit.holdings for suit in suits]).astype(np.uint16),
        class_starts=_starts([suit.sizes for suit in suits]),
    )


def wide_totals(weights: Iterable[int]) -> NDArray[np.uint64]:
    """Running totals, as a low word and a high word each."""
    data = b"".join([total.to_bytes(16, "little") for total in accumulate(weights)])
    return np.frombuffer(data, dtype="<u8").astype(np.uint64).reshape(-1, 2)


def _add_cells(plan: "Plan", groups: _Groups) -> Integers:
    """Add the halves and the cells. Return the group of cells for each of the first shapes."""
    cells, kinds = plan.first_seat.cells, plan.first_seat.kinds
    # The classes of all four suits are numbered as one list.
    first_classes = np.cumsum([0, *(len(suit.sizes) for suit in cells.suits[:3])]).reshape(2, 2)
    first_halves = []
    for halves, firsts in zip(cells.halves, first_classes, strict=True):
        pairs = halves.classes.members
        classes = np.column_stack([suit[pairs] for suit in halves.pairs]) + firsts
        first_halves.append(groups.add(halves.classes.sizes, halves.pair_weights[pairs], classes))
    kept = cells.kinds.members_of(kinds[np.argsort(cells.shapes[kinds], kind="stable")])
    sizes = np.zeros(SHAPES, dtype=np.int64)
    np.add.at(sizes, cells.shapes[kinds], cells.kinds.sizes[kinds])
    items = np.column_stack([half[kept] for half in cells.pairs]) + first_halves
    first = groups.add(sizes, cells.weights[kept], items)
    return first + plan.counts.shapes[0]


def _add_later_shapes(plan: "Plan", groups: _Groups) -> Integers:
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
