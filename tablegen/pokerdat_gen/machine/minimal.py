"""The smallest machine that gives the same scores.

Each state's least total to the end is first moved onto the transitions that lead to it (Mohri's
weight pushing). States whose futures differ only by a constant then have equal rows, and merge.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat.layouts.counts import MAX_TRANSITIONS
from pokerdat_gen.progress import Progress
from pokerdat_gen.states.merge import NO_TRANSITION, Layer, distinct_rows, merge

from . import MAX_SCORE, DefinitionError
from .hands import LegalHands, Shape

NO_VALUE = -MAX_SCORE - 1
MAX_UNMERGED_TRANSITIONS = 2 * MAX_TRANSITIONS


class Weighted(NamedTuple):
    """A machine whose labels are points. In its last layer, every live transition leads to 0."""

    start: int
    """The points that every hand has."""
    layers: list[Layer]


class _Futures(NamedTuple):
    """For each prefix of one shape: its state among that shape's, and its own points."""

    states: NDArray[np.int32]
    points: NDArray[Any]
    first_state: int
    state_count: int


def minimal(machine: Weighted, hands: LegalHands) -> Weighted:
    """States are numbered as a walk first meets them, so equal scores give equal layers."""
    pushed, least, is_live = [], np.zeros(1, np.int64), np.ones(1, bool)
    for targets, points in reversed(machine.layers):
        # Index -1, NO_TRANSITION, picks the appended item.
        targets = np.where(np.append(is_live, False)[targets], targets, np.int32(NO_TRANSITION))
        layer, least, is_live = _pushed(targets, points + np.append(least, 0)[targets])
        pushed.append(layer)
    if not is_live[0]:
        raise _without_values(hands)
    found = Weighted(machine.start + int(least[0]), _renumbered(merge(pushed[::-1])))
    _check_limits(found, hands)
    return found


def from_values(hands: LegalHands, values: NDArray[np.int32], progress: Progress) -> Weighted:
    """A machine for the values of all hands, which are in their listed order.

    The tree of all prefixes would not fit in memory, so each layer is merged as it is made.
    """
    states, futures, first = (
        np.where(values == NO_VALUE, np.int32(NO_TRANSITION), np.int32(0)),
        {},
        0,
    )
    for shape, count in hands.prefixes[-1].items():
        futures[shape] = _Futures(
            states[first : first + count], values[first : first + count], 0, 1
        )
        first += count
    layers, transitions = [], 0
    for depth, step in reversed(list(enumerate(hands.steps))):
        progress("merging", 1 - depth / len(hands.steps))
        outgoing, futures, rows = _outgoing(hands, depth, futures), {}, list[Layer]()
        first = 0
        for shape, ways in outgoing.items():
            layer, states, points = _merged_rows(ways, step.width)
            futures[shape] = _Futures(states, points, first, len(layer.targets))
            rows.append(layer)
            first += len(layer.targets)
        layers.append(Layer(*(np.concatenate(arrays) for arrays in zip(*rows, strict=True))))
        transitions += layers[-1].targets.size
        if transitions > MAX_UNMERGED_TRANSITIONS:
            raise DefinitionError(
                f"its states hardly merge: from {hands.step_name(depth)} on they take "
                f"{transitions:,} transitions, past the limit of {MAX_UNMERGED_TRANSITIONS:,}"
            )
    (root,) = futures.values()
    if root.states[0] == NO_TRANSITION:
        raise _without_values(hands)
    layers[-1] = Layer(*(array[root.states] for array in layers[-1]))
    return Weighted(int(root.points[0]), layers[::-1])


def _outgoing(
    hands: LegalHands, depth: int, futures: dict[Shape, _Futures]
) -> dict[Shape, dict[int, _Futures]]:
    """For the prefixes of each shape before this step: where each count takes them."""
    outgoing: dict[Shape, dict[int, _Futures]] = defaultdict(dict)
    for shape, (states, points, *numbering) in futures.items():
        first = 0
        for before, read in hands.incoming[depth][shape]:
            some = slice(first, first := first + hands.prefixes[depth][before])
            outgoing[before][read] = _Futures(states[some], points[some], *numbering)
    return outgoing


def _merged_rows(ways: dict[int, _Futures], width: int) -> tuple[Layer, NDArray[Any], NDArray[Any]]:
    """One shape's distinct rows, and each prefix's state and points."""
    read, after = next(iter(ways.items()))
    if len(ways) == 1:
        # Most prefixes are whole hands that wait for the end. They keep their states and points.
        targets = np.full((after.state_count, width), NO_TRANSITION, np.int32)
        targets[:, read] = after.first_state + np.arange(after.state_count)
        return Layer(targets, np.zeros(targets.shape, np.int64)), after.states, after.points
    targets = np.full((len(after.states), width), NO_TRANSITION, np.int32)
    points = np.zeros(targets.shape, np.int64)
    for read, after in ways.items():
        np.add(after.states, after.first_state, targets[:, read], where=after.states >= 0)
        points[:, read] = after.points
    (targets, points), least, is_live = _pushed(targets, points)
    firsts, states = distinct_rows(targets, points)
    states[~is_live] = NO_TRANSITION
    return Layer(targets[firsts], points[firsts]), states, least


def _pushed(
    targets: NDArray[np.int32], points: NDArray[np.int64]
) -> tuple[Layer, NDArray[np.int64], NDArray[np.bool_]]:
    """The layer less each row's least points; those points; and which rows have a transition."""
    exists = targets != NO_TRANSITION
    is_live = np.asarray(exists.any(axis=1))
    least = points.min(axis=1, where=exists, initial=np.iinfo(np.int64).max) * is_live
    return Layer(targets, (points - least[:, None]) * exists), least, is_live


def _renumbered(layers: Sequence[Layer]) -> list[Layer]:
    """This also drops the states that no hand reaches."""
    renumbered, order = [], np.zeros(1, np.intp)
    for targets, points in layers:
        targets, points = targets[order], points[order]
        reached, firsts = np.unique(targets[targets != NO_TRANSITION], return_index=True)
        order = reached[np.argsort(firsts)]
        numbers = np.full(reached[-1] + 2, NO_TRANSITION, np.int32)
        numbers[order] = np.arange(len(order))
        renumbered.append(Layer(numbers[targets], points))
    return renumbered


def _without_values(hands: LegalHands) -> DefinitionError:
    return DefinitionError(
        "as on every other, the result is None: no hand has a value", hands.completed([])
    )


def _check_limits(machine: Weighted, hands: LegalHands) -> None:
    for sign in (1, -1):
        # The greatest of the totals times the sign, and each state's count on the way to it.
        best, choices = np.zeros(1, np.int64), []
        for targets, points in reversed(machine.layers):
            totals = sign * points + np.append(best, -(2**62))[targets]
            best = totals.max(axis=1)
            choices.append(totals.argmax(axis=1))
        if abs(score := machine.start + sign * int(best[0])) > MAX_SCORE:
            state, counts = 0, []
            for layer, reads in zip(machine.layers, reversed(choices), strict=True):
                counts.append(int(reads[state]))
                state = layer.targets[state, counts[-1]]
            cause = f"the score is {score:,}, past the limit of ±{MAX_SCORE:,}"
            raise DefinitionError(cause, hands.form.hand_of(counts))
    if (size := sum(layer.targets.size for layer in machine.layers)) > MAX_TRANSITIONS:
        limit = f"past the limit of {MAX_TRANSITIONS:,}"
        raise DefinitionError(f"even merged, it has {size:,} transitions, {limit}")
