"""The rules of poker. A card is 4 * rank + suit; ranks 2..A are 0..12."""

from collections.abc import Sequence

from pokerdat_gen.rules import Rules, wording

Value = tuple[int, tuple[int, ...]]

CATEGORIES = (
    "high card", "pair", "two pair", "trips", "straight",
    "flush", "full house", "quads", "straight flush",
)  # fmt: skip
ACE, FIVE, FOUR, THREE, TWO = 12, 3, 2, 1, 0
WHEEL = (FIVE, FOUR, THREE, TWO)


def classify(cards: Sequence[int], over_ace: Sequence[int] = WHEEL) -> tuple[str, tuple[int, ...]]:
    """Name the category of one to five cards, and list their ranks as ties are broken.

    An ace plays low in the straight that it makes with the ranks `over_ace`.
    """
    held = [card // 4 for card in cards]
    ranks = sorted(held, key=lambda rank: (held.count(rank), rank), reverse=True)
    largest_group = held.count(ranks[0])
    duplicates = len(held) - len(set(held))

    wheel = ranks == [ACE, *over_ace]
    if wheel:
        ranks = [*over_ace, ACE]
    five_ranks = len(set(held)) == 5
    straight = five_ranks and (wheel or ranks[0] - ranks[4] == 4)
    flush = five_ranks and len({card % 4 for card in cards}) == 1

    if straight and flush:
        category = "straight flush"
    elif largest_group == 4:
        category = "quads"
    elif largest_group == 3 and duplicates == 3:
        category = "full house"
    elif flush:
        category = "flush"
    elif straight:
        category = "straight"
    elif largest_group == 3:
        category = "trips"
    elif duplicates == 2:
        category = "two pair"
    elif duplicates == 1:
        category = "pair"
    else:
        category = "high card"
    return category, tuple(ranks)


def value(cards: Sequence[int]) -> Value:
    """The plain scorer. A shorter tuple sorts first, so a missing card is the worst kicker."""
    category, ranks = classify(cards)
    return CATEGORIES.index(category), ranks


RULES = Rules(
    name="standard",
    sizes=(1, 2, 3, 4, 5, 6, 7),
    hand_size=5,
    flush_size=5,
    value=value,
    category=lambda value: CATEGORIES[value[0]],
    describe=lambda value: wording.describe(CATEGORIES[value[0]], value[1]),
    playing_ranks=lambda value: value[1],
    has_classic_ranks=True,
)
