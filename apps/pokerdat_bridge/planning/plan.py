"""Decide how to deal: in what order, which seats by shape, and what to test when."""

from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from pokerdat_bridge.errors import ImpossibleError
from pokerdat_bridge.language.expressions import Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import SHAPES, Flags, Integers

from .analysis import Analysis, Seat, possible_shapes
from .bounds import evaluate, may_fail
from .hands import Cells
from .shapes import ShapeCounts

# Drawing by shape costs a few plain attempts, so a wider share than this is left to rejection.
_WORTH_DRAWING = 0.35


class Plan:
    """With `plain`, only what the predeal demands."""

    def __init__(self, program: Program, plain: bool = False) -> None:
        self.program = program
        self._predealt = [possible_shapes(program, seat) for seat in range(4)]
        self._fixed = sorted({seat for seat, _ in program.lengths})
        self.all_deals = self.predeal_counts(self._fixed).deals
        if not self.all_deals:
            raise ImpossibleError("the predealt cards and lengths cannot be dealt together")
        self.analysis = None if plain else Analysis(program)
        if self.analysis and not self.analysis.is_possible:
            raise ImpossibleError("the condition is impossible: no deal can meet it")

        self._allowed = list(self._predealt)
        self.pairs: Flags | None = None
        """The shapes that the first two seats may have together, if the condition links them."""
        drawn = list(dict.fromkeys([*self._choose_drawn(), *self._fixed]))
        seats = self.analysis.seats if self.analysis else {}
        by_share = sorted(seats, key=lambda seat: seats[seat].share())
        self.order = list(dict.fromkeys([*drawn, *by_share, *range(4)]))
        self.drawn = len(drawn)
        """How many seats, from the first in order, have their shape drawn."""
        self.deals = self.all_deals
        """The size of the set that is drawn from."""
        if drawn:
            allowed = [self._allowed[seat] for seat in self.order]
            self.counts = ShapeCounts(program, self.order, allowed, self.drawn, self.pairs)
            self.deals = sum(self.first_weights)
        if not self.deals:
            raise ImpossibleError("the condition is impossible: its shapes do not fit in one deal")

    @property
    def share(self) -> Fraction:
        return Fraction(self.deals, self.all_deals)

    def predeal_counts(self, first: list[int]) -> ShapeCounts:
        """Of the deals that the predeal allows, with these seats first."""
        order = list(dict.fromkeys([*first, *self._fixed, *range(4)]))
        shaped = max((order.index(seat) + 1 for seat in self._fixed), default=0)
        return ShapeCounts(self.program, order, [self._predealt[seat] for seat in order], shaped)

    @cached_property
    def first_cells(self) -> tuple[Cells, Integers]:
        """The first seat's cells, and those of them that are drawn from."""
        if self.analysis and (seat := self.analysis.seats.get(self.order[0])):
            return seat.cells, seat.kept_cells
        cells = Cells(self.program, self.order[0], [])
        return cells, np.arange(len(cells.weights))

    @cached_property
    def first_weights(self) -> list[int]:
        """The deals with each of the first seat's allowed shapes."""
        return weigh_cells(*self.first_cells, self.counts)

    def clauses(self) -> list[int]:
        """The condition's clauses in the order of testing: each as soon as its seats are dealt."""
        graph = self.program.graph
        if not self.analysis:
            return [self.program.condition]
        bounds, stages = evaluate(graph, self.analysis.nodes, self.analysis.widest), {}
        for index in self.analysis.nodes:
            node = graph.nodes[index]
            # What could fail, or is slow, waits for all the clauses that might have guarded it.
            if node.op == Op.TRICKS or may_fail(
                node, [bounds[i] for i in node.operands], bounds[index]
            ):
                stages[index] = len(self.order)
            elif node.op in (Op.COUNT, Op.SHAPE):
                stages[index] = (
                    self.order.index(node.data[0]) if node.data[0] in self.analysis.seats else 0
                )
            else:
                stages[index] = max((stages[i] for i in node.operands), default=0)
        return sorted(graph.clauses(self.program.condition), key=stages.__getitem__)

    def _choose_drawn(self) -> list[int]:
        """The first is drawn with all its counts, so it is the seat whose counts say most."""
        if not self.analysis or not (seats := self.analysis.seats):
            return []
        by_counts = {number: seat.share(of_its_shapes=True) for number, seat in seats.items()}
        by_shape = {number: seat.share() / by_counts[number] for number, seat in seats.items()}
        linked = self._linked_seats(self.analysis)
        first = min(seats, key=lambda seat: (by_counts[seat], not linked[seat], by_shape[seat]))
        others = [seat for seat in sorted(seats, key=by_shape.__getitem__) if seat != first]
        drawn = [seat for seat in others if by_shape[seat] < _WORTH_DRAWING]

        for second in (seat for seat in others if seat in linked[first]):
            pairs = self.analysis.shape_pairs(first, second)
            if self._pairs_are_rare(seats, first, second, pairs):
                self.pairs = pairs
                drawn = [second, *(seat for seat in drawn if seat != second)]
                break
        if not drawn and not self._fixed and seats[first].share() >= _WORTH_DRAWING:
            return []
        for seat in (first, *drawn):
            self._allowed[seat] = seats[seat].shapes
        return [first, *drawn]

    def _pairs_are_rare(
        self, seats: dict[int, Seat], first: int, second: int, pairs: Flags
    ) -> bool:
        """Among the deals in which each of two seats has one of its own shapes."""
        counts = self.predeal_counts([first, second])
        predealt = np.ix_(*counts.shapes[:2])
        chances = counts.first_ways[:, None] * counts.second_ways.astype(np.float64)
        chances *= np.outer(seats[first].shapes, seats[second].shapes)[predealt]
        return bool((chances * pairs[predealt]).sum() <= _WORTH_DRAWING * chances.sum())

    def _linked_seats(self, analysis: Analysis) -> list[set[int]]:
        """For each seat, the others whose shapes some clause reads together with its own."""
        graph, read = self.program.graph, dict[int, frozenset[int]]()
        for index in analysis.nodes:
            op, operands, data = graph.nodes[index]
            is_shape = op == Op.SHAPE or (op == Op.COUNT and data.function == "length")
            read[index] = frozenset([data[0]] if is_shape else []).union(
                *map(read.__getitem__, operands)
            )
        linked: list[set[int]] = [set(), set(), set(), set()]
        for clause in graph.clauses(self.program.condition):
            for a, b in combinations(read[clause] & analysis.seats.keys(), 2):
                linked[a].add(b)
                linked[b].add(a)
        return linked


def weigh_cells(cells: Cells, kept: Integers, counts: ShapeCounts) -> list[int]:
    """The deals in which the first seat's hand is in these cells, by its allowed shapes."""
    hands = np.zeros(SHAPES, dtype=np.int64)
    np.add.at(hands, cells.shapes[cells.kinds[kept]], cells.weights[kept])
    weights: list[int] = (hands[counts.shapes[0]].astype(object) * counts.later_ways).tolist()
    return weights
