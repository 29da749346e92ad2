"""Verify a table with all that is known of it: its recipe, its definition and its pin."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pokerdat import Machine, Table, TableError, tablefile
from pokerdat_gen import bucket_recipes
from pokerdat_gen.files.names import packaged_pins
from pokerdat_gen.inputs import Inputs
from pokerdat_gen.job import Job
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.run import cores, in_fresh_process
from pokerdat_gen.tables import BUILT_IN, EARLIER_DIGESTS, definition_kind, kind_of
from pokerdat_gen.verify import Report, check_sections, wrong_table

from .make import add_built_in_needs
from .settings import Settings
from .stale import require_fresh

Note = Callable[[str], None]


@dataclass
class Checker:
    settings: Settings
    exhaustive: bool = False
    must_be_current: bool = False
    """Whether every table must be of its definition's version, as the project's own output must."""
    progress: Progress = quiet
    on_pass: Note = lambda line: None

    def __post_init__(self) -> None:
        self.lock = self.settings.read_lock()
        self.recipes = {**BUILT_IN, **self.settings.recipes}
        self.inputs: dict[str, Inputs] = {}
        """For each table that was checked against a definition, what that definition read."""

    def check(self, table: Table, file_bytes: int) -> Report:
        """Raise a TableError at the first check that fails."""
        info, passed, unchecked = table.info, list[str](), list[str]()
        name, recipe = info.name, self.recipes.get(info.name) or _recipe_in(table)

        def note(line: str) -> None:
            passed.append(line)
            self.on_pass(line)

        check_sections(table)
        note(f"checksums: the file and its {len(table.description.sections)} sections")
        pin, place = self.lock.pin(name), str(self.lock.place_of(name))
        digest = pin["digest"] if pin and pin["version"] == str(info.table_version) else None
        if earlier := EARLIER_DIGESTS.get((name, info.table_version)):
            digest, place = earlier, "an earlier pokerdat"

        job = self._job(recipe) if recipe else None
        doubt = self._check_content(table, job, note)
        if doubt:
            if self.exhaustive and not earlier:
                if self.settings.file and Path(table.origin).parent == self.settings.out:
                    self.require_known(table)
                way_out = "Give them with --rules, --values, --machine or --arrays, "
                way_out += "or leave out --exhaustive"
                cause = f"{doubt}, so its hands cannot be checked"
                raise TableError(f"{table.origin}: {cause}. {way_out}.")
            for line in _check_bounds(table):
                note(line)
            unchecked.append(f"scores: {doubt}")
        # A built-in table has its pin to vouch for it.
        if recipe and not recipe.is_built_in and self._is_output(table, recipe):
            require_fresh(self.settings, [recipe])

        # Last, because a wrong hand says more than a wrong digest.
        if digest is None:
            unchecked.append(f"digest: {place} does not pin this table version")
        elif digest != info.digest:
            cause = f"its digest is {info.digest}, but {place} pins {digest}"
            raise TableError(f"{table.origin}: {cause}. Get a fresh copy, or rebuild it.")
        else:
            note(f"digest: pinned in {place}")
        is_older = pin is not None and int(pin["version"]) > info.table_version
        if not is_older and (excess := self.lock.excess(name, file_bytes, recipe)):
            raise TableError(f"{table.origin}: {excess}")
        if doubt or not job:
            return Report(passed, unchecked, "checksums")
        is_whole = self.exhaustive and job.recipe.can_be_checked_whole and not job.was_sampled
        return Report(passed, unchecked, "exhaustive" if is_whole else "sample")

    def require_known(self, table: Table) -> None:
        if table.info.name not in self.recipes:
            raise TableError(
                f"{table.origin}: {self.settings.file} lists no table {table.info.name!r}, so it "
                "cannot be checked. List it there, or delete the file."
            )

    def _check_content(self, table: Table, job: Job | None, note: Note) -> str | None:
        """Return why it cannot be checked, if it cannot."""
        if job is None:
            return f"the rules of {table.info.name!r} are unknown"
        recipe = job.recipe
        if job.definition:
            # A large table is not read into memory to be sent.
            source = os.path.abspath(table.origin) if os.path.isfile(table.origin) else table
            arguments = job, source, table.origin, table.info.digest, self.exhaustive
            version, inputs, job.was_sampled = in_fresh_process(
                recipe.name, _check_definition, *arguments, progress=self.progress, note=note
            )
            if version == table.info.table_version:
                self.inputs[recipe.name] = inputs
        else:
            version = _check(job, table, self.exhaustive, self.progress, note)
        if version == table.info.table_version:
            return None
        cause = f"its definition is now of version {version}"
        if self._is_output(table, recipe) or (self.must_be_current and not recipe.is_built_in):
            raise wrong_table(table.origin, f"it is stale, as {cause}")
        return f"the rules of this version are unknown, as {cause}"

    def _job(self, recipe: Recipe) -> Job:
        """Only a definition may load the tables that it needs. The kinds' checks stand alone."""
        settings, files = self.settings, {}
        for need in map(settings.find, recipe.needs if recipe.definition else ()):
            if need.is_built_in:
                continue
            if not settings.path_of(need).exists():
                command = settings.build_command(need)
                raise TableError(f"{recipe.name} needs a table that is not built. Run `{command}`.")
            files[need.name] = settings.path_of(need).read_bytes()
        return Job(recipe, settings.definition_of(recipe), files, workers=cores())

    def _is_output(self, table: Table, recipe: Recipe) -> bool:
        is_there = Path(table.origin).resolve() == self.settings.path_of(recipe).resolve()
        return is_there and self.settings.is_listed(recipe)


def require_present(names: Iterable[str], found: Collection[str], place: object) -> None:
    if absent := sorted(name for name in names if name not in found):
        raise TableError(f"{place}: it holds no table named {', '.join(absent)}.")


def _check_definition(
    job: Job,
    source: str | Table,
    origin: str,
    digest: str,
    exhaustive: bool,
    progress: Progress,
    note: Note,
) -> tuple[int, Inputs, bool]:
    table = tablefile.scan(source) if isinstance(source, str) else source
    if table.info.digest != digest:
        raise TableError(f"{origin}: it changed while it was checked. Run the command again.")
    table.origin = origin
    add_built_in_needs(job)
    assert job.definition is not None
    return _check(job, table, exhaustive, progress, note), job.definition.inputs(), job.was_sampled


def _check(job: Job, table: Table, exhaustive: bool, progress: Progress, note: Note) -> int:
    """Return the version that the recipe gives. A table of another version is not checked."""
    recipe, job.progress = job.recipe, progress
    version = recipe.version
    if recipe.is_built_in and recipe.name in packaged_pins():
        version = version or int(packaged_pins()[recipe.name]["version"])
    elif job.definition and not version:
        kind = definition_kind(recipe)
        version = job.definition.get(kind.variable, kind.type).version
    if version in (None, table.info.table_version):
        for line in kind_of(recipe).check(job, table, exhaustive):
            note(line)
    return version or table.info.table_version


def _recipe_in(table: Table) -> Recipe | None:
    """Buckets need no code of the user's, so their file says all that checking them takes."""
    said = table.description
    recipe = bucket_recipes.recipe_in(said.facts, "turn-centres" in said.sections)
    return recipe and replace(recipe, name=said.name)


def _check_bounds(table: Table) -> Iterator[str]:
    """All that can be said of a scorer without its rules."""
    if table.description.kind == "machine":
        Machine(table)
        yield "bounds: no walk can leave the table"
    if table.description.kind == "evaluator":
        layouts = tablefile.layouts_of(table)
        for layout in layouts or tablefile.LAYOUTS[:1]:
            tablefile.evaluator(table, layout)
        yield f"bounds: no look-up can leave the table ({', '.join(layouts)})"
