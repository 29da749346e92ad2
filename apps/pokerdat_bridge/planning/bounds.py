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
        (surely, maybe), (a, b), (c, d) = truth(operands[0]), *operands[1:]
        return (
            np.where(surely, a, np.where(maybe, np.minimum(a, c), c)),
            np.where(surely, b, np.where(maybe, np.maximum(b, d), d)),
        )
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


def _test(op: Op, first: Bounds, second: Bounds = (0, 0)) -> Bounds:
    if op in (Op.AND, Op.OR):
        join = np.logical_and if op == Op.AND else np.logical_or
        surely, maybe = map(join, truth(first), truth(second))
        return surely, maybe
    (a, b), (c, d) = first, second
    if op == Op.LESS:
        return b < c, a < d
    if op == Op.AT_MOST:
        return b <= c, a <= d
    surely, maybe = (a == d) & (b == c), (a <= d) & (c <= b)
    return (~maybe, ~surely) if op == Op.UNEQUAL else (surely, maybe)


def _arithmetic(node: Node, first: Bounds, second: Bounds = (0, 0)) -> Bounds:
    op, (a, b), (c, d) = node.op, first, second
    if op == Op.ADD:
        return a + c, b + d
    if op == Op.SUBTRACT:
        return a - d, b - c
    if op == Op.MULTIPLY:
        return _extremes([a * c, a * d, b * c, b * d])
    if op == Op.RANDOM:
        return np.minimum(a + 1, 0), np.maximum(b - 1, 0)
    # These two never fall as their argument rises.
    if op == Op.IMPS:
        low, high = (np.sign(x) * np.searchsorted(tables().imp_steps, abs(x)) for x in first)
        return low, high
    if op == Op.SCORE:
        needed, down, made, over = node.data
        low, high = (np.where(x < 0, x * down, made + x * over) for x in (a - needed, b - needed))
        return low, high

    is_safe = truth(second)[0]
    c, d = np.where(is_safe, c, 1), np.where(is_safe, d, 1)
    if op == Op.DIVIDE:
        low, high = _extremes([(x - np.fmod(x, y)) // y for x in first for y in (c, d)])
    else:
        is_known, most = (a == b) & (c == d), np.maximum(abs(c), abs(d)) - 1
        low = np.where(is_known, np.fmod(a, c), np.maximum(np.minimum(a, 0), -most))
        high = np.where(is_known, np.fmod(a, c), np.minimum(np.maximum(b, 0), most))
    return np.where(is_safe, low, -MAX_VALUE), np.where(is_safe, high, MAX_VALUE)


def _extremes(values: list[Any]) -> Bounds:
    return reduce(np.minimum, values), reduce(np.maximum, values)
