"""Lay a partnership out as the `pair_plan` of dealer.h."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.tables import Integers

from .draws import wide_totals
from .partnership import Partnership
from .plan import Plan


class PairDraws(NamedTuple):
    """Lengths and points are those of both seats in one number, as splits.py explains."""

    held: NDArray[np.uint16]
    order: NDArray[np.int32]
    shapes: NDArray[np.int32]
    """For each pair of shapes: its row in the majors and in the minors, and four lengths."""
    first_totals: NDArray[np.uint64]
    """The running totals of those pairs' weights, as a low word and a high word each."""
    major_points: NDArray[np.int32]
    majors: Integers
    """The ways to split the majors, with a column for each of their points."""
    minor_points: NDArray[np.int32]
    minors: Integers
    completions: Integers
    """For each row of the minors, the ways that pass with each column of the majors."""
    passes: NDArray[np.uint8]
    layouts: NDArray[np.int32]
    layout_ways: NDArray[np.uint32]
    suit_ways: NDArray[np.uint32]
    spots: int
    has_shapes: bool


def lay_out_pair(plan: Plan, pair: Partnership) -> PairDraws:
    majors, minors = pair.splits.majors, pair.splits.minors
    shapes = np.column_stack([majors.rows[pair.kept], minors.rows[pair.kept], pair.lengths])
    return PairDraws(
        held=plan.program.held.astype(np.uint16),
        order=np.array(plan.order, dtype=np.int32),
        shapes=shapes.astype(np.int32, order="C"),
        first_totals=wide_totals(pair.weights),
        major_points=majors.points.astype(np.int32),
        majors=majors.ways,
        minor_points=minors.points.astype(np.int32),
        minors=minors.ways,
        completions=pair.splits.completions(np.arange(len(minors.ways)), pair.passes),
        passes=pair.passes.astype(np.uint8),
        layouts=pair.layouts.astype(np.int32, order="C"),
        layout_ways=pair.layout_ways.astype(np.uint32, order="C"),
        suit_ways=pair.suit_ways.astype(np.uint32, order="C"),
        spots=sum(pair.spots << 16 * suit for suit in range(4)),
        has_shapes=pair.has_shapes,
    )
