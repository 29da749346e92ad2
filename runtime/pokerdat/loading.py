"""Find a table, and make sure that it is the one asked for."""

import os
from collections.abc import Iterator
from types import ModuleType

from .description import is_digest, is_name
from .errors import TableError, TableNotFound, table_fault
from .files import Data, Readable, read_any, read_data, read_file
from .format import Table
from .pins import LOCK_NAME, Embedded, EmbeddedInPackage

SOURCES = ("file", "embedded", "cache", "generate")


def open_table(
    name: str | None = None,
    path: Readable | None = None,
    *,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
    data: Data | None = None,
    package: str | ModuleType | None = None,
) -> Table:
    """Open and check any table.

    Args:
        name: The table's name. With no path and no data, it is looked for in the folders of
            POKERDAT_PATH, then in the package, and then, for a given digest or a table that is
            never embedded, in the user's cache.
        path: A path, a binary file or an `importlib.resources` resource.
        source: Look only in "file" (POKERDAT_PATH), "embedded" or "cache"; or "generate".
        digest: Accept only the table with this digest.
        cache: With source="generate", keep the result in the cache, and use it from then on.
        data: The bytes of a table file.
        package: Your own package of tables, such as "myapp.tables", in place of pokerdat's.
            Only the content that it pins is accepted.

    Raises:
        TableError: The table is missing, damaged, or not the one asked for.

    >>> open_table("standard").section("hash.keys").shape
    (13, 4)
    """
    _check_request(name, source, cache, path is not None, data is not None)
    wanted = None if digest is None else str(digest).strip().lower().removeprefix("sha256:")
    embedded = Embedded() if package is None else EmbeddedInPackage(package)
    if path is not None:
        candidates = iter([read_any(path)])
    elif data is not None:
        candidates = iter([read_data(data)])
    else:
        name = _pinned_name(name, embedded)
        if source == "generate":
            candidates = iter([_regenerate(name, embedded, cache)])
        else:
            candidates = _search(name, source, wanted, embedded)

    passed_over = []
    for table in candidates:
        if name not in (None, table.info.name):
            cause = f"it holds the table {table.info.name!r}, not {name!r}"
            raise table_fault(table.origin, cause, "Ask for that table, or open the right file")
        # A caller's digest overrules our pins, but not the caller's own.
        if table.info.digest != wanted or embedded.package:
            check_pin(table, embedded)
        if wanted in (None, table.info.digest):
            return table
        passed_over.append(f"{table.origin} has the digest {table.info.digest}")
    if passed_over:
        raise TableError(
            f"{' and '.join(passed_over)}, not the pinned {wanted}. Get the pinned table or, if "
            "the change is meant, pin all 64 digits of the new digest."
        )
    raise _not_found(str(name), source, wanted, embedded)


def cache_folder() -> str:
    """The user's folder for fetched, regenerated and unpacked tables.

    It is POKERDAT_CACHE if that is set, and else `pokerdat` in XDG_CACHE_HOME or in ~/.cache.

    >>> isinstance(cache_folder(), str)
    True
    """
    home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return os.path.expanduser(os.environ.get("POKERDAT_CACHE") or os.path.join(home, "pokerdat"))


def check_pin(table: Table, embedded: Embedded) -> None:
    """A file may hold another version of one of our tables, but no version has two contents."""
    info, pin = table.info, embedded.pins.get(table.info.name)
    if pin is None:
        if embedded.package:
            raise _not_pinned(info.name, embedded)
        return
    is_other_version = pin["version"] != str(info.table_version)
    if is_other_version and info.source in ("file", "data") and not embedded.package:
        return
    if info.digest != pin["digest"]:
        pinned = f"{embedded.owner} pins {info.name} to {pin['digest']}"
        raise table_fault(table.origin, f"its digest is {info.digest}, but {pinned}")


def _check_request(
    name: str | None, source: str | None, cache: bool, has_path: bool, has_data: bool
) -> None:
    if cache and source != "generate":
        raise ValueError("cache=True goes with source='generate'")
    if source is not None and source not in SOURCES:
        raise ValueError(f"unknown source {source!r}: choose from {', '.join(SOURCES)}")
    if has_path and source not in (None, "file"):
        raise ValueError(f"a path cannot be combined with source={source!r}")
    if has_data and (has_path or source):
        raise ValueError("data cannot be combined with a path or a source")
    if name is not None and not (isinstance(name, str) and is_name(name)):
        shown = repr(name[:200]) if isinstance(name, str) else f"This {type(name).__name__}"
        raise TableError(
            f"{shown} is not a table's name, such as 'standard'. Give a file as path, and bytes "
            "as data."
        )


def _pinned_name(name: str | None, embedded: Embedded) -> str:
    """A package of one table needs no name."""
    if not embedded.package:
        if name is None:
            raise ValueError("give a table's name or a path")
        return name
    if name is None and len(embedded.pins) == 1:
        return next(iter(embedded.pins))
    if name is None or name not in embedded.pins:
        raise _not_pinned(name, embedded)
    return name


def _search(
    name: str, source: str | None, digest: str | None, embedded: Embedded
) -> Iterator[Table]:
    pin, file_names = embedded.pins.get(name, {}), embedded.file_names(name)
    is_embedded = pin.get("embedded") == "yes"
    # A team's embedded table has one content, so another copy has nothing to offer.
    if source == "file" or (source is None and not (is_embedded and embedded.package)):
        for folder in filter(None, os.environ.get("POKERDAT_PATH", "").split(os.pathsep)):
            yield from map(read_file, _first_present(os.path.expanduser(folder), file_names))
    if is_embedded and source in (None, "embedded"):
        yield embedded.table(file_names[0])
    if source == "cache" or (source is None and (digest or not is_embedded)):
        yield from _cached(file_names, digest or pin.get("digest", ""))


def _cached(file_names: list[str], digest: str) -> Iterator[Table]:
    """Cached files are named by content, so a new one never stands in for another."""
    if not is_digest(digest):
        return
    names = [f"{name.removesuffix('.dat')}-{digest}.dat" for name in file_names]
    for path in _first_present(cache_folder(), names):
        table = read_file(path, "cache")
        if table.info.digest != digest:
            raise table_fault(path, f"its digest is {table.info.digest}, unlike its name")
        yield table


def _first_present(folder: str, file_names: list[str]) -> Iterator[str]:
    """Only a plain absence is passed over: an unreadable candidate is left to raise."""
    for name in file_names:
        path = os.path.join(folder, name)
        try:
            os.lstat(path)
        except FileNotFoundError:
            # Windows says this too where the folder is a file.
            if os.path.isfile(folder):
                cause = "it cannot be searched (Not a directory)"
                raise table_fault(folder, cause, "Give a folder") from None
            continue
        except OSError:
            pass
        yield path
        return


def _regenerate(name: str, embedded: Embedded, cache: bool) -> Table:
    file_names = embedded.file_names(name)
    keep_as = embedded.pins.get(name, {}).get("digest") if cache else None
    try:
        for table in _cached(file_names, keep_as or ""):
            return table
    except TableError:
        pass  # Only the generator, which holds the cache's lock, deals with a damaged file.
    from importlib.metadata import entry_points

    try:
        regenerate = entry_points(group="pokerdat.generators")["tablegen"].load()
    except (KeyError, ImportError) as error:
        cause = f"the generator cannot be imported ({error})"
        way_out = "Install pokerdat with its dependencies, in place of any pokerdat-runtime"
        raise table_fault(f"the regenerated {file_names[0]}", cause, way_out) from None
    regenerated: Table = regenerate(name, keep_as, embedded.package)
    return regenerated


def _not_pinned(name: str | None, embedded: Embedded) -> TableError:
    cause = f"it pins no table named {name!r}" if name else "it pins several tables"
    return table_fault(embedded.owner, cause, f"Choose from {', '.join(embedded.pins)}")


def _not_found(name: str, source: str | None, digest: str | None, embedded: Embedded) -> TableError:
    file_name = embedded.file_names(name)[0]
    may_be_cached = name not in embedded.pins and not digest and source in (None, "cache")
    if may_be_cached and (digests := _cached_digests(embedded.file_names(name))):
        choices = " or ".join(f"digest={digest!r}" for digest in digests)
        return table_fault(file_name, "the cache gives it only by its digest", f"Pass {choices}")
    if not embedded.pins and source != "cache":
        return embedded.missing(LOCK_NAME)

    places = {"file": "POKERDAT_PATH", "embedded": "the package", "cache": "the cache"}
    cause = f"it is not in {places.get(source or '', 'POKERDAT_PATH, the package or the cache')}"
    if embedded.package:
        way_out = "Bring it into the cache with `tablegen fetch`, or give its path"
    elif name in embedded.pins:
        way_out = f"Run `tablegen build {name}` and give the path, or pass source='generate'"
    else:
        way_out = f"Give the path or the package of {name!r}, or choose from "
        way_out += ", ".join(embedded.pins)
    return TableNotFound(f"{file_name}: {cause}. {way_out}.")


def _cached_digests(file_names: list[str]) -> list[str]:
    try:
        stems = [name.removesuffix(".dat") for name in sorted(os.listdir(cache_folder()))]
    except OSError:
        return []
    parts = (stem.rpartition("-") for stem in stems)
    return [end for start, _, end in parts if f"{start}.dat" in file_names and is_digest(end)]
