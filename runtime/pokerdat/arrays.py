"""Take whatever holds many cards, masks, scores or weights as an array, or say why it is none.

The apps check their arrays here too.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .cards import parse_cards
from .errors import CardError

READ_TEXT = ". Read text with pokerdat.parse_hands"


def as_cards(cards: ArrayLike, pad: int | None = None, noun: str = "card") -> NDArray[Any]:
    """The last axis holds a row's cards. With `pad`, a list's rows may differ in length."""
    if type(cards) is np.ndarray and cards.dtype.kind in "iu":
        return cards
    try:
        hands = np.asanyarray(cards)
    except ValueError:
        hands = _filled_up(cards, pad)
    # One text or number is left to the caller, who knows what shape was wanted.
    return _integers(cards, hands, noun, CardError) if hands.ndim else np.asarray(hands)


def as_board(board: ArrayLike, pad: int | None = None, jokers: int = 0) -> NDArray[Any]:
    """As `as_cards`, but one board may also be text."""
    return as_cards(parse_cards(board, jokers=jokers) if isinstance(board, str) else board, pad)


def broadcast(cards: NDArray[Any], board: NDArray[Any]) -> list[NDArray[Any]]:
    """Views with the same leading axes."""
    shapes = f"cards of the shape {cards.shape} and a board of {board.shape}"
    if not cards.ndim or not board.ndim:
        raise CardError(f"{shapes} must each have their cards along a last axis{READ_TEXT}")
    if cards.shape[:-1] == board.shape[:-1]:
        return [cards, board]
    try:
        leading = np.broadcast_shapes(cards.shape[:-1], board.shape[:-1])
    except ValueError:
        raise CardError(f"{shapes} do not broadcast in their leading axes") from None
    return [np.broadcast_to(part, (*leading, part.shape[-1])) for part in (cards, board)]


def as_integers(values: ArrayLike, noun: str, error: type[Exception]) -> NDArray[Any]:
    """An array of any shape. Nothing is rounded, and no boolean or masked value passes."""
    try:
        array = np.asanyarray(values)
    except ValueError:
        raise ValueError(f"every row must have the same number of {noun}s") from None
    return _integers(values, array, noun, error)


def as_weights(weights: ArrayLike) -> NDArray[Any]:
    """Real numbers or booleans, of any shape."""
    try:
        array = np.asarray(weights)
    except ValueError:
        raise ValueError("every row must have the same number of weights") from None
    if array.dtype.kind not in "buif":
        raise ValueError(f"weights must be real numbers, not {array.dtype}")
    if array is not weights and has_masked(weights, array.ndim):
        raise ValueError("no weight may be masked: fill those with 0")
    return array


def has_masked(given: object, axes: int) -> bool:
    """Whether an item is masked, in an array of so many axes or in the lists that make one up."""
    return _first_masked(given, axes) is not None


def _integers(given: Any, array: NDArray[Any], noun: str, error: type[Exception]) -> NDArray[Any]:
    """`array` is what NumPy made of what was given."""
    is_list = isinstance(given, (list, tuple))
    # Cards lie along the last axis, so a row of them is named by the other axes.
    axes = slice(-1 if noun in ("card", "piece", "count") else None)
    if (masked := _first_masked(given if is_list else array, array.ndim)) is not None:
        raise CardError(f"{row_name(masked[axes], array.shape[axes])}: a {noun} is masked")
    if not array.size:
        return np.empty(array.shape, dtype=np.uint8)
    if is_list and array.dtype.kind == "f":
        # NumPy makes floats of uint64 among signed integers.
        items = np.array(given, dtype=object)
        if all(isinstance(item, (int, np.integer, np.bool_)) for item in items.flat):
            array = np.array([int(item) for item in items.flat]).reshape(items.shape)
    if array.dtype.kind not in "iu":
        is_card = noun == "card"
        cause = f"{noun}s must be integers{' from 0 to 51' * is_card}, not of type {array.dtype}"
        raise error(cause + READ_TEXT * (is_card and isinstance(array.flat[0], str)))
    if is_list:
        # NumPy turns a boolean among integers into 0 or 1.
        for place in np.argwhere((array <= 1).any(axis=-1)).tolist():
            if any(map(_is_boolean, reduce(operator.getitem, place, given))):
                raise error(f"{row_name(place, array.shape[:-1])}: a boolean is not a {noun}")
    return np.asarray(array)


def as_masks(masks: ArrayLike) -> NDArray[np.uint64]:
    """Narrower integers are refused, as they are far likelier to be cards."""
    if isinstance(masks, (list, tuple)):
        items = np.array(masks, dtype=object)
        _refuse_masked(masks, items.shape)
        for place, item in np.ndenumerate(items):
            if not _is_integer(item) or not 0 <= item < 2**64:
                raise CardError(f"{row_name(place, items.shape)}: it is not a mask of 64 bits")
        return items.astype(np.uint64)
    array = np.asarray(masks)
    _refuse_masked(masks, array.shape)
    if array.size and (array.dtype.kind not in "iu" or array.dtype.itemsize != 8):
        raise CardError(f"masks must be 64-bit integers, not of type {array.dtype}")
    # A negative number keeps its high bits, which are not cards.
    if array.dtype == np.int64:
        array = array.view(np.uint64)
    return np.asarray(array, dtype=np.uint64, order="C")


def as_scores(scores: ArrayLike, top_score: int) -> NDArray[Any]:
    """Integers from 0 to the top score."""
    array = as_integers(scores, "score", TypeError)
    if not array.size:
        return array.astype(np.uint16)
    for extreme in (array.min(), array.max()):
        if not 0 <= int(extreme) <= top_score:
            raise ValueError(f"{extreme} is not a score: they run from 1 to {top_score}")
    return array


def row_name(place: Sequence[int], shape: tuple[int, ...]) -> str:
    """For a message. `shape` is that of the leading axes."""
    if len(shape) > 1:
        return f"row {tuple(map(int, place))} of the shape {shape}"
    return f"row {place[0] if shape else 0}"


def _refuse_masked(given: object, shape: tuple[int, ...]) -> None:
    if (masked := _first_masked(given, len(shape))) is not None:
        raise CardError(f"{row_name(masked, shape)}: it is masked")


def _first_masked(given: object, axes: int) -> list[int] | None:
    """The place of an item that asarray would silently uncover, in an array or a list of rows."""
    if isinstance(given, np.ndarray):
        mask = getattr(given, "mask", None)
        if mask is not None and mask.dtype == bool and mask.any():
            return list(np.argwhere(mask)[0])
    elif isinstance(given, (list, tuple)) and axes > 1 and not _has_plain_rows(given, axes):
        for number, part in enumerate(given):
            if (place := _first_masked(part, axes - 1)) is not None:
                return [number, *place]
    return None


def _has_plain_rows(given: Sequence[Any], axes: int) -> bool:
    """Most long lists do, which their types show without a call for each row."""
    types = set(map(type, given))
    if axes == 2:
        return types <= {list, tuple, np.ndarray}
    return types <= {list, tuple} and _has_plain_rows(list(chain.from_iterable(given)), axes - 1)


def _filled_up(rows: Any, pad: int | None) -> NDArray[Any]:
    if pad is None:
        raise CardError("every row must have the same number of cards, unless pad= is given")
    try:
        width = max(map(len, rows))
        return np.array([[*row, *[pad] * (width - len(row))] for row in rows])
    except (TypeError, ValueError):
        raise CardError("rows of different lengths must be plain lists of cards") from None


def _is_integer(item: object) -> bool:
    return isinstance(item, (int, np.integer)) and not _is_boolean(item)


def _is_boolean(item: object) -> bool:
    if isinstance(item, np.ndarray):
        return item.dtype.type is np.bool_
    return isinstance(item, (bool, np.bool_))
