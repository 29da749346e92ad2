"""Draw two seats' shapes and points together, where their points are what makes a deal rare.

*Honours* are the cards that count for `hcp`, and *spots* the rest. A *layout* says which of a
suit's honours each of the two seats has. The set that is drawn from is every deal in which the two
have an allowed pair of shapes and an allowed pair of points. Where nearly any shapes will do, the
number of honours in each suit stands in for its length, which makes far fewer pairs.
"""

from functools import cache
from itertools import combinations, product
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import Flags, Integers, tables

from .analysis import Analysis
from .bounds import exactly
from .knowledge import points_of
from .shapes import ShapeCounts, count_all_deals, ways_to_deal
from .splits import LENGTH_PAIRS, MAX_SUIT_POINTS, Splits

# An attempt costs about as much as five of the other kind, and the plan takes longer to make.
_LEAST_GAIN = 10
# Its time grows with the pairs of shapes, so each so many of them ask for a gain of 1 more.
_PAIRS_FOR_A_GAIN = 4000
_WORTH_DRAWING_SHAPES = 0.2
_MAX_HONOURS = 5
_MAX_TAKEN = 4 * _MAX_HONOURS + 1


class Partnership:
    """`passes` is the grid of the two seats' points. `counts` is None if any shapes will do."""

    def __init__(
        self, program: Program, seats: tuple[int, int], passes: Flags, counts: ShapeCounts | None
    ) -> None:
        self.seats, self.passes, self.has_shapes = seats, passes.ravel(), counts is not None
        self._held = program.held
        values = card_values(program)
        self.spots = int((values == 0) @ (1 << np.arange(13)))
        """As a holding."""
        self.layouts = _layouts(values, len(passes))
        """A row each: the first seat's honours, the second's, and their points, which rise."""
        self.layout_ways = np.array([self._layout_ways(suit) for suit in range(4)])
        """By suit, lengths and layout."""
        points = self.layouts[:, 2]
        self.suit_ways = np.zeros((4, LENGTH_PAIRS, points.max() + 1), dtype=np.int64)
        """By suit, lengths and points."""
        for layout, place in enumerate(points):
            self.suit_ways[:, :, place] += self.layout_ways[:, :, layout]

        lengths = self._numbers_of_honours() if counts is None else _lengths_of(counts)
        self.splits = Splits(self.suit_ways, lengths, self.passes)
        ways = self.splits.count(np.arange(len(lengths)), self.passes)
        self.kept = np.flatnonzero(ways)
        """The pairs of shapes, as `splits` numbers them, that can have the points."""
        self.lengths = lengths[self.kept]
        weights = ways[self.kept].astype(object)
        self.weights: list[int] = (weights * self._ways_for_spots()).tolist()
        """The ways to deal the two seats, for each of those."""
        missing = 13 - np.bitwise_count(program.held).sum(axis=1, dtype=np.int64)
        self.deals = sum(self.weights) * ways_to_deal(np.delete(missing, seats))

    def _layout_ways(self, suit: int) -> Integers:
        held, honours = self._held[:, suit], self.layouts[:, :2]
        ours = held[list(self.seats)]
        is_possible = (honours & held.sum() == ours & ~self.spots).all(axis=1)
        lengths = np.array(np.divmod(np.arange(LENGTH_PAIRS), 14)).T
        # By lengths, layout and seat.
        spots = lengths[:, None] - np.bitwise_count(honours)
        if not self.has_shapes:
            return np.where((spots == 0).all(axis=2) & is_possible, 1, 0).astype(np.int64)
        spots -= np.bitwise_count(ours & self.spots)
        free = int(self.spots & ~held.sum()).bit_count()
        ways = _ways_to_share(free).astype(np.int64)[tuple(np.moveaxis(spots.clip(0), 2, 0))]
        possible_ways: Integers = ways * (spots >= 0).all(axis=2) * is_possible
        return possible_ways

    def _numbers_of_honours(self) -> Integers:
        """(pairs, suits): every way for both seats to have so many in each suit."""
        by_suit = [np.flatnonzero(ways.any(axis=1)) for ways in self.suit_ways]
        return np.stack(np.meshgrid(*by_suit, indexing="ij"), axis=-1).reshape(-1, 4)

    def _ways_for_spots(self) -> NDArray[np.object_] | int:
        """For each kept pair. With shapes, they are counted in the layouts' ways."""
        if self.has_shapes:
            return 1
        held = np.bitwise_count(self._held & self.spots).sum(axis=1, dtype=np.int64)
        free = 4 * self.spots.bit_count() - int(held.sum())
        first, second = (
            13 - held[seat] - honours.sum(axis=1)
            for seat, honours in zip(self.seats, np.divmod(self.lengths, 14), strict=True)
        )
        ways: NDArray[np.object_] = _ways_to_share(free)[first.clip(0), second.clip(0)]
        ways[(first < 0) | (second < 0)] = 0
        return ways


def card_values(program: Program) -> Integers:
    """Each rank's `hcp`, from the two up."""
    values: Integers = program.count("hcp")[1 << np.arange(13)]
    return values


def choose_partnership(analysis: Analysis, share_to_beat: float) -> Partnership | None:
    """If drawing some two seats together promises a far smaller share of all deals."""
    program, values = analysis.program, card_values(analysis.program)
    if values.min() < 0 or values.sum() > MAX_SUIT_POINTS:
        return None
    if not 0 < np.count_nonzero(values) <= _MAX_HONOURS:
        return None
    fixed = {seat for seat, _ in program.lengths}
    with_points = [seat for seat in analysis.seats if points_of(seat) in analysis.counts_of(seat)]
    candidates = [seats for seats in combinations(with_points, 2) if fixed.issubset(seats)]
    if not candidates:
        return None
    linked = analysis.linked_seats(lambda node: node.data[1:] == ("hcp", None))
    best, chances = None, _chances_of_points(program, candidates[0])
    for seats in candidates:
        if program.held.any():
            chances = _chances_of_points(program, seats)
        passes = _passing_points(analysis, seats, seats[1] in linked[seats[0]])
        chance = float(chances[passes].sum())
        alone = min(chances[passes.any(axis=1)].sum(), chances[:, passes.any(axis=0)].sum())
        # By a margin, so that rounding never chooses between equals.
        is_rarest = best is None or chance < 0.99 * best[0]
        if is_rarest and chance * _LEAST_GAIN <= alone:
            best = chance, seats, passes
    if best is None:
        return None
    chance, seats, passes = best

    order = list(dict.fromkeys([*seats, *range(4)]))
    allowed = [analysis.shapes[seat] for seat in order]
    counts = ShapeCounts(program, order, allowed, 2, analysis.shape_pairs(*seats))
    shape_share = counts.deals / count_all_deals(program)
    has_shapes = bool(fixed) or shape_share < _WORTH_DRAWING_SHAPES
    least_gain = _LEAST_GAIN
    if has_shapes:
        least_gain += int(np.count_nonzero(counts.second_ways)) // _PAIRS_FOR_A_GAIN
    if not shape_share or chance * shape_share * least_gain > share_to_beat:
        return None
    return Partnership(program, seats, passes, counts if has_shapes else None)


def _passing_points(analysis: Analysis, seats: tuple[int, int], is_linked: bool) -> Flags:
    """The grid of both seats' points, with which the condition may hold."""
    points = np.arange(4 * card_values(analysis.program).sum() + 1)
    grid = {points_of(seats[0]): points[:, None], points_of(seats[1]): points}
    passes: Flags = points[:, None] + points < len(points)
    for count, values in grid.items():
        least, most = analysis.bounds_alone(count)
        passes &= (least <= values) & (values <= most)
    if is_linked:
        given = analysis.given({count: exactly(values) for count, values in grid.items()})
        passes &= analysis.truth(given)[1]
    return passes


def _chances_of_points(program: Program, seats: tuple[int, int]) -> NDArray[np.float64]:
    """Of each place in that grid, whatever the shapes."""
    values = card_values(program)
    row = 4 * int(values.sum()) + 1
    held = (program.held[:, :, None] >> np.arange(13) & 1).sum(axis=1)
    free = 4 - held.sum(axis=0)
    first_held, second_held = held[list(seats)]

    # A rank at a time: how many honours each seat has taken, their points, and the ways.
    taken, points, ways = np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1)
    for rank in np.flatnonzero(values):
        shared = _ways_to_share(int(free[rank])).astype(np.float64)
        first, second = shared.nonzero()
        taken = np.add.outer(taken, _MAX_TAKEN * first + second).ravel()
        points = np.add.outer(points, values[rank] * (row * first + second)).ravel()
        ways = np.outer(ways, shared[first, second]).ravel()

    for_spots = _ways_to_share(int(free[values == 0].sum())).astype(np.float64)
    for_spots = for_spots[13 - first_held.sum() :: -1, 13 - second_held.sum() :: -1]
    by_taken = np.zeros((_MAX_TAKEN, _MAX_TAKEN))
    by_taken[: len(for_spots), : for_spots.shape[1]] = for_spots
    ways *= by_taken.ravel()[taken]
    points += (row * first_held + second_held) @ values
    chances = np.bincount(points.astype(np.intp), ways / ways.sum(), row * row)
    return chances.reshape(row, row).astype(np.float64)


def _layouts(values: Integers, row_of_points: int) -> Integers:
    ranks = np.flatnonzero(values)
    holders = np.array(list(product(range(3), repeat=len(ranks))))
    first, second = (holders == 0), (holders == 1)
    points = row_of_points * (first @ values[ranks]) + second @ values[ranks]
    layouts = np.column_stack([first @ (1 << ranks), second @ (1 << ranks), points])
    return layouts[np.argsort(points, kind="stable")]


def _lengths_of(counts: ShapeCounts) -> Integers:
    rows, columns = np.nonzero(counts.second_ways)
    shapes = tables().shapes
    lengths: Integers = 14 * shapes[counts.shapes[0][rows]] + shapes[counts.shapes[1][columns]]
    return lengths


@cache
def _ways_to_share(cards: int) -> NDArray[np.object_]:
    """By how many of so many cards the first seat takes, and the second."""
    ways = np.zeros((14, 14), dtype=object)
    for first, second in product(range(14), repeat=2):
        if first + second <= cards:
            ways[first, second] = comb(cards, first) * comb(cards - first, second)
    return ways
