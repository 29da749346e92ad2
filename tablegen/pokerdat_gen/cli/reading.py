"""The commands that examine a table file."""

import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, cast

import typer

from pokerdat import Table, tablefile
from pokerdat_io.options import AsJson
from pokerdat_io.text import opened, printable

from .display import print_changes, print_columns, print_summary, progress_bar, summarise
from .options import LockPath, ProjectPath, RulesFiles, ValuesFiles, recipes_in, settings_for

TablePath = Annotated[Path, typer.Argument(help="A table file, or - for standard input.")]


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
        Path | None,
        typer.Argument(
            help="A table file, a folder of tables or releases, or - for stdin.",
            show_default="the project's out",
        ),
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Check every hand and every transition.")
    ] = False,
    rules: RulesFiles = None,
    values: ValuesFiles = None,
    lock: LockPath = None,
    project: ProjectPath = None,
    as_json: AsJson = False,
) -> None:
    """Check checksums, and scores against the rules."""
    from pokerdat_gen.project.checking import Checker

    def say(line: str) -> None:
        if not as_json:
            print(printable(line), flush=True)

    settings, results = settings_for(project, lock), []
    path = path or settings.out
    with progress_bar() as progress:
        given = recipes_in(settings, rules, values)
        checker = Checker(
            settings, given, exhaustive, progress=progress, on_pass=lambda line: say(f"ok  {line}")
        )
        for table, file_bytes in _tables_in(path, say) if path.is_dir() else [_read(path)]:
            started = time.perf_counter()
            report = checker.check(table, file_bytes)
            seconds = time.perf_counter() - started
            for line in report.unchecked:
                say(f"not checked  {line}")
            say(f"{table.origin}: verified in {seconds:.1f} s")
            identity = {"path": table.origin, "name": table.info.name, "digest": table.info.digest}
            results.append({**identity, "ok": True, **report._asdict(), "seconds": seconds})
    checker.require_all_used(path)
    if as_json:
        folder = {"path": str(path), "ok": True, "tables": results}
        print(json.dumps(folder if path.is_dir() else results[0], indent=2))


def diff(a: TablePath, b: TablePath, as_json: AsJson = False) -> None:
    """Say whether two files score every hand alike. Exits 0 if so, 1 if not, 2 on a fault."""
    from pokerdat_gen.diff import changed_sections, compare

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


def _tables_in(folder: Path, say: Callable[[str], None]) -> Iterator[tuple[Table, int]]:
    """The tables of a release, of every release in a folder, or of a plain folder."""
    from pokerdat_gen.release.publish import table_files
    from pokerdat_gen.release.reading import checked_tables, releases_in

    found = releases_in(folder)
    if found is None:
        yield from map(_read, table_files(folder))
        return
    for store, name, manifest in found:
        yield from checked_tables(store, name, manifest)
        say(f"release {manifest.version}: the manifest, SHA256SUMS and the files agree")


def _read(path: Path) -> tuple[Table, int]:
    """The table, whichever it is, and its file's size."""
    if str(path) != "-":
        return tablefile.read(path), os.path.getsize(path)
    with opened("-") as file:
        piped = _Piped(file)
        return tablefile.read(cast(BinaryIO, piped)), piped.count


class _Piped:
    """Standard input, by the name that messages give it, and with a count of what is read."""

    name = "standard input"

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.count = file, 0

    def read(self, most: int) -> bytes:
        chunk = self._file.read(most)
        self.count += len(chunk)
        return chunk
