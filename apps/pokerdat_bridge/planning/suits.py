"""Sort the holdings that a seat may have in one suit.

Holdings are of one *type* if they have the same length and answer alike whatever the condition
asks of that suit alone. They are of one *class* if they also add the same to each count of the
whole hand.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import HOLDINGS, Integers, tables

from .bounds import Bounds
from .classes import KEY_BITS, classify, run_starts


def possible_holdings(program: Program, seat: int, suit: int) -> Integers:
    every = np.arange(HOLDINGS)
    if program.held.any():
        ours = program.held[seat, suit]
        room = 13 - np.bitwise_count(program.held[seat]).sum(dtype=int)
        every = every[every & program.held[:, suit].sum() == ours]
        every = every[np.bitwise_count(every ^ ours) <= room]
    if (seat, suit) in program.lengths:
        every = every[np.bitwise_count(every) == program.lengths[seat, suit]]
    return every


class Suit:
    """`asked` and `counts` have a value for every holding."""

    def __init__(
        self, holdings: Integers, asked: Sequence[NDArray[Any]], counts: Sequence[Integers]
    ) -> None:
        lengths = tables().counts["length"]
        types = lengths[holdings]
        for values in asked:
            types = _told_apart(types, values[holdings])
        keys = types
        for values in counts:
            keys = _told_apart(keys, values[holdings])
        classes = classify(keys)
        examples = classes.members[classes.starts]

        self.holdings = holdings[classes.members]
        """Class by class. Those of a type are side by side too."""
        self.sizes = classes.sizes
        self.lengths = lengths[holdings[examples]]
        self.counts = [values[holdings[examples]] for values in counts]
        first_classes = run_starts(types[examples])
        self.types = np.searchsorted(first_classes, np.arange(len(examples)), side="right") - 1
        """These four are by class."""
        self.type_lengths = self.lengths[first_classes]
        self._type_starts = classes.starts[first_classes]

    def within_types(self, bounds: Bounds) -> Bounds:
        """From bounds for every holding, those for each type."""
        low, high = bounds
        return (
            np.minimum.reduceat(low[self.holdings], self._type_starts),
            np.maximum.reduceat(high[self.holdings], self._type_starts),
        )


class Suits:
    """Most seats and suits of a script are sorted alike, so each way is worked out once."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._sorted: dict[Hashable, Suit] = {}

    def sort(
        self, seat: int, suit: int, asked: Sequence[NDArray[Any]], functions: Sequence[str]
    ) -> Suit:
        holdings = possible_holdings(self.program, seat, suit)
        which = None if len(holdings) == HOLDINGS else holdings.tobytes()
        key = which, tuple(values.tobytes() for values in asked), tuple(functions)
        if key not in self._sorted:
            self._sorted[key] = Suit(holdings, asked, list(map(self.program.count, functions)))
        return self._sorted[key]


def _told_apart(keys: Integers, values: NDArray[Any]) -> Integers:
    """Keys in the same order, which are equal only where the values are too."""
    offsets = values.astype(np.int64) - int(values.min())
    span = int(offsets.max()) + 1
    if (int(keys.max()) + 1) * span >= 1 << KEY_BITS:
        keys = np.unique(keys, return_inverse=True)[1].astype(np.int64)
    return keys * span + offsets
