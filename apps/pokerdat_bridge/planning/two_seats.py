"""Count the deals that meet a condition on the shapes and points of two seats.

Pairs of shapes that the condition cannot tell apart allow the same pairs of points. For each such
set of points, the count is a product of the ways to split the majors and the ways to split the
minors.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.language.expressions import Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import Flags, Integers, tables

from .analysis import Analysis
from .bounds import evaluate, truth
from .shapes import ShapeCounts

MAX_SUIT_POINTS = 16
_VALUES_AT_ONCE = 4_000_000


def count_deals(analysis: Analysis, counts: ShapeCounts) -> int | None:
    """`counts` has the two seats first. Return None if the condition reads anything else."""
    graph, program, seats = analysis.graph, analysis.program, list(analysis.seats)
    read = {i: graph.nodes[i].data for i in analysis.inputs if graph.nodes[i].op == Op.COUNT}
    points = {i: c.seat for i, c in read.items() if c.seat in seats and c.function != "length"}
    values = program.count("hcp")[1 << np.arange(13)]
    if any(read[index][1:] != ("hcp", None) for index in points) or (
        points and (values.min() < 0 or values.sum() > MAX_SUIT_POINTS)
    ):
        return None

    is_kept = [analysis.seats[seat].shapes[counts.shapes[i]] for i, seat in enumerate(seats)]
    rows, columns = np.nonzero(counts.second_ways * np.outer(*is_kept))
    if not len(rows):
        return 0
    shapes = np.stack([counts.shapes[0][rows], counts.shapes[1][columns]])
    splits = _Splits(program, seats, [values * (seat in points.values()) for seat in seats], shapes)
    rest = counts.last_two_ways[rows, columns].astype(object)

    least = most = 0
    for pairs, (surely, maybe) in _allowed_points(analysis, shapes, points, splits.size):
        deals = splits.count(pairs, surely) @ rest[pairs]
        least += deals
        if not np.array_equal(surely, maybe):
            deals = splits.count(pairs, maybe) @ rest[pairs]
        most += deals
    return least if least == most else None


def _allowed_points(
    analysis: Analysis, shapes: Integers, points: dict[int, int], size: tuple[int, int]
) -> Iterator[tuple[Integers, Flags]]:
    """Sets of pairs of shapes, each with the pairs of points that surely pass, and that may."""
    graph, root, seats = analysis.graph, analysis.program.condition, list(analysis.seats)
    has_points = set(points)
    for index in analysis.nodes:
        if has_points.intersection(graph.nodes[index].operands):
            has_points.add(index)
    border = {root, *(i for index in has_points for i in graph.nodes[index].operands)} - has_points
    below, above = graph.under(border), graph.under([root], stop_at=border)

    def on_the_border(pairs: Integers) -> dict[int, Any]:
        given = analysis.given_shapes(dict(zip(seats, shapes[:, pairs], strict=True)))
        return evaluate(graph, below, given)

    kinds: dict[bytes, list[int]] = {}
    every = np.arange(shapes.shape[1])
    for pairs in np.array_split(every, len(every) * len(analysis.nodes) // _VALUES_AT_ONCE + 1):
        found = on_the_border(pairs)
        varying = [bound for index in border for bound in found[index] if np.ndim(bound)]
        for pair, row in zip(pairs.tolist(), np.column_stack([0 * pairs, *varying]), strict=True):
            kinds.setdefault(row.tobytes(), []).append(pair)

    grid = dict(zip(seats, np.ix_(np.arange(size[0]), np.arange(size[1])), strict=True))
    alike: dict[bytes, list[int]] = {}
    members, step = list(kinds.values()), _VALUES_AT_ONCE // (size[0] * size[1] * len(above)) + 1
    for start in range(0, len(members), step):
        some = members[start : start + step]
        found = on_the_border(np.array([pairs[0] for pairs in some])[:, None, None])
        given = {i: found[i] for i in border} | {i: (grid[seat],) * 2 for i, seat in points.items()}
        passing = [
            np.broadcast_to(f, (len(some), *size))
            for f in truth(evaluate(graph, above, given)[root])
        ]
        for same, flags in zip(some, np.stack(passing, axis=1), strict=True):
            alike.setdefault(flags.tobytes(), []).extend(same)
    for flags, same in alike.items():
        if any(flags):
            yield np.array(same), np.frombuffer(flags, dtype=bool).reshape(2, *size)


class _Splits:
    """The ways to give two seats their cards in the majors, and in the minors, by their points."""

    def __init__(
        self, program: Program, seats: list[int], values: list[Integers], shapes: Integers
    ) -> None:
        self.size = 4 * int(values[0].sum()) + 1, 4 * int(values[1].sum()) + 1
        lengths = tables().shapes[shapes]
        codes = 14 * lengths[0] + lengths[1]
        suits = [_split_suit(program.held[:, suit], seats, values) for suit in range(4)]
        self._halves = [_join(suits[s], suits[s + 1], *codes.T[s : s + 2]) for s in (0, 2)]

    def count(self, pairs: Integers, passes: Flags) -> NDArray[Any]:
        majors, rows, major_points = self._halves[0]
        minors, columns, minor_points = self._halves[1]
        first_points = major_points[0][:, None] + minor_points[0]
        second_points = major_points[1][:, None] + minor_points[1]
        used, rows = np.unique(rows[pairs], return_inverse=True)
        # These sums stay under 2**53, so floats are exact, and much quicker.
        passing = passes[first_points, second_points].astype(np.float64)
        with_minors = (majors[used] @ passing).astype(np.int64)
        parts = [slice(start, start + 4096) for start in range(0, len(pairs), 4096)]
        ways = [
            (with_minors[rows[part]] * minors[columns[pairs[part]]]).sum(axis=1) for part in parts
        ]
        return np.concatenate(ways).astype(object)


def _split_suit(held: Integers, seats: list[int], values: list[Integers]) -> Integers:
    """By 14 * the first seat's length + the second's, and by the points of each."""
    ways = np.zeros((14, 14, values[0].sum() + 1, values[1].sum() + 1), dtype=np.int64)
    ways[0, 0, 0, 0] = 1
    for rank in range(13):
        holders = np.flatnonzero(held >> rank & 1).tolist()
        given = [np.roll(ways, (1, values[i][rank]), (i, 2 + i)) for i in range(2)]
        if not holders:
            ways = ways + given[0] + given[1]
        elif holders[0] in seats:
            ways = given[seats.index(holders[0])]
    return ways.reshape(196, *ways.shape[2:])


def _join(
    first: Integers, second: Integers, first_codes: Integers, second_codes: Integers
) -> tuple[Integers, Integers, tuple[Integers, ...]]:
    """The ways for two suits: a table, each pair's row in it, and the points of each column."""
    codes, rows = np.unique(196 * first_codes + second_codes, return_inverse=True)
    _, height, width = first.shape
    first, second = first[codes // 196], second[codes % 196]
    ways = np.zeros((len(codes), 2 * height - 1, 2 * width - 1), dtype=np.int64)
    for a, b in np.argwhere(first.any(axis=0)):
        ways[:, a : a + height, b : b + width] += first[:, a, b, None, None] * second
    points = np.nonzero(ways.any(axis=0))
    return ways[:, points[0], points[1]], rows, points
