"""Cards as people type them. A card is 4 * rank + suit, from 0 (2c) to 51 (As).

A deck's jokers are 52 and 53.
"""

from __future__ import annotations

import operator
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, SupportsIndex

from .errors import CardError
from .extension import native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Cards = str | Iterable[SupportsIndex | str]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
FIRST_JOKER, MAX_JOKERS = 52, 2

_SUIT_SIGNS = "cdhsCDHS♣♦♥♠♧♢♡♤"
# The grammar of a card, for any pattern that holds one. In emoji, a selector follows a suit sign.
RANK_PATTERN = f"(?:10|[{RANKS}tjqka])"
SUIT_PATTERN = f"(?:[{_SUIT_SIGNS}][\ufe0e\ufe0f]?)"
CARD_PATTERN = f"(?:{RANK_PATTERN}{SUIT_PATTERN})"
SUIT_LETTERS = str.maketrans(_SUIT_SIGNS, SUITS * 4, "\ufe0e\ufe0f")

# Beside punctuation: zero-width spaces, and the selectors that follow a suit sign in emoji.
_SEPARATORS = "\\s,;|/\\-\\[\\](){}'\"\u2018\u2019\u201c\u201d\u200b\ufeff\ufe0e\ufe0f"
_CARD = f"(?P<rank>{RANK_PATTERN})(?P<suit>{SUIT_PATTERN})"
_JOKER = "[Xx]{1,2}|[Jj][Kk]|\U0001f0cf"
_UNKNOWN = f"[^{_SEPARATORS}]+"
_ANY_JOKER = -1


def parse_cards(cards: Cards, *, jokers: int = 0) -> tuple[int, ...]:
    """Read distinct cards as their numbers.

    Args:
        cards: Text in any case, with 10 for T and signs for suits if you like; or a sequence of
            numbers or names.
        jokers: How many the deck has. One is written X, Xx, Jk or 🃏, and the second is card 53.

    Raises:
        CardError: A card is unknown or repeated.
        ValueError: `jokers` is not 0, 1 or 2.

    >>> parse_cards("As 10♥"), parse_cards(["Kd", 0]), parse_cards("X Jk", jokers=2)
    ((51, 34), (45, 0), (52, 53))
    """
    if jokers != 0:
        check_jokers(jokers)
    return tuple(add_cards([], cards, jokers))


def parse_hands(texts: Iterable[Cards], *, jokers: int = 0) -> NDArray[np.int8]:
    """Read many hands at once, for `score_many(hands, pad=-1)`.

    Args:
        texts: A list, an array, or a column of pandas, polars or Arrow. Each item is one hand, as
            `parse_cards` reads it.
        jokers: How many the deck has.

    Returns:
        A row for each hand, as wide as the longest. Shorter ones end in -1.

    Raises:
        CardError: An item is missing or is not a hand. The message has its row, counted from 0.
        ValueError: `jokers` is not 0, 1 or 2.

    >>> parse_hands(["As Kd 2c", "7c7d"])
    array([[51, 45,  0],
           [20, 21, -1]], dtype=int8)
    """
    import numpy as np

    check_jokers(jokers)
    items, read_row = _as_list(texts), partial(_read_row, jokers)
    if native:
        cards, width = native.parse_hands(items, jokers, read_row)
    else:
        rows = [read_row(number, item) for number, item in enumerate(items)]
        width = max(map(len, rows), default=0)
        cards = bytearray().join(row.ljust(width, b"\xff") for row in rows)
    return np.frombuffer(cards, np.int8, len(items) * width).reshape(len(items), width)


def add_cards(held: list[int], cards: Cards, jokers: int) -> list[int]:
    """Append the cards to those that are held. A joker by name is the first that is free."""
    # The 55th card must repeat one, so even an endless iterator ends here.
    for card in _read_text(cards, jokers) if isinstance(cards, str) else _read_items(cards, jokers):
        if card == _ANY_JOKER:
            card = _free_joker(held, jokers)
        if card in held:
            raise CardError(f"repeated card {card_name(card)} ({card})")
        held.append(card)
    return held


def card_name(card: int) -> str:
    return CARD_NAMES[card] if card < FIRST_JOKER else "Xx"


def check_jokers(jokers: int) -> None:
    if not 0 <= operator.index(jokers) <= MAX_JOKERS:
        raise ValueError(f"jokers must be 0, 1 or 2, not {jokers}")


def format_cards(cards: Cards, separator: str = " ") -> str:
    """Write cards by name. Either joker is Xx.

    Args:
        cards: As for `parse_cards`.
        separator: What stands between two.

    Raises:
        CardError: A card is unknown or repeated.

    >>> format_cards([51, 45])
    'As Kd'
    """
    return separator.join(map(card_name, add_cards([], cards, MAX_JOKERS)))


def _free_joker(held: list[int], jokers: int) -> int:
    for card in range(FIRST_JOKER, FIRST_JOKER + jokers):
        if card not in held:
            return card
    raise CardError(f"repeated joker: the deck has only {'one' if jokers == 1 else 'two'}")


def _read_text(text: str, jokers: int) -> Iterator[int]:
    pattern = f"{_CARD}|(?P<joker>{_JOKER})|{_UNKNOWN}" if jokers else f"{_CARD}|{_UNKNOWN}"
    for token in re.finditer(pattern, text):
        if token.lastgroup == "suit":
            rank = RANKS.index(token["rank"].upper().replace("10", "T"))
            yield 4 * rank + _SUIT_SIGNS.index(token["suit"][0]) % 4
        elif token.lastgroup is None:
            raise _unknown(token[0], text, jokers)
        elif jokers > 1 and token[0] in ("XX", "xx", "xX"):
            raise CardError(f"{token[0]!r} could be one joker or two: write Xx, or Xx Xx")
        else:
            yield _ANY_JOKER


def _unknown(token: str, text: str, jokers: int) -> CardError:
    within = "" if token == text else f" in {reprlib.repr(text)}"
    way_out = "write a rank (2-9, T, J, Q, K, A) and then a suit (c, d, h, s)"
    if jokers:
        way_out += ", or X for a joker"
    elif re.fullmatch(_JOKER, token):
        way_out += "; this deck has no joker"
    return CardError(f"unknown card {reprlib.repr(token)}{within}: {way_out}")


def _read_items(items: Iterable[SupportsIndex | str], jokers: int) -> Iterator[int]:
    try:
        # Bytes could mean text or numbers: b"23" would pass for the aces 50 and 51.
        if isinstance(items, (bytes, bytearray, Mapping)):
            raise TypeError
        iterator = iter(items)
    except TypeError:
        raise CardError(
            f"cards must be text or a sequence of numbers or names, not {type(items).__name__}"
        ) from None
    for item in iterator:
        if not isinstance(item, str):
            yield _read_number(item, jokers)
        elif named := list(islice(_read_text(item, jokers), FIRST_JOKER + jokers + 1)):
            yield from named
        else:
            raise CardError(f"unknown card {reprlib.repr(item)}: the name is empty")


def _read_number(item: SupportsIndex, jokers: int) -> int:
    try:
        # NumPy's booleans and masked values would pass for numbers, as Python's booleans do.
        if type(item).__name__ in ("bool", "MaskedConstant"):
            raise TypeError
        card = operator.index(item)
    except TypeError:
        raise CardError(f"unknown card {reprlib.repr(item)}: not an integer or a name") from None
    if not 0 <= card < FIRST_JOKER + jokers:
        shown = card if card.bit_length() <= 64 else f"of {card.bit_length()} bits"
        raise CardError(f"unknown card {shown}: cards are numbered 0 to {FIRST_JOKER - 1 + jokers}")
    return card


def _as_list(column: Any) -> list[Any]:
    is_iterable = hasattr(column, "__iter__") or hasattr(column, "__getitem__")
    if isinstance(column, (str, bytes, bytearray, Mapping, Set)) or not is_iterable:
        kind = type(column).__name__
        raise CardError(f"texts must be a column with a hand in each item, not {kind}")
    if len(shape := getattr(column, "shape", (0,))) != 1:
        raise CardError(f"texts must be one column, not of the shape {shape}")
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(column, method):
            column = getattr(column, method)()
    return column if type(column) is list else list(column)


def _read_row(jokers: int, number: int, item: Any) -> bytes:
    # NaN is the only value that differs from itself.
    is_nan = isinstance(item, float) and item != item
    if item is None or is_nan or type(item).__name__ == "NAType":
        raise CardError(f'row {number}: the hand is missing. For no cards, write ""')
    try:
        return bytes(parse_cards(item, jokers=jokers))
    except CardError as error:
        raise CardError(f"row {number}: {error}") from None
