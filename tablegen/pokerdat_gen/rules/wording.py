"""Poker hands in English."""

from collections.abc import Sequence

RANK_WORDS = (
    "two", "three", "four", "five", "six", "seven", "eight",
    "nine", "ten", "jack", "queen", "king", "ace",
)  # fmt: skip


def describe(category: str, ranks: Sequence[int]) -> str:
    """Word a hand from its ranks, most telling first. No two values read alike."""
    words = [RANK_WORDS[rank] for rank in ranks]
    if category in ("straight", "straight flush"):
        return f"{category}, {words[0]} high"
    if category in ("high card", "flush"):
        return f"{category}, {spell(ranks)}"

    groups = [_plural(word) for word in dict.fromkeys(words) if words.count(word) > 1]
    kickers = [word for word in words if words.count(word) == 1]
    text = f"{category}, " + (" over " if category == "full house" else " and ").join(groups)
    if kickers:
        text += f" with {'-'.join(kickers)} kicker{'s' if len(kickers) > 1 else ''}"
    return text


def describe_low(category: str, ranks: Sequence[int]) -> str:
    """In lowball, an unpaired hand is named for its highest card: "seven low"."""
    if category != "high card":
        return describe(category, ranks)
    return f"{RANK_WORDS[ranks[0]]} low, {spell(ranks)}"


def spell(ranks: Sequence[int]) -> str:
    return "-".join(RANK_WORDS[rank] for rank in ranks)


def _plural(word: str) -> str:
    return "sixes" if word == "six" else word + "s"
