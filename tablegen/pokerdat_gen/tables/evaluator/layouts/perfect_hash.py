"""Hash and displace: shift each bucket of keys until all of its keys land on free slots."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_WINDOW = 64


def find_offsets(
    starts: NDArray[np.intp], buckets: NDArray[np.intp], slot_count: int, bucket_count: int
) -> NDArray[np.uint16] | None:
    """Offsets that make `(starts + offsets[buckets]) % slot_count` distinct, or None.

    The keys of one bucket must have distinct starts.
    """
    sizes = np.bincount(buckets, minlength=bucket_count)
    firsts = np.cumsum(sizes) - sizes
    by_bucket = starts[np.argsort(buckets, kind="stable")]
    offsets = np.zeros(bucket_count, dtype=np.intp)
    free = np.ones(slot_count, dtype=bool)

    # The largest buckets go first, while there is room. All of one size search together.
    for size in np.unique(sizes[sizes > 0])[::-1]:
        waiting = np.flatnonzero(sizes == size)
        while len(waiting):
            if offsets[waiting].max() >= slot_count:
                return None
            slots = by_bucket[firsts[waiting, None] + np.arange(size)] + offsets[waiting, None]
            windows = sliding_window_view(np.pad(free, (0, _WINDOW), "wrap"), _WINDOW)
            fits = windows[slots % slot_count].all(axis=1)
            found = fits.any(axis=1)
            steps = np.where(found, fits.argmax(axis=1), _WINDOW)
            offsets[waiting] += steps

            # Where buckets want one slot, the first has it, and the others search on.
            wanted = (slots + steps[:, None])[found] % slot_count
            first_claims = np.zeros(wanted.size, dtype=bool)
            first_claims[np.unique(wanted, return_index=True)[1]] = True
            settled = first_claims.reshape(wanted.shape).all(axis=1)
            free[wanted[settled]] = False
            waiting = np.delete(waiting, np.flatnonzero(found)[settled])
    return (offsets % slot_count).astype(np.uint16)
