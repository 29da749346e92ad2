"""Check the arguments of a batch, and share its rows among threads."""

from __future__ import annotations

import operator
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from .errors import CardError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# Below this, starting a thread takes longer than scoring its rows.
_MIN_ROWS_PER_THREAD = 1 << 16
# Python hears Ctrl-C only between calls into C.
_ROWS_A_CALL = 1 << 20


def score_many(
    score_rows: Callable[..., int],
    check: Callable[..., object],
    parts: list[NDArray[Any]],
    threads: int,
    out: NDArray[np.uint16] | None,
) -> NDArray[np.uint16]:
    """A hand is a row of each of the `parts`. `check` raises the error of an illegal one."""
    hands = parts[0]
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    if out is None:
        out = np.empty(len(hands), dtype=np.uint16)
    else:
        _check_out(out, parts)
    if not len(hands):
        return out

    scores = out if out.flags.carray else np.empty(len(hands), dtype=np.uint16)
    row = _score_in_threads(score_rows, [*parts, scores], threads)
    if row >= 0:
        out[:] = 0  # Whatever was written for the illegal hand must not pass for its score.
        try:
            check(*(part[row].tolist() for part in parts))
        except CardError as error:
            raise CardError(f"row {row}: {error}") from None
        raise CardError(f"row {row} changed while it was being scored")
    if scores is not out:
        out[:] = scores
    return out


def as_cards(cards: ArrayLike, check_size: Callable[[int], object]) -> NDArray[Any]:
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
    check_size(hands.shape[1])
    if hands.dtype.kind not in "iu" and len(hands):
        raise CardError(f"cards must be integers from 0 to 51, not of type {hands.dtype}")
    if isinstance(cards, (list, tuple)):
        # asarray turns a boolean among integers into 0 or 1.
        for row in np.flatnonzero((hands <= 1).any(axis=1)).tolist():
            if any(isinstance(card, (bool, np.bool_)) for card in cards[row]):
                raise CardError(f"row {row}: a boolean is not a card")
    return hands


def _check_out(out: NDArray[np.uint16], parts: list[NDArray[Any]]) -> None:
    hands = parts[0]
    if not isinstance(out, np.ndarray) or out.dtype != np.uint16 or out.shape != (len(hands),):
        raise ValueError(f"out must be a uint16 array of shape ({len(hands)},)")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if any(np.may_share_memory(out, part) for part in parts):
        raise ValueError("out overlaps the cards")


def _score_in_threads(
    score_rows: Callable[..., int], arrays: list[NDArray[Any]], threads: int
) -> int:
    """Return the first illegal row, or -1."""
    count = len(arrays[0])
    shares = min(threads, count // _MIN_ROWS_PER_THREAD)
    if shares <= 1 and count <= _ROWS_A_CALL:
        return score_rows(*arrays)
    shares = max(1, min(shares, os.cpu_count() or 1))
    step = -(-count // shares)
    abandoned = threading.Event()

    def score_share(first: int) -> int:
        end = min(first + step, count)
        for start in range(first, end, _ROWS_A_CALL):
            if abandoned.is_set():
                break
            rows = slice(start, min(start + _ROWS_A_CALL, end))
            row = score_rows(*(array[rows] for array in arrays))
            if row >= 0:
                return start + row
        return -1

    # The pool starts a thread only for a share that it is given, and the first is scored here.
    with ThreadPoolExecutor(shares) as pool:
        try:
            others = pool.map(score_share, range(step, count, step))
            illegal = [score_share(0), *others]
        finally:
            abandoned.set()
    return next((row for row in illegal if row >= 0), -1)
