"""The commands that examine a table file."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from pokerdat import Table
from pokerdat.container import FRAME_MAGIC, MAX_FILE_BYTES, read_table
from pokerdat.errors import table_fault
from pokerdat.sources import read_file
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.recipes import RECIPES
from pokerdat_gen.verify import verify as verify_table

from .building import LockPath
from .display import AsJson, print_columns, print_summary, progress_bar, summarise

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
    path: TablePath,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Check every hand and every transition.")
    ] = False,
    lock: LockPath = None,
    as_json: AsJson = False,
) -> None:
    """Check a file's checksums, and its scores against the rules."""
    started = time.perf_counter()
    table, _ = _read(path)
    info, pins = table.info, Lock.read(lock)
    rules = RECIPES[info.name].rules if info.name in RECIPES else None
    if exhaustive and rules is None:
        cause = f"the rules of {info.name!r} are unknown, so its hands cannot be checked"
        raise table_fault(table.origin, cause, "Leave out --exhaustive to check the rest")

    passed = []

    def report(line: str) -> None:
        passed.append(line)
        if not as_json:
            print(f"ok  {line}", flush=True)

    with progress_bar() as progress:
        for line in verify_table(table, rules, exhaustive=exhaustive, progress=progress):
            report(line)

    # Last, because a wrong hand says more than a wrong digest.
    unchecked = [] if rules else [f"scores: the rules of {info.name!r} are unknown"]
    pin = pins.entries.get(info.name)
    if pin is None or pin["version"] != str(info.table_version):
        unchecked.append(f"digest: {pins.path} does not pin this table version")
    elif pin["digest"] != info.digest:
        cause = f"its digest is {info.digest}, but {pins.path} pins {pin['digest']}"
        raise table_fault(table.origin, cause)
    else:
        report(f"digest: pinned in {pins.path}")

    seconds = time.perf_counter() - started
    if as_json:
        result = {"path": table.origin, "name": info.name, "digest": info.digest, "ok": True}
        outcome = {"passed": passed, "unchecked": unchecked, "seconds": seconds}
        print(json.dumps(result | outcome, indent=2))
        return
    for line in unchecked:
        print(f"not checked  {line}")
    print(f"{table.origin}: verified in {seconds:.1f} s")


def _read(path: Path) -> tuple[Table, int]:
    """The table, whichever it is, and its file's size."""
    if str(path) != "-":
        return read_file(path), os.path.getsize(path)
    with tempfile.TemporaryFile() as copy:
        chunk = sys.stdin.buffer.read(1 << 20)
        copy.write(chunk)
        is_table = chunk.startswith(FRAME_MAGIC)
        while is_table and copy.tell() <= MAX_FILE_BYTES and (chunk := sys.stdin.buffer.read1()):  # type: ignore[union-attr]
            copy.write(chunk)
        size = copy.tell()
        return read_table(copy, "standard input"), size
