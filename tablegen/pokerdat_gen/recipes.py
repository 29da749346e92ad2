"""Every table that can be built. Changed content needs a higher version here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from . import bridge, omaha, preflop
from .errors import BuildError
from .large import strength
from .layouts import evaluator_content
from .recipe import Recipe
from .rules import (
    Rules,
    ace_to_five,
    badugi,
    deuce_to_seven,
    eight_or_better,
    short_deck,
    short_deck_trips,
    standard,
    three_card,
)
from .verify.evaluator import check_evaluator

STANDARD_LAYOUTS = {"hash": standard.RULES.sizes, "machine": (3, 5, 7)}


def evaluator_recipe(
    rules: Rules[Any],
    packed_ceiling: int,
    layouts: Mapping[str, Sequence[int]] | None = None,
    embedded: bool = True,
) -> Recipe:
    return Recipe(
        rules.name,
        rules.version,
        lambda job: evaluator_content(rules, layouts, job.progress),
        partial(check_evaluator, rules),
        packed_ceiling,
        embedded,
    )


def _omaha_recipe(name: str, version: int, packed_ceiling: int, five_cards: Recipe) -> Recipe:
    check = partial(omaha.check, five_cards.name)
    return Recipe(name, version, omaha.make, check, packed_ceiling, needs=(five_cards,))


def _strength_recipe(name: str, version: int, packed_ceiling: int, board_size: int) -> Recipe:
    make = partial(strength.make, board_size)
    return Recipe(name, version, make, strength.check, packed_ceiling, False, needs=(_HIGH,))


_HIGH = evaluator_recipe(standard.RULES, 1_250_000, STANDARD_LAYOUTS)
_LOW = evaluator_recipe(eight_or_better.RULES, 100_000)

RECIPES = {
    recipe.name: recipe
    for recipe in [
        _HIGH,
        evaluator_recipe(replace(standard.RULES, name="prime"), 10_000_000, {"prime": (5,)}, False),
        evaluator_recipe(short_deck.RULES, 300_000),
        evaluator_recipe(short_deck_trips.RULES, 300_000),
        evaluator_recipe(ace_to_five.RULES, 500_000),
        evaluator_recipe(deuce_to_seven.RULES, 120_000),
        _LOW,
        evaluator_recipe(badugi.RULES, 60_000),
        evaluator_recipe(three_card.RULES, 20_000),
        _omaha_recipe("omaha", 1, 350_000, _HIGH),
        _omaha_recipe("omaha-low", 1, 60_000, _LOW),
        Recipe("preflop", 1, preflop.make, preflop.check, 400_000, needs=(_HIGH,)),
        Recipe("bridge", 1, bridge.make, bridge.check, 20_000),
        _strength_recipe("strength-flop", 1, 4_000_000, 3),
        _strength_recipe("strength-turn", 1, 25_000_000, 4),
        _strength_recipe("strength-river", 1, 40_000_000, 5),
    ]
}


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise BuildError(f"No table is named {name!r}. Choose from {', '.join(RECIPES)}.")
    return RECIPES[name]
