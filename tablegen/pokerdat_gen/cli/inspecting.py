"""The command that describes a table file."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, BinaryIO, cast

import typer

from pokerdat import Table, tablefile
from pokerdat_io.options import AsJson
from pokerdat_io.text import opened, printable

from .bucket_display import has_buckets, plot_buckets, print_buckets, summarise_buckets
from .display import print_columns, print_summary, progress_bar, summarise

TablePath = Annotated[Path, typer.Argument(help="A table file, or - for standard input.")]


def inspect(
    file: TablePath,
    counts: Annotated[
        bool, typer.Option("--counts", help="Count the hands of each score or category.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the centres of buckets, as a .png, .svg or .pdf.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Describe a table file. It shows versions, digest, state counts and sections, and any buckets.

    \b
    Examples:
      tablegen inspect artifacts/poker.dat
      tablegen inspect artifacts/poker.dat --counts
      tablegen inspect artifacts/buckets-turn.dat --plot centres.png
    """
    table, file_bytes = read_table(file)
    summary = summarise(table, file_bytes)
    if has_buckets(table):
        summary |= summarise_buckets(table)
    if counts:
        from pokerdat_gen.counts import count_hands

        with progress_bar() as progress:
            summary |= count_hands(table, progress)
    if plot:
        plot_buckets(table, plot)
    if as_json:
        print(json.dumps(summary, indent=2))
        return
    print_summary(summary)
    rows = [
        [s["name"], s["type"], "x".join(map(str, s["shape"])), s["raw_bytes"], s["packed_bytes"]]
        for s in summary["sections"]
    ]
    print_columns(["section", "type", "shape", "raw", "packed"], rows)
    if "buckets" in summary:
        print_buckets(summary)
    if counts:
        _print_counts(summary)


def _print_counts(summary: dict[str, Any]) -> None:
    if "without_value" not in summary:
        by_size = summary["counts_by_size"]
        names = dict.fromkeys(name for size in reversed(by_size) for name in by_size[size])
        rows = [
            [printable(name), *(one.get(name, 0) for one in by_size.values())] for name in names
        ]
        rows.append(["all", *(sum(one.values()) for one in by_size.values())])
        print_columns(["hands by cards", *by_size], rows)
        if "mean" in summary:
            _print_shares("points", summary["counts_by_points"])
            print()
            for size, mean in summary["mean_by_size"].items():
                print(f"hands of {size} cards have a mean of {mean:.6g} points")
        return
    _print_shares("score", summary["counts"])
    total = sum(summary["counts"].values())
    print(f"\n{total:,} hands, with a mean of {summary['mean']:.6g}")
    if summary["without_value"]:
        print(f"{summary['without_value']:,} more have no value")


def _print_shares(heading: str, counts: dict[int, int]) -> None:
    total = sum(counts.values())
    rows = [[str(number), hands, f"{hands / total:.4%}"] for number, hands in counts.items()]
    print_columns([heading, "hands", "share"], rows)


def read_table(path: Path) -> tuple[Table, int]:
    """The table, whichever it is, and its file's size."""
    if str(path) != "-":
        return tablefile.scan(path), os.path.getsize(path)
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
