"""Lay a plan's expressions out as the `program` of dealer.h."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.language.expressions import Node, Op
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import tables

_NODE_WORDS = 9
_ALL_SUITS = -1


class Code(NamedTuple):
    nodes: NDArray[np.int32]
    """A row each: the operation, whether it is shared, its operands, and its own numbers."""
    counts: NDArray[np.int16]
    """A row for each function of holdings, of which the first is the length."""
    shape_sets: bytes
    shape_numbers: NDArray[np.int16]
    imp_steps: NDArray[np.int32]


def encode(program: Program, clauses: list[int]) -> tuple[Code, int]:
    """Return the code, in which the graph's nodes keep their numbers, and the clauses' root."""
    graph = program.graph
    uses = Counter(operand for node in graph.nodes for operand in node.operands)
    nodes = list(graph.nodes)
    root = _all_of(clauses, nodes)

    functions = {"length": 0}
    shape_sets: list[bytes] = []
    rows = np.zeros((len(nodes), _NODE_WORDS), dtype=np.int32)
    for index, node in enumerate(nodes):
        is_shared = uses[index] > 1 and not graph.is_random[index]
        row = (
            node.op,
            is_shared,
            *node.operands,
            *_own_numbers(program, node, functions, shape_sets),
        )
        rows[index, : len(row)] = row

    code = Code(
        nodes=rows,
        counts=np.array([program.count(name) for name in functions], dtype=np.int16),
        shape_sets=b"".join(shape_sets),
        shape_numbers=tables().shape_numbers,
        imp_steps=tables().imp_steps.astype(np.int32),
    )
    return code, root


def _own_numbers(
    program: Program, node: Node, functions: dict[str, int], shape_sets: list[bytes]
) -> tuple[int, ...]:
    """A node's data. A function or a set of shapes is added to its list, and named by its place."""
    if node.op == Op.NUMBER:
        return (node.data,)
    if node.op == Op.COUNT:
        seat, function, suit = node.data
        place = functions.setdefault(function, len(functions))
        return seat, place, _ALL_SUITS if suit is None else suit
    if node.op == Op.SHAPE:
        seat, shapes = node.data
        shape_sets.append(shapes)
        return seat, len(shape_sets) - 1
    if node.op == Op.PAR:
        vulnerable = program.vulnerable if node.data is None else node.data
        return program.dealer or 0, vulnerable or 0
    return node.data or ()


def _all_of(clauses: list[int], nodes: list[Node]) -> int:
    """Join them by `and`, in a balanced tree so that C's stack stays shallow."""
    if len(clauses) == 1:
        return clauses[0]
    middle = len(clauses) // 2
    operands = _all_of(clauses[:middle], nodes), _all_of(clauses[middle:], nodes)
    nodes.append(Node(Op.AND, operands, None))
    return len(nodes) - 1
