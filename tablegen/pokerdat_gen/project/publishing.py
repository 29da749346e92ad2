"""Decide which files make a release, and whether they may."""

from collections.abc import Sequence
from pathlib import Path

from pokerdat import Table
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.release.publish import Published, publish_uploads, table_files, verified_uploads
from pokerdat_gen.release.stores.base import Store, WritableStore
from pokerdat_gen.release.versions import check_version
from pokerdat_gen.tables import BUILT_IN
from pokerdat_gen.verify import Report

from .building import require_fresh
from .checking import Checker
from .lock import content_of
from .settings import Settings


def publish(
    settings: Settings,
    store: Store,
    version: str,
    *,
    folder: Path | None = None,
    given: Sequence[Recipe] = (),
    dry_run: bool = False,
    exhaustive: bool = False,
    progress: Progress = quiet,
) -> Published:
    """Publish every table in the folder, which is by default the output."""
    check_version(version)
    if not isinstance(store, WritableStore):
        raise ReleaseError(f"{store.address} can only be read. Publish to the folder it serves.")
    folder = folder or settings.out
    is_project_output = settings.file is not None and folder.resolve() == settings.out.resolve()
    checker = Checker(settings, given, exhaustive, must_be_current=True, progress=progress)
    if is_project_output:
        _require_a_finished_build(settings, checker)
    known = {*BUILT_IN, *settings.recipes, *(recipe.name for recipe in given)}

    def verify(table: Table, file_bytes: int) -> Report:
        name = table.info.name
        if is_project_output and name not in known:
            raise ReleaseError(
                f"{table.origin}: {settings.file} lists no table {name!r}, so it cannot be "
                "checked. List it there, or delete the file."
            )
        recipe = settings.recipes.get(name) if settings.file else None
        if recipe and (is_project_output or not recipe.is_built_in):
            _require_locked(settings, checker, [recipe])
            command = settings.build_command(recipe)
            checker.lock.check(recipe, content_of(table), file_bytes, command)
        return checker.check(table, file_bytes)

    uploads, reports = verified_uploads(table_files(folder), verify)
    checker.require_all_used(folder)
    return publish_uploads(uploads, reports, store, version, dry_run, progress)


def _require_a_finished_build(settings: Settings, checker: Checker) -> None:
    recipes = [
        recipe
        for recipe in settings.recipes.values()
        if not recipe.on_request or settings.path_of(recipe).exists()
    ]
    require_fresh(settings, recipes)
    _require_locked(settings, checker, recipes)


def _require_locked(settings: Settings, checker: Checker, recipes: Sequence[Recipe]) -> None:
    if unlocked := [recipe for recipe in recipes if recipe.name not in checker.lock.entries]:
        names = ", ".join(recipe.name for recipe in unlocked)
        raise ReleaseError(
            f"Not locked: {names}. A published version must never change, so run "
            f"`{settings.build_command(*unlocked)} --update-lock` and commit {checker.lock.path}."
        )
