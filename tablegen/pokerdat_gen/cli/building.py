"""The commands that start a project, and build and embed its tables."""

import json
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from pokerdat import tablefile
from pokerdat_gen.project import build as building
from pokerdat_gen.project import embed as embedding
from pokerdat_gen.project.build import Build
from pokerdat_gen.project.settings import Settings
from pokerdat_gen.project.stale import Record
from pokerdat_gen.tables import BUILT_IN
from pokerdat_io.options import AsJson
from pokerdat_io.processes import command_line
from pokerdat_io.text import printable

from .display import print_summary, progress_bar, summarise
from .options import (
    ArraysFiles,
    BuiltFolder,
    LockPath,
    MachineFiles,
    ProjectPath,
    RulesFiles,
    ValuesFiles,
    settings_for,
    with_definitions,
)

Tables = Annotated[
    list[str] | None,
    typer.Argument(
        help=f"The project's tables, or any of {', '.join(BUILT_IN)}.",
        show_default="all but those built on request",
    ),
]
Every = Annotated[bool, typer.Option("--all", help="Also the tables built only on request.")]
OutFolder = Annotated[
    Path | None, typer.Option(help="The folder of built tables.", show_default="the project's out")
]


def init(
    folder: Annotated[
        Path, typer.Argument(help="The folder of the new project.", show_default="here")
    ] = Path(),
    pokerdat_url: Annotated[
        str | None,
        typer.Option(
            help="The git URL from which the workflow installs pokerdat.",
            show_default="the one that it was installed from",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a project. This writes tablegen.toml, example rules, a Makefile and a workflow.

    \b
    Examples:
      tablegen init my-tables
    """
    from pokerdat_gen.project.scaffold import installed_from, scaffold

    written = scaffold(folder, pokerdat_url)
    _print_outcomes(written, "already there, and left as it is", as_json)
    for path, is_new in written.items():
        if is_new and path.suffix == ".yml" and not (pokerdat_url or installed_from()):
            warnings.warn(f"set POKERDAT_URL in {path} to pokerdat's git URL", stacklevel=1)
    if not as_json:
        go_there = f"cd {command_line([str(folder)])} && " if folder != Path() else ""
        print(f"Next: {go_there}tablegen build")


def build(
    tables: Tables = None,
    out: OutFolder = None,
    rules: RulesFiles = None,
    values: ValuesFiles = None,
    machine: MachineFiles = None,
    arrays: ArraysFiles = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Cores to use.", show_default="all")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Run a large table's shards on this Dask cluster.")
    ] = None,
    every: Every = False,
    force: Annotated[bool, typer.Option("--force", help="Build even what is up to date.")] = False,
    lock: LockPath = None,
    update_lock: Annotated[
        bool, typer.Option("--update-lock", help="Accept new tables and versions into the lock.")
    ] = False,
    locked: Annotated[
        bool, typer.Option("--locked", help="Fail on a table that the lock does not pin.")
    ] = False,
    project: ProjectPath = None,
    as_json: AsJson = False,
) -> None:
    """Build the stale tables. They are written once they pass the lock.

    \b
    Examples:
      tablegen build
      tablegen build --locked
      tablegen build standard short-deck --out tables
      tablegen build --rules teen_patti.py --update-lock
    """
    settings = settings_for(project, lock).overridden(out=out)
    settings, given = with_definitions(
        settings, rules=rules, values=values, machine=machine, arrays=arrays
    )
    with progress_bar() as progress:
        run = Build(settings, force, update_lock, locked, workers, scheduler, progress)
        built = run.run(settings.choose([*(tables or ()), *given], every))

    paths = {recipe.name: settings.path_of(recipe) for recipe in run.recipes}
    records = {name: run.records[name] for name in built}
    if as_json:
        print(json.dumps([_summary(paths[name], records.get(name)) for name in paths], indent=2))
        return
    for name, path in paths.items():
        _print_build(path, records.get(name))
    _print_locks(settings, list(paths), update_lock)


def status(
    tables: Tables = None,
    out: OutFolder = None,
    every: Every = False,
    lock: LockPath = None,
    project: ProjectPath = None,
    as_json: AsJson = False,
) -> None:
    """Say which tables are stale, here or in the package. Exits 1 if any is, and 2 on an error.

    \b
    Examples:
      tablegen status
      tablegen status --all --json
    """
    settings = settings_for(project, lock).overridden(out=out)
    if settings.file is None:
        raise ValueError("there is no project here or above. Start one with `tablegen init`.")
    recipes = settings.with_needs(settings.choose(tables or (), every))
    stale, pinned = building.status(settings, recipes), settings.read_lock().entries
    found = {
        recipe.name: {
            "stale": recipe.name in stale,
            "reasons": stale.get(recipe.name, []),
            "locked": recipe.name in pinned,
        }
        for recipe in recipes
    }
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        for name in found:
            state = f"stale: {'; '.join(stale[name])}" if name in stale else "up to date"
            print(printable(f"{name}: {state}{'' if name in pinned else ' (not locked)'}"))
        if embedding.embedding_faults(settings, recipes):
            print(printable(f"To update the package, run `{embedding.embed_command(settings)}`."))
    raise typer.Exit(1 if stale else 0)


def embed(
    built: BuiltFolder = None,
    to: Annotated[
        Path | None,
        typer.Option(help="The folder of the package.", show_default="the project's embed"),
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the tables that the project does not list.")
    ] = False,
    lock: LockPath = None,
    project: ProjectPath = None,
    as_json: AsJson = False,
) -> None:
    """Copy the built tables, and pins for them, into a package.

    \b
    Examples:
      tablegen embed
      tablegen embed --to myapp/tables
    """
    settings = settings_for(project, lock)
    building.rebuild_blind_spots(settings.overridden(out=built))
    written = embedding.embed(settings, built, to, prune)
    _print_outcomes(written, "up to date", as_json)


def _print_outcomes(written: dict[Path, bool], otherwise: str, as_json: bool) -> None:
    outcomes = {str(path): "written" if is_new else otherwise for path, is_new in written.items()}
    lines = [f"{path}: {outcome}" for path, outcome in outcomes.items()]
    print(json.dumps(outcomes, indent=2) if as_json else "\n".join(lines))


def _summary(path: Path, built: Record | None) -> dict[str, Any]:
    return summarise(tablefile.scan(path), path.stat().st_size) | {
        "built": built is not None,
        "build_seconds": built.build_seconds if built else 0.0,
        "pack_seconds": built.pack_seconds if built else 0.0,
        "shards_reused": built.shards_reused if built else 0,
    }


def _print_build(path: Path, built: Record | None) -> None:
    if not built:
        print(f"{path}: up to date")
        return
    print_summary(_summary(path, built))
    if built.shards_reused:
        print(f"{built.shards_reused:,} shards were reused from an earlier run")
    print(f"\nbuilt in {built.build_seconds:.1f} s, packed in {built.pack_seconds:.1f} s\n")


def _print_locks(settings: Settings, names: list[str], were_updated: bool) -> None:
    lock = settings.read_lock()
    if unlocked := [name for name in names if not lock.pin(name)]:
        print(f"not locked: {', '.join(unlocked)}. To pin the content, add --update-lock.")
    for place in dict.fromkeys(lock.place_of(name) for name in names if lock.pin(name)):
        print(f"{'updated' if were_updated else 'matches'} {place}")
