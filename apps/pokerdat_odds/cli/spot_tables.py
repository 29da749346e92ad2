"""What `pokerodds equity --file` prints: each row as it came, and then its figures."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pokerdat_io.text import keep_line_ends, printable
from pokerdat_odds.equities import Equity, equity
from pokerdat_odds.games import Judge
from pokerdat_odds.reading.sheets import plain_name
from pokerdat_odds.reading.spot_files import Header, SpotFile, SpotRow

_FIGURES = ("equity", "win", "tie")
_HOW_FOUND = ("deals", "stderr", "seed")
# Spreadsheets take the full-width signs as they take the plain ones.
_FORMULA = re.compile(r"\s*[-+=@\uff0b\uff0d\uff1d\uff20]")
_NUMBER = re.compile(r"[-+][.,]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?")


def print_spots(
    path: Path,
    columns: Sequence[str],
    *,
    board: str,
    dead: str,
    game: str | Judge,
    options: dict[str, Any],
    as_json: bool,
) -> None:
    """The board, the dead cards and the game serve where the file has no column for them."""
    spots = SpotFile(path, columns)
    header = spots.header
    for name, is_twice in [
        ("board", board and header.has_board),
        ("dead", dead and "dead" in header.places),
        ("game", game != "holdem" and "game" in header.places),
    ]:
        if is_twice:
            raise ValueError(f"the file has a column for the {name}, so give no option for it")

    write = _json_writer(header) if as_json else _csv_writer(header)
    # Whoever writes to a pipe may be waiting for each answer.
    is_awaited, count = not path.is_file(), 0
    for spot in spots:
        try:
            players = list(spot.players.values())
            result = equity(
                players, spot.board or board, spot.dead or dead, spot.game or game, **options
            )
        except ValueError as error:
            raise ValueError(f"{spot.place}: {error}") from None
        write(spot, result)
        count += 1
        if is_awaited:
            sys.stdout.flush()
    if not count:
        print("The input holds no spots.", file=sys.stderr)


def as_text(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run."""
    is_formula = _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return printable(f"'{cell}" if is_formula else cell)


def _csv_writer(header: Header) -> Callable[[SpotRow, Equity], None]:
    seats = range(1, len(header.players) + 1)
    added = [f"{figure}{seat}" for figure in _FIGURES for seat in seats] + list(_HOW_FOUND)
    for cell in header.cells:
        if plain_name(cell) in added:
            raise ValueError(f"the results need the name of the column {cell!r}: rename that")
    keep_line_ends()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*map(as_text, header.cells), *added])

    def figures(spot: SpotRow, result: Equity) -> Iterator[str]:
        for figure in _FIGURES:
            by_seat = dict(zip(spot.players, getattr(result, figure), strict=True))
            yield from (f"{by_seat[seat]:.8f}" if seat in by_seat else "" for seat in seats)

    def write(spot: SpotRow, result: Equity) -> None:
        how = [result.deals, f"{max(result.stderr):.3g}", result.seed]
        writer.writerow([*map(as_text, spot.cells), *figures(spot, result), *how])

    return write


def _json_writer(header: Header) -> Callable[[SpotRow, Equity], None]:
    # An object cannot have one name twice, nor is an empty one of use.
    names = [
        cell if cell and header.cells.count(cell) == 1 else f"{cell}#{place}"
        for place, cell in enumerate(header.cells, start=1)
    ]

    def write(spot: SpotRow, result: Equity) -> None:
        players = [
            {"seat": seat, "hand": hand}
            | {key: getattr(result, key)[place] for key in (*_FIGURES, "stderr")}
            for place, (seat, hand) in enumerate(spot.players.items())
        ]
        record = {"line": spot.line, "cells": dict(zip(names, spot.cells, strict=True))}
        how = {"exact": result.exact, "deals": result.deals, "seed": result.seed}
        print(json.dumps(record | how | {"players": players}))

    return write
