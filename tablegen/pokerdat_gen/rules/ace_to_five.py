"""Ace-to-five, as in razz: the lowest wins. Aces are low; straights and flushes don't count."""

from collections.abc import Sequence

from pokerdat_gen.rules import Rules, standard, wording
from pokerdat_gen.rules.definition import NO_FLUSHES

CATEGORIES = ("high card", "pair", "two pair", "trips", "full house", "quads")
GROUPS = ([1, 1, 1, 1, 1], [1, 1, 1, 2], [1, 2, 2], [1, 1, 3], [2, 3], [1, 4])


def pips(card: int) -> int:
    """From 1 for an ace to 13 for a king."""
    return (card // 4 + 1) % 13 + 1


def value(cards: Sequence[int]) -> standard.Value:
    held = [pips(card) for card in cards]
    held = sorted(held, key=lambda pip: (held.count(pip), pip), reverse=True)
    return -GROUPS.index(sorted(map(held.count, set(held)))), tuple(-pip for pip in held)


def playing_ranks(value: standard.Value) -> list[int]:
    return [(-pip - 2) % 13 for pip in value[1]]


def describe(value: standard.Value) -> str:
    return wording.describe_low(CATEGORIES[-value[0]], playing_ranks(value))


RULES = Rules(
    name="ace-to-five",
    sizes=(5, 6, 7),
    hand_size=5,
    flush_size=NO_FLUSHES,
    value=value,
    category=lambda value: describe(value).partition(",")[0],
    describe=describe,
    playing_ranks=playing_ranks,
)
