"""Cards that are read one place after another."""

from collections.abc import Iterable, Mapping
from itertools import chain

from pokerdat import CardError, Cards, parse_cards

FIRST_JOKER = 52


def read_beside(taken: Iterable[int], cards: Cards, jokers: int) -> tuple[int, ...]:
    """As `parse_cards`, but a joker by name is one that is not yet taken."""
    taken_jokers = [card for card in taken if card >= FIRST_JOKER] if jokers else []
    if not taken_jokers or not _may_be_cards(cards):
        return parse_cards(cards, jokers=jokers)
    if not isinstance(cards, str):
        return parse_cards(chain(taken_jokers, cards), jokers=jokers)[len(taken_jokers) :]

    # Text cannot number its jokers, so each becomes the next that is free.
    hand = parse_cards(cards, jokers=jokers)
    free = [card for card in range(FIRST_JOKER, FIRST_JOKER + jokers) if card not in taken_jokers]
    if sum(card >= FIRST_JOKER for card in hand) > len(free):
        raise CardError(f"repeated joker: the deck has only {'one' if jokers == 1 else 'two'}")
    return tuple(card if card < FIRST_JOKER else free[card - FIRST_JOKER] for card in hand)


def _may_be_cards(cards: object) -> bool:
    """`parse_cards` refuses all else, but could not tell it inside a chain."""
    return isinstance(cards, Iterable) and not isinstance(cards, (bytes, bytearray, Mapping))
