"""Read the hands and numbers that an index is given, and word what is wrong with them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerdat import CardError, parse_cards
from pokerdat_odds.combos import Hands
from pokerdat_odds.reading.masked import has_masked

_BATCH_OF_TEXTS = "For a batch of texts, pass pokerdat.parse_hands(texts)"


def read_hands(cards: ArrayLike, size: int) -> NDArray[Any]:
    """Integers of the shape (size,) or (hands, size), which may yet be illegal cards."""
    if not isinstance(cards, (str, list, tuple)):
        cards = _as_array(cards, CardError, "cards")
    if _has_names(cards):
        given: NDArray[Any] = _named_hand(cards, size)
    elif isinstance(cards, (list, tuple)) and any(map(_has_names, cards[:1])):
        raise CardError(f"the rows of a batch must be integers. {_BATCH_OF_TEXTS}.")
    else:
        given = read_integers(cards, CardError, "cards")
    if given.ndim == 1 and len(given) != size:
        raise CardError(
            f"a hand needs {size} cards, not {len(given)}; a batch has the shape (hands, {size})"
        )
    if given.ndim not in (1, 2) or given.shape[-1] != size:
        raise CardError(f"cards must have the shape (hands, {size}), not {given.shape}")
    return given


def read_integers(values: Any, error: type[ValueError], name: str) -> NDArray[Any]:
    """An array of any shape. Nothing is rounded, and no boolean or masked value passes."""
    array = _as_array(values, error, name)
    is_list = isinstance(values, (list, tuple))
    if is_list:
        array = _by_its_items(array, np.array(values, dtype=object), error, name)
    is_masked = has_masked(values if is_list else array, array.ndim)
    if array.size and (array.dtype.kind not in "iu" or is_masked):
        raise error(f"{name} must be integers, and none masked; these are {array.dtype}")
    return np.asarray(array)


def _by_its_items(
    array: NDArray[Any], items: NDArray[np.object_], error: type[ValueError], name: str
) -> NDArray[Any]:
    """NumPy makes integers of booleans among integers, and floats of uint64 among signed ones."""
    types = set(map(type, items.flat))
    if np.ndarray in types:
        types = {np.asarray(item).dtype.type for item in items.flat}
    if types & {bool, np.bool_}:
        raise error(f"{name} must be integers, not booleans")
    if array.dtype.kind == "f" and all(issubclass(each, (int, np.integer)) for each in types):
        array = np.array([int(item) for item in items.flat]).reshape(items.shape)
    return array


def _as_array(values: Any, error: type[ValueError], name: str) -> NDArray[Any]:
    """A masked array stays one."""
    try:
        array: NDArray[Any] = np.asanyarray(values)
    except ValueError:
        raise error(f"every row of {name} must be as long") from None
    return array


def _has_names(cards: object) -> bool:
    if isinstance(cards, np.ndarray):
        may_hold_text = cards.ndim == 1 and cards.dtype.kind in "UTO"
        return may_hold_text and any(isinstance(item, str) for item in cards)
    if isinstance(cards, (list, tuple)):
        return any(isinstance(item, str) for item in cards)
    return isinstance(cards, str)


def _named_hand(cards: Any, size: int) -> Hands:
    """A sequence of texts is the parts of one hand."""
    # An array with one text may be a batch of one, whose result would lack an axis.
    may_be_batch = isinstance(cards, np.ndarray) or (not isinstance(cards, str) and len(cards) > 1)
    if may_be_batch and len(parse_cards(cards[:1])) == size:
        raise CardError(
            f"the first item is a whole hand. {_BATCH_OF_TEXTS}; for one hand, pass its text."
        )
    return np.array(parse_cards(cards), dtype=np.uint8)
