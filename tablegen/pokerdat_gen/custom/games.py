"""A user's own game: rules from a file."""

from dataclasses import replace
from pathlib import Path

from pokerdat.layouts import MAX_EVALUATOR_BYTES
from pokerdat.pins import packaged_pins
from pokerdat_gen.content import Content
from pokerdat_gen.errors import BuildError
from pokerdat_gen.recipe import Job, Recipe
from pokerdat_gen.recipes import RECIPES, evaluator_recipe

from .audit import audit
from .loading import load_rules
from .sizing import check_size


def rules_recipe(path: Path) -> Recipe:
    """A recipe like a built-in one, which also audits the rules, as nothing vouches for them."""
    rules = load_rules(path)
    check_size(rules)
    plain = evaluator_recipe(rules, MAX_EVALUATOR_BYTES, embedded=False)

    def make(job: Job) -> Content:
        content = plain.make(job)
        # The runtime would refuse other content under a name that it pins.
        if rules.name in RECIPES and content.digest() != packaged_pins()[rules.name]["digest"]:
            raise BuildError(f"{path}: {rules.name!r} is a built-in table. Choose another name.")
        audit(rules, job.progress)
        return content

    if rules.name in RECIPES:
        return replace(RECIPES[rules.name], make=make)
    return replace(plain, make=make, must_be_locked=False)
