"""Cards that are read one place after another."""

from collections.abc import Iterable, Iterator
from itertools import chain

from pokerdat import Cards, parse_cards

FIRST_JOKER = 52


def read_beside(taken: Iterable[int], cards: Cards, jokers: int) -> tuple[int, ...]:
    """As `parse_cards`, but a joker by name is one that is not yet taken."""
    taken_jokers = [card for card in taken if card >= FIRST_JOKER] if jokers else []
    if not taken_jokers:
        return parse_cards(cards, jokers=jokers)
    items = list(cards) if isinstance(cards, Iterator) else cards
    if not parse_cards(items, jokers=jokers):
        return ()
    together = chain(taken_jokers, [items] if isinstance(items, str) else items)
    return parse_cards(together, jokers=jokers)[len(taken_jokers) :]
