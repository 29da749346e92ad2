"""Find the masked items that `np.asarray` would silently uncover."""

from itertools import chain

import numpy as np


def has_masked(given: object, axes: int) -> bool:
    """Whether an item is masked, in an array of so many axes or in the lists that make one up."""
    if not isinstance(given, (list, tuple)):
        return bool(np.ma.is_masked(given))
    if axes <= 1:
        return False
    # Most long lists hold only plain rows, which their types show at once.
    types = set(map(type, given))
    if types == {np.ndarray}:
        return False
    if types <= {list, tuple}:
        return axes > 2 and has_masked(list(chain.from_iterable(given)), axes - 1)
    return any(has_masked(part, axes - 1) for part in given)
