"""The cells of a row that give an all-in: each seat's chips, and the street."""

import re
from collections.abc import Iterable

from pokerdat import CardError, format_cards, parse_cards
from pokerdat_odds.cards import count_cards

_BOARD_CARDS = {"preflop": 0, "pre": 0, "pf": 0, "flop": 3, "turn": 4, "river": 5}
_UNITS = re.compile(r"\A[€$£¥]\s?|\s?(?:[€$£¥]|bb)\Z", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<group>[.,'\s])[0-9]{3}(?:(?P=group)[0-9]{3})*|[0-9]*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<fraction>[0-9]+))?"
)
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]{1,20})?[eE]\+?[0-9]{1,2}")
_GROUPED_OR_DECIMAL = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


class ChipReader:
    """Reads amounts as a spreadsheet saves them. One file has one decimal mark."""

    def __init__(self, delimiter: str) -> None:
        self._delimiter = delimiter
        self._decimal_mark = ""

    def read(self, cell: str) -> float:
        text = _UNITS.sub("", cell)
        if _SCIENTIFIC.fullmatch(text):
            self._note_mark(cell, text[1] * (text[1] in ".,"))
            return float(text.replace(",", "."))
        if _GROUPED_OR_DECIMAL.fullmatch(text):
            if not self._decimal_mark and self._delimiter != ",":
                ways = f"{re.sub('[.,]', '', text)} or {text}0"
                raise ValueError(f"{cell!r} may be thousands or a decimal: write {ways}")
            self._decimal_mark = self._decimal_mark or "."
            return float(re.sub("[.,]", "." * (self._decimal_mark in text), text))
        if not (text and len(text) < 40 and (found := _AMOUNT.fullmatch(text))):
            wanted = "chips must be a number from 0, such as 1500 or 12.5"
            raise ValueError(f"{wanted}, not {cell[:40]!r}")
        self._note_mark(cell, found["mark"] or {".": ",", ",": "."}.get(found["group"], ""))
        return float(f"{re.sub('[^0-9]', '', found['whole'])}.{found['fraction'] or 0}")

    def _note_mark(self, cell: str, mark: str) -> None:
        if mark and self._decimal_mark not in ("", mark):
            earlier = f"earlier amounts were read with {self._decimal_mark!r}"
            raise ValueError(f"{cell!r} needs the decimal mark {mark!r}, but {earlier}")
        self._decimal_mark = mark or self._decimal_mark


def check_units(cells: Iterable[str]) -> None:
    units = {unit.strip().lower() for cell in cells for unit in _UNITS.findall(cell)}
    if len(units) > 1:
        raise ValueError(f"the chips are in different units: {' and '.join(sorted(units))}")


def cards_on(street: str) -> int | None:
    """The size of the board on that street; None if it is not a street."""
    return _BOARD_CARDS.get(re.sub("[-_ ]", "", street.lower()))


def board_at(street: str, board: str, hands: Iterable[str], jokers: int) -> str:
    """The board as it stood on that street. Its later cards go back into the deck."""
    size = cards_on(street)
    if size is None:
        raise ValueError(f"the street must be preflop, flop, turn or river, not {street[:40]!r}")
    cards = parse_cards(board, jokers=jokers)
    if len(cards) < size or len(cards) > max(_BOARD_CARDS.values()):
        raise CardError(f"the all-in is on the {street}, but the board has {len(cards)} cards")
    for hand in hands:
        if "," not in hand and count_cards(hand):
            parse_cards([*(card for card in cards[size:] if card < 52), hand], jokers=jokers)
    return format_cards(cards[:size])
