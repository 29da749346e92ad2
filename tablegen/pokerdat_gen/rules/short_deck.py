"""Short deck: sixes to aces. A-6-7-8-9 is a straight, and a flush beats a full house."""

from collections.abc import Sequence

from pokerdat_gen.rules import Rules, standard, wording

CATEGORIES = (
    "high card", "pair", "two pair", "trips", "straight",
    "full house", "flush", "quads", "straight flush",
)  # fmt: skip
NINE, EIGHT, SEVEN, SIX = 7, 6, 5, 4


def in_this_order(name: str, categories: Sequence[str]) -> Rules[standard.Value]:
    def value(cards: Sequence[int]) -> standard.Value:
        category, ranks = standard.classify(cards, over_ace=(NINE, EIGHT, SEVEN, SIX))
        return categories.index(category), ranks

    return Rules(
        name=name,
        ranks=range(SIX, 13),
        sizes=(5, 6, 7),
        hand_size=5,
        flush_size=5,
        value=value,
        category=lambda value: categories[value[0]],
        describe=lambda value: wording.describe(categories[value[0]], value[1]),
        playing_ranks=lambda value: value[1],
    )


RULES = in_this_order("short-deck", CATEGORIES)
