"""Read a range from a spreadsheet: a column of hands and a column of weights."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pokerdat_odds.games import Game
from pokerdat_odds.sheets import SEPARATORS, Row, SheetError, cells_of, declared_separator, rows_of

from .errors import Fault, RangeError, two_readings
from .labels import refuse_label_as_weight
from .lists import Item, read_items, starts_with_an_entry
from .numbers import DIGIT_HAND, GAP, NUMBER, read_weight

_FIGURE = re.compile(rf"(?P<number>[0-9]{{1,3}},[0-9]{{1,40}}|{NUMBER})(?P<percent>{GAP}%)?", re.I)
_SPACED_CELLS = re.compile(r"(?<![\s,;])\s+(?![\s%])")
_WORD = re.compile(r"[^\W\d_]{2}")
# Ranks, suits and the like, of which a mistyped hand is made.
_HAND_LETTERS = re.compile("[0-9akqjtcdhsox]*", re.IGNORECASE)

_HAND_NAMES = re.compile(r"(?:starting |hole )?(?:hands?|combos?|range|cards|holdings?)")
_WEIGHT_NAMES = re.compile(r"weight|freq|prob|percent|pct|share|%")
_PERCENT_NAMES = re.compile(r"percent|pct|%")
_OTHER_NAMES = re.compile(r"\b(?:ev|eq|eqr|equity|win|wins|combos|count|rank|id|no|index|bb)\b")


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


def find_columns(text: str) -> Columns | None:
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
    if all(_FIGURE.fullmatch(row.text.strip()) for row in rows):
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
        if columns := _as_columns(table):
            return columns
    return None


def read_columns(columns: Columns, game: Game) -> Iterator[Item]:
    are_percentages = _are_percentages(columns)
    for at, hands, weight in columns.rows:
        figure = _FIGURE.fullmatch(weight)
        if not figure:
            found = f"the weight {weight[:20]!r}" if weight else "no weight"
            raise Fault(at, f"this row has {found}; give a number such as 0, 0.5 or 100%")
        try:
            number = figure["number"].replace(",", ".")
            value = read_weight(number, bool(figure["percent"]) or are_percentages)
            items = read_items(hands, 0, len(hands), game)
        except RangeError as error:
            raise Fault(at, str(error)) from None
        except Fault as fault:
            raise Fault(at, fault.cause) from None
        if not items or any(item.weight is not None for item in items):
            raise Fault(at, "this row needs hands, with no weights but the one in its column")
        if figure["percent"] and len(items) > 1:
            refuse_label_as_weight(at, number, items, game)
        yield from (item._replace(weight=value) for item in items)


def is_hands_heading(text: str) -> bool:
    return _HAND_NAMES.fullmatch(text.strip().strip('"').casefold()) is not None


def _split_at_spaces(row: Row) -> list[str]:
    return _SPACED_CELLS.split(row.text.strip())


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_words(cells: list[str]) -> bool:
    """Whether a row is a title or a header, and cannot be hands with a slip in them."""
    words = " ".join(cells).split()
    if not words or starts_with_an_entry(" ".join(words)):
        return False
    if any(_FIGURE.fullmatch(cell) for cell in cells[1:]):
        return False
    first = re.split(r"[\W_]+", words[0].lstrip("[({\"'"))[0]
    return any(map(_WORD.search, words)) and not (first and _HAND_LETTERS.fullmatch(first))


def _as_columns(table: list[tuple[int, list[str]]]) -> Columns | None:
    above = next((n for n, (_, cells) in enumerate(table) if not _is_words(cells)), len(table))
    data = table[above:]
    if not data or any(":" in cell for _, cells in data for cell in cells[:1]):
        return None
    if not any(_FIGURE.fullmatch(cell) for _, cells in data for cell in cells):
        return None
    header_at, header = table[above - 1] if above else (0, [])
    # A column that is empty all the way down is a margin or a gap.
    rows = [header] if sum(map(bool, header)) > 1 else []
    rows += [cells for _, cells in data]
    used = {place for cells in rows for place, cell in enumerate(cells) if cell}
    header = _only(used, header)
    data = [(at, _only(used, cells)) for at, cells in data]
    if len(header) > 1 and any(len(cells) > 1 for _, cells in data):
        return _under_header(header_at, header, data)
    return _without_header(data)


def _only(places: set[int], cells: list[str]) -> list[str]:
    return [cell for place, cell in enumerate(cells) if place in places]


def _under_header(at: int, header: list[str], data: list[tuple[int, list[str]]]) -> Columns | None:
    names = [name.casefold() for name in header]
    first_row = data[0][1]
    named = [n for n, name in enumerate(names) if _HAND_NAMES.fullmatch(name)]
    holding = [n for n, cell in enumerate(first_row) if not _FIGURE.fullmatch(cell)]
    hands = min([n for n in named if n in holding] or named or holding, default=0)
    weights = [n for n in range(len(names)) if n != hands and not _OTHER_NAMES.search(names[n])]
    if len(names) > 2:
        weights = [n for n in weights if _WEIGHT_NAMES.search(names[n])]
    if len(weights) != 1:
        if not named:
            return None
        raise Fault(at, "no one column holds the weights; name that column 'weight'")
    rows = []
    for start, cells in data:
        if len(cells) > len(names):
            raise Fault(start, f"this row has {len(cells)} columns, but the header {len(names)}")
        padded = cells + [""] * (len(names) - len(cells))
        rows.append(Cells(start, padded[hands], padded[weights[0]]))
    return Columns(rows, names[weights[0]])


def _without_header(data: list[tuple[int, list[str]]]) -> Columns | None:
    width = max(len(cells) for _, cells in data)
    as_written = [Cells(at, cells[0], "".join(cells[1:2])) for at, cells in data]
    if width > 2 and len(data) > 1 and all(map(_has_a_plain_weight, as_written)):
        raise Fault(data[0][0], "more than two columns need a header, such as hand,weight,note")
    if width != 2:
        return None
    if _are_hands_and_weights(as_written):
        return None if _is_a_wrapped_list(as_written) else Columns(as_written, None)
    swapped = [Cells(at, weight, hands) for at, hands, weight in as_written]
    is_all_hands = all(DIGIT_HAND.fullmatch(row.weight) or not row.hands for row in swapped)
    is_one_line = len(swapped) == 1
    if not is_all_hands and not is_one_line and _are_hands_and_weights(swapped):
        return Columns(swapped, None)
    return None


def _has_a_plain_weight(row: Cells) -> bool:
    is_figure = _FIGURE.fullmatch(row.weight) and not DIGIT_HAND.fullmatch(row.weight)
    return bool(is_figure) and _are_hands_and_weights([row])


def _are_hands_and_weights(rows: list[Cells]) -> bool:
    """A row with a slip in its hands, or with no weight, is left to raise its own error."""
    full = [row for row in rows if row.hands and row.weight]
    for _, hands, weight in full:
        is_figure = _FIGURE.fullmatch(hands) and not DIGIT_HAND.fullmatch(hands)
        if is_figure or not _FIGURE.fullmatch(weight):
            return False
    return any(starts_with_an_entry(row.hands) for row in full)


def _is_a_wrapped_list(rows: list[Cells]) -> bool:
    """Numbers that are all hands, such as 99 and 88, suggest weights only in a full table."""
    full = [row for row in rows if row.weight]
    if not all(DIGIT_HAND.fullmatch(row.weight) for row in full):
        return False
    are_pairs = all(row.weight == row.weight[::-1] for row in full)
    has_gaps = len(full) < len(rows)
    return (are_pairs and has_gaps) or all(DIGIT_HAND.fullmatch(row.hands) for row in full)


def _are_percentages(columns: Columns) -> bool:
    """Whether the weights without a % sign run to 100 rather than to 1."""
    bare = [
        (float(figure["number"].replace(",", ".")), row)
        for row in columns.rows
        if (figure := _FIGURE.fullmatch(row.weight)) and not figure["percent"]
    ]
    large = [row for value, row in bare if value > 1]
    small = [row for value, row in bare if 0 < value <= 1]
    heading = columns.heading or ""
    if bool(small) and bool(large) != bool(_PERCENT_NAMES.search(heading)):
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
