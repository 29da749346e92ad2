"""One entry of a range, such as AJo+ or 15%, and the combos that it stands for."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pokerdat import CardError, parse_cards
from pokerdat_odds.combos import (
    CELL_COMBOS,
    CELL_SIZES,
    COMBOS,
    NUMBERS,
    RANKS,
    Numbers,
    cell_of,
)
from pokerdat_odds.preflop import preflop


class RangeError(ValueError):
    """A range is not understood, or cannot be dealt."""


GAP = r"[^\S\r\n]{0,40}"
NUMBER = r"(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:e[-+]?[0-9]{1,3})?"
_RANK = "(?:10|[2-9tjqka])"
_CARD = f"{_RANK}[cdhs♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?"
_CLASS = f"{_RANK}{_RANK}[so]?"
_DASH = f"{GAP}[-\u2010-\u2014\u2212]{GAP}"

ENTRY = (
    rf"(?P<every>random|any|xx|\*\*?)"
    rf"|(?P<cards>{_CARD}{GAP}(?:{_CARD}|\*))"
    rf"|(?:(?P<after>{NUMBER}){GAP}%?{_DASH})?(?P<top>{NUMBER}){GAP}%"
    rf"|(?P<first>{_CLASS})(?:{GAP}(?P<plus>\+)|{_DASH}(?P<last>{_CLASS}))?"
)


class Entry(NamedTuple):
    combos: Numbers | slice
    warning: str = ""


class _Class(NamedTuple):
    high: int
    low: int
    suits: str


def read_entry(found: re.Match[str]) -> Entry:
    """`found` has matched ENTRY."""
    if found["first"]:
        return _read_classes(found["first"], bool(found["plus"]), found["last"])
    if found["cards"]:
        return _read_cards(found["cards"])
    if found["top"]:
        return _read_top(float(found["after"] or 0), float(found["top"]))
    return Entry(slice(None))


@lru_cache(4096)
def _read_cards(text: str) -> Entry:
    try:
        first, *second = parse_cards(text.casefold().rstrip("*"))
    except CardError as error:
        raise RangeError(str(error)) from None
    return Entry(NUMBERS[first, second] if second else np.delete(NUMBERS[first], first))


def _read_top(after: float, top: float) -> Entry:
    if not after < top <= 100:
        raise RangeError("a share of hands must rise, from above 0% to at most 100%")
    if top - after == 100:
        return Entry(slice(None))
    order = preflop().cells_best_first
    percents = np.cumsum(np.append(0, CELL_SIZES[order])) * (100 / COMBOS)
    start, end = (int(np.abs(percents - percent).argmin()) for percent in (after, top))
    if start == end:
        raise RangeError("this share is too small to hold a starting hand")
    return Entry(np.concatenate([CELL_COMBOS[cell] for cell in order[start:end]]))


@lru_cache(4096)
def _read_classes(first: str, plus: bool, last: str | None) -> Entry:
    start, warning = _read_class(first), ""
    high, low, suits = end = start
    if last:
        start, end = sorted([start, _read_class(last)])
    elif plus:
        end = _Class(12, 12, "") if high == low else _Class(high, high - 1, suits)
        if high - low == 1 and high < 12:
            name = f"{RANKS[high]}{RANKS[low]}{suits}"
            warning = (
                f"{name}+ is read as {name} alone, since + raises only the lower card. "
                f"For the connectors above it too, write {name}-AK{suits}."
            )
    climbs = start.high != end.high
    if (
        start.suits != end.suits
        or (start.high == start.low) != (end.high == end.low)
        or (climbs and end.high - end.low != start.high - start.low)
    ):
        raise RangeError("the ends of a span must be alike, as in QQ-99, A5s-A2s or T9s-65s")
    cells = {
        cell_of(start.high + step * climbs, start.low + step, suited)
        for step in range(end.low - start.low + 1)
        for suited in {"s": [True], "o": [False], "": [True, False]}[suits]
    }
    return Entry(np.concatenate([CELL_COMBOS[cell] for cell in cells]), warning)


def _read_class(text: str) -> _Class:
    text = text.casefold().upper().replace("10", "T")
    low, high = sorted(map(RANKS.index, text[:2]))
    if high == low and text[2:]:
        raise RangeError(f"a pair is neither suited nor offsuit: write {text[:2]}")
    return _Class(high, low, text[2:].lower())
