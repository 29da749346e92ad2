"""The commands that write tables."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from pokerdat.pins import DATA_FOLDER
from pokerdat_gen.build import build as build_tables
from pokerdat_gen.custom import rules_recipe, table_recipe
from pokerdat_gen.files.embed import embed as embed_tables
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.large.options import Sharding
from pokerdat_gen.recipes import RECIPES, find_recipe
from pokerdat_io.options import AsJson

from .display import print_summary, progress_bar, summarise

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
    values: Annotated[
        list[Path] | None, typer.Option(help="A Python file that defines your own large TABLE.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, help="Processes for a large table.", show_default="one for each core"),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Run a large table's shards on this Dask cluster.")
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
    if every or not (recipes or rules or values):
        recipes = [recipe for recipe in RECIPES.values() if every or recipe.embedded]
    recipes += [*map(rules_recipe, rules or []), *map(table_recipe, values or [])]
    sharding = Sharding(out / ".shards", workers or _cores(), scheduler)
    pins = Lock.read(lock, to_update=update_lock)
    with progress_bar() as progress:
        results = build_tables(
            recipes, out, pins, update_lock=update_lock, progress=progress, sharding=sharding
        )

    summaries = [
        summarise(result.table, len(result.data))
        | {"build_seconds": result.build_seconds, "pack_seconds": result.pack_seconds}
        | {"shards_reused": sharding.reused.get(result.table.info.name, 0)}
        for result in results
    ]
    if as_json:
        print(json.dumps(summaries, indent=2))
        return
    for summary in summaries:
        print_summary(summary)
        if summary["shards_reused"]:
            print(f"{summary['shards_reused']:,} shards were kept from an earlier run")
        print(
            "\nbuilt in {build_seconds:.1f} s, packed in {pack_seconds:.1f} s\n".format(**summary)
        )
    if unlocked := [recipe.name for recipe in recipes if recipe.name not in pins.entries]:
        print(f"not locked: {', '.join(unlocked)}. To pin the content, add --update-lock.")
    if len(unlocked) < len(recipes):
        print(f"{'updated' if update_lock else 'matches'} {pins.path}")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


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
