"""What every kernel offers, and the checks that explain a bad hand."""

from collections.abc import Callable
from typing import Any

from ..cards import Cards, add_cards, card_name
from ..errors import CardError
from ..facts import Facts


class Kernel:
    """Scores hands through one layout of a table, or through an Omaha table.

    The last arguments of the methods for arrays are `out, first, end`. They score the rows from
    `first` up to `end` into the contiguous `out`, and return the first illegal row, or -1.
    """

    name: str
    facts: Facts
    reopen: Callable[..., "Kernel"]
    """Makes a kernel of a pickled table and its prefix."""

    score: Callable[..., int]
    try_omaha: Callable[[Cards, Cards], int]
    """The score, or -1. A legal hand in two lists of numbers always gives its score."""
    next_scores: Callable[[bytes], list[int]]
    """The score with each of the 52 cards and each joker added, or -1 where that is illegal."""
    score_hands: Callable[..., int]
    """Takes `cards`, a `board` or None, and None or the bytes of the pad value in each array."""
    score_masks: Callable[..., int]
    score_boards: Callable[..., int]
    capsule: Callable[[], object]

    def __reduce__(self) -> tuple[Any, ...]:
        # The packed sections travel along, so a worker needs neither the file nor the same CPU.
        return self.reopen, (self.facts.table, self.facts.prefix)

    def check(self, cards: Cards, board: Cards | None = None) -> bytes:
        """Return a legal hand's cards. The C kernels call this for whatever they cannot read."""
        hand = self.check_cards(cards)
        if board is not None:
            hand = self.check_cards(board, after=hand)
        self.check_size(len(hand))
        return hand

    def check_cards(self, cards: Cards, after: bytes = b"") -> bytes:
        """Return the cards that are already held, and then these."""
        hand = add_cards(list(after), cards, self.facts.jokers)
        for card in hand:
            if card not in self.facts.deck:
                table = self.facts.table.info.name
                raise CardError(f"card {card_name(card)} ({card}) is not in the deck of {table}")
        return bytes(hand)

    def check_size(self, size: int) -> None:
        facts = self.facts
        if size not in facts.sizes:
            *most, last = map(str, facts.sizes)
            sizes = f"{', '.join(most)} or {last}" if most else last
            scorer = f"the {facts.prefix} layout of {facts.table.info.name}"
            raise CardError(f"{scorer} scores {sizes} cards, not {size}")
