"""The low of hi-lo games: ace-to-five, where only five different ranks up to eight qualify."""

from collections.abc import Sequence
from dataclasses import replace

from pokerdat_gen.rules import ace_to_five, standard


def value(cards: Sequence[int]) -> standard.Value | None:
    pips = set(map(ace_to_five.pips, cards))
    return ace_to_five.value(cards) if len(pips) == 5 and max(pips) <= 8 else None


RULES = replace(ace_to_five.RULES, name="eight-or-better", value=value, no_hand="no low")
