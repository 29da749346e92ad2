"""The command that compares two tables, or two sets of them."""

import json
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from pokerdat import Table, TableError
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.project.stale import Records
from pokerdat_gen.release import RETRIES, TIMEOUT_SECONDS
from pokerdat_io.options import AsJson
from pokerdat_io.text import printable

from .display import print_columns, progress_bar, summarise
from .inspecting import read_table
from .options import settings_for
from .release_options import Retries, Timeout, store_at

Side = Annotated[
    str, typer.Argument(help="A table file, - for stdin, a folder of tables, a release or a store.")
]
SideVersion = Annotated[
    str | None, typer.Option(help="Which release, if it is a store.", show_default="latest")
]
Tables = dict[str, tuple[str, Callable[[], tuple[Table, int]]]]
"""By name: each table's digest, and a way to read it with its file's size."""


def diff(
    a: Side,
    b: Side,
    version_a: SideVersion = None,
    version_b: SideVersion = None,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Show the hands whose description or rank changed. Exits 0 if alike, 1 if not, 2 on an error.

    \b
    Examples:
      tablegen diff earlier-tables/poker.dat artifacts/poker.dat
      tablegen diff earlier-tables artifacts
      tablegen diff releases releases --version-a 1.0.0 --version-b 1.1.0
    """
    are_files = [_is_file(side) for side in (a, b)]
    first, second = (
        _tables_at(side, version, timeout, retries)
        for side, version in [(a, version_a), (b, version_b)]
    )
    _warn_of_stale_tables({a: first, b: second})
    if all(are_files):
        ((_, read_first),), ((_, read_second),) = first.values(), second.values()
        result = _compare(read_first(), read_second(), as_json)
    else:
        # One file is compared with its own table in the other side.
        names = first if are_files[0] else second if are_files[1] else first | second
        result = _compare_all(sorted(names), first, second, as_json)
    if as_json:
        print(json.dumps(result, indent=2))
    raise typer.Exit(0 if result["alike"] else 1)


def _warn_of_stale_tables(sides: dict[str, Tables]) -> None:
    """After a refused build, the project's output still holds the tables from before the change."""
    with suppress(TableError, OSError):
        settings = settings_for(None)
        for address, tables in sides.items():
            path = Path(address).resolve()
            if settings.file and settings.out.resolve() in (path, path.parent):
                recipes = [settings.recipes[name] for name in tables if name in settings.recipes]
                for name in Records(settings).stale(recipes):
                    cause = "is stale, so your latest change is not compared"
                    warnings.warn(f"{name} in {address} {cause}", stacklevel=1)


def _is_file(address: str) -> bool:
    return "://" not in address and not Path(address).is_dir()


def _tables_at(address: str, version: str | None, timeout: float, retries: int) -> Tables:
    from pokerdat_gen.release.auditing import releases_to_check
    from pokerdat_gen.release.publish import table_files
    from pokerdat_gen.release.reading import download
    from pokerdat_gen.release.versions import LATEST

    paths = [Path(address)]
    if not _is_file(address):
        for release in releases_to_check(store_at(address, timeout, retries), version, LATEST):

            def read(entry: Any, release: Any = release) -> tuple[Table, int]:
                return download(release.store, release.folder, entry)[0], entry.file_bytes

            return {e.name: (e.digest, partial(read, e)) for e in release.manifest.tables}
        paths = table_files(paths[0])
    if version:
        raise ReleaseError(f"{address}: it is not a store, so it has no version.")
    tables: Tables = {}
    for path in paths:
        # Standard input can be read only once.
        read_file = cache(partial(read_table, path))
        table, _ = read_file()
        if table.info.name in tables:
            raise ReleaseError(f"{path}: another file in its folder also holds {table.info.name}.")
        tables[table.info.name] = table.info.digest, read_file
    return tables


def _compare_all(names: list[str], first: Tables, second: Tables, as_json: bool) -> dict[str, Any]:
    results: dict[str, dict[str, Any]] = {}
    for name in names:
        if name not in first or name not in second:
            results[name] = {"alike": False, "only_in": "a" if name in first else "b"}
            heading = f"only in {results[name]['only_in'].upper()}"
        elif first[name][0] == second[name][0]:
            results[name], heading = {"alike": True}, "unchanged"
        else:
            heading = "changed"
        if not as_json:
            print(f"== {name}: {heading}", flush=True)
        if name not in results:
            results[name] = _compare(first[name][1](), second[name][1](), as_json)
    differing = [name for name, result in results.items() if not result["alike"]]
    if not as_json:
        print(f"\nTables that differ: {', '.join(differing)}." if differing else "\nAll are alike.")
    return {"alike": not differing, "tables": results}


def _compare(first: tuple[Table, int], second: tuple[Table, int], as_json: bool) -> dict[str, Any]:
    from pokerdat_gen.diff import changed_sections, compare

    with progress_bar() as progress:
        found = compare(first[0], second[0], progress)
    sides, sections = (summarise(*first), summarise(*second)), changed_sections(first[0], second[0])
    if not as_json:
        _print_changes(*sides, sections)
        lines = list(found.notes)
        for label, listed in [("differ", found.differences), ("only renumbered", found.renumbered)]:
            for where, count, examples in listed:
                lines.append(
                    f"{label}: {where}" if count is None else f"{label}: {count:,} {where}"
                )
                for example in examples:
                    change = f": other {example['change']}" if "change" in example else ""
                    lines.append(f"  {example['at']}{change}")
                    lines += [f"    A: {example['a']}", f"    B: {example['b']}"]
        if found.is_alike and first[0].description.kind == "arrays":
            lines.append("A and B hold the same arrays.")
        elif found.is_alike:
            lines.append(f"A and B score every hand{' that both take' * bool(found.notes)} alike.")
        else:
            lines.append(f"A and B differ{' only in their numbers' * (not found.differences)}.")
        print(printable("\n".join(lines)))
    return {
        "alike": found.is_alike,
        "differences": [difference._asdict() for difference in found.differences],
        "renumbered": [difference._asdict() for difference in found.renumbered],
        "notes": found.notes,
        "changed_sections": sections,
        "a": sides[0],
        "b": sides[1],
    }


def _print_changes(a: dict[str, Any], b: dict[str, Any], sections: Sequence[str]) -> None:
    for label, summary in [("A", a), ("B", b)]:
        print(label, "{path}: {name} version {table_version}, digest {digest}".format_map(summary))
    figures = [
        {"bytes packed": summary["packed_bytes"], "bytes raw": summary["raw_bytes"]}
        | {f"states, {size} cards": sum(m["merged"]) for size, m in summary["states"].items()}
        | ({"states": summary["machine"]["states_after_merging"]} if "machine" in summary else {})
        for summary in (a, b)
    ]
    pairs = {key: [side.get(key, 0) for side in figures] for key in figures[0] | figures[1]}
    rows = [[key, old, new, f"{new - old:+,}"] for key, (old, new) in pairs.items()]
    print_columns(["", "A", "B", "change"], rows)
    more = f" and {len(sections) - 8} more" if len(sections) > 8 else ""
    print(f"\nchanged sections: {', '.join(sections[:8]) or 'none'}{more}")
