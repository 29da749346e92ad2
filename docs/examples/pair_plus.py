"""The Pair Plus bet of three-card poker: what a hand wins, or -1 where the bet is lost."""

from dataclasses import replace

from pokerdat_gen.rules.three_card import RULES as THREE_CARD

PAYS = {"straight flush": 40, "trips": 30, "straight": 6, "flush": 4, "pair": 1}

RULES = replace(
    THREE_CARD, name="pair-plus", points=lambda value: PAYS.get(THREE_CARD.category(value), -1)
)
