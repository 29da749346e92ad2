"""Read the key `buckets` of a table in a project's file."""

from collections.abc import Collection, Mapping

from pokerdat_gen import bucket_recipes
from pokerdat_gen.bucket_recipes import BOARD_SIZES, RULES_BY_GAME
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.tables import BUILT_IN

from .document import Section

KEY = "buckets"


def read_buckets(table: Section, earlier: Mapping[str, Recipe]) -> Recipe:
    """`earlier` has the project's tables that this one can name."""
    section = table.section(KEY)
    section.allow("street", "count", "seed", "game", "potential")
    if "street" not in section.values:
        raise section.fault('give it a street, as in { street = "turn", count = 500 }')
    street = _choice(section, "street", BOARD_SIZES)
    game = _choice(section, "game", RULES_BY_GAME) if "game" in section.values else "holdem"
    count = section.number("count", bucket_recipes.MAX_COUNT) or bucket_recipes.DEFAULT_COUNT
    seed = section.number("seed", bucket_recipes.MAX_SEED, least=0) or 0
    potential = turn_named_by(table)
    if potential:
        _check_turn(section, street, game, potential, {**BUILT_IN, **earlier})
    return bucket_recipes.bucket_recipe(street, count, seed, game, potential)


def turn_named_by(table: Section) -> str | None:
    """The table of turn buckets that this one is made from, if any."""
    section = table.section(KEY)
    if isinstance(section.values.get("potential"), bool):
        cause = 'it must name a table of turn buckets, as in potential = "buckets-turn"'
        raise section.fault(cause, "potential")
    return section.text("potential")


def _choice(section: Section, key: str, choices: Collection[str]) -> str:
    chosen = section.text(key)
    if chosen is None or chosen not in choices:
        raise section.fault(f"choose one of {', '.join(choices)}, not {chosen!r:.60}", key)
    return chosen


def _check_turn(
    section: Section, street: str, game: str, name: str, known: Mapping[str, Recipe]
) -> None:
    turn, most = known.get(name), bucket_recipes.MAX_POTENTIAL_COUNT
    if street != "flop":
        cause = f"only the flop has this, and not the {street}"
    elif turn is None:
        cause = f"no table is named {name!r}"
    elif turn.kind != bucket_recipes.KIND or turn.options["board"] != BOARD_SIZES["turn"]:
        cause = f"{name} is not a table of turn buckets"
    elif turn.options["rules"] != RULES_BY_GAME[game]:
        cause = f"{name} is for another game than {game}"
    elif turn.options["count"] > most:
        cause = f"{name} has {turn.options['count']:,} buckets, past the limit of {most:,} for this"
    else:
        return
    raise section.fault(cause, "potential")
