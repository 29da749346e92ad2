"""Check the arguments of a batch, and share its rows among threads."""

from __future__ import annotations

import operator
import os
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from .errors import CardError
from .kernel import Kernel

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# Below this, starting a thread takes longer than scoring its rows.
_MIN_ROWS_PER_THREAD = 1 << 16


def score_many(
    kernel: Kernel, cards: ArrayLike, threads: int, out: NDArray[np.uint16] | None
) -> NDArray[np.uint16]:
    hands = _as_hands(kernel, cards)
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    if out is None:
        out = np.empty(len(hands), dtype=np.uint16)
    else:
        _check_out(out, hands)
    if not len(hands):
        return out

    scores = out if out.flags.carray else np.empty(len(hands), dtype=np.uint16)
    row = _score_in_threads(kernel, hands, scores, threads)
    if row >= 0:
        out[:] = 0  # Whatever was written for the illegal hand must not pass for its score.
        try:
            kernel.check(hands[row].tolist())
        except CardError as error:
            raise CardError(f"row {row}: {error}") from None
        raise CardError(f"row {row} changed while it was being scored")
    if scores is not out:
        out[:] = scores
    return out


def _as_hands(kernel: Kernel, cards: ArrayLike) -> NDArray[Any]:
    # asarray would silently uncover masked cards.
    mask = getattr(cards, "mask", None) if isinstance(cards, np.ndarray) else None
    if mask is not None and mask.dtype == bool and mask.any():
        raise CardError(f"row {np.argwhere(np.atleast_1d(mask))[0, 0]}: a card is masked")
    try:
        hands = np.asarray(cards)
    except ValueError:
        raise CardError("every row must have the same number of cards") from None
    if hands.shape == (0,):
        return hands
    if hands.ndim != 2:
        raise CardError(f"cards must have the shape (hands, cards), not {hands.shape}")
    kernel.check_size(hands.shape[1])
    if hands.dtype.kind not in "iu" and len(hands):
        raise CardError(f"cards must be integers from 0 to 51, not of type {hands.dtype}")
    if isinstance(cards, (list, tuple)):
        # asarray turns a boolean among integers into 0 or 1.
        for row in np.flatnonzero((hands <= 1).any(axis=1)).tolist():
            if any(isinstance(card, (bool, np.bool_)) for card in cards[row]):
                raise CardError(f"row {row}: a boolean is not a card")
    return hands


def _check_out(out: NDArray[np.uint16], hands: NDArray[Any]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != np.uint16 or out.shape != (len(hands),):
        raise ValueError(f"out must be a uint16 array of shape ({len(hands)},)")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if np.may_share_memory(out, hands):
        raise ValueError("out overlaps the cards")


def _score_in_threads(
    kernel: Kernel, hands: NDArray[Any], scores: NDArray[np.uint16], threads: int
) -> int:
    """Return the first illegal row, or -1."""
    shares = min(threads, len(hands) // _MIN_ROWS_PER_THREAD)
    if shares <= 1:
        return kernel.score_rows(hands, scores)
    step = -(-len(hands) // min(shares, os.cpu_count() or 1))

    def score_share(start: int) -> int:
        row = kernel.score_rows(hands[start : start + step], scores[start : start + step])
        return start + row if row >= 0 else -1

    with ThreadPoolExecutor(shares - 1) as pool:
        others = pool.map(score_share, range(step, len(hands), step))
        rows = [score_share(0), *others]
    return next((row for row in rows if row >= 0), -1)
