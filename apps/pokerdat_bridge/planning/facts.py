"""Find what a condition asks of single suits.

`hcp(north, spades) > 0` sorts holdings into two types, where the count itself would make eleven.
Over four suits, that is the difference between thousands of kinds of hand and millions.
"""

from collections.abc import Sequence

import numpy as np

from pokerdat_bridge.language.expressions import Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import HOLDINGS

from .bounds import evaluate, exactly
from .hands import Fact

# Each takes an array of all holdings. Past this many, only the bare counts are facts.
_MAX_NODES = 1500
_WHOLE_HAND = -1


def find_facts(program: Program, nodes: Sequence[int]) -> list[dict[int, Fact]]:
    """For each seat, by node: the largest expressions that read one suit, beyond its length."""
    graph = program.graph
    suits_read: dict[int, set[tuple[int, int]]] = {}
    reads_cards: set[int] = set()
    for index in nodes:
        op, operands, data = graph.nodes[index]
        if op == Op.COUNT:
            suits_read[index] = {(data.seat, _WHOLE_HAND if data.suit is None else data.suit)}
        elif op == Op.SHAPE:
            suits_read[index] = {(data[0], _WHOLE_HAND)}
        else:
            suits_read[index] = set().union(*(suits_read[operand] for operand in operands))
        if (op == Op.COUNT and data.function != "length") or reads_cards.intersection(operands):
            reads_cards.add(index)

    single = {
        index: (seat, suit)
        for index in reads_cards
        for seat, suit in suits_read[index]
        if len(suits_read[index]) == 1 and suit != _WHOLE_HAND
    }
    if len(graph.under(single)) > _MAX_NODES:
        single = {index: read for index, read in single.items() if not graph.nodes[index].operands}
    largest = [index for index in graph.under([program.condition], single) if index in single]

    below = graph.under(largest)
    counts = {
        index: exactly(program.count(graph.nodes[index].data.function).astype(np.int32))
        for index in below
        if graph.nodes[index].op == Op.COUNT
    }
    found = evaluate(graph, below, counts)
    facts: list[dict[int, Fact]] = [{}, {}, {}, {}]
    for index in largest:
        seat, suit = single[index]
        # A part that is always true, or always false, may have left a single value.
        low, high = (np.broadcast_to(bound, HOLDINGS) for bound in found[index])
        facts[seat][index] = Fact(suit, exactly(low) if np.array_equal(low, high) else (low, high))
    return facts
