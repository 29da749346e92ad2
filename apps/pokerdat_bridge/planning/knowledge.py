"""What is known of each seat, and what the condition's inputs can then be."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from pokerdat_bridge.language.expressions import Count, Node, Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import SHAPES, Flags, Integers, tables

from .bounds import Bounds, evaluate, exactly, truth
from .shapes import possible_shapes
from .suits import possible_holdings

_VALUES_AT_ONCE = 4_000_000
_MAX_VALUES = 400_000_000
# Every other count is a sum over the cards, so the four seats share a fixed total.
_NOT_BY_CARDS = ("losers", "quality", "cccc")


class Knowledge:
    """At first, only what the predeal says."""

    def __init__(self, program: Program) -> None:
        self.program, self.graph = program, program.graph
        self.nodes = self.graph.under([program.condition])
        self.inputs = [i for i in self.nodes if self.graph.nodes[i].op in (Op.COUNT, Op.SHAPE)]
        self._has_predeal = program.has_predeal
        self._holdings = cache(partial(possible_holdings, program))
        self._known: dict[Count, tuple[int, int]] = {}
        self.shapes = [possible_shapes(program, seat) for seat in range(4)]
        """Those that each seat may still have."""
        for seat, shapes in enumerate(self.shapes):
            self._keep_shapes(seat, shapes)

    def counts_of(self, seat: int) -> list[Count]:
        """Those that the condition reads, with the whole hand's points first."""
        nodes = (self.graph.nodes[index] for index in self.inputs)
        counts = [node.data for node in nodes if node.op == Op.COUNT and node.data.seat == seat]
        return sorted(counts, key=lambda count: count != points_of(seat))

    def bounds_alone(self, count: Count) -> tuple[int, int]:
        """By what is known of that seat, whatever the others hold."""
        if count not in self._known:
            values = self.program.count(count.function)
            suits = range(4) if count.suit is None else [count.suit]
            parts = [values] * len(suits)
            if self._has_predeal:
                parts = [values[self._holdings(count.seat, suit)] for suit in suits]
            self._known[count] = sum(int(p.min()) for p in parts), sum(int(p.max()) for p in parts)
        return self._known[count]

    def linked_seats(self, is_wanted: Callable[[Node], bool]) -> list[set[int]]:
        """For each seat, the others of whom some clause reads a wanted input, as it does of it."""
        nodes, read = self.graph.nodes, dict[int, set[int]]()
        for index in self.inputs:
            read[index] = {nodes[index].data[0]} if is_wanted(nodes[index]) else set()
        for index in self.nodes:
            if index not in read:
                read[index] = set().union(*(read[operand] for operand in nodes[index].operands))
        linked: list[set[int]] = [set(), set(), set(), set()]
        for clause in self.graph.clauses(self.program.condition):
            for seat in read[clause]:
                linked[seat] |= read[clause] - {seat}
        return linked

    def shape_pairs(self, first: int, second: int) -> Flags:
        """(560, 560): the shapes that two seats may have together."""
        pairs = np.zeros((SHAPES, SHAPES), dtype=bool)
        rows, columns = np.flatnonzero(self.shapes[first]), np.flatnonzero(self.shapes[second])
        parts = len(rows) * len(columns) * len(self.nodes) // _VALUES_AT_ONCE + 1
        if parts * _VALUES_AT_ONCE > _MAX_VALUES:
            return ~pairs
        for some in np.array_split(rows, min(parts, len(rows))):
            given = self.given_shapes({first: some[:, None], second: columns})
            pairs[np.ix_(some, columns)] = self.truth(given)[1]
        return pairs

    def given_shapes(self, shapes: Mapping[int, Integers]) -> dict[int, Bounds]:
        """The inputs' bounds where some seats have just these shapes."""
        lengths: dict[Count, Bounds] = {}
        for seat, numbers in shapes.items():
            lengths |= lengths_of(seat, numbers)
        return self.given(lengths, shapes)

    def given(
        self,
        counts: Mapping[Count, Bounds],
        shapes: Mapping[int, Integers] | None = None,
        inputs: Sequence[int] | None = None,
    ) -> dict[int, Bounds]:
        """The bounds of the inputs, or of some, where these counts and shapes are known."""
        given = {}
        for index in self.inputs if inputs is None else inputs:
            op, _, data = self.graph.nodes[index]
            if op == Op.COUNT:
                given[index] = self._count_bounds(data, counts)
                continue
            seat, is_listed = data[0], np.frombuffer(data[1], dtype=bool)
            if shapes and seat in shapes:
                given[index] = exactly(is_listed[shapes[seat]])
            else:
                possible = is_listed[self.shapes[seat]]
                given[index] = bool(possible.all()), bool(possible.any())
        return given

    def truth(self, given: Mapping[int, Bounds], nodes: Sequence[int] | None = None) -> Bounds:
        """Whether the condition surely holds, and whether it may."""
        return truth(evaluate(self.graph, nodes or self.nodes, given)[self.program.condition])

    def _keep_shapes(self, seat: int, shapes: Flags) -> None:
        self.shapes[seat] = shapes
        lengths = tables().shapes.T.compress(shapes, axis=1)
        shortest, longest = lengths.min(axis=1).tolist(), lengths.max(axis=1).tolist()
        for suit in range(4):
            self._known[Count(seat, "length", suit)] = shortest[suit], longest[suit]

    def _count_bounds(self, count: Count, known: Mapping[Count, Bounds]) -> Bounds:
        if count in known:
            return known[count]
        low, high = self.bounds_alone(count)
        if count.function in _NOT_BY_CARDS:
            return low, high
        total = int(self.program.count(count.function)[-1]) * (4 if count.suit is None else 1)
        others = [Count(seat, *count[1:]) for seat in range(4) if seat != count.seat]
        alone = [self.bounds_alone(other) for other in others if other not in known]
        least_left = total - sum(most for _, most in alone)
        most_left = total - sum(least for least, _ in alone)
        if len(alone) == len(others):
            high = min(high, most_left)
            # Crossed bounds mean that there is no such deal, so any value is as right as another.
            return min(max(low, least_left), high), high
        for other in known.keys() & others:
            least_left = least_left - known[other][1]
            most_left = most_left - known[other][0]
        highest = np.minimum(high, most_left)
        return np.minimum(np.maximum(low, least_left), highest), highest


def points_of(seat: int) -> Count:
    return Count(seat, "hcp", None)


def lengths_of(seat: int, shapes: Integers) -> dict[Count, Bounds]:
    lengths = tables().shapes.astype(np.int32)
    return {Count(seat, "length", suit): exactly(lengths[shapes, suit]) for suit in range(4)}
