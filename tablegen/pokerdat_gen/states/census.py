"""Score every class of hands by the rules, on one dense scale."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, cmp_to_key
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import format_cards
from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules import Rules
from pokerdat_gen.rules.definition import is_folded

from .classes import Classes, classes_of
from .merge import NO_TRANSITION, Layer
from .symmetry import class_keys
from .unfold import Unfolded, unfold

MAX_SCORES = 0xFFFF


class Census:
    """The classes of hands under some rules, and their scores. Each size is worked out once."""

    def __init__(
        self, rules: Rules[Any], value_of_every_hand: Callable[[int], list[Any]] | None = None
    ) -> None:
        """The function, of a size, is a quicker way to the values of rules that are not folded."""
        self.rules = rules
        self._value_of_every_hand = None if is_folded(rules) else value_of_every_hand
        self._played: dict[int, Classes] = {}
        self._unfolded: dict[int, Unfolded] = {}
        self._scores: dict[int, NDArray[np.uint16]] = {}

    def played(self, size: int) -> Classes:
        """Of any rules, for a number of cards that play."""
        if size not in self._played:
            self._played[size] = classes_of(self.rules, size)
        return self._played[size]

    def classes(self, size: int) -> Unfolded:
        """Of plain rules, for any size. Where all the cards play, they are those of `played`."""
        if size not in self._unfolded:
            self._unfolded[size] = unfold(self.rules, size)
        return self._unfolded[size]

    @cached_property
    def scale(self) -> dict[Any, int]:
        """The score of each value, from 1 for the lowest, in ascending order. None is left out."""
        distinct = dict.fromkeys(value for values in self.values.values() for value in values)
        distinct.pop(None, None)
        if not 0 < len(distinct) <= MAX_SCORES:
            cause = (
                f"it has {len(distinct):,} different values, and a table holds 1 to {MAX_SCORES:,}"
            )
            raise BuildError(f"{self.rules.name}: {cause}.")
        try:
            ordered = sorted(distinct)
        except TypeError:
            ordered = sorted(distinct, key=cmp_to_key(self._compare))
        # Sorting passes over values such as NaN, which are neither less, equal nor greater.
        for lower, higher in pairwise(ordered):
            if not lower < higher:
                self._compare(lower, higher)
        return {value: score for score, value in enumerate(ordered, start=1)}

    def scores(self, size: int) -> NDArray[np.uint16]:
        """The score of each class in `played(size)` or `classes(size)`."""
        if size not in self._scores:
            if size <= self.rules.hand_size:
                scores = [self.scale.get(value, 0) for value in self.values[size]]
                self._scores[size] = np.array(scores, dtype=np.uint16)
            else:
                self._scores[size] = self._best_without_one_card(size)
        return self._scores[size]

    def machine(self, size: int) -> list[Layer]:
        """The unmerged machine that reads `size` cards and ends in their score."""
        *layers, last = self.classes(size).layers
        scores = np.append(self.scores(size), [NO_TRANSITION]).astype(np.int32)
        return [*layers, Layer(scores[last.targets], last.labels)]

    @cached_property
    def values(self) -> dict[int, list[Any]]:
        """The value of each class, for each number of cards that play."""
        rules = self.rules
        if self._value_of_every_hand:
            return {size: self._value_of_every_hand(size) for size in rules.played_sizes}
        return {
            size: [rules.value(cards) for cards in self.played(size).examples.tolist()]
            for size in rules.played_sizes
        }

    def _compare(self, first: Any, second: Any) -> int:
        with suppress(TypeError):
            if order := bool(second < first) - bool(first < second):
                return order
        examples = " and ".join(f"{self._example(value)} is {value!r}" for value in (first, second))
        raise BuildError(f"{self.rules.name}: {examples}, which differ but cannot be ranked.")

    def _example(self, value: Any) -> str:
        size = next(size for size, values in self.values.items() if value in values)
        return format_cards(self.played(size).examples[self.values[size].index(value)])

    def _best_without_one_card(self, size: int) -> NDArray[np.uint16]:
        hands = np.ascontiguousarray(self.classes(size).hands.T).view(np.uint64).ravel()
        best = np.zeros(len(hands), dtype=np.uint16)
        untried = hands.copy()
        for _ in range(size):
            card = untried & -untried
            untried ^= card
            smaller = np.ascontiguousarray((hands ^ card).view(np.uint16).reshape(-1, 4).T)
            keys = class_keys(smaller, self.rules.flush_size)
            found = np.searchsorted(self.classes(size - 1).keys, keys)
            np.maximum(best, self.scores(size - 1)[found], out=best)
        return best
