"""Read the hands and boards of many deals, as numbers or as text, and hand them to C."""

from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import CardError, parse_cards, parse_hands
from pokerdat.arrays import as_cards, has_masked
from pokerdat_odds.combos import Hands

Cards = NDArray[np.integer]

PAD, PAD_IN_C, NO_CARD_IN_C = -1, 255, 254
CARDS_AND_JOKERS = 54
_LISTS = (list, tuple)


def read_hands(hands: Any, jokers: int, most_seats: int) -> Cards:
    """(n, seats, cards), in which PAD fills an empty seat. As text, that is None or ""."""
    given = _as_array("hands", hands)
    if given.shape == (0,):
        return np.zeros((0, 0, 0), dtype=np.int8)
    is_text = given.dtype.kind in "OUT"
    if given.ndim not in ((2, 3) if is_text else (3,)):
        raise ValueError(
            f"hands must be (n, players, cards) numbers or (n, players) text, not {given.shape}"
        )
    if not 2 <= given.shape[1] <= most_seats:
        raise ValueError(f"there must be 2 to {most_seats} players, not {given.shape[1]}")
    if not is_text:
        return given
    texts = (
        ["" if _is_missing(hand) else hand for hand in column.tolist()]
        for column in given.swapaxes(0, 1)
    )
    columns = [_parsed(f"seat {seat}", column, jokers) for seat, column in enumerate(texts)]
    cards = np.full((*given.shape[:2], max(column.shape[1] for column in columns)), PAD, np.int8)
    for player, column in enumerate(columns):
        cards[:, player, : column.shape[1]] = column
    return cards


def _is_missing(cell: object) -> bool:
    """pandas reads an empty cell as NaN."""
    return cell is None or (isinstance(cell, float) and isnan(cell))


def read_rows(name: str, given: Any, count: int, jokers: int) -> Cards:
    if given is None or isinstance(given, str):
        try:
            rows: Cards = np.array([parse_cards(given or "", jokers=jokers)], dtype=np.int8)
        except CardError as error:
            raise CardError(f"{name}: {error}") from None
    elif _is_ragged(given):
        rows = _parsed(name, given, jokers)
    elif (array := _as_array(name, given)).dtype.kind in "OUT":
        rows = _parsed(name, array.tolist(), jokers)
        if rows.shape[1] == 1 and array.ndim == 1 and _may_be_one_row(name, given, rows):
            raise ValueError(
                f"{name} may be the same cards for all rows, or one card for each row. For the "
                "first, join the cards in one string; for the second, put each in a list"
            )
    else:
        rows = np.atleast_2d(array)
    if rows.ndim != 2 or len(rows) not in (1, count):
        raise ValueError(f"{name} must have a row for each of the {count:,} spots: {rows.shape}")
    return np.broadcast_to(rows, (count, rows.shape[1]))


def _may_be_one_row(name: str, given: Any, rows: Cards) -> bool:
    """A list of single names may be one spot's cards, as it is for `equity`."""
    if name == "boards":
        return True
    return isinstance(given, _LISTS) and len(rows) > 1 and bool((rows != PAD).all())


def _is_ragged(given: Any) -> bool:
    is_nested = isinstance(given, _LISTS) and all(isinstance(row, _LISTS) for row in given)
    return is_nested and len(set(map(len, given))) > 1


def _as_array(name: str, given: Any) -> NDArray[Any]:
    """Of card numbers, or of text and other objects that `parse_hands` has yet to check."""
    try:
        array: NDArray[Any] = np.asanyarray(given)
    except ValueError:
        raise ValueError(f"{name} must have the same shape in every row") from None
    if not array.ndim:
        raise ValueError(f"{name} must be an array of cards or of text, not {type(given).__name__}")
    source = given if isinstance(given, _LISTS) else array
    if array.dtype.kind in "OUT" and not has_masked(source, array.ndim):
        return array
    try:
        cards = as_cards(source)
    except CardError as error:
        raise CardError(f"{name}: {error}") from None
    return cards if cards.size else cards.astype(np.int8)


def _parsed(name: str, column: Any, jokers: int) -> Cards:
    try:
        return parse_hands(column, jokers=jokers)
    except CardError as error:
        raise CardError(f"{name}: {error}") from None


def unpadded(row: Cards) -> list[int]:
    cards: list[int] = row.tolist()
    while cards and cards[-1] == PAD:
        cards.pop()
    return cards


def for_c(cards: Cards) -> Hands:
    """Convert to bytes, without wrapping an illegal number into a card or into padding."""
    narrow = cards.astype(np.uint8, order="C")
    if cards.size and not PAD <= cards.min() <= cards.max() < CARDS_AND_JOKERS:
        narrow[(cards < PAD) | (cards >= CARDS_AND_JOKERS)] = NO_CARD_IN_C
    return narrow
