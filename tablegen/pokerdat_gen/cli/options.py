"""The options that several commands share, and the project that they lead to."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pokerdat_gen.errors import BuildError
from pokerdat_gen.project.config import find_file, read_project
from pokerdat_gen.project.settings import Settings
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.tables import BUILT_IN, DEFINITION_KINDS

ProjectPath = Annotated[
    Path | None,
    typer.Option(
        "--project",
        help="The project's file, or its folder.",
        show_default="tablegen.toml or pyproject.toml, here or above",
    ),
]
LockPath = Annotated[
    Path | None,
    typer.Option("--lock", help="The lock file.", show_default="tables.lock in the project's out"),
]
RulesFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--rules", metavar="FILE", help="A Python file that sets RULES, if no project lists it."
    ),
]
ValuesFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--values",
        metavar="FILE",
        help="A Python file that sets a large TABLE, if no project lists it.",
    ),
]
MachineFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--machine",
        metavar="FILE",
        help="A Python file whose TABLE is a Machine, if no project lists it.",
    ),
]
ArraysFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--arrays",
        metavar="FILE",
        help="A Python file whose TABLE is Arrays, if no project lists it.",
    ),
]
BuiltFolder = Annotated[
    Path | None, typer.Option("--from", help="The built tables.", show_default="the project's out")
]


def settings_for(project: Path | None, lock: Path | None = None) -> Settings:
    file = project or find_file(Path())
    settings = read_project(file) if file else Settings.without_project()
    return settings.overridden(lock=lock, project=project)


def with_definitions(settings: Settings, **files: list[Path] | None) -> tuple[Settings, list[str]]:
    """The project as if it also listed these files, and the names that running them gives."""
    if not any(files.values()):
        return settings, []
    from pokerdat_gen.project.make import defined_name
    from pokerdat_gen.run import in_fresh_process

    given: dict[str, Recipe] = {}
    flags = list(settings.flags)
    for key, paths in files.items():
        for path in paths or []:
            recipe = replace(DEFINITION_KINDS[key].blank, definition=path)
            name = in_fresh_process(path, defined_name, settings.definition_of(recipe), key)
            if name in given:
                raise BuildError(f"Two tables are named {name}. Rename one.")
            embedded = name in BUILT_IN and BUILT_IN[name].embedded
            given[name] = replace(recipe, name=name, embedded=embedded)
            flags += [f"--{key}", str(path)]
    recipes = {**settings.recipes, **given}
    return replace(settings, recipes=recipes, flags=tuple(flags)), list(given)
