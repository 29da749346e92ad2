"""Score labelled hands, alone or against each other on a board."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pokerdat import CardError, Evaluator, format_cards, parse_cards


class Scored(NamedTuple):
    hand: tuple[int, ...]
    score: int
    best_hand: tuple[int, ...]


def score_hands(
    poker: Evaluator, hands: Iterable[tuple[str, str]], board: tuple[int, ...] = ()
) -> Iterator[Scored]:
    """Take (place, text) pairs, and name the place in any error.

    With a board the hands are one showdown, so no two may hold the same card.
    """
    holders = dict.fromkeys(board, "the board")
    for number, (place, text) in enumerate(hands):
        try:
            hand = parse_cards(text)
            if not hand:
                raise CardError("the hand is empty")
            for card in hand if board else ():
                if card in holders:
                    raise CardError(f"repeated card {format_cards([card])}: see {holders[card]}")
                holders[card] = place
            yield Scored(hand, poker.score(hand + board), poker.best_hand(board + hand))
        except CardError as error:
            is_first_line = not number and ", line " in place and "unknown card" in str(error)
            hint = ". If this is a header, or has other columns, give --column" * is_first_line
            raise CardError(f"{place}: {error}{hint}") from None
