"""Find the masked items that `np.asarray` would silently uncover."""

import numpy as np


def has_masked(given: object, axes: int) -> bool:
    """Whether an item is masked, in an array of so many axes or in the lists that make one up."""
    if not isinstance(given, (list, tuple)):
        return bool(np.ma.is_masked(given))
    if axes <= 1:
        return False
    # Most long lists hold only plain rows, which their types show at once.
    if axes == 2 and set(map(type, given)) <= {list, tuple, np.ndarray}:
        return False
    return any(has_masked(part, axes - 1) for part in given)
