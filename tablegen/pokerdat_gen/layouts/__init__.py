"""From scored classes of hands to the sections of an evaluator's table."""

from collections.abc import Mapping

from pokerdat_gen.content import Content
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.rules import Rules
from pokerdat_gen.states.census import Census

from .hashed import add_hash
from .machine import add_machine
from .naming import add_naming
from .prime import add_prime

_LAYOUTS = {"hash": add_hash, "machine": add_machine, "prime": add_prime}


def evaluator_content(
    name: str,
    version: int,
    rules: Rules,
    layouts: Mapping[str, tuple[int, ...]],
    progress: Progress = quiet,
) -> Content:
    """Lay the rules out in each of the given layouts, for the hand sizes given with it."""
    census = Census(rules)
    progress("scoring classes of hands", 0)
    content = Content("evaluator", name, version)
    content.facts = {
        "ranks": rules.ranks,
        "hand-size": (rules.hand_size,),
        "flush-size": (rules.flush_size,),
        "top-score": (len(census.scale),),
    }
    add_naming(content, census)
    for done, (layout, sizes) in enumerate(layouts.items(), start=1):
        progress(f"building the {layout} layout", done / (len(layouts) + 1))
        content.facts[f"{layout}.sizes"] = sizes
        _LAYOUTS[layout](content, census, sizes)
    return content
