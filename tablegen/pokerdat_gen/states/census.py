"""Score every class of hands by the rules, on one dense scale."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat_gen.rules import Rules

from .merge import NO_TRANSITION, Layer
from .symmetry import cards_of, class_keys
from .unfold import Unfolded, unfold


class Census:
    """The classes of hands under some rules, and their scores. Each size is worked out once."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._unfolded: dict[int, Unfolded] = {}
        self._scores: dict[int, NDArray[np.uint16]] = {}

    def classes(self, size: int) -> Unfolded:
        if size not in self._unfolded:
            self._unfolded[size] = unfold(self.rules, size)
        return self._unfolded[size]

    @cached_property
    def scale(self) -> dict[Any, int]:
        """The score of each value, from 1 for the lowest, in ascending order."""
        values = {value for values in self._values.values() for value in values}
        return {value: score for score, value in enumerate(sorted(values), start=1)}

    def scores(self, size: int) -> NDArray[np.uint16]:
        """The score of each class in `classes(size)`."""
        if size not in self._scores:
            if size <= self.rules.hand_size:
                scores = [self.scale[value] for value in self._values[size]]
                self._scores[size] = np.array(scores, dtype=np.uint16)
            else:
                self._scores[size] = self._best_without_one_card(size)
        return self._scores[size]

    def machine(self, size: int) -> list[Layer]:
        """The unmerged machine that reads `size` cards and ends in their score."""
        *layers, last = self.classes(size).layers
        scores = np.append(self.scores(size), NO_TRANSITION).astype(np.int32)
        return [*layers, Layer(scores[last.targets], last.labels)]

    @cached_property
    def _values(self) -> dict[int, list[Any]]:
        rules = self.rules
        sizes = {min(size, rules.hand_size) for size in rules.sizes}
        return {
            size: [rules.value(cards) for cards in cards_of(self.classes(size).hands).tolist()]
            for size in sizes
        }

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
