"""The lock: what each table must be, so that no change of content goes unnoticed."""

from dataclasses import dataclass
from pathlib import Path

from pokerdat import Table
from pokerdat.pins import DATA_FOLDER, LOCK_NAME, parse_lock
from pokerdat_gen.errors import BuildError
from pokerdat_gen.recipe import Recipe
from pokerdat_io.text import read_text

from .atomic import write_atomically

PROJECT_LOCK = Path("artifacts") / LOCK_NAME
PACKAGED_LOCK = Path(DATA_FOLDER) / LOCK_NAME
MAX_LOCK_CHARACTERS = 1_000_000

_HEADING = "# What each table must be. `tablegen build --update-lock` writes this file.\n"
_NUMBERS = ("version", "raw-bytes", "packed-ceiling")


@dataclass
class Lock:
    path: Path
    entries: dict[str, dict[str, str]]

    @classmethod
    def read(cls, path: Path | None = None, *, to_update: bool = False) -> "Lock":
        """Read the given lock, or the project's, or else the one that came with the package."""
        if path is None:
            path = PROJECT_LOCK if to_update or PROJECT_LOCK.exists() else PACKAGED_LOCK
        if to_update and not path.exists():
            return cls(path, {})
        try:
            entries = parse_lock(read_text(path, MAX_LOCK_CHARACTERS))
            for name, entry in entries.items():
                for field in ("digest", "embedded", *_NUMBERS):
                    if field not in entry or (field in _NUMBERS and not entry[field].isdecimal()):
                        raise ValueError(f"{name} has no valid {field}")
        except ValueError as error:
            cause = str(error).removeprefix(f"{path}: ")
            raise BuildError(f"{path}: cannot read the lock: {cause}. Restore it.") from None
        return cls(path, entries)

    def check(self, recipe: Recipe, table: Table, file_bytes: int) -> None:
        """Raise unless the table is just what the lock says."""
        name, built = recipe.name, _entry(recipe, table)
        if name not in self.entries:
            if not recipe.must_be_locked:
                return
            raise BuildError(f"{name} is not in {self.path}. Add it with --update-lock.")
        locked = self.entries[name]
        changes = [
            f"\n  {field}: locked {locked.get(field, 'nothing')}, now {built.get(field, 'nothing')}"
            for field in {**locked, **built}
            if locked.get(field) != built.get(field)
        ]
        if changes:
            step = "raise the table's version and " if _reuses_version(locked, built) else ""
            raise BuildError(
                f"{name} differs from {self.path}:{''.join(changes)}\n"
                f"If the change is meant, {step}run `tablegen build {name} --update-lock`."
            )
        if file_bytes > recipe.packed_ceiling:
            raise BuildError(
                f"{name} packs to {file_bytes:,} bytes, over its ceiling of "
                f"{recipe.packed_ceiling:,}. Pack it better, or raise the ceiling in its recipe."
            )

    def accept(self, recipe: Recipe, table: Table) -> None:
        """Pin the table, unless that would give one version two contents."""
        locked, built = self.entries.get(recipe.name), _entry(recipe, table)
        if locked and _reuses_version(locked, built):
            raise BuildError(
                f"The content of {recipe.name} changed, so it needs a new table version. "
                f"Raise the version in its recipe above {locked['version']}."
            )
        self.entries[recipe.name] = built

    def write(self, path: Path) -> None:
        blocks = [
            "".join(f"{name} {field} {value}\n" for field, value in entry.items())
            for name, entry in self.entries.items()
        ]
        write_atomically(path, "\n".join([_HEADING, *blocks]).encode())


def _entry(recipe: Recipe, table: Table) -> dict[str, str]:
    facts = table.description.facts
    return {
        "version": str(table.info.table_version),
        "digest": table.info.digest,
        "embedded": "yes" if recipe.embedded else "no",
        "raw-bytes": str(table.description.raw_bytes),
        "packed-ceiling": str(recipe.packed_ceiling),
        **{key: " ".join(map(str, facts[key])) for key in facts if "states." in key},
    }


def _reuses_version(locked: dict[str, str], built: dict[str, str]) -> bool:
    return locked["digest"] != built["digest"] and int(built["version"]) <= int(locked["version"])
