"""The lock: what each table must be, so that no change of content goes unnoticed."""

import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path

from pokerdat import Table, tablefile
from pokerdat_gen.errors import FLOATS_MAY_DIFFER, BuildError
from pokerdat_gen.files import atomic
from pokerdat_gen.files.names import PACKAGED_LOCK, file_name, packaged_pins, usual_name
from pokerdat_gen.recipe import Recipe
from pokerdat_gen.tables import BUILT_IN
from pokerdat_io.text import read_text

Entry = dict[str, str]

MAX_LOCK_CHARACTERS = 1_000_000

_HEADING = "# What each table must be. `tablegen` writes this file, but keeps any packed-ceiling.\n"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})(?!\S)", re.MULTILINE)
_HOW_TO_MERGE = (
    "Delete the markers, and keep the tables of both sides. Of a table that both changed, keep one "
    "side's lines, and raise its version above both in its definition. Then run "
    "`tablegen build --update-lock` and, if you embed, `tablegen embed`."
)
_NUMBERS = ("version", "raw-bytes", "packed-ceiling")
# These say what to do with a table. All other fields say what is in it.
_SETTINGS = ("embedded", "packed-ceiling", "file")


@dataclass
class Lock:
    """A built-in table that it does not list is compared with pokerdat's own pin."""

    path: Path
    entries: dict[str, Entry]

    @classmethod
    def read(cls, path: Path, *, may_be_absent: bool = False) -> "Lock":
        if may_be_absent and not path.exists():
            return cls(path, {})
        try:
            text = read_text(path, MAX_LOCK_CHARACTERS)
            if marker := _CONFLICT_MARKER.search(text):
                line = text.count("\n", 0, marker.start()) + 1
                raise BuildError(f"{path}: line {line} is a merge conflict. {_HOW_TO_MERGE}")
            entries = tablefile.parse_lock(text)
            for name, entry in entries.items():
                for field in ("digest", "embedded", *_NUMBERS):
                    if field not in entry or (field in _NUMBERS and not entry[field].isdecimal()):
                        raise ValueError(f"{name} has no valid {field}")
        except ValueError as error:
            cause = str(error).removeprefix(f"{path}: ")
            raise BuildError(f"{path}: cannot read the lock: {cause}. Restore it.") from None
        return cls(path, entries)

    @classmethod
    @contextmanager
    def updating(cls, path: Path) -> Iterator["Lock"]:
        """Read it, and write it after the block. No other build can come in between."""
        real = path.resolve()
        with atomic.guarded(real):
            atomic.remove_partials(real.parent, glob.escape(real.name))
            lock = cls.read(path, may_be_absent=True)
            yield lock
            lock.write()

    def pin(self, name: str) -> Entry | None:
        return self.entries.get(name) or packaged_pins().get(name)

    def place_of(self, name: str) -> Path:
        """The file that pins the table, or that would."""
        return PACKAGED_LOCK if self.pin(name) and name not in self.entries else self.path

    def difference(self, recipe: Recipe, content: Entry, command: str) -> str | None:
        """How the table differs from its pin, if it does. `command` is the one that builds it."""
        name, locked = recipe.name, self.pin(recipe.name)
        if locked is None:
            if not recipe.is_built_in:
                return None
            return f"{name} is not in {self.path}. Add it with `{command} --update-lock`."
        changes = [
            f"\n  {key}: locked {locked.get(key, 'nothing')}, now {content.get(key, 'nothing')}"
            for key in {**locked, **content}
            if key not in _SETTINGS and locked.get(key) != content.get(key)
        ]
        if not changes:
            return None
        step = "raise the table's version and " if _reuses_version(locked, content) else ""
        return (
            f"{name} differs from {self.place_of(name)}:{''.join(changes)}\n"
            f"If the change is meant, {step}run `{command} --update-lock`.{_on_floats(content)}"
        )

    def excess(self, name: str, file_bytes: int, recipe: Recipe | None) -> str | None:
        """Which limit the file is over, if any. Its exact size varies with zstd's version."""
        size = f"{name} packs to {file_bytes:,} bytes"
        if recipe and recipe.max_bytes is not None and file_bytes > recipe.max_bytes:
            return f"{size}, over its max-bytes of {recipe.max_bytes:,} in {recipe.place}."
        pin = self.pin(name)
        if pin and file_bytes > (ceiling := int(pin["packed-ceiling"])):
            return (
                f"{size}, over its ceiling of {ceiling:,}. If that is meant, raise its "
                f"packed-ceiling in {self.place_of(name)}."
            )
        return None

    def check(self, recipe: Recipe, content: Entry, file_bytes: int, command: str) -> None:
        """Raise unless the table is just what the lock says, and within its limits."""
        difference = self.difference(recipe, content, command)
        if fault := difference or self.excess(recipe.name, file_bytes, recipe):
            raise BuildError(fault)

    def accept(self, recipe: Recipe, content: Entry) -> None:
        """Pin the table, unless that would give one version two contents."""
        locked = self.pin(recipe.name)
        if locked and _reuses_version(locked, content):
            where = recipe.definition or recipe.place or "its rules or recipe"
            if (recipe.version or recipe.params) and recipe.place:
                where = recipe.place
            raise BuildError(
                f"The content of {recipe.name} changed, so it needs a new table version. "
                f"Set `version` above {locked['version']}, in {where}.{_on_floats(content)}"
            )
        self.entries[recipe.name] = self.entry_for(
            recipe.name, content, recipe.embedded, recipe.file
        )

    def entry_for(self, name: str, content: Entry, embedded: bool, file: str = "") -> Entry:
        """The content with its settings. A ceiling stays as it was set."""
        ceiling = (self.pin(name) or {}).get("packed-ceiling", str(tablefile.MAX_FILE_BYTES))
        entry = {"version": content["version"], "digest": content["digest"]}
        if (file := file or file_name(name)) != usual_name(name):
            entry["file"] = file
        entry["embedded"] = "yes" if embedded else "no"
        entry |= {"raw-bytes": content["raw-bytes"], "packed-ceiling": ceiling}
        return entry | {key: value for key, value in content.items() if key not in _SETTINGS}

    def write(self) -> None:
        places = {name: place for place, name in enumerate(BUILT_IN)}
        ordered = sorted(self.entries.items(), key=lambda item: (places.get(item[0], inf), item[0]))
        blocks = [
            "".join(f"{name} {field} {value}\n" for field, value in entry.items())
            for name, entry in ordered
        ]
        atomic.write_if_changed(self.path, "\n".join([_HEADING, *blocks]).encode())


def content_of(table: Table) -> Entry:
    """The fields of a lock's entry that say what is in the table."""
    facts, sections = table.description.facts, table.description.sections.values()
    return {
        "version": str(table.info.table_version),
        "digest": table.info.digest,
        "raw-bytes": str(table.description.raw_bytes),
        **{key: " ".join(map(str, facts[key])) for key in facts if "states." in key},
        **({"floats": "yes"} if any(one.type.startswith("f") for one in sections) else {}),
    }


def _on_floats(content: Entry) -> str:
    return f"\n{FLOATS_MAY_DIFFER}." if "floats" in content else ""


def _reuses_version(locked: Entry, built: Entry) -> bool:
    return locked["digest"] != built["digest"] and int(built["version"]) <= int(locked["version"])
