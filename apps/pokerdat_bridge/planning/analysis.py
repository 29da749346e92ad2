"""Work out which hands each seat could have in a deal that meets the condition."""

from functools import cached_property

import numpy as np

from pokerdat_bridge.language.expressions import Count, Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import SHAPES, Flags, Integers, tables

from .bounds import Bounds, evaluate, truth
from .hands import Cells, TooManyCells, possible_holdings

_ROUNDS = 4
_VALUES_AT_ONCE = 4_000_000
_MAX_EVALUATIONS = 40_000_000
# Every other count is a sum over the cards, so the four seats share a fixed total.
_NOT_BY_CARDS = ("losers", "quality", "cccc")


class Seat:
    """The kinds of hand that are still possible."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.kinds = np.arange(len(cells.keys))
        self.is_settled = False
        """Whether the condition holds for every hand of these kinds, whatever the others have."""

    @property
    def shapes(self) -> Flags:
        return np.bincount(self.cells.shapes[self.kinds], minlength=SHAPES) > 0

    @property
    def kept_cells(self) -> Integers:
        is_kept = np.zeros(len(self.cells.keys), dtype=bool)
        is_kept[self.kinds] = True
        return np.flatnonzero(is_kept[self.cells.kinds])

    def share(self, of_its_shapes: bool = False) -> float:
        cells = self.cells
        among = self.shapes[cells.shapes[cells.kinds]] if of_its_shapes else slice(None)
        return float(cells.weights[self.kept_cells].sum() / cells.weights[among].sum())

    def values(self, count: Count) -> Integers:
        return self.cells.value(self.cells.counts.index(count), self.cells.keys[self.kinds])


class Analysis:
    def __init__(self, program: Program) -> None:
        self.program, self.graph = program, program.graph
        self.nodes = self.graph.under([program.condition])
        self.inputs = [i for i in self.nodes if self.graph.nodes[i].op in (Op.COUNT, Op.SHAPE)]
        self._known: dict[Count, Bounds] = {}
        self.seats: dict[int, Seat] = {}
        self.widest = self._given({})
        """The bounds of the inputs in any deal at all."""
        is_open = np.bitwise_count(program.held).sum(axis=1) < 13
        named = sorted({self.graph.nodes[index].data[0] for index in self.inputs})
        self.seats = {seat: Seat(self._cells(seat)) for seat in named if is_open[seat]}
        self._known.clear()
        self.is_possible = self._narrow()

    @property
    def is_certain(self) -> bool:
        return bool(self._truth(self.widest)[0])

    def shape_pairs(self, first: int, second: int) -> Flags:
        """(560, 560): the shapes that two seats may have together."""
        pairs, columns = np.zeros((SHAPES, SHAPES), dtype=bool), self._shapes(second).nonzero()[0]
        shapes = self._shapes(first).nonzero()[0]
        parts = len(shapes) * len(columns) * len(self.nodes) // _VALUES_AT_ONCE + 1
        if parts * _VALUES_AT_ONCE > 10 * _MAX_EVALUATIONS:
            return ~pairs
        for rows in np.array_split(shapes[:, None], min(parts, len(shapes))):
            pairs[rows, columns] = self._truth(self.given_shapes({first: rows, second: columns}))[1]
        return pairs

    def given_shapes(self, shapes: dict[int, Integers]) -> dict[int, Bounds]:
        """The inputs' bounds where some seats have just these shapes."""
        given = self._given({})
        for index in self.inputs:
            op, _, data = self.graph.nodes[index]
            if data[0] in shapes and (op == Op.SHAPE or data.function == "length"):
                values = _listed(data[1]) if op == Op.SHAPE else tables().shapes[:, data.suit]
                given[index] = (values[shapes[data[0]]],) * 2
        return given

    @cached_property
    def _possible_shapes(self) -> list[Flags]:
        return [possible_shapes(self.program, seat) for seat in range(4)]

    def _shapes(self, seat: int) -> Flags:
        return self.seats[seat].shapes if seat in self.seats else self._possible_shapes[seat]

    def _cells(self, seat: int) -> Cells:
        """Tell as many of the seat's counts apart as can be afforded, whole-hand points first."""
        nodes = [self.graph.nodes[index] for index in self.inputs]
        counts = [n.data for n in nodes if n.op == Op.COUNT and n.data[0] == seat]
        counts = [count for count in counts if count.function != "length"]
        counts.sort(key=lambda count: count[1:] != ("hcp", None))
        while True:
            try:
                cells = Cells(self.program, seat, counts)
                is_least = all(count[1:] == ("hcp", None) for count in counts)
                if is_least or len(cells.keys) * len(self.nodes) <= _MAX_EVALUATIONS:
                    return cells
            except TooManyCells:
                pass
            del counts[len(counts) * 2 // 3 :]

    def _narrow(self) -> bool:
        """What one seat is shown to hold limits the others, so go round until nothing changes."""
        is_stale = dict.fromkeys(self.seats, True)
        for number in list(self.seats) * _ROUNDS:
            if is_stale[number]:
                seat, before = self.seats[number], len(self.seats[number].kinds)
                self._narrow_seat(number, seat)
                if not len(seat.kinds):
                    return False
                if len(seat.kinds) < before:
                    is_stale = dict.fromkeys(self.seats, True)
                    self._known = {c: b for c, b in self._known.items() if c.seat != number}
                is_stale[number] = False
        return bool(self._truth(self._given({}))[1])

    def _narrow_seat(self, number: int, seat: Seat) -> None:
        cells, kept, is_settled = seat.cells, [], True
        for kinds in np.array_split(
            seat.kinds, len(seat.kinds) * len(self.nodes) // _VALUES_AT_ONCE + 1
        ):
            exact = {
                count: cells.value(i, cells.keys[kinds]) for i, count in enumerate(cells.counts)
            }
            given = self._given(exact)
            for index in self.inputs:
                op, _, data = self.graph.nodes[index]
                if op == Op.SHAPE and data[0] == number:
                    given[index] = (_listed(data[1])[cells.shapes[kinds]],) * 2
            surely, maybe = (np.broadcast_to(flags, kinds.shape) for flags in self._truth(given))
            kept.append(kinds[maybe])
            is_settled &= np.array_equal(surely, maybe)
        seat.kinds, seat.is_settled = np.concatenate(kept), is_settled

    def _truth(self, given: dict[int, Bounds]) -> Bounds:
        return truth(evaluate(self.graph, self.nodes, given)[self.program.condition])

    def _given(self, exact: dict[Count, Integers]) -> dict[int, Bounds]:
        given, shapes = {}, [self._shapes(seat) for seat in range(4)]
        for index in self.inputs:
            op, _, data = self.graph.nodes[index]
            if op == Op.SHAPE:
                listed = _listed(data[1])[shapes[data[0]]]
                given[index] = listed.min(), listed.max()
            else:
                given[index] = self._count_bounds(data, exact)
        return given

    def _count_bounds(self, count: Count, exact: dict[Count, Integers]) -> Bounds:
        def own(count: Count) -> Bounds:
            return (exact[count],) * 2 if count in exact else self._bounds_alone(count)

        low, high = own(count)
        if count in exact or count.function in _NOT_BY_CARDS:
            return low, high
        total = self.program.count(count.function)[-1] * (4 if count.suit is None else 1)
        others = [own(count._replace(seat=seat)) for seat in range(4) if seat != count.seat]
        low = np.maximum(low, total - sum(most for _, most in others))
        high = np.minimum(high, total - sum(least for least, _ in others))
        # Crossed bounds mean that there is no such deal, so any value is as right as another.
        return np.minimum(low, high), high

    def _bounds_alone(self, count: Count) -> Bounds:
        if count not in self._known:
            seat = self.seats.get(count.seat)
            if seat and count in seat.cells.counts:
                parts = [seat.values(count)]
            else:
                values, suits = self.program.count(count.function), range(4)
                parts = [
                    values[possible_holdings(self.program, count.seat, suit)]
                    for suit in (suits if count.suit is None else [count.suit])
                ]
            self._known[count] = sum(p.min() for p in parts), sum(p.max() for p in parts)
        return self._known[count]


def possible_shapes(program: Program, seat: int) -> Flags:
    """By the predeal alone."""
    held, shapes = np.bitwise_count(program.held).astype(np.int64), tables().shapes
    is_possible = (held[seat] <= shapes) & (shapes <= 13 - held.sum(axis=0) + held[seat])
    for suit in range(4):
        is_possible[:, suit] &= shapes[:, suit] == program.lengths.get(
            (seat, suit), shapes[:, suit]
        )
    flags: Flags = is_possible.all(axis=1)
    return flags


def _listed(shape_set: bytes) -> Integers:
    return np.frombuffer(shape_set, dtype=np.uint8).astype(np.int64)
