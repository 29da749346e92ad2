"""The commands that examine a table file."""

import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from pokerdat import Table, TableError
from pokerdat.container import FRAME_MAGIC, MAX_FILE_BYTES, read_table
from pokerdat.sources import read_file
from pokerdat_gen.custom import rules_recipe, table_recipe
from pokerdat_gen.diff import changed_sections, compare
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.release.manifest import MANIFEST_NAME, SUMS_NAME, Manifest
from pokerdat_gen.release.publish import table_files
from pokerdat_gen.release.reading import checked_tables, read_manifest, releases
from pokerdat_gen.release.stores.folder import FolderStore
from pokerdat_gen.release.versions import INDEX_NAME
from pokerdat_gen.verify.report import check_table
from pokerdat_io.options import AsJson
from pokerdat_io.text import opened, printable

from .building import LockPath
from .display import print_changes, print_columns, print_summary, progress_bar, summarise

TablePath = Annotated[Path, typer.Argument(help="A table file, or - for standard input.")]

_CHUNK_BYTES = 1 << 20


def inspect(file: TablePath, as_json: AsJson = False) -> None:
    """Show a file's versions, digest, state counts and sections."""
    summary = summarise(*_read(file))
    if as_json:
        print(json.dumps(summary, indent=2))
        return
    print_summary(summary)
    rows = [
        [s["name"], s["type"], "x".join(map(str, s["shape"])), s["raw_bytes"], s["packed_bytes"]]
        for s in summary["sections"]
    ]
    print_columns(["section", "type", "shape", "raw", "packed"], rows)


def verify(
    path: Annotated[
        Path, typer.Argument(help="A table file, a folder of tables or releases, or - for stdin.")
    ],
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Check every hand and every transition.")
    ] = False,
    rules: Annotated[
        list[Path] | None, typer.Option(help="The RULES that your own table was built from.")
    ] = None,
    values: Annotated[list[Path] | None, typer.Option(help="The same for a large TABLE.")] = None,
    lock: LockPath = None,
    as_json: AsJson = False,
) -> None:
    """Check checksums, and scores against the rules."""
    pins, results = Lock.read(lock), []
    given = [*map(rules_recipe, rules or []), *map(table_recipe, values or [])]
    own = {recipe.name: recipe for recipe in given}

    def say(line: str) -> None:
        if not as_json:
            print(printable(line), flush=True)

    with progress_bar() as progress:
        for table in _tables_in(path, say) if path.is_dir() else [_read(path)[0]]:
            started = time.perf_counter()
            report = check_table(
                table,
                pins,
                recipe=own.get(table.info.name),
                exhaustive=exhaustive,
                progress=progress,
                on_pass=lambda line: say(f"ok  {line}"),
            )
            seconds = time.perf_counter() - started
            for line in report.unchecked:
                say(f"not checked  {line}")
            say(f"{table.origin}: verified in {seconds:.1f} s")
            identity = {"path": table.origin, "name": table.info.name, "digest": table.info.digest}
            results.append({**identity, "ok": True, **report._asdict(), "seconds": seconds})
    if unused := own.keys() - {result["name"] for result in results}:
        raise TableError(f"{path}: it holds no table named {', '.join(sorted(unused))}.")
    if as_json:
        folder = {"path": str(path), "ok": True, "tables": results}
        print(json.dumps(folder if path.is_dir() else results[0], indent=2))


def diff(a: TablePath, b: TablePath, as_json: AsJson = False) -> None:
    """Say whether two files score every hand alike. Exits 0 if so, 1 if not, 2 on a fault."""
    (first, first_bytes), (second, second_bytes) = _read(a), _read(b)
    with progress_bar() as progress:
        differences, notes = compare(first, second, progress)
    sides = {"a": summarise(first, first_bytes), "b": summarise(second, second_bytes)}
    sections = changed_sections(first, second)
    if as_json:
        found = {"differences": [difference._asdict() for difference in differences]}
        result = {"alike": not differences, **found, "notes": notes, "changed_sections": sections}
        print(json.dumps(result | sides, indent=2))
    else:
        print_changes(sides["a"], sides["b"], sections)
        for line in notes:
            print(line)
        for where, count, examples in differences:
            print(f"differ: {where}" if count is None else f"differ: {count:,} {where}")
            for example in examples:
                print(printable("  {at}\n    A: {a}\n    B: {b}".format_map(example)))
        scope = "hand that both take" if notes else "hand"
        print("A and B differ." if differences else f"A and B score every {scope} alike.")
    raise typer.Exit(1 if differences else 0)


def _tables_in(folder: Path, say: Callable[[str], None]) -> Iterator[Table]:
    """The tables of a release, of every release in a folder, or of a plain folder."""
    # What is left of a release without its manifest must not pass for a plain folder.
    if any((folder / name).exists() for name in (MANIFEST_NAME, SUMS_NAME)):
        store, name = FolderStore(folder.resolve().parent), folder.resolve().name
        origin = store.place(name, MANIFEST_NAME)
        found = {name: Manifest.decode(store.read(name, MANIFEST_NAME), origin)}
    elif (folder / INDEX_NAME).exists():
        store = FolderStore(folder)
        found = {manifest.version: manifest for manifest in releases(store)}
        for version in store.announced():
            found[version] = read_manifest(store, version)
    else:
        yield from map(read_file, table_files(folder))
        return
    for name, manifest in found.items():
        yield from checked_tables(store, name, manifest)
        say(f"release {manifest.version}: the manifest, {SUMS_NAME} and the files agree")


def _read(path: Path) -> tuple[Table, int]:
    """The table, whichever it is, and its file's size."""
    if str(path) != "-":
        return read_file(path), os.path.getsize(path)
    with tempfile.TemporaryFile() as copy:
        copy.writelines(_table_from_input())
        size = copy.tell()
        return read_table(copy, "standard input"), size


def _table_from_input() -> Iterator[bytes]:
    """Its bytes, but no more of them than show that it is no table, or one past the limit."""
    with opened("-") as file:
        yield (start := file.read(_CHUNK_BYTES))
        if start.startswith(FRAME_MAGIC):
            chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
            yield from islice(chunks, MAX_FILE_BYTES // _CHUNK_BYTES)
