"""Cards as people type them. A card is 4 * rank + suit, from 0 (2c) to 51 (As)."""

from __future__ import annotations

import operator
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import SupportsIndex

from .errors import CardError

Cards = str | Iterable[SupportsIndex | str]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)

_SUIT_SIGNS = "cdhsCDHS♣♦♥♠♧♢♡♤"
# Beside punctuation: zero-width spaces, and the selectors that follow a suit sign in emoji.
_SEPARATORS = "\\s,;|/\\-\\[\\](){}'\"\u2018\u2019\u201c\u201d\u200b\ufeff\ufe0e\ufe0f"
_TOKEN = f"(10|[2-9TJQKAtjqka])([{_SUIT_SIGNS}])|[^{_SEPARATORS}]+"


def parse_cards(cards: Cards) -> tuple[int, ...]:
    """Read distinct cards as their numbers.

    Args:
        cards: Text in any case, with 10 for T and signs for suits if you like; or a sequence of
            numbers or names.

    Raises:
        CardError: A card is unknown or repeated.

    >>> parse_cards("As 10♥"), parse_cards(["Kd", 0])
    ((51, 34), (45, 0))
    """
    held: list[int] = []
    # The 53rd card must repeat one, so even an endless iterator ends here.
    for card in _read_text(cards) if isinstance(cards, str) else _read_items(cards):
        if card in held:
            raise CardError(f"repeated card {CARD_NAMES[card]} ({card})")
        held.append(card)
    return tuple(held)


def format_cards(cards: Cards, separator: str = " ") -> str:
    """Write cards by name.

    Args:
        cards: As for `parse_cards`.
        separator: What stands between two.

    Raises:
        CardError: A card is unknown or repeated.

    >>> format_cards([51, 45])
    'As Kd'
    """
    return separator.join(CARD_NAMES[card] for card in parse_cards(cards))


def _read_text(text: str) -> Iterator[int]:
    for token in re.finditer(_TOKEN, text):
        rank, suit = token.groups()
        if rank is None:
            within = "" if token[0] == text else f" in {reprlib.repr(text)}"
            raise CardError(
                f"unknown card {reprlib.repr(token[0])}{within}: "
                "write a rank (2-9, T, J, Q, K, A) and then a suit (c, d, h, s)"
            )
        yield 4 * RANKS.index(rank.upper().replace("10", "T")) + _SUIT_SIGNS.index(suit) % 4


def _read_items(items: Iterable[SupportsIndex | str]) -> Iterator[int]:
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
            yield _read_number(item)
        elif named := parse_cards(item):
            yield from named
        else:
            raise CardError(f"unknown card {reprlib.repr(item)}: the name is empty")


def _read_number(item: SupportsIndex) -> int:
    try:
        # NumPy's booleans and masked values would pass for numbers, as Python's booleans do.
        if type(item).__name__ in ("bool", "MaskedConstant"):
            raise TypeError
        card = operator.index(item)
    except TypeError:
        raise CardError(f"unknown card {reprlib.repr(item)}: not an integer or a name") from None
    if not 0 <= card < len(CARD_NAMES):
        shown = card if card.bit_length() <= 64 else f"of {card.bit_length()} bits"
        raise CardError(f"unknown card {shown}: cards are numbered 0 to 51")
    return card
