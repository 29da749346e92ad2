"""Work out which hands each seat could have in a deal that meets the condition.

First each seat's shapes and points are sieved, which is cheap. Only what is left is built into
kinds of hand, and those are narrowed in their turn.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from pokerdat_bridge.language.expressions import Count, Node, Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import SHAPES, Flags, Integers, tables

from .bounds import Bounds, evaluate, exactly, truth
from .facts import find_facts
from .hands import Cells, Fact, Sieve, TooManyCells, Values
from .shapes import possible_shapes
from .suits import Suits, possible_holdings

_ROUNDS = 4
_VALUES_AT_ONCE = 4_000_000
# For one seat, most values are a single byte or do not vary at all.
_KIND_VALUES_AT_ONCE = 12_000_000
_MAX_EVALUATIONS = 40_000_000
_MAX_SIEVED_POINTS = 100
# Every other count is a sum over the cards, so the four seats share a fixed total.
_NOT_BY_CARDS = ("losers", "quality", "cccc")


class Seat:
    """The kinds of hand that are still possible."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.kinds = np.arange(len(cells.shapes))
        self.is_settled = False
        """Whether the condition holds for every hand of these kinds, whatever the others have."""

    @property
    def shapes(self) -> Flags:
        return np.bincount(self.cells.shapes[self.kinds], minlength=SHAPES) > 0

    def share(self, of_its_shapes: bool = False) -> float:
        hands = self.cells.hands_by_shape
        among = hands[self.shapes] if of_its_shapes else hands
        return float(self.cells.kind_weights[self.kinds].sum() / among.sum())


class Analysis:
    def __init__(self, program: Program) -> None:
        self.program, self.graph = program, program.graph
        self.nodes = self.graph.under([program.condition])
        self.inputs = [i for i in self.nodes if self.graph.nodes[i].op in (Op.COUNT, Op.SHAPE)]
        self.shapes = [possible_shapes(program, seat) for seat in range(4)]
        """Those that each seat may still have."""
        self._suits = Suits(program)
        self._has_predeal = bool(program.lengths or program.held.any())
        self._holdings = cache(partial(possible_holdings, program))
        self._known: dict[Count, tuple[int, int]] = {}
        for seat, shapes in enumerate(self.shapes):
            self._keep_shapes(seat, shapes)
        self.widest = self.given({})
        """The bounds of the inputs in any deal at all."""
        self.seats: dict[int, Seat] = {}
        self.is_possible = self._build_seats() and self._narrow()

    @property
    def is_certain(self) -> bool:
        return bool(self.truth(self.widest)[0])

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
        if parts * _VALUES_AT_ONCE > 10 * _MAX_EVALUATIONS:
            return ~pairs
        for some in np.array_split(rows, min(parts, len(rows))):
            given = self.given_shapes({first: some[:, None], second: columns})
            pairs[np.ix_(some, columns)] = self.truth(given)[1]
        return pairs

    def given_shapes(self, shapes: Mapping[int, Integers]) -> dict[int, Bounds]:
        """The inputs' bounds where some seats have just these shapes."""
        lengths: dict[Count, Bounds] = {}
        for seat, numbers in shapes.items():
            lengths |= _lengths(seat, numbers)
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

    def _build_seats(self) -> bool:
        """Return whether each has a hand left."""
        is_open = np.bitwise_count(self.program.held).sum(axis=1) < 13
        named = {self.graph.nodes[index].data[0] for index in self.inputs}
        sieves = {}
        for seat in sorted(named):
            if is_open[seat]:
                sieves[seat] = self._sieve(seat)
                if not sieves[seat].shapes.any():
                    return False
        facts = find_facts(self.program, self.nodes)
        self.seats = {n: Seat(self._cells(n, sieve, facts[n])) for n, sieve in sieves.items()}
        return all(len(seat.kinds) for seat in self.seats.values())

    def _sieve(self, seat: int) -> Sieve:
        """Try each shape with each number of points, and remember what may pass."""
        hcp = points_of(seat)
        least, most = self.bounds_alone(hcp)
        has_points = hcp in self.counts_of(seat) and most - least < _MAX_SIEVED_POINTS
        points = np.arange(least, most + 1 if has_points else least + 1)
        shapes = np.flatnonzero(self.shapes[seat])
        passes = np.zeros((SHAPES, len(points)), dtype=bool)
        parts = len(shapes) * len(points) * len(self.nodes) // _KIND_VALUES_AT_ONCE + 1
        for some in np.array_split(shapes, min(parts, len(shapes))):
            counts = _lengths(seat, some[:, None])
            if has_points:
                counts[hcp] = exactly(points)
            passes[some] = self.truth(self.given(counts, {seat: some[:, None]}))[1]

        if not passes.any():
            return Sieve(np.zeros(SHAPES, dtype=bool))
        self._keep_shapes(seat, np.asarray(passes.any(axis=1)))
        if not has_points:
            return Sieve(self.shapes[seat])
        possible = points[passes.any(axis=0)]
        self._known[hcp] = int(possible[0]), int(possible[-1])
        lowest = least + passes.argmax(axis=1)
        highest = most - passes[:, ::-1].argmax(axis=1)
        return Sieve(self.shapes[seat], (lowest, highest))

    def _cells(self, seat: int, sieve: Sieve, facts: dict[int, Fact]) -> Cells:
        """Tell as much apart as can be afforded: the points, and then in the script's order."""
        nodes = self.graph.nodes
        sums = {
            index: nodes[index].data
            for index in self.inputs
            if nodes[index].op == Op.COUNT and nodes[index].data[::2] == (seat, None)
        }
        needed = [index for index, count in sums.items() if count == points_of(seat)]
        wanted = sorted({*sums, *facts} - {*needed})
        while True:
            told = [sums[index] for index in needed + wanted if index in sums]
            known = {index: facts[index] for index in wanted if index in facts}
            try:
                cells = Cells(self._suits, seat, sieve, told, known)
                work = len(cells.shapes) * len(self._nodes_above(known))
                if not wanted or work <= _MAX_EVALUATIONS:
                    return cells
            except TooManyCells:
                if not wanted:
                    # Hands with any points are built after all, so their bounds no longer hold.
                    needed, sieve = [], Sieve(sieve.shapes)
                    self._known.pop(points_of(seat), None)
            del wanted[len(wanted) * 2 // 3 :]

    def _nodes_above(self, facts: Mapping[int, Fact]) -> list[int]:
        return self.graph.under([self.program.condition], stop_at=facts)

    def _narrow(self) -> bool:
        """What one seat is shown to hold limits the others, so go round until nothing changes."""
        stale = set(self.seats)
        for number in list(self.seats) * _ROUNDS:
            if number in stale:
                before = self._summary(number)
                self._narrow_seat(number)
                if not len(self.seats[number].kinds):
                    return False
                self._remember(number)
                if self._summary(number) != before:
                    stale = set(self.seats)
                stale.remove(number)
        return bool(self.truth(self.given({}))[1])

    def _summary(self, number: int) -> tuple[bytes, list[tuple[int, int]]]:
        """All that the other seats' narrowing takes from this one."""
        return self.shapes[number].tobytes(), list(map(self.bounds_alone, self.counts_of(number)))

    def _told_counts(self, number: int) -> list[Count]:
        """Those of which a seat's kinds know something."""
        sums = self.seats[number].cells.sums
        return [c for c in self.counts_of(number) if c.suit is not None or c in sums]

    def _narrow_seat(self, number: int) -> None:
        seat = self.seats[number]
        facts = seat.cells.facts
        nodes = self._nodes_above(facts)
        inputs = sorted(set(self.inputs).intersection(nodes).difference(facts))
        # Another seat's count is bounded by what this seat has of the same.
        read = [self.graph.nodes[i].data for i in inputs if self.graph.nodes[i].op == Op.COUNT]
        bearing = {count._replace(seat=number) for count in read}
        lengths = {count for count in bearing if count.function == "length"}
        counts = lengths | bearing.intersection(self._told_counts(number))

        kept, seat.is_settled = [], True
        parts = len(seat.kinds) * len(nodes) // _KIND_VALUES_AT_ONCE + 1
        for kinds in np.array_split(seat.kinds, min(parts, len(seat.kinds))):
            values = Values(seat.cells, kinds)
            own = {count: values.count(count) for count in counts}
            given = self.given(own, {number: seat.cells.shapes[kinds]}, inputs)
            given |= {index: values.fact(fact) for index, fact in facts.items()}
            surely, maybe = (np.broadcast_to(f, kinds.shape) for f in self.truth(given, nodes))
            kept.append(kinds[maybe])
            seat.is_settled &= np.array_equal(surely, maybe)
        seat.kinds = np.concatenate(kept)

    def _remember(self, number: int) -> None:
        seat = self.seats[number]
        self._keep_shapes(number, seat.shapes)
        values = Values(seat.cells, seat.kinds)
        for count in self._told_counts(number):
            if count.function != "length":
                low, high = values.count(count)
                self._known[count] = int(low.min()), int(high.max())

    def _keep_shapes(self, seat: int, shapes: Flags) -> None:
        self.shapes[seat] = shapes
        for suit, lengths in enumerate(tables().shapes[shapes].T.tolist()):
            self._known[Count(seat, "length", suit)] = min(lengths), max(lengths)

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


def _lengths(seat: int, shapes: Integers) -> dict[Count, Bounds]:
    lengths = tables().shapes.astype(np.int32)
    return {Count(seat, "length", suit): exactly(lengths[shapes, suit]) for suit in range(4)}
