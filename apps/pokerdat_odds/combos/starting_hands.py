"""The 169 starting hands of hold'em, in their one public order."""

from typing import Any

import numpy as np

from pokerdat import CardError, parse_cards
from pokerdat.arrays import as_cards, row_name
from pokerdat_odds.combos import CELL_NAMES, CELLS, NUMBERS

STARTING_HANDS = tuple(CELL_NAMES)
"""Their names, in the order of `Range.grid()` flattened: AA, AKs, AQs, and so on to 22."""

_BY_NAME = {name.lower(): number for number, name in enumerate(STARTING_HANDS)}


def starting_hand(cards: Any) -> Any:
    """The index in `STARTING_HANDS` of two cards, or of each of many hands.

    Args:
        cards: Two cards, or a name such as "AKs"; a list of such texts; or integers with each
            hand's two cards along the last axis.

    Raises:
        CardError: A hand is not two different cards, or the name of a starting hand.

    >>> STARTING_HANDS[starting_hand("AsKs")], starting_hand([[51, 50], [0, 1]]).tolist()
    ('AKs', [0, 168])
    """
    if isinstance(cards, str):
        return _of_one(cards)
    items = np.asarray(cards, dtype=None if hasattr(cards, "dtype") else object)
    if items.ndim != 1 or not any(isinstance(item, str) for item in items):
        return _of_numbers(as_cards(cards))
    is_one_card = not isinstance(items[0], str) or items[0].strip().lower() not in _BY_NAME
    if is_one_card and len(parse_cards(items[:1])) == 1:
        return _of_one(items)
    return np.array([_of_row(item, f"row {row}") for row, item in enumerate(items)])


def _of_one(cards: Any) -> int:
    if isinstance(cards, str) and (name := cards.strip().lower()) in _BY_NAME:
        return _BY_NAME[name]
    if isinstance(cards, str) and f"{name}s" in _BY_NAME:
        raise CardError(f"{cards!r} is two starting hands: add s for suited, or o for offsuit")
    if len(hand := parse_cards(cards)) != 2:
        raise CardError(f"a starting hand has 2 cards, not {len(hand)}")
    return int(CELLS[NUMBERS[hand]])


def _of_row(cards: Any, row: str) -> int:
    try:
        return _of_one(cards)
    except CardError as error:
        raise CardError(f"{row}: {error}") from None


def _of_numbers(hands: Any) -> Any:
    if hands.shape == (0,):
        return np.empty(0, np.intp)
    if hands.ndim <= 1:
        return _of_one(hands.tolist())
    if hands.shape[-1] != 2:
        raise CardError(f"cards must have the shape (hands, 2), not {hands.shape}")
    first, second = hands[..., 0], hands[..., 1]
    is_illegal = (
        (np.minimum(first, second) < 0) | (np.maximum(first, second) > 51) | (first == second)
    )
    for place in np.argwhere(is_illegal)[:1].tolist():
        _of_row(hands[*place].tolist(), row_name(place, is_illegal.shape))
    return CELLS[NUMBERS[first, second]]
