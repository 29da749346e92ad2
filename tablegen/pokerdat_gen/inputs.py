"""What a table's content depends on, and the present state of each such input."""

import glob
import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from .files import fingerprints

Inputs = dict[str, str | None]
"""From `KIND NAME` to a hash or a version. None stands for something that is absent.

The kinds that `Observer` knows are `file`, `folder`, `variable`, `package` and `path`, which is
only tested for. Paths start at the project's root, so that a project can be moved, or its output
cached in CI.
"""

EVERY_VARIABLE = "*"
"""Stands for the set of names in the environment."""

UNSEEN = "unseen"
"""The kind of a reader whose files cannot be recorded. Its state never changes."""

# The first few only say where files are, and the files are recorded. Shells and make set the rest.
_IGNORED_VARIABLES = {
    "HOME", "PATH", "TEMP", "TMP", "TMPDIR", "USERPROFILE", "XDG_CACHE_HOME",
    "NUMBA_CACHE_DIR", "POKERDAT_CACHE", "POKERDAT_KERNEL", "POKERDAT_PATH",
    "_", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "OLDPWD", "PWD", "SHLVL",
}  # fmt: skip
_IGNORED_ENTRIES = {"__pycache__", ".git", ".DS_Store"}
_OUTPUT_ENDINGS = (".dat", ".lock", ".guard", ".partial", ".built", ".shards")
# A file that was changed this lately could change again within the same tick of its clock.
_SETTLED_NANOSECONDS = 2 * 10**9


@dataclass
class Observer:
    root: str
    out: str
    """The output folder. What a build writes is left out of every listing."""
    least_cached_bytes: int = 1 << 22
    cached_hashes: dict[str, str] = field(default_factory=dict)
    """Of files of at least that size, by all that the system says of them."""
    environment: Mapping[str, str] = field(default_factory=lambda: dict(os.environ))
    import_path: list[str] = field(default_factory=lambda: sys.path[:])

    def state(self, key: str) -> str | None:
        kind, _, name = key.partition(" ")
        if kind == UNSEEN:
            return UNSEEN
        if kind == "variable":
            return self._variable(name)
        if kind == "package":
            return self._version(name)
        path = os.path.normpath(os.path.join(self.root, name))
        if kind == "path":
            return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else None
        return self._listing(path) if kind == "folder" else self.file_hash(path)

    def file_hash(self, path: str | Path) -> str | None:
        identity = self.identity(path)
        if identity in self.cached_hashes:
            return self.cached_hashes[identity]
        is_settled = identity and time.time_ns() - os.stat(path).st_ctime_ns > _SETTLED_NANOSECONDS
        try:
            found = fingerprints.of_file(path)
        except PermissionError:
            return None
        if found and is_settled:
            self.cached_hashes[identity] = found
        return found

    def identity(self, path: str | Path) -> str:
        """Any write moves the time of change, which no program can set. Windows has none."""
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            return ""
        if status.st_size < self.least_cached_bytes or os.name == "nt":
            return ""
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def _listing(self, folder: str) -> str | None:
        try:
            names = set(os.listdir(folder)) - _IGNORED_ENTRIES
        except OSError:
            return None
        if folder == self.out:
            names = {name for name in names if not name.endswith(_OUTPUT_ENDINGS)}
        listed = (name for name in names if os.path.join(folder, name) != self.out)
        return fingerprints.sha256(os.fsencode("/".join(sorted(listed))))

    def _variable(self, name: str) -> str | None:
        value = self.environment.get(name)
        if name == EVERY_VARIABLE:
            value = "=".join(sorted(filter(is_recorded_variable, self.environment)))
        return None if value is None else fingerprints.sha256(os.fsencode(f"{name}={value}"))

    def _version(self, name: str) -> str | None:
        from importlib.metadata import distributions

        found = next(iter(distributions(name=name, path=self.import_path)), None)
        return found.version if found else None


def is_recorded_variable(name: str) -> bool:
    return name not in _IGNORED_VARIABLES


def matching_files(root: Path, pattern: str) -> list[str]:
    """The files that a pattern of `inputs` stands for, from the root. A folder is all its files."""
    is_plain = (root / pattern).exists()
    found = [pattern] if is_plain else glob.glob(pattern, root_dir=root, recursive=True)
    for folder in [name for name in found if (root / name).is_dir()]:
        found += glob.glob(f"{glob.escape(folder)}/**", root_dir=root, recursive=True)
    files = {Path(name) for name in found if (root / name).is_file()}
    return sorted(file.as_posix() for file in files if "__pycache__" not in file.parts)


def relative_name(path: str | Path, root: str | Path) -> str:
    with suppress(ValueError):  # On Windows it may be on another drive.
        path = os.path.relpath(path, root)
    return Path(path).as_posix()


def names_of(kind: str, inputs: Inputs) -> dict[str, str | None]:
    """The inputs of one kind, by their names."""
    parts = ((*key.partition(" "), state) for key, state in inputs.items())
    return {name: state for found, _, name, state in parts if found == kind}


def describe(key: str) -> str:
    kind, _, name = key.partition(" ")
    if kind == "variable":
        return "the environment" if name == EVERY_VARIABLE else f"the environment variable {name}"
    if kind == "folder":
        return f"the list of files in {name}/"
    return f"the {kind} {name}" if kind in ("package", "table") else name


def changes(before: Inputs, now: Inputs) -> Iterator[str]:
    for key in {**before, **now}:
        old, new = before.get(key), now.get(key)
        if old != new:
            versions = f" from {old} to {new}" if key.startswith("package ") else ""
            change = "is new" if not old else f"changed{versions}" if new else "is gone"
            yield f"{describe(key)} {change}"
