"""Evaluate expressions on bounds: from the least and most of each input, those of the result.

A bound is an integer or an array. Where the inputs are known exactly, so is the result, unless it
is random or would fail.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from pokerdat_bridge.language.expressions import MAX_VALUE, Graph, Node, Op
from pokerdat_bridge.tables import tables

Bounds = tuple[Any, Any]


def evaluate(graph: Graph, nodes: Sequence[int], given: Mapping[int, Bounds]) -> dict[int, Bounds]:
    """`nodes` are in the order of `Graph.under`. Counts and shapes must be among those given."""
    found = dict(given)
    for index in nodes:
        if index not in found:
            node = graph.nodes[index]
            found[index] = _apply(node, *(found[operand] for operand in node.operands))
    return found


def truth(bounds: Bounds) -> Bounds:
    """Whether it is surely true, and whether it may be."""
    low, high = bounds
    return (low > 0) | (high < 0), (low != 0) | (high != 0)


def may_fail(node: Node, operands: Sequence[Bounds], result: Bounds) -> bool:
    if node.op in (Op.DIVIDE, Op.REMAINDER):
        return not truth(operands[1])[0]
    return node.op != Op.NUMBER and max(-result[0], result[1]) >= MAX_VALUE


def _apply(node: Node, *operands: Bounds) -> Bounds:
    if node.op == Op.NUMBER:
        return np.int64(node.data), np.int64(node.data)
    if node.op == Op.TRICKS:
        return np.int64(0), np.int64(13)
    if node.op == Op.CHOICE:
        return _choice(*operands)
    if node.op <= Op.UNEQUAL:
        surely, maybe = _test(node.op, *operands)
        return surely.astype(np.int64), maybe.astype(np.int64)
    low, high = _arithmetic(node, *operands)
    # What would fail may be anything, so that the deal is kept and the failure is met.
    fails = (low > MAX_VALUE) | (high < -MAX_VALUE)
    return (
        np.where(fails, -MAX_VALUE, np.maximum(low, -MAX_VALUE)),
        np.where(fails, MAX_VALUE, np.minimum(high, MAX_VALUE)),
    )


def _choice(test: Bounds, if_true: Bounds, if_false: Bounds) -> Bounds:
    surely, maybe = truth(test)
    lowest = np.minimum(if_true[0], if_false[0])
    highest = np.maximum(if_true[1], if_false[1])
    return (
        np.where(surely, if_true[0], np.where(maybe, lowest, if_false[0])),
        np.where(surely, if_true[1], np.where(maybe, highest, if_false[1])),
    )


def _test(op: Op, first: Bounds, second: Bounds = (0, 0)) -> Bounds:
    if op in (Op.AND, Op.OR):
        join = np.logical_and if op == Op.AND else np.logical_or
        surely, maybe = map(join, truth(first), truth(second))
        return surely, maybe
    low, high = first
    other_low, other_high = second
    if op == Op.LESS:
        return high < other_low, low < other_high
    if op == Op.AT_MOST:
        return high <= other_low, low <= other_high
    surely_equal = (low == other_high) & (high == other_low)
    maybe_equal = (low <= other_high) & (other_low <= high)
    if op == Op.UNEQUAL:
        return ~maybe_equal, ~surely_equal
    return surely_equal, maybe_equal


def _arithmetic(node: Node, first: Bounds, second: Bounds = (0, 0)) -> Bounds:
    op = node.op
    low, high = first
    other_low, other_high = second
    if op == Op.ADD:
        return low + other_low, high + other_high
    if op == Op.SUBTRACT:
        return low - other_high, high - other_low
    if op == Op.MULTIPLY:
        return _extremes([one * other for one in first for other in second])
    if op == Op.RANDOM:
        return np.minimum(low + 1, 0), np.maximum(high - 1, 0)
    # These two never fall as their argument rises.
    if op == Op.IMPS:
        return _imps(low), _imps(high)
    if op == Op.SCORE:
        return _score(low, *node.data), _score(high, *node.data)

    is_safe = truth(second)[0]
    divisor = np.where(is_safe, other_low, 1), np.where(is_safe, other_high, 1)
    low, high = _quotient(first, divisor) if op == Op.DIVIDE else _remainder(first, divisor)
    return np.where(is_safe, low, -MAX_VALUE), np.where(is_safe, high, MAX_VALUE)


def _imps(difference: Any) -> Any:
    return np.sign(difference) * np.searchsorted(tables().imp_steps, abs(difference))


def _score(tricks: Any, needed: int, each_down: int, contract: int, each_over: int) -> Any:
    over = tricks - needed
    return np.where(over < 0, over * each_down, contract + over * each_over)


def _quotient(number: Bounds, divisor: Bounds) -> Bounds:
    """Rounded toward 0, as in C. The divisor's bounds have one sign."""
    return _extremes([(top - np.fmod(top, under)) // under for top in number for under in divisor])


def _remainder(number: Bounds, divisor: Bounds) -> Bounds:
    """It has the number's sign, and is no larger than the number and smaller than the divisor."""
    low, high = number
    is_known = (low == high) & (divisor[0] == divisor[1])
    known = np.fmod(low, divisor[0])
    most = np.maximum(abs(divisor[0]), abs(divisor[1])) - 1
    return (
        np.where(is_known, known, np.maximum(np.minimum(low, 0), -most)),
        np.where(is_known, known, np.minimum(np.maximum(high, 0), most)),
    )


def _extremes(values: list[Any]) -> Bounds:
    return reduce(np.minimum, values), reduce(np.maximum, values)
