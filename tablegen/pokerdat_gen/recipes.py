"""Every table that can be built. Changed content needs a higher version here."""

from collections.abc import Mapping
from dataclasses import dataclass

from .content import Content
from .errors import BuildError
from .layouts import evaluator_content
from .progress import Progress, quiet
from .rules import STANDARD, Rules


@dataclass(frozen=True)
class Recipe:
    name: str
    version: int
    rules: Rules
    layouts: Mapping[str, tuple[int, ...]]
    embedded: bool
    """Embedded tables ship in the package, and are the ones built by default."""
    packed_ceiling: int
    """The most bytes that the file may take. Its exact size varies with zstd's version."""

    def build(self, progress: Progress = quiet) -> Content:
        return evaluator_content(self.name, self.version, self.rules, self.layouts, progress)


RECIPES = {
    recipe.name: recipe
    for recipe in [
        Recipe(
            name="standard",
            version=1,
            rules=STANDARD,
            layouts={"hash": STANDARD.sizes, "machine": (3, 5, 7)},
            embedded=True,
            packed_ceiling=1_250_000,
        ),
        Recipe(
            name="prime",
            version=1,
            rules=STANDARD,
            layouts={"prime": (5,)},
            embedded=False,
            packed_ceiling=10_000_000,
        ),
    ]
}


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise BuildError(f"No table is named {name!r}. Choose from {', '.join(RECIPES)}.")
    return RECIPES[name]
