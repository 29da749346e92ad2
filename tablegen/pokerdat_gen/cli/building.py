"""The commands that write tables."""

import json
from pathlib import Path
from typing import Annotated

import typer

from pokerdat.pins import DATA_FOLDER
from pokerdat_gen.build import build as build_tables
from pokerdat_gen.custom import rules_recipe
from pokerdat_gen.files.embed import embed as embed_tables
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.recipes import RECIPES, find_recipe

from .display import AsJson, print_summary, progress_bar, summarise

LockPath = Annotated[
    Path | None,
    typer.Option(
        "--lock",
        help="The lock file.",
        show_default="artifacts/tables.lock if it exists, else the package's",
    ),
]


def build(
    tables: Annotated[
        list[str] | None,
        typer.Argument(help=f"Any of {', '.join(RECIPES)}.", show_default="the embedded tables"),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("artifacts"),
    rules: Annotated[
        list[Path] | None, typer.Option(help="A Python file that defines your own RULES.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Build every table.")] = False,
    lock: LockPath = None,
    update_lock: Annotated[
        bool, typer.Option("--update-lock", help="Accept new tables and versions into the lock.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Build tables from the rules, check them against the lock, and write them."""
    recipes = [find_recipe(name) for name in dict.fromkeys(tables or [])]
    if every or not (recipes or rules):
        recipes = [recipe for recipe in RECIPES.values() if every or recipe.embedded]
    recipes += map(rules_recipe, rules or [])
    pins = Lock.read(lock, to_update=update_lock)
    with progress_bar() as progress:
        results = build_tables(recipes, out, pins, update_lock=update_lock, progress=progress)

    summaries = [
        summarise(result.table, len(result.data))
        | {"build_seconds": result.build_seconds, "pack_seconds": result.pack_seconds}
        for result in results
    ]
    if as_json:
        print(json.dumps(summaries, indent=2))
        return
    for summary in summaries:
        print_summary(summary)
        print(
            "\nbuilt in {build_seconds:.1f} s, packed in {pack_seconds:.1f} s\n".format(**summary)
        )
    if unlocked := [recipe.name for recipe in recipes if recipe.name not in pins.entries]:
        print(f"not locked: {', '.join(unlocked)}. To pin the content, add --update-lock.")
    if len(unlocked) < len(recipes):
        print(f"{'updated' if update_lock else 'matches'} {pins.path}")


def embed(
    built: Annotated[Path, typer.Option("--from", help="The built tables.")] = Path("artifacts"),
    to: Annotated[
        Path, typer.Option(help="Where they go.", show_default="the package's data folder")
    ] = Path(DATA_FOLDER),
    lock: LockPath = None,
    as_json: AsJson = False,
) -> None:
    """Copy the built tables and the lock into the package."""
    written = embed_tables(built, to, Lock.read(lock))
    outcomes = {str(to / name): "written" if new else "up to date" for name, new in written.items()}
    lines = [f"{path}: {outcome}" for path, outcome in outcomes.items()]
    print(json.dumps(outcomes, indent=2) if as_json else "\n".join(lines))
