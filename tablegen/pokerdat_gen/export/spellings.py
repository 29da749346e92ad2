"""The ways in which people type cards, all of which a reader of text must take alike."""

from collections.abc import Sequence
from typing import NamedTuple


class Spelling(NamedTuple):
    ranks: Sequence[str] = "23456789TJQKA"
    suits: Sequence[str] = "cdhs"
    joker: str = "Xx"
    between: str = " "
    around: str = "{}"

    def write(self, cards: Sequence[int]) -> str:
        return self.around.format(self.between.join(map(self._name, cards)))

    def _name(self, card: int) -> str:
        rank, suit = divmod(card, 4)
        return self.ranks[rank] + self.suits[suit] if rank < len(self.ranks) else self.joker


_WITH_TEN = (*"23456789", "10", *"JQKA")
_EMOJI = tuple(sign + "\ufe0f" for sign in "♣♦♥♠")

PLAIN = Spelling()
SPELLINGS = (
    PLAIN,
    Spelling(between=""),
    Spelling(ranks="23456789tjqka", joker="x", between=", ", around="[{}]"),
    Spelling(ranks=_WITH_TEN, suits="CDHS", joker="JK", between="-"),
    Spelling(ranks=_WITH_TEN, suits="♣♦♥♠", joker="🃏", between=""),
    Spelling(suits=_EMOJI, joker="🃏", between="\u00a0", around="\ufeff{}\r\n"),
    Spelling(suits="♧♢♡♤", joker="Jk", between="\u201d;\t\u201c", around="(\u201c{}\u201d)"),
)
