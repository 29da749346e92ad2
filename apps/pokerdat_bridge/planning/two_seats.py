"""Count the deals that meet a condition on the shapes and points of two seats.

Pairs of shapes that the condition cannot tell apart allow the same pairs of points. For each such
set of points, the count is a product of the ways to split the majors and the ways to split the
minors.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pokerdat_bridge.language.expressions import Op
from pokerdat_bridge.tables import Flags, Integers, tables

from .analysis import Analysis
from .bounds import evaluate, truth
from .partnership import card_values
from .shapes import ShapeCounts
from .splits import LENGTH_PAIRS, MAX_SUIT_POINTS, Splits

_VALUES_AT_ONCE = 4_000_000


def count_deals(analysis: Analysis, counts: ShapeCounts) -> int | None:
    """`counts` has the two seats first. Return None if the condition reads anything else."""
    graph, program, seats = analysis.graph, analysis.program, list(analysis.seats)
    read = {i: graph.nodes[i].data for i in analysis.inputs if graph.nodes[i].op == Op.COUNT}
    points = {i: c.seat for i, c in read.items() if c.seat in seats and c.function != "length"}
    values = card_values(program)
    if any(read[index][1:] != ("hcp", None) for index in points) or (
        points and (values.min() < 0 or values.sum() > MAX_SUIT_POINTS)
    ):
        return None

    is_kept = [analysis.seats[seat].shapes[counts.shapes[i]] for i, seat in enumerate(seats)]
    rows, columns = np.nonzero(counts.second_ways * np.outer(*is_kept))
    if not len(rows):
        return 0
    shapes = np.stack([counts.shapes[0][rows], counts.shapes[1][columns]])
    seat_values = [values * (seat in points.values()) for seat in seats]
    size = 4 * int(seat_values[0].sum()) + 1, 4 * int(seat_values[1].sum()) + 1
    allowed = list(_allowed_points(analysis, shapes, points, size))
    if not allowed:
        return 0
    suits = np.array([_split_suit(held, seats, seat_values, size) for held in program.held.T])
    lengths = 14 * tables().shapes[shapes[0]] + tables().shapes[shapes[1]]
    splits = Splits(suits, lengths, np.any([maybe for _, (_, maybe) in allowed], axis=0))
    rest = counts.last_two_ways[rows, columns].astype(object)

    least = most = 0
    for pairs, (surely, maybe) in allowed:
        deals = splits.count(pairs, surely).astype(object) @ rest[pairs]
        least += deals
        if not np.array_equal(surely, maybe):
            deals = splits.count(pairs, maybe).astype(object) @ rest[pairs]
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
            yield np.array(same), np.frombuffer(flags, dtype=bool).reshape(2, -1)


def _split_suit(
    held: Integers, seats: list[int], values: list[Integers], size: tuple[int, int]
) -> Integers:
    """The ways to give the two seats their cards of a suit, by lengths and points."""
    most = [int(by_rank.sum()) for by_rank in values]
    ways = np.zeros((14, 14, most[0] + 1, most[1] + 1), dtype=np.int64)
    ways[0, 0, 0, 0] = 1
    for rank in range(13):
        holders = np.flatnonzero(held >> rank & 1).tolist()
        given = [np.roll(ways, (1, values[i][rank]), (i, 2 + i)) for i in range(2)]
        if not holders:
            ways = ways + given[0] + given[1]
        elif holders[0] in seats:
            ways = given[seats.index(holders[0])]
    in_grid = np.zeros((LENGTH_PAIRS, most[0] + 1, size[1]), dtype=np.int64)
    in_grid[:, :, : most[1] + 1] = ways.reshape(LENGTH_PAIRS, *ways.shape[2:])
    return in_grid.reshape(LENGTH_PAIRS, -1)
