"""Group things by their keys, in arrays."""

from typing import NamedTuple

import numpy as np

from pokerdat_bridge.tables import Integers

KEY_BITS = 62


class Classes(NamedTuple):
    """Distinct keys, ascending, with the places that have each of them side by side."""

    keys: Integers
    starts: Integers
    sizes: Integers
    members: Integers

    def sums(self, values: Integers) -> Integers:
        """Of a value for each place."""
        return np.add.reduceat(values[self.members], self.starts)

    def members_of(self, classes: Integers) -> Integers:
        return self.members[ranges(self.starts[classes], self.sizes[classes])]


def classify(keys: Integers) -> Classes:
    """They must not be negative."""
    order, ordered = _sort(keys)
    starts = run_starts(ordered)
    sizes = np.append(starts[1:], [len(keys)]) - starts
    return Classes(ordered[starts], starts, sizes.astype(np.int64), order)


def run_starts(values: Integers) -> Integers:
    """The places whose value is not that of the place before."""
    is_first = np.ones(len(values), dtype=bool)
    is_first[1:] = values[1:] != values[:-1]
    return is_first.nonzero()[0]


def ranges(starts: Integers, sizes: Integers) -> Integers:
    """So many numbers from each start, side by side."""
    before = sizes.cumsum() - sizes
    numbers: Integers = np.arange(sizes.sum()) + (starts - before).repeat(sizes.astype(np.intp))
    return numbers


def _sort(keys: Integers) -> tuple[Integers, Integers]:
    """The stable order, and the keys in it."""
    place_bits = len(keys).bit_length()
    key_bits = int(keys.max(initial=0)).bit_length()
    if key_bits + place_bits > KEY_BITS:
        order = np.argsort(keys, kind="stable")
        return order, keys[order]
    # NumPy sorts values several times as fast as it finds their order.
    packed = keys << place_bits | np.arange(len(keys))
    if key_bits + place_bits < 32:
        packed = np.sort(packed.astype(np.int32)).astype(np.int64)
    else:
        packed.sort()
    return packed & (1 << place_bits) - 1, packed >> place_bits
