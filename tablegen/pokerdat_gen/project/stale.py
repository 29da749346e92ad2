"""What each table was last built from, and so whether it must be built again."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pokerdat_gen.errors import BuildError
from pokerdat_gen.files import fingerprints
from pokerdat_gen.files.names import packaged_pins
from pokerdat_gen.inputs import UNSEEN, Inputs, Observer, changes, names_of, relative_name
from pokerdat_gen.recipe import Recipe

from .lock import Entry
from .settings import Settings

RECORDS_FOLDER = ".built"

# Beside those that `Observer` knows, the kinds of input are `table`, and `setting` for these.
_GENERATOR, _OPTIONS, _VERSION = (
    "setting the generator",
    "setting its options",
    "setting its version",
)
# These open files in native code, which Python cannot observe. The source is searched for them,
# since the import of a module that a library has already loaded cannot be observed either.
_NATIVE_READER = re.compile(
    rb"(?m)^[ \t]*(?:import (?:[\w. ]+, *)*|from )(duckdb|h5py|polars|pyarrow)\b"
)


@dataclass
class Record:
    """One build of one table."""

    inputs: Inputs
    content: Entry
    file_sha256: str
    file_bytes: int
    large_files: dict[str, str] = field(default_factory=dict)
    """The `Observer.cached_hashes` of its files, to save reading them again."""
    build_seconds: float = 0.0
    pack_seconds: float = 0.0
    shards_reused: int = 0


class Records:
    """Those of one output folder."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._root = settings, os.path.abspath(settings.root or "")
        self._observer = Observer(self._root, os.path.abspath(settings.out))
        self._read: dict[str, Record | None] = {}

    def of(self, recipe: Recipe) -> Record | None:
        """None if there is none, or none that can be read: the table is then simply built."""
        if not self._settings.is_listed(recipe):
            return None
        if recipe.name not in self._read:
            self._read[recipe.name] = None
            with suppress(OSError, ValueError, TypeError):
                record = Record(**json.loads(self.path_of(recipe).read_bytes()))
                self._observer.cached_hashes |= record.large_files
                self._read[recipe.name] = record
        return self._read[recipe.name]

    def path_of(self, recipe: Recipe) -> Path:
        return self._settings.out / RECORDS_FOLDER / f"{recipe.name}.json"

    def known_inputs(self, recipe: Recipe, digests: Mapping[str, str]) -> Inputs:
        """Those that are known before the build. `digests` has the project's needed tables."""
        generator = fingerprints.of_code(recipe.uses)
        if recipe.definition:
            # A definition may load any of pokerdat's own tables.
            pinned = [pin["digest"] for pin in packaged_pins().values()]
            generator = fingerprints.sha256(" ".join([generator, *pinned]))
        definition = recipe.definition and relative_name(recipe.definition, self._root)
        options = [recipe.name, recipe.kind, {**recipe.options, "params": None}, definition]
        return {
            **{key: self._observer.state(key) for key in self._settings.declared_inputs(recipe)},
            **{f"table {name}": digests.get(name, "built in") for name in recipe.needs},
            # Not sorted, since a definition sees the order of the keys within a parameter.
            **{f"setting its parameter {key}": json.dumps(v) for key, v in recipe.params.items()},
            _OPTIONS: json.dumps(options, sort_keys=True),
            _VERSION: str(recipe.version),
            _GENERATOR: generator,
        }

    def reasons(self, recipe: Recipe, known: Inputs) -> list[str]:
        """Why the table must be built; none if it need not."""
        record, path = self.of(recipe), self._settings.path_of(recipe)
        if record is None:
            return ["there is no record of its build" if path.exists() else "it is not built"]
        gone = ("table ", "setting ")
        observed = (key for key in record.inputs.keys() - known if not key.startswith(gone))
        now = known | {key: self._observer.state(key) for key in observed}
        reasons = list(changes(record.inputs, now))
        if (found := self._observer.file_hash(path)) != record.file_sha256:
            reasons.append(f"{path} {'is not the file that was built' if found else 'is missing'}")
        return reasons

    def blind_spot(self, recipe: Recipe) -> str | None:
        """Why it cannot be known whether a table that seems fresh is stale, if that is so."""
        if recipe.inputs or not (record := self.of(recipe)):
            return None
        readers = list(names_of(UNSEEN, record.inputs))
        for name, state in names_of("file", record.inputs).items():
            if state and name.endswith(".py") and (path := Path(self._root, name)).is_file():
                readers += map(bytes.decode, _NATIVE_READER.findall(path.read_bytes()))
        if not readers:
            return None
        return (
            f"it is built every time, since the files that {readers[0]} reads cannot be recorded. "
            "List them in `inputs` or, if there are none, list the definition itself there"
        )

    def stale(self, recipes: Sequence[Recipe]) -> dict[str, list[str]]:
        """The reasons of each stale table, among these and the project's that they need."""
        stale: dict[str, list[str]] = {}
        digests: dict[str, str] = {}
        for recipe in self._settings.with_needs(recipes):
            if record := self.of(recipe):
                digests[recipe.name] = record.content["digest"]
            reasons = self.reasons(recipe, self.known_inputs(recipe, digests))
            reasons += [
                f"it needs {name}, which is stale" for name in recipe.needs if name in stale
            ]
            if reasons:
                stale[recipe.name] = reasons
        return stale

    def encode(self, recipe: Recipe, record: Record) -> bytes:
        """Once the table's file is in its place."""
        observer, path = self._observer, self._settings.path_of(recipe)
        for name in names_of("file", record.inputs):
            if identity := observer.identity(file := Path(self._root, name)):
                observer.file_hash(file)
                if identity in observer.cached_hashes:
                    record.large_files[identity] = observer.cached_hashes[identity]
        if identity := observer.identity(path):
            record.large_files[identity] = record.file_sha256
        return json.dumps(asdict(record), indent=1).encode()


def shard_stamp(known: Inputs) -> str:
    """It leaves out the version, which is often raised only after the shards are made."""
    return fingerprints.sha256(json.dumps(known | {_VERSION: None}, sort_keys=True))


def require_fresh(settings: Settings, recipes: Sequence[Recipe]) -> None:
    """Raise if any of these is a project's table, and stale in the folder `settings.out`."""
    listed = [recipe for recipe in recipes if settings.is_listed(recipe)]
    if stale := Records(settings).stale(listed):
        lines = "".join(f"\n  {name}: {'; '.join(reasons)}" for name, reasons in stale.items())
        command = settings.build_command(*map(settings.find, stale))
        raise BuildError(f"These tables are stale:{lines}\nRun `{command}` first.")
