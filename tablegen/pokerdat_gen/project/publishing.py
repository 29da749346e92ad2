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
from pokerdat_gen.verify import Report

from .checking import Checker
from .lock import Lock, content_of
from .settings import Settings
from .staleness import require_fresh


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
    source = settings.overridden(out=folder)
    is_project_output = settings.file is not None and source.out == settings.out
    checker = Checker(source, given, exhaustive, must_be_current=True, progress=progress)
    if is_project_output:
        _require_finished(source, checker.lock, _expected(settings))

    def verify(table: Table, file_bytes: int) -> Report:
        recipe = settings.recipes.get(table.info.name) if settings.file else None
        # Elsewhere than in the project's output, its pin is enough to vouch for a built-in table.
        if recipe and not recipe.is_built_in and not is_project_output:
            _require_finished(source, checker.lock, [recipe])
        if recipe and (is_project_output or not recipe.is_built_in):
            checker.lock.check(recipe, content_of(table), file_bytes, source.build_command(recipe))
        if is_project_output:
            checker.require_known(table)
        return checker.check(table, file_bytes)

    uploads, reports = verified_uploads(table_files(folder), verify)
    checker.require_all_used(folder)
    return publish_uploads(uploads, reports, store, version, dry_run, progress)


def _expected(settings: Settings) -> list[Recipe]:
    recipes = settings.recipes.values()
    return [one for one in recipes if not one.on_request or settings.path_of(one).exists()]


def _require_finished(settings: Settings, lock: Lock, recipes: Sequence[Recipe]) -> None:
    require_fresh(settings, recipes)
    if unlocked := [recipe for recipe in recipes if recipe.name not in lock.entries]:
        names = ", ".join(recipe.name for recipe in unlocked)
        raise ReleaseError(
            f"Not locked: {names}. A published version must never change, so run "
            f"`{settings.build_command(*unlocked)} --update-lock` and commit {lock.path}."
        )
