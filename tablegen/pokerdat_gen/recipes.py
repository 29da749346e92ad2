"""Every table that can be built. Changed content needs a higher version here."""

from collections.abc import Mapping
from functools import partial

from . import preflop
from .errors import BuildError
from .layouts import evaluator_content
from .recipe import Recipe
from .rules import STANDARD, Rules
from .verify.evaluator import check_evaluator


def evaluator_recipe(
    name: str,
    version: int,
    rules: Rules,
    layouts: Mapping[str, tuple[int, ...]],
    *,
    embedded: bool,
    packed_ceiling: int,
) -> Recipe:
    return Recipe(
        name,
        version,
        make=lambda job: evaluator_content(job.name, job.version, rules, layouts, job.progress),
        check=partial(check_evaluator, rules),
        embedded=embedded,
        packed_ceiling=packed_ceiling,
    )


STANDARD_LAYOUTS = {"hash": STANDARD.sizes, "machine": (3, 5, 7)}

_STANDARD = evaluator_recipe(
    "standard", 1, STANDARD, STANDARD_LAYOUTS, embedded=True, packed_ceiling=1_250_000
)

RECIPES = {
    recipe.name: recipe
    for recipe in [
        _STANDARD,
        evaluator_recipe(
            "prime", 1, STANDARD, {"prime": (5,)}, embedded=False, packed_ceiling=10_000_000
        ),
        Recipe(
            "preflop",
            1,
            preflop.make,
            preflop.check,
            embedded=True,
            packed_ceiling=400_000,
            needs=(_STANDARD,),
        ),
    ]
}


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise BuildError(f"No table is named {name!r}. Choose from {', '.join(RECIPES)}.")
    return RECIPES[name]
