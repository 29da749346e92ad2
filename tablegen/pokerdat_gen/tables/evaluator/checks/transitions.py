"""Prove a machine right for every order of every hand, and so on every reachable transition.

A cursor is a row of the machine and a suit map. For every set of cards we keep each cursor that
some order of them reaches: those of its subsets, stepped on by the missing card. A right machine
has few for each set, so this covers all 5,040 orders of seven cards at the price of seven.
"""

from itertools import permutations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Table, TableError, tablefile
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import wrong_table
from pokerdat_gen.verify.subsets import Block, blocks

from .reference import wrong_score

Cursors = NDArray[np.uint32]

_START = 0b11_10_01_00
_MAX_CURSORS = 1 << 28


def check_transitions(
    table: Table,
    deck: list[int],
    right: NDArray[np.uint16],
    size: int,
    progress: Progress = quiet,
) -> int:
    """`right` has every hand's score in colex order. Return how many transitions are reached."""
    tablefile.evaluator(table, "machine")  # This proves that no step leaves its layer.
    layers = [table.section(f"machine.{size}.{depth}").ravel() for depth in range(size)]
    reached = [np.zeros(len(layer), dtype=bool) for layer in layers]

    # cursors[i][n] is a cursor of set number n. A set with fewer repeats one.
    cursors: list[Cursors] = [np.array([_START], dtype=np.uint32)]
    for count, layer in enumerate(layers, start=1):
        total = comb(len(deck), count)
        stepped: list[Cursors] = []
        for block in blocks(deck, count):
            progress(f"transitions to card {count} of {size}", block.numbers.start / total)
            before = np.stack([variant.take(block.parents) for variant in cursors])
            groups = before.astype(np.uint8) >> (block.cards & 3) * 2 & 3
            indexes = (((before >> 8) + groups) * 13 + (block.cards >> 2)).astype(np.intp)
            reached[count - 1][indexes] = True
            entries = layer.take(indexes)
            if count < size:
                _record(stepped, total, block, _follow(before, entries))
                if len(stepped) * total > _MAX_CURSORS:
                    raise wrong_table(table.origin, "its states depend on the cards' order")
            elif (wrong := (entries != right[block.numbers]).any(axis=(0, 1))).any():
                hand = block.cards[:, wrong.argmax()].tolist()
                raise _wrong_order(table, hand, right[block.numbers][wrong.argmax()])
        cursors = stepped
    return sum(int(layer.sum()) for layer in reached)


def _follow(before: Cursors, entries: NDArray[Any]) -> Cursors:
    """The cursors after a step: the entry's row, and its suit map applied after the old one."""
    old, step = before.astype(np.uint8), entries.astype(np.uint8)
    maps = sum((step >> (old >> shift & 3) * 2 & 3) << shift for shift in (0, 2, 4, 6))
    after: Cursors = (entries & 0xFFFFFF00 | maps).reshape(-1, before.shape[-1])
    return after


def _record(variants: list[Cursors], total: int, block: Block, found: Cursors) -> None:
    """Store each set's distinct cursors, ascending, with the last repeated to fill the list."""
    last = found.max(axis=0)
    distinct = [found.min(axis=0)]
    while (distinct[-1] != last).any():
        distinct.append(np.where(found > distinct[-1], found, last).min(axis=0))
    while len(variants) < len(distinct):
        variants.append(variants[-1].copy() if variants else np.zeros(total, dtype=np.uint32))
    for index, variant in enumerate(variants):
        variant[block.numbers] = distinct[index] if index < len(distinct) else last


def _wrong_order(table: Table, hand: list[int], right: int) -> TableError:
    score = tablefile.evaluator(table, "machine").score
    order = max(permutations(hand), key=lambda order: score(order) != right)
    return wrong_score(table.origin, "machine", order, score(order), right)
