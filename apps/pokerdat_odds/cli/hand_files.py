"""Read hands from a file as they come: one a line, or from the columns of a sheet."""

import re
from collections.abc import Iterator, Sequence

from pokerdat import CardError, parse_cards
from pokerdat.cards import CARD_PATTERN
from pokerdat_io.sheets import (
    COMMENT,
    DECLARATION,
    MAX_ROW_CHARACTERS,
    Row,
    Sheet,
    SheetError,
    column_name,
    is_blank,
    wrong_width,
)
from pokerdat_io.text import AnyPath, TextLines, name_of
from pokerdat_odds.cards import count_cards

_CARD = re.compile(CARD_PATTERN)


def read_hands(
    path: AnyPath, columns: Sequence[str] = (), jokers: int = 0
) -> Iterator[tuple[str, str]]:
    """Yield each hand's place, for messages, and its text.

    Columns are names in the header or, if there is no header, numbers from 1. Several are joined.
    """
    lines = iter(TextLines(path, MAX_ROW_CHARACTERS))
    if columns:
        return hands_in_sheet(lines, columns, name_of(path), jokers)
    return _hand_a_line(lines, name_of(path))


def _hand_a_line(lines: Iterator[tuple[int, str]], origin: str) -> Iterator[tuple[str, str]]:
    for number, line in lines:
        # Word processors and web pages end lines in still other ways.
        for text in line.splitlines():
            if COMMENT.match(text) or is_blank(text) or DECLARATION.fullmatch(text):
                continue
            hand = Row(number, [text.strip()]).value(0)
            if hand.count('"') % 2:
                cause = (
                    "a quote is not closed on this line. If a cell has several lines, give --column"
                )
                raise SheetError(origin, number, cause)
            yield f"{origin}, line {number}", hand


def hands_in_sheet(
    lines: Iterator[tuple[int, str]], columns: Sequence[str], origin: str, jokers: int = 0
) -> Iterator[tuple[str, str]]:
    numbers = [int(column) for column in columns if column.strip().isdecimal()]
    if 0 in numbers:
        raise ValueError("columns are numbered from 1")
    if 0 < len(numbers) < len(columns):
        raise ValueError("give the columns all by name, or all by number if there is no header")
    if numbers:
        used = [number - 1 for number in numbers]
        sheet = _without_header(lines, origin, used, jokers)
    else:
        sheet, used = _under_header(lines, origin, columns)
    for row in sheet.rows(used):
        values = [row.value(column) for column in used]
        if any(values) and not all(values):
            sheet.warn(row, "has an empty cell among its cards")
        beside = "".join(row.cells[used[0] + 1 :][:1])
        if len(used) == 1 and _CARD.fullmatch(values[0]) and _CARD.fullmatch(beside):
            sheet.warn(row, "has one more card in the next column; to join it, repeat --column")
        yield f"{origin}, line {row.line}", " ".join(values).strip()


def _is_cards(cell: str) -> bool:
    return count_cards(cell) > 0


def _under_header(
    lines: Iterator[tuple[int, str]], origin: str, columns: Sequence[str]
) -> tuple[Sheet, list[int]]:
    wanted = list(map(column_name, columns))
    sheet = Sheet(
        lines, origin, _is_cards, as_header=lambda row: set(wanted) <= set(map(column_name, row))
    )
    header = sheet.header or max(sheet.titles[:10], key=lambda row: len(row.cells), default=None)
    if header is None:
        return sheet, []
    names = list(map(column_name, header.cells))
    for column, name in zip(columns, wanted, strict=True):
        if names.count(name) != 1:
            cause = f"no single column is named {column!r}; it has {', '.join(header.cells)[:200]}"
            raise sheet.error(header.line, cause)
    return sheet, list(map(names.index, wanted))


def _without_header(
    lines: Iterator[tuple[int, str]], origin: str, used: list[int], jokers: int
) -> Sheet:
    def hand_in(cells: list[str]) -> str:
        return " ".join(Row(0, cells).value(column) for column in used)

    def fit(cells: list[str]) -> int:
        """The delimiter that keeps a hand whole fits best. A hand with a slip in it fits too."""
        hand = hand_in(cells) if len(cells) > max(used) else ""
        return 2 * count_cards(hand, jokers) or bool(_CARD.match(hand))

    sheet = Sheet(lines, origin, _is_cards, as_first_row=fit)
    for line, cells in sheet.titles:
        # A title is one cell above several columns. Any other row was meant to hold a hand.
        if sheet.first and len(sheet.first.cells) > 1 and sum(map(bool, cells)) == 1:
            continue
        if len(cells) <= max(used):
            raise sheet.error(line, wrong_width(len(cells), max(used) + 1))
        try:
            parse_cards(hand_in(cells), jokers=jokers)
        except CardError as error:
            raise sheet.error(
                line, f"{error}. If this is a header, give --column by name"
            ) from None
        raise sheet.error(line, "the hand is empty")
    sheet.warn_of_titles()
    return sheet
