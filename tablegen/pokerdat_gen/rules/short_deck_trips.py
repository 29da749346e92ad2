"""Short deck in which trips beat a straight."""

from pokerdat_gen.rules import short_deck

CATEGORIES = (
    "high card", "pair", "two pair", "straight", "trips",
    "full house", "flush", "quads", "straight flush",
)  # fmt: skip

RULES = short_deck.in_this_order("short-deck-trips", CATEGORIES)
