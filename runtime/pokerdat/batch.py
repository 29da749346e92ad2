"""Score arrays: fit their shapes together, share the rows among threads, and explain a bad one."""

import operator
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import as_board, as_cards, as_masks, broadcast, row_name
from .errors import CardError
from .kernels import Kernel

Array = NDArray[Any]
Scores = NDArray[np.uint16]

COMBOS = 1326
MAX_PADDED_SIZE = 64

# Below this, starting a thread takes longer than finding its scores.
_MIN_SCORES_PER_THREAD = 1 << 16
# Python hears Ctrl-C only between calls into C.
_SCORES_PER_CALL = 1 << 20


def score_hands(
    kernel: Kernel,
    cards: ArrayLike,
    board: ArrayLike | None,
    pad: int | None,
    threads: int,
    out: Scores | None,
) -> Scores:
    if pad is not None:
        pad = _checked_pad(pad, kernel.facts.jokers)
    if board is None:
        parts = [with_rows(as_cards(cards, pad), min(kernel.facts.sizes))]
    else:
        held, shown = as_cards(cards, pad), as_board(board, pad, kernel.facts.jokers)
        # An empty list of cards means no hands, but an empty board means a board of no cards.
        if held.shape == (0,) and shown.ndim:
            held = with_rows(held, max(kernel.facts.sizes) - shown.shape[-1])
        parts = broadcast(held, shown)
    width = parts[0].shape[-1] + (0 if board is None else parts[1].shape[-1])
    if pad is None:
        kernel.check_size(width)
    elif width > MAX_PADDED_SIZE:
        raise CardError(f"a padded row has at most {MAX_PADDED_SIZE} items, not {width}")
    paddings = None if pad is None else (_item_bytes(pad, parts[0]), _item_bytes(pad, parts[-1]))

    def explain(*rows: list[int]) -> None:
        kernel.check([card for row in rows for card in row if card != pad])

    work = partial(kernel.score_hands, parts[0], None if board is None else parts[1], paddings)
    return run(work, explain, parts, parts[0].shape[:-1], threads, out)


def score_masks(kernel: Kernel, masks: ArrayLike, threads: int, out: Scores | None) -> Scores:
    array = as_masks(masks)
    has_rows_of_a_hand = array.size and array.ndim > 1 and 2 <= array.shape[-1] <= 9
    if has_rows_of_a_hand and array.flat[0] < 54 and array.max() < 54:
        raise CardError("these are card numbers, not masks: give them to score_many")

    def explain(mask: int) -> None:
        kernel.check([card for card in range(64) if mask >> card & 1])

    return run(partial(kernel.score_masks, array), explain, [array], array.shape, threads, out)


def score_boards(kernel: Kernel, boards: ArrayLike, threads: int, out: Scores | None) -> Scores:
    array = as_cards(boards)
    if array.ndim != 1 or not array.size:
        array = with_rows(array, max(kernel.facts.sizes) - 2)
    try:
        kernel.check_size(array.shape[-1] + 2)
    except CardError as error:
        raise CardError(f"a board and two cards make a hand, and {error}") from None
    work = partial(kernel.score_boards, array)
    return run(work, kernel.check_cards, [array], array.shape[:-1], threads, out, (COMBOS,))


def with_rows(cards: Array, usual_size: int) -> Array:
    """An empty list has no rows, of whatever size would do."""
    if cards.ndim >= 2:
        return cards
    if cards.shape == (0,):
        return cards.reshape(0, max(0, usual_size))
    raise CardError(f"cards must have the shape (hands, cards), not {cards.shape}")


def run(
    work: Callable[[Array, int, int], int],
    explain: Callable[..., object],
    inputs: Sequence[Array],
    leading: tuple[int, ...],
    threads: int,
    out: Scores | None,
    row_shape: tuple[int, ...] = (),
) -> Scores:
    """`work` is a kernel's method, with its inputs given. `explain` raises for one row of each."""
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    shape = leading + row_shape
    if out is None:
        out = scores = np.empty(shape, dtype=np.uint16)
    else:
        _check_out(out, shape, inputs)
        scores = out if out.flags.carray else np.empty(shape, dtype=np.uint16)
    if not scores.size:
        return out

    if scores.size < 2 * _MIN_SCORES_PER_THREAD:
        row = work(scores, 0, prod(leading))
    else:
        row = _in_threads(partial(work, scores), prod(leading), prod(row_shape), threads)
    if row >= 0:
        out[...] = 0  # Whatever was written for the illegal hand must not pass for its score.
        place = tuple(map(int, np.unravel_index(row, leading)))
        try:
            explain(*(array[place].tolist() for array in inputs))
        except CardError as error:
            raise CardError(f"{row_name(place, leading)}: {error}") from None
        raise CardError(f"{row_name(place, leading)} changed while it was being scored")
    if scores is not out:
        out[...] = scores
    return out


def _checked_pad(pad: int, jokers: int) -> int:
    if isinstance(pad, (bool, np.bool_)) or 0 <= operator.index(pad) < 52 + jokers:
        raise ValueError(f"pad must be a number that is not a card, such as -1, not {pad}")
    return operator.index(pad)


def _item_bytes(number: int, array: Array) -> bytes | None:
    """The number in the array's own type, or None if it does not fit: -1 never stands for 255."""
    limits = np.iinfo(array.dtype)
    return np.array(number, array.dtype).tobytes() if limits.min <= number <= limits.max else None


def _check_out(out: Scores, shape: tuple[int, ...], inputs: Sequence[Array]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != np.uint16 or out.shape != shape:
        raise ValueError(f"out must be a uint16 array of shape {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if any(np.may_share_memory(out, array) for array in inputs):
        raise ValueError("out overlaps the cards")


def _in_threads(work: Callable[[int, int], int], rows: int, row_scores: int, threads: int) -> int:
    """Return the first illegal row, or -1."""
    shares = min(threads, rows * row_scores // _MIN_SCORES_PER_THREAD)
    if shares > 1:
        shares = min(shares, os.cpu_count() or 1)
    rows_per_share, rows_per_call = -(-rows // shares), _SCORES_PER_CALL // row_scores
    is_abandoned = False

    def do_share(first: int) -> int:
        end = min(first + rows_per_share, rows)
        for start in range(first, end, rows_per_call):
            if is_abandoned:
                break
            if (illegal := work(start, min(start + rows_per_call, end))) >= 0:
                return illegal
        return -1

    if shares == 1:
        return do_share(0)
    # The pool starts a thread only for a share that it is given, and the first is done here.
    with ThreadPoolExecutor(shares) as pool:
        try:
            others = pool.map(do_share, range(rows_per_share, rows, rows_per_share))
            found = [do_share(0), *others]
        finally:
            is_abandoned = True
    return next((row for row in found if row >= 0), -1)
