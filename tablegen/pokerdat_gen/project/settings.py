"""What every command works on: the tables, and the places of their files and their lock."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pokerdat import tablefile
from pokerdat_gen.bench.limits import Limits
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.names import file_name
from pokerdat_gen.inputs import matching_files
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.tables import BUILT_IN
from pokerdat_io.processes import command_line

from .lock import Lock

if TYPE_CHECKING:
    from pokerdat_gen.definition import Definition

DEFAULT_OUT = "artifacts"


class BenchOptions(NamedTuple):
    tests: tuple[Path, ...] = ()
    baseline: Path = Path("bench-baseline.json")
    limits: Limits = Limits()


@dataclass(frozen=True)
class Settings:
    file: Path | None
    """The project's. With none, there are the built-in tables, and no build is remembered."""
    recipes: Mapping[str, Recipe]
    """In an order in which each follows the tables that it needs."""
    out: Path
    lock_path: Path
    embed: Path | None
    bench: BenchOptions = field(default_factory=BenchOptions)
    flags: tuple[str, ...] = ()
    """The options that led here, which a recommended command must repeat."""
    lock_was_named: bool = False
    trusted_keys: tuple[str, ...] = ()

    @classmethod
    def without_project(cls) -> "Settings":
        out = Path(DEFAULT_OUT)
        return cls(None, BUILT_IN, out, out / tablefile.LOCK_NAME, Path(tablefile.DATA_FOLDER))

    @property
    def root(self) -> Path | None:
        return self.file.parent if self.file else None

    def overridden(
        self, out: Path | None = None, lock: Path | None = None, project: Path | None = None
    ) -> "Settings":
        """With the options of a command."""
        out, lock = out and out.expanduser(), lock and lock.expanduser()
        if out is not None and out.resolve() == self.out.resolve():
            out = None
        given = {"--project": project, "--out": out, "--lock": lock}
        flags = [word for flag, path in given.items() if path for word in (flag, str(path))]
        return replace(
            self,
            out=out or self.out,
            lock_path=lock or self.lock_path,
            lock_was_named=self.lock_was_named or lock is not None,
            flags=(*self.flags, *flags),
        )

    def read_lock(self, to_update: bool = False) -> Lock:
        return Lock.read(self.lock_path, may_be_absent=to_update or not self.lock_was_named)

    def path_of(self, recipe: Recipe) -> Path:
        return self.out / (recipe.file or file_name(recipe.name))

    def declared_inputs(self, recipe: Recipe) -> list[str]:
        """The keys of the files that its `inputs` match."""
        root = self.root or Path()
        return [f"file {name}" for one in recipe.inputs for name in matching_files(root, one)]

    def definition_of(self, recipe: Recipe) -> "Definition | None":
        from pokerdat_gen.definition import Definition

        if recipe.definition is None:
            return None
        return Definition.read(recipe, self.root, self.out, self.declared_inputs(recipe))

    def require_locked(self, lock: Lock, recipes: Sequence[Recipe]) -> None:
        if unlocked := [recipe for recipe in recipes if recipe.name not in lock.entries]:
            names = ", ".join(recipe.name for recipe in unlocked)
            command = f"{self.build_command(*unlocked)} --update-lock"
            raise BuildError(f"Not locked: {names}. Run `{command}`, and commit {lock.path}.")

    def is_listed(self, recipe: Recipe) -> bool:
        """Whether it is one of a project's tables, whose builds are remembered."""
        return self.file is not None and self.recipes.get(recipe.name) is recipe

    def find(self, name: str) -> Recipe:
        """A built-in table can be named even where the project does not list it."""
        if recipe := self.recipes.get(name) or BUILT_IN.get(name):
            return recipe
        choices = ", ".join({**self.recipes, **BUILT_IN})
        raise BuildError(f"No table is named {name!r}. Choose from {choices}.")

    def choose(self, names: Iterable[str] = (), every: bool = False) -> list[Recipe]:
        """The named tables, or else all that are not only built on request."""
        named = [self.find(name) for name in dict.fromkeys(names)]
        if named and not every:
            return named
        return [recipe for recipe in self.recipes.values() if every or not recipe.on_request]

    def with_needs(self, recipes: Sequence[Recipe]) -> list[Recipe]:
        """With the project's tables that they need, each before those that need it."""
        ordered: dict[str, Recipe] = {}
        chosen = {recipe.name: recipe for recipe in recipes}
        waiting = list(reversed(recipes))
        while waiting:
            recipe = waiting[-1]
            needs = (chosen.get(name) or self.find(name) for name in recipe.needs)
            unmet = [
                need
                for need in needs
                if need.name not in ordered and (need.name in chosen or self.is_listed(need))
            ]
            if unmet:
                waiting += unmet
            else:
                ordered.setdefault(recipe.name, waiting.pop())
        return list(ordered.values())

    def build_command(self, *recipes: Recipe) -> str:
        """What to type, just here, to build these tables."""
        names = (recipe.name for recipe in recipes)
        return command_line(["tablegen", "build", *names, *self.flags])
