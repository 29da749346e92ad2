"""The cells of a row that give an all-in: each seat's chips, and the street."""

import re
from collections.abc import Iterable

from pokerdat import CardError, format_cards, parse_cards
from pokerdat_odds.cards import count_cards

_BOARD_CARDS = {"preflop": 0, "pre": 0, "pf": 0, "flop": 3, "turn": 4, "river": 5}
_UNITS = re.compile(r"\A[€$£¥]\s?|\s?(?:[€$£¥]|bb)\Z", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<group>[.,'\s])[0-9]{3}(?:(?P=group)[0-9]{3})*|[0-9]*)"
    r"(?:(?!(?P=group))[.,](?P<fraction>[0-9]+))?"
)
_GROUPED_OR_DECIMAL = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


def read_chips(cell: str, delimiter: str) -> float:
    """An amount as a spreadsheet saves it. Only between commas is a point known to be decimal."""
    text = _UNITS.sub("", cell)
    if _GROUPED_OR_DECIMAL.fullmatch(text):
        if delimiter == ",":
            return float(text.replace(",", ""))
        ways = f"{re.sub('[.,]', '', text)} or {text}0"
        raise ValueError(f"{cell!r} may be thousands or a decimal: write {ways}")
    if not (text and len(text) < 40 and (found := _AMOUNT.fullmatch(text))):
        raise ValueError(f"chips must be a number from 0, such as 1500 or 12.5, not {cell[:40]!r}")
    return float(f"{re.sub('[^0-9]', '', found['whole'])}.{found['fraction'] or 0}")


def board_at(street: str, board: str, hands: Iterable[str], jokers: int) -> str:
    """The board as it stood on that street. Its later cards go back into the deck."""
    size = _BOARD_CARDS.get(re.sub("[-_ ]", "", street.lower()))
    if size is None:
        raise ValueError(f"the street must be preflop, flop, turn or river, not {street[:40]!r}")
    cards = parse_cards(board, jokers=jokers)
    if len(cards) < size or len(cards) > max(_BOARD_CARDS.values()):
        raise CardError(f"the all-in is on the {street}, but the board has {len(cards)} cards")
    for hand in hands:
        if "," not in hand and count_cards(hand):
            parse_cards([*(card for card in cards[size:] if card < 52), hand], jokers=jokers)
    return format_cards(cards[:size])
