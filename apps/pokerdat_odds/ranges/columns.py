"""Read a range from a spreadsheet: a column of hands and a column of weights."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from pokerdat_odds.reading.sheets import (
    SEPARATORS,
    Row,
    SheetError,
    cells_of,
    declared_separator,
    rows_of,
)

from .errors import Fault, RangeError, two_readings
from .headers import (
    Table,
    check_other_columns,
    check_titles,
    count_titles,
    find_header,
    hands_and_weights,
    is_hands_heading,
)
from .lists import Written
from .notation import Notation
from .numbers import DIGIT_HAND, FIGURE, read_weight

_PERCENT_NAMES = re.compile("percent|pct|%")
_FIRST_LINE = re.compile(r"\s*+(.*)\n")
_SPACED_CELLS = re.compile(r"(?<![\s,;])\s+(?![\s%])")

_Written = TypeVar("_Written", bound=Written)


class Cells(NamedTuple):
    """A row of the two columns."""

    at: int
    """Where it starts in the whole text."""
    hands: str
    weight: str


class Columns(NamedTuple):
    rows: list[Cells]
    heading: str | None
    """Of the weights; None if there is no header."""


def find_columns(text: str, notation: Notation) -> Columns | None:
    """None if the text has another shape."""
    if "\t" not in text and "\n" not in text.strip():
        return None
    lines = text.split("\n")
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    try:
        rows = list(rows_of(enumerate(lines)))
    except SheetError:
        return None
    declared = declared_separator(rows[0].text) if rows else None
    if declared:
        del rows[0]
    # `22,5%` may be one number, as the reader of lists will say.
    if all(FIGURE.fullmatch(row.text.strip()) for row in rows):
        return None

    splitters: list[Callable[[Row], list[str]]] = [
        partial(cells_of, separator=separator)
        for separator in declared or SEPARATORS
        if any(separator in row.text for row in rows)
    ]
    for split in [*splitters, _split_at_spaces]:
        try:
            table = [(starts[row.line], _trimmed(split(row))) for row in rows]
        except SheetError:
            continue
        if columns := _as_columns(table, notation):
            return columns
    return None


def weighed_rows(columns: Columns) -> Iterator[tuple[Cells, float]]:
    are_percentages = _are_percentages(columns)
    for row in columns.rows:
        figure = FIGURE.fullmatch(row.weight)
        if not figure:
            found = f"the weight {row.weight[:20]!r}" if row.weight else "no weight"
            cause = f"this row has {found}; give a number such as 0, 0.5 or 100%"
            if columns.heading is None and not row.weight:
                cause += ". If the text is one list, write it on one line"
            raise Fault(row.at, cause)
        number = figure["number"].replace(",", ".")
        try:
            weight = read_weight(number, bool(figure["percent"]) or are_percentages)
        except RangeError as error:
            raise Fault(row.at, str(error)) from None
        yield row, weight


def entries_in(row: Cells, read: Callable[[str], list[_Written]]) -> list[_Written]:
    try:
        entries = read(row.hands)
    except Fault as fault:
        raise Fault(row.at, fault.cause) from None
    if not entries or any(entry.weight is not None for entry in entries):
        raise Fault(row.at, "this row needs hands, with no weights but the one in its column")
    return entries


def _split_at_spaces(row: Row) -> list[str]:
    return _SPACED_CELLS.split(row.text.strip())


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _as_columns(table: Table, notation: Notation) -> Columns | None:
    all_cells = [cells for _, cells in table]
    header_row = find_header(all_cells, notation)
    has_header = header_row is not None
    title_rows = count_titles(all_cells, notation) if header_row is None else header_row
    titles = table[:title_rows]
    data = table[len(titles) + has_header :]
    figures = (notation.is_figure(cell) for _, cells in data for cell in cells)
    if not has_header and not any(figures):
        return None
    if any(":" in cells[0] for _, cells in data if cells):
        return None

    # A column that is empty all the way down is a margin or a gap.
    rows = table[len(titles) :]
    used = {place for _, cells in rows for place, cell in enumerate(cells) if cell}
    rows = [(at, _only(used, cells)) for at, cells in rows]
    columns = _under_header(rows) if has_header else _without_header(rows, notation)
    if columns is not None:
        check_titles(titles, has_header, notation)
    return columns


def _only(places: set[int], cells: list[str]) -> list[str]:
    return [cell for place, cell in enumerate(cells) if place in places]


def _under_header(table: Table) -> Columns:
    (at, header), *data = table
    hands, weights = hands_and_weights(at, header)
    check_other_columns(at, header, [cells for _, cells in data], (hands, weights))
    rows, seen = [], set[str]()
    for start, cells in data:
        if len(cells) > len(header):
            raise Fault(start, f"this row has {len(cells)} columns, but the header {len(header)}")
        row = Cells(start, *("".join(cells[place : place + 1]) for place in (hands, weights)))
        if len(header) > 2 and row.hands.casefold() in seen:
            raise Fault(start, "these hands have another row above; keep the rows of one range")
        seen.add(row.hands.casefold())
        rows.append(row)
    return Columns(rows, header[weights].casefold())


def _without_header(data: Table, notation: Notation) -> Columns | None:
    width = max(len(cells) for _, cells in data)
    as_written = [Cells(at, cells[0], "".join(cells[1:2])) for at, cells in data]
    have_weights = (_has_a_plain_weight(row, notation) for row in as_written)
    if width > 2 and len(data) > 1 and all(have_weights):
        raise Fault(data[0][0], "more than two columns need a header, such as hand,weight,note")
    if width != 2:
        return None
    if _are_hands_and_weights(as_written, notation):
        return None if _is_a_wrapped_list(as_written, notation) else Columns(as_written, None)
    swapped = [Cells(at, weight, hands) for at, hands, weight in as_written]
    is_all_hands = all(notation.is_also_a_hand(row.weight) or not row.hands for row in swapped)
    is_one_line = len(swapped) == 1
    if not is_all_hands and not is_one_line and _are_hands_and_weights(swapped, notation):
        return Columns(swapped, None)
    return None


def _has_a_plain_weight(row: Cells, notation: Notation) -> bool:
    is_figure = notation.is_figure(row.weight) and not notation.is_also_a_hand(row.weight)
    return bool(is_figure) and _are_hands_and_weights([row], notation)


def _are_hands_and_weights(rows: list[Cells], notation: Notation) -> bool:
    """A row with a slip in its hands, or with no weight, is left to raise its own error."""
    full = [row for row in rows if row.hands and row.weight]
    for _, hands, weight in full:
        is_figure = notation.is_figure(hands) and not notation.is_also_a_hand(hands)
        # In `AKs 0,5` the comma parts no cells.
        if is_figure or hands.endswith((" 0", " 1")) or not notation.is_figure(weight):
            return False
    return any(notation.starts_with_an_entry(row.hands) for row in full)


def _is_a_wrapped_list(rows: list[Cells], notation: Notation) -> bool:
    """Pairs such as 99 and 88 suggest weights only beside other hands, and in every row."""
    full = [row for row in rows if row.weight]
    if not all(notation.is_also_a_hand(row.weight) for row in full):
        return False
    are_pairs = all(row.weight == row.weight[::-1] for row in full)
    has_gaps = len(full) < len(rows)
    return are_pairs and (has_gaps or all(notation.is_also_a_hand(row.hands) for row in full))


def _are_percentages(columns: Columns) -> bool:
    """Whether the weights without a % sign run to 100 rather than to 1."""
    bare = [
        (float(figure["number"].replace(",", ".")), row)
        for row in columns.rows
        if (figure := FIGURE.fullmatch(row.weight)) and not figure["percent"]
    ]
    large = [row for value, row in bare if value > 1]
    small = [row for value, row in bare if 0 < value <= 1]
    says_percent = _PERCENT_NAMES.search(columns.heading or "") is not None
    # Small numbers are plain if both the header and their neighbours say percent, or neither does.
    if small and says_percent != bool(large):
        row = small[0]
        fraction = "a fraction of 1", f"{100 * float(row.weight.replace(',', '.')):g}%"
        raise two_readings(row.at, fraction, ("a percentage", f"{row.weight}%"))
    if large and columns.heading is None and max(value for value, _ in bare) != 100:
        at, hands, number = large[0]
        other = "a hand" if DIGIT_HAND.fullmatch(number) else "a count"
        weight = f"the weight of {hands}", f"{number}%, or a header such as hand,weight"
        way = f"{number}:1" if other == "a hand" else "the hands without it"
        raise two_readings(at, weight, (other, way))
    return bool(large)


def start_of_list(text: str) -> int:
    """Past the lines that a spreadsheet puts above a single column of hands."""
    start = 0
    for is_above in (declared_separator, is_hands_heading):
        if (line := _FIRST_LINE.match(text, start)) and is_above(line[1]):
            start = line.end()
    return start
