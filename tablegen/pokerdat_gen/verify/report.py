"""Verify a table with all that is known of it: its recipe and its entry in the lock."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pokerdat import Table
from pokerdat.errors import table_fault
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.recipes import RECIPES

from . import check_sections
from .evaluator import check_evaluator


class Report(NamedTuple):
    passed: list[str]
    unchecked: list[str]


def check_table(
    table: Table,
    lock: Lock,
    *,
    recipe: Recipe | None = None,
    exhaustive: bool = False,
    progress: Progress = quiet,
    on_pass: Callable[[str], None] = lambda line: None,
) -> Report:
    info, report = table.info, Report([], [])

    def passed(line: str) -> None:
        report.passed.append(line)
        on_pass(line)

    recipe = recipe or RECIPES.get(info.name)
    if recipe is None:
        if exhaustive:
            cause = f"the rules of {info.name!r} are unknown, so its hands cannot be checked"
            raise table_fault(
                table.origin, cause, "Give them with --rules or --values, or leave out --exhaustive"
            )
        report.unchecked.append(f"scores: the rules of {info.name!r} are unknown")
    check_sections(table)
    passed(f"checksums: the file and its {len(table.description.sections)} sections")
    if recipe or table.description.kind == "evaluator":
        check = recipe.check if recipe else partial(check_evaluator, None)
        for line in check(table, exhaustive, progress):
            passed(line)

    # Last, because a wrong hand says more than a wrong digest.
    pin = lock.entries.get(info.name)
    if pin is None or pin["version"] != str(info.table_version):
        report.unchecked.append(f"digest: {lock.path} does not pin this table version")
    elif pin["digest"] != info.digest:
        cause = f"its digest is {info.digest}, but {lock.path} pins {pin['digest']}"
        raise table_fault(table.origin, cause)
    else:
        passed(f"digest: pinned in {lock.path}")
    return report
