"""Find a table, and make sure that it is the one asked for."""

from __future__ import annotations

import contextlib
import io
import os
import stat
from collections.abc import Iterator

from .container import Table, read_table
from .description import is_digest, is_name
from .errors import TableError, table_fault
from .pins import DATA_FOLDER, packaged_pins, read_resource

SOURCES = ("file", "embedded", "cache", "generate")


def open_table(
    name: str | None = None,
    path: str | os.PathLike[str] | None = None,
    *,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
) -> Table:
    """Open and check any table, by its name, its path or both.

    With no path and no source, look in the folders of POKERDAT_PATH, then in the package, and
    then, for a given digest or a table that is never embedded, in the user's cache.
    With source="generate", `cache` keeps the result there, and uses it from then on.
    """
    if cache and source != "generate":
        raise ValueError("cache=True goes with source='generate'")
    if source is not None and source not in SOURCES:
        raise ValueError(f"unknown source {source!r}: choose from {', '.join(SOURCES)}")
    if path is not None and source not in (None, "file"):
        raise ValueError(f"a path cannot be combined with source={source!r}")
    if name is not None and not (isinstance(name, str) and is_name(name)):
        raise TableError(
            f"{name!r} is not a table's name, such as 'standard'. Give a file as path."
        )
    if digest is not None:
        digest = plain_digest(digest)

    pins = packaged_pins()
    if path is not None:
        candidates = iter([read_file(path)])
    elif name is not None and source == "generate":
        candidates = iter([_regenerate(name, pins.get(name, {}).get("digest") if cache else None)])
    elif name is not None:
        candidates = _search(name, source, digest, pins.get(name))
    else:
        raise ValueError("give a table's name or a path")

    passed_over = []
    for table in candidates:
        if name not in (None, table.info.name):
            cause = f"it holds the table {table.info.name!r}, not {name!r}"
            raise table_fault(table.origin, cause, "Ask for that table, or open the right file")
        if table.info.digest == digest:
            return table
        check_pin(table, pins.get(table.info.name))
        if digest is None:
            return table
        passed_over.append(f"{table.origin} has the digest {table.info.digest}")
    if passed_over:
        raise TableError(
            f"{' and '.join(passed_over)}, not the pinned {digest}. Get the pinned table or, if "
            "the change is meant, pin all 64 digits of the new digest."
        )
    raise _not_found(str(name), source, pins)


def plain_digest(digest: str) -> str:
    return str(digest).strip().lower().removeprefix("sha256:")


def file_name(name: str) -> str:
    """The name of the file that holds a table."""
    if name in ("preflop", "bridge") or name.startswith("strength-"):
        return f"{name}.dat"
    return "poker.dat" if name == "standard" else f"poker-{name}.dat"


def cache_folder() -> str:
    """The user's folder for fetched, regenerated and unpacked tables."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("POKERDAT_CACHE") or os.path.join(home, "pokerdat")


def cache_path(name: str, digest: str) -> str:
    """Cached files are named by content, so a new one never stands in for another."""
    return os.path.join(cache_folder(), f"{file_name(name).removesuffix('.dat')}-{digest}.dat")


def read_cached(name: str, digest: str) -> Table:
    table = read_file(cache_path(name, digest), "cache")
    if table.info.digest != digest:
        raise table_fault(table.origin, f"its digest is {table.info.digest}, unlike its name")
    return table


def read_file(path: str | os.PathLike[str], source: str = "file") -> Table:
    """Check that a file is intact, whatever table it holds."""
    origin = os.fsdecode(path)
    try:
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(os.stat(origin).st_mode):
            raise table_fault(origin, "it is not a regular file", "Give the path of a .dat file")
        with open(origin, "rb") as file:
            return read_table(file, origin, source)
    except FileNotFoundError:
        way_out = "Check the path, or build it with `tablegen build`"
        raise table_fault(origin, "the file is missing", way_out) from None
    except (OSError, ValueError) as error:
        cause = f"it cannot be read ({getattr(error, 'strerror', error)})"
        raise table_fault(origin, cause, "Check the path and its permissions") from None


def _search(
    name: str, source: str | None, digest: str | None, pin: dict[str, str] | None
) -> Iterator[Table]:
    if source in (None, "file"):
        for folder in filter(None, os.environ.get("POKERDAT_PATH", "").split(os.pathsep)):
            if not _is_absent(candidate := os.path.join(folder, file_name(name))):
                yield read_file(candidate)
    is_embedded = pin is not None and pin["embedded"] == "yes"
    if is_embedded and source in (None, "embedded"):
        origin = os.path.join(DATA_FOLDER, file_name(name))
        yield read_table(io.BytesIO(read_resource(file_name(name))), origin, "embedded")
    if source == "cache" or (source is None and (digest or not is_embedded)):
        wanted = digest or (pin["digest"] if pin else "")
        if is_digest(wanted) and not _is_absent(cache_path(name, wanted)):
            yield read_cached(name, wanted)


def _is_absent(path: str) -> bool:
    """Only a plain absence is passed over: an unreadable candidate is left to raise."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def check_pin(table: Table, pin: dict[str, str] | None) -> None:
    """A file may hold another version of a pinned table, but no version has two contents."""
    info = table.info
    if pin is None or (info.source == "file" and pin["version"] != str(info.table_version)):
        return
    if info.digest != pin["digest"]:
        cause = f"its digest is {info.digest}, but this release pins {info.name} to {pin['digest']}"
        raise table_fault(table.origin, cause)


def _regenerate(name: str, keep_as: str | None) -> Table:
    if keep_as:
        # Only the generator, which holds the cache's lock, deals with an absent or damaged file.
        with contextlib.suppress(TableError):
            return read_cached(name, keep_as)
    from importlib.metadata import entry_points

    origin = f"the regenerated {file_name(name)}"
    try:
        regenerate = entry_points(group="pokerdat.generators")["tablegen"].load()
    except (KeyError, ImportError) as error:
        cause = f"the generator cannot be imported ({error})"
        raise table_fault(origin, cause, "Install pokerdat with its dependencies") from None
    table: Table = regenerate(name, keep_as)
    return table


def _not_found(name: str, source: str | None, pins: dict[str, dict[str, str]]) -> TableError:
    places = {"file": "POKERDAT_PATH", "embedded": "the package", "cache": "the cache"}
    cause = f"it is not in {places.get(source or '', 'POKERDAT_PATH, the package or the cache')}"
    if name in pins:
        way_out = f"Run `tablegen build {name}` and give the path, or pass source='generate'"
    else:
        way_out = f"Give the path of {name!r}, or choose from {', '.join(pins)}"
    return table_fault(file_name(name), cause, way_out)
