"""One folder for each kind of table, and the list of the built-in tables.

A kind's folder has `make` and `check`, as `job.Kind` says. It is imported only when it is needed.
"""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pokerdat_gen.bucket_recipes import bucket_recipe
from pokerdat_gen.errors import BuildError
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.rules import Rules
from pokerdat_gen.rules.arrays import Arrays
from pokerdat_gen.rules.hand_values import HandValues
from pokerdat_gen.rules.machine import Machine

if TYPE_CHECKING:
    from pokerdat_gen.job import Kind

_ODDS, _STANDARD = ("pokerdat_odds",), ("standard",)


def _rules(name: str, rules: str = "", **layouts: list[int]) -> Recipe:
    options: dict[str, Any] = {"rules": rules or name}
    return Recipe(name, "evaluator", options | ({"layouts": layouts} if layouts else {}))


def _large(recipe: Recipe) -> Recipe:
    recipe = replace(recipe, needs=_STANDARD, uses=_ODDS, is_sharded=True)
    return replace(recipe, embedded=False, on_request=True, can_be_checked_whole=False)


def _strength(street: str, board_size: int) -> Recipe:
    return _large(Recipe(f"strength-{street}", "strength", {"board": board_size}))


def _buckets(street: str) -> Recipe:
    name, recipe = f"buckets-{street}", bucket_recipe(street)
    return replace(recipe, name=name, file=f"{name}.dat", embedded=False, on_request=True)


_RECIPES = [
    replace(_rules("standard", hash=[1, 2, 3, 4, 5, 6, 7], machine=[3, 5, 7]), file="poker.dat"),
    replace(_rules("prime", "standard", prime=[5]), embedded=False, on_request=True),
    _rules("short-deck"),
    _rules("short-deck-trips"),
    _rules("ace-to-five"),
    _rules("deuce-to-seven"),
    _rules("eight-or-better"),
    _rules("badugi"),
    _rules("three-card"),
    _rules("joker"),
    _rules("two-jokers"),
    _rules("deuces-wild"),
    _rules("standard-nine"),
    Recipe("omaha", "omaha", needs=_STANDARD),
    Recipe("omaha-low", "omaha", needs=("eight-or-better",)),
    Recipe("preflop", "preflop", needs=_STANDARD, uses=_ODDS, file="preflop.dat"),
    Recipe("omaha-ranking", "omaha_ranking", needs=_STANDARD, uses=_ODDS, file="omaha-ranking.dat"),
    Recipe("bridge", "bridge", version=2, uses=("pokerdat_bridge",), file="bridge.dat"),
    _large(Recipe("preflop-three", "preflop_three", file="preflop-three.dat")),
    _strength("flop", 3),
    _strength("turn", 4),
    _strength("river", 5),
    _buckets("flop"),
    _buckets("turn"),
    _buckets("river"),
]
BUILT_IN = {recipe.name: replace(recipe, is_built_in=True) for recipe in _RECIPES}
EARLIER_DIGESTS = {
    ("bridge", 1): "cac304f89b34d2c24d5cc9e6b1c0649ab4892e133d0d5075e94a7eb4fce02ac3",
}
"""Of each released version of a built-in table that is no longer built. Releases still hold it."""


class DefinitionKind(NamedTuple):
    """A kind of table that a user can define in a Python file."""

    blank: Recipe
    variable: str
    """What the file must set."""
    type: type[Any]


DEFINITION_KINDS = {
    "rules": DefinitionKind(Recipe("", "evaluator"), "RULES", Rules),
    "values": DefinitionKind(
        Recipe("", "hand_values", uses=_ODDS, is_sharded=True), "TABLE", HandValues
    ),
    "machine": DefinitionKind(Recipe("", "machine", is_sharded=True), "TABLE", Machine),
    "arrays": DefinitionKind(Recipe("", "arrays"), "TABLE", Arrays),
}
"""By the key of the project's file, which is also the option of the commands."""


def kind_of(recipe: Recipe) -> "Kind":
    return cast("Kind", import_module(f"{__name__}.{recipe.kind}"))


def definition_kind(recipe: Recipe) -> DefinitionKind:
    return next(kind for kind in DEFINITION_KINDS.values() if kind.blank.kind == recipe.kind)


def built_in(name: str) -> Recipe:
    if name not in BUILT_IN:
        raise BuildError(f"No table is named {name!r}. Choose from {', '.join(BUILT_IN)}.")
    return BUILT_IN[name]
