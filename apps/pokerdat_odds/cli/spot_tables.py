"""What `pokerodds equity --file` prints: each row as it came, and then its figures."""

import csv
import json
import operator
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pokerdat_io.sheets import MAX_ROW_CHARACTERS, column_name
from pokerdat_io.text import TextLines, Unreadable, keep_line_ends, print_byte_order_mark, printable
from pokerdat_odds.equities import Equity, equity
from pokerdat_odds.equities.parsing import with_seat_names
from pokerdat_odds.games import AnyEvaluator, find_game
from pokerdat_odds.games.payouts import uncalled

from .all_in import board_at, check_units
from .shared import advice_as_options
from .spot_files import BadRow, Columns, SpotFile, SpotRow

_FIGURES = ("equity", "win", "tie")
_CHIP_FIGURES = ("expected_chips", "expected_gain")
_HOW_FOUND = ("deals", "stderr", "seed")
# Spreadsheets take the full-width signs as they take the plain ones.
_FORMULA = re.compile(r"\s*[-+=@\uff0b\uff0d\uff1d\uff20]")
_NUMBER = re.compile(r"[-+][.,]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?")
# The mark in 1,000 or 1.000 may group thousands, so three digits after it show nothing.
_DECIMAL = re.compile(
    r"[-+(]?(?:[€$£¥] ?)?[-+]?"
    r"(?:0[.,]|[0-9]+(?:(?P<group>[.,\s])[0-9]{3})*(?!(?P=group))[.,](?![0-9]{3}(?![0-9])))[0-9]+"
    r"\s?(?:[%€$£¥]|bb|BB)?\)?"
)
_ROWS_FOR_DECIMAL_MARK = 1000


class Answer(NamedTuple):
    spot: SpotRow
    result: Equity
    chips: dict[str, list[float]]
    """Each of _CHIP_FIGURES by seat, if the file says what was put in."""


_Row = SpotRow | BadRow
Writer = Callable[[Answer | BadRow], None]


def print_spots(
    path: Path,
    columns: Columns,
    *,
    board: str,
    dead: str,
    game: str | AnyEvaluator | None,
    options: dict[str, Any],
    as_json: bool,
    keep_going: bool,
) -> None:
    """The board, the dead cards and the game serve where the file has no column for them."""
    spots = SpotFile(path, columns)
    for name, is_twice in [
        ("board", board and spots.board_columns),
        ("dead", dead and "dead" in spots.parts),
        ("game", game not in (None, "holdem") and "game" in spots.parts),
    ]:
        if is_twice:
            raise ValueError(f"the file has a column for the {name}, so give no option for it")
    spots.check_titles(board, dead, has_game=game is not None)
    game = "holdem" if game is None else game

    # Whoever writes to a pipe may be waiting for each answer.
    is_awaited, count, bad_rows = not path.is_file(), 0, 0
    first, rows = _read_ahead(iter(spots), 1 if is_awaited else _ROWS_FOR_DECIMAL_MARK)
    if first and isinstance(first[0], BadRow) and not keep_going:
        raise spots.sheet.error(first[0].line, first[0].cause)
    write = _json_writer(spots) if as_json else _csv_writer(path, spots, first, keep_going)
    for row in rows:
        found = row if isinstance(row, BadRow) else _answer(spots, row, board, dead, game, options)
        if isinstance(found, BadRow) and not keep_going:
            raise spots.sheet.error(found.line, found.cause)
        write(found)
        count, bad_rows = count + 1, bad_rows + isinstance(found, BadRow)
        if is_awaited:
            sys.stdout.flush()
    if not count:
        print("The input holds no spots.", file=sys.stderr)
    if bad_rows:
        raise ValueError(f"{bad_rows:,} of {count:,} rows failed, and each has its error")


def _answer(
    spots: SpotFile,
    spot: SpotRow,
    board: str,
    dead: str,
    game: str | AnyEvaluator,
    options: dict[str, Any],
) -> Answer | BadRow:
    hands, live = list(spot.players.values()), [seat - 1 for seat in spot.players]
    board, dead, game = spot.board or board, spot.dead or dead, spot.game or game
    try:
        if spot.street is not None:
            if isinstance(game, str) and not find_game(game).board_size:
                raise ValueError(f"{game} has no board to cut: give each hand as it stood")
            board = board_at(spot.street, board, [*hands, dead], getattr(game, "jokers", 0))
        if put_in := _put_in(spots, spot):
            if len(live) == 1:
                raise ValueError("only one hand is shown, so this is not an all-in")
            folded = [amount for seat, amount in enumerate(put_in) if seat not in live]
            options = options | {"committed": [put_in[seat] for seat in live], "folded": folded}
    except ValueError as error:
        return BadRow(spot.line, spot.cells, str(error))
    try:
        with advice_as_options():
            result = equity(hands, board, dead, game, **options)
            expected = result.chips
    except ValueError as error:
        names = [f"player {seat}" for seat in spot.players]
        return BadRow(spot.line, spot.cells, with_seat_names(str(error), names))
    if expected is None:
        return Answer(spot, result, {})
    back = uncalled(put_in, live)
    for seat, chips in zip(live, expected, strict=True):
        back[seat] = chips
    gains = list(map(operator.sub, back, put_in))
    return Answer(spot, result, dict(zip(_CHIP_FIGURES, [back, gains], strict=True)))


def _put_in(spots: SpotFile, spot: SpotRow) -> list[float]:
    """A seat with chips and no hand has folded. One with neither is empty."""
    check_units(spot.committed)
    amounts = []
    for seat, (column, cell) in enumerate(zip(spots.committed, spot.committed, strict=True), 1):
        try:
            is_empty = not cell and seat not in spot.players
            amounts.append(0.0 if is_empty else spots.chips.read(cell))
        except ValueError as error:
            raise ValueError(f"the column {spots.header.cells[column]!r}: {error}") from None
    return amounts


def _read_ahead(rows: Iterator[_Row], count: int) -> tuple[list[_Row], Iterator[_Row]]:
    """The first rows, and all of them. A bad one still raises only after those before it."""
    first: list[_Row] = []
    fault = None
    try:
        first.extend(islice(rows, count))
    except ValueError as error:
        if not first:
            raise
        fault = error

    def every_row() -> Iterator[_Row]:
        yield from first
        if fault:
            raise fault
        yield from rows

    return first, every_row()


def _decimal_mark(spots: SpotFile, rows: list[_Row]) -> str:
    """That of the file's own numbers. Spreadsheets write semicolons where the mark is a comma."""
    if spots.sheet.delimiter == ",":
        return "."
    for row in rows:
        for column, cell in enumerate(row.cells):
            if column not in spots.used and _DECIMAL.fullmatch(cell):
                return max(".,", key=cell.rfind)
    return "," if spots.sheet.delimiter == ";" else "."


def _needs_byte_order_mark(path: Path, spots: SpotFile) -> bool:
    """A file is searched to its end. Of a pipe, only the lines so far are known."""
    if spots.lines.needs_byte_order_mark or str(path) == "-" or not path.is_file():
        return spots.lines.needs_byte_order_mark
    lines = TextLines(path, MAX_ROW_CHARACTERS)
    with suppress(Unreadable):  # It is raised again, after the rows before it are answered.
        return any(lines.needs_byte_order_mark for _ in lines)
    return False


def as_text(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run."""
    is_formula = _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return printable(f"'{cell}" if is_formula else cell)


def _csv_writer(path: Path, spots: SpotFile, first_rows: list[_Row], keep_going: bool) -> Writer:
    mark = _decimal_mark(spots, first_rows)
    header, seats = spots.header, range(1, len(spots.players) + 1)
    by_seat = _FIGURES + _CHIP_FIGURES * bool(spots.committed)
    added = [f"{figure}{seat}" for figure in by_seat for seat in seats]
    added += [*_HOW_FOUND, *["error"] * keep_going]
    for cell in header.cells:
        if column_name(cell) in added:
            raise ValueError(f"the results need the name of the column {cell!r}: rename that")
    keep_line_ends()
    if not sys.stdout.isatty() and _needs_byte_order_mark(path, spots):
        print_byte_order_mark()
    if spots.sheet.is_declared:
        print(printable(f"sep={spots.sheet.delimiter}"))
    writer = csv.writer(sys.stdout, delimiter=spots.sheet.delimiter, lineterminator="\n")
    writer.writerow([*map(as_text, header.cells), *added])

    def figures(answer: Answer) -> Iterator[str]:
        for figure in _FIGURES:
            shares = dict(zip(answer.spot.players, getattr(answer.result, figure), strict=True))
            yield from (f"{shares[seat]:.8f}" if seat in shares else "" for seat in seats)
        yield from (f"{chips:z.6f}" for amounts in answer.chips.values() for chips in amounts)
        yield from (str(answer.result.deals), f"{max(answer.result.stderr):.3g}")

    def write(found: Answer | BadRow) -> None:
        if isinstance(found, BadRow):
            blanks = [""] * (len(added) - 1)
            cause = found.cause.partition("\n")[0]
            writer.writerow(map(as_text, [*_fitted(spots, found.cells), *blanks, cause]))
            return
        numbers = [number.replace(".", mark) for number in figures(found)]
        cells = map(as_text, found.spot.cells)
        writer.writerow([*cells, *numbers, found.result.seed, *[""] * keep_going])

    return write


def _fitted(spots: SpotFile, cells: list[str]) -> list[str]:
    """A row of any width under the header. The last cell takes those that are too many."""
    last = len(spots.header.cells) - 1
    return [*(cells + [""] * last)[:last], spots.sheet.delimiter.join(cells[last:])]


def _json_writer(spots: SpotFile) -> Writer:
    header = spots.header
    # An object cannot have one name twice, nor is an empty one of use.
    names = [
        cell if cell and header.cells.count(cell) == 1 else f"{cell}#{place}"
        for place, cell in enumerate(header.cells, start=1)
    ]

    def write(found: Answer | BadRow) -> None:
        if isinstance(found, BadRow):
            cells = dict(zip(names, _fitted(spots, found.cells), strict=True))
            print(json.dumps({"line": found.line, "cells": cells, "error": found.cause}))
            return
        spot, result, chips = found
        players = [
            {"seat": seat, "hand": hand}
            | {key: getattr(result, key)[place] for key in (*_FIGURES, "stderr")}
            for place, (seat, hand) in enumerate(spot.players.items())
        ]
        record = {"line": spot.line, "cells": dict(zip(names, spot.cells, strict=True))}
        how = {"exact": result.exact, "deals": result.deals, "seed": result.seed}
        print(json.dumps(record | how | {"players": players} | chips))

    return write
