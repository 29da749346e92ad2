"""The entry point through which the runtime rebuilds a table."""

import json
import os
import warnings
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import pokerdat
from pokerdat import Table, TableError, tablefile
from pokerdat_gen.definition import Definition
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.atomic import guarded, write_atomically
from pokerdat_gen.files.names import file_name, name_with_digest
from pokerdat_gen.job import Job
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.run import in_fresh_process
from pokerdat_gen.tables import BUILT_IN, built_in

from .make import make_bytes
from .package import RECIPES_NAME


def regenerate(name: str, keep_as: str | None = None, package: str | None = None) -> Table:
    """Build a table. With `keep_as`, its pinned digest, share one build through the cache."""
    origin = f"the regenerated {file_name(name)}"
    if keep_as is None:
        return tablefile.read(_build(name, package), origin, "generate")
    path = Path(pokerdat.cache_folder(), name_with_digest(name, keep_as))
    with ExitStack() as stack:
        # Without the guard, work is only repeated.
        with suppress(OSError, BuildError):
            stack.enter_context(guarded(path))
        if os.path.lexists(path):
            try:
                return pokerdat.open_table(name, source="cache", digest=keep_as)
            except TableError as error:
                _warn(f"Rebuilding a damaged table in the cache. {error}")
        data = _build(name, package)
        table = tablefile.read(data, origin, "generate")
        if table.info.digest == keep_as:
            try:
                write_atomically(path, data)
            except TableError as error:
                _warn(f"The table was built, but cannot be cached. {error}")
        return table


def _build(name: str, package: str | None) -> bytes:
    if package is None or name in BUILT_IN:
        return make_bytes(Job(built_in(name)))
    shipped = _shipped_recipe(name, package)
    recipe = Recipe(
        name,
        shipped["kind"],
        shipped["options"],
        shipped["version"],
        tuple(shipped["needs"]),
        tuple(shipped["uses"]),
    )
    job = Job(recipe, files={need: _build(need, package) for need in recipe.needs}, is_pinned=True)
    if "definition" not in shipped:
        return make_bytes(job)
    path, text = _read_beside(package, shipped["definition"])
    if text is None:
        raise _not_shipped(name, package)
    job.definition = Definition(path, text, shipped["package"], recipe)
    return in_fresh_process(path, make_bytes, job)


def _shipped_recipe(name: str, package: str) -> dict[str, Any]:
    _, text = _read_beside(package, RECIPES_NAME)
    recipes: dict[str, dict[str, Any]] = json.loads(text or b"{}")
    if name not in recipes:
        raise _not_shipped(name, package)
    return recipes[name]


def _read_beside(package: str, relative: str) -> tuple[Path, bytes | None]:
    """A file by its path from the package's folder, which may be inside a zip."""
    module = import_module(package)
    path = Path(os.path.normpath(os.path.join(next(iter(module.__path__)), relative)))
    read = getattr(module.__spec__ and module.__spec__.loader, "get_data", None)
    try:
        return path, read(str(path)) if read else path.read_bytes()
    except OSError:
        return path, None


def _not_shipped(name: str, package: str) -> BuildError:
    return BuildError(
        f"{package}: the definition of {name} does not ship with it, so it cannot be regenerated. "
        f"Move that file into the package, run `tablegen embed`, and ship {RECIPES_NAME} too."
    )


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)
