"""From scored classes of hands to the sections of an evaluator's table."""

from collections.abc import Mapping, Sequence
from typing import Any

from pokerdat_gen.content import Content
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.rules import Rules
from pokerdat_gen.states.census import Census

from .hashed import add_hash, suits_hash
from .machine import add_machine
from .naming import add_naming
from .prime import add_prime

_LAYOUTS = {"hash": add_hash, "machine": add_machine, "prime": add_prime}


def evaluator_content(
    rules: Rules[Any],
    layouts: Mapping[str, Sequence[int]] | None = None,
    progress: Progress = quiet,
) -> Content:
    """Lay the rules out in each of the given layouts, for the hand sizes given with it.

    By default that is the machine, and the hash where the rules suit it, for every size.
    """
    census = Census(rules)
    progress("scoring classes of hands", 0)
    content = Content("evaluator", rules.name, rules.version)
    content.facts = {
        "ranks": tuple(rules.ranks),
        "hand-size": (rules.hand_size,),
        "flush-size": (rules.flush_size,),
        "top-score": (len(census.scale),),
    }
    add_naming(content, census)
    if layouts is None:
        layouts = dict.fromkeys(_possible(census), rules.sizes)
    for done, (layout, sizes) in enumerate(layouts.items(), start=1):
        progress(f"building the {layout} layout", done / (len(layouts) + 1))
        content.facts[f"{layout}.sizes"] = tuple(sizes)
        _LAYOUTS[layout](content, census, tuple(sizes))
    return content


def possible_layouts(rules: Rules[Any]) -> list[str]:
    """Those that the rules get by default."""
    return _possible(Census(rules))


def _possible(census: Census) -> list[str]:
    return ["hash", "machine"] if suits_hash(census) else ["machine"]
