"""Read hands from a file as they come: one a line, or from the columns of a table."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from pokerdat import CardError, parse_cards
from pokerdat_io.text import AnyPath, name_of, read_lines

from .sheets import (
    FAILED_FORMULA,
    SEPARATORS,
    Row,
    SheetError,
    cells_of,
    check_readable,
    declared_separator,
    is_blank,
    is_spaced_comment,
    plain_name,
    rows_of,
)

MAX_LINE_CHARACTERS = 10_000
MAX_TITLE_ROWS = 100

_COMMENT = re.compile(f"(?!{FAILED_FORMULA})#")
_WORD_THAT_STARTS_AS_A_CARD = re.compile(r"\b(?:10|[2-9tjqka])[cdhs♣♦♥♠♧♢♡♤]", re.IGNORECASE)
_JOKERS_AT_THE_START = re.compile(r"^(?:(?:x|jk|🃏)\W*)*", re.IGNORECASE)
# No line holds this, so it leaves a row as one cell.
_NO_SEPARATOR = "\x1f"


def read_hands(
    path: AnyPath, columns: Sequence[str] = (), jokers: int = 0
) -> Iterator[tuple[str, str]]:
    """Yield each hand's place, for messages, and its text.

    Columns are names in the header or, if there is no header, numbers from 1. Several are joined.
    """
    lines = read_lines(path, MAX_LINE_CHARACTERS)
    if columns:
        return hands_in_table(lines, columns, name_of(path), jokers)
    return _placed(_hand_a_line(lines), name_of(path))


def hands_in_table(
    lines: Iterator[tuple[int, str]], columns: Sequence[str], origin: str, jokers: int = 0
) -> Iterator[tuple[str, str]]:
    return _placed(_Table(columns, origin, jokers).hands(rows_of(lines)), origin)


def _placed(hands: Iterator[tuple[int, str]], origin: str) -> Iterator[tuple[str, str]]:
    try:
        for number, text in hands:
            check_readable(number, text)
            yield f"{origin}, line {number}", text
    except SheetError as error:
        raise ValueError(f"{origin}, line {error.line}: {error}") from None


def _hand_a_line(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if number == 1 and declared_separator(line):
            continue
        # Word processors and web pages end lines in still other ways.
        for text in map(_without_comment, line.splitlines()):
            if is_blank(text):
                continue
            if text.count('"') % 2:
                cause = "a quote is not closed on this line. If a cell runs on, give --column"
                raise SheetError(number, cause)
            yield number, text


class _Shape(NamedTuple):
    separator: str
    width: int
    places: list[int]
    """Of the chosen columns, from 0."""
    jokers: int
    """Of the deck."""
    names: frozenset[str] = frozenset()
    """Of all the columns, if there is a header."""

    def hand(self, cells: list[str]) -> str:
        chosen = (_without_comment(cells[place]) for place in self.places if place < len(cells))
        return " ".join(chosen).strip()

    def cards_in(self, text: str) -> set[int]:
        try:
            return set(parse_cards(text, jokers=self.jokers))
        except CardError:
            return set()


class _Table:
    def __init__(self, columns: Sequence[str], origin: str, jokers: int) -> None:
        self._columns, self._origin = [column.strip() for column in columns], origin
        numbers = [int(column) for column in self._columns if column.isdecimal()]
        if 0 in numbers:
            raise ValueError("columns are numbered from 1")
        if 0 < len(numbers) < len(columns):
            raise ValueError("give the columns all by name, or all by number if there is no header")
        self._places = [number - 1 for number in numbers]
        self._names = [] if numbers else list(map(plain_name, self._columns))
        self._jokers = jokers
        self._separators = SEPARATORS
        self._told: set[str] = set()

    def hands(self, rows: Iterator[Row]) -> Iterator[tuple[int, str]]:
        start = self._find_start(rows)
        if start is None:
            return
        shape, first_rows = start
        has_begun = False
        for row in chain(first_rows, rows):
            # Files get joined, and a title may read like a header. But a cell may hold any word.
            header = self._as_header(row)
            if header and (header.names == shape.names or not (has_begun or _holds(row, shape))):
                shape = header
            elif (cells := _cells_in(row, shape)) is not None:
                has_begun = True
                self._tell_of_doubts(row, cells, shape)
                yield row.line, shape.hand(cells)

    def _find_start(self, rows: Iterator[Row]) -> tuple[_Shape, list[Row]] | None:
        """The table's shape, and any row of it that has been read. None for comments alone."""
        titles: list[Row] = []
        for row in rows:
            if separator := declared_separator(row.text):
                self._separators = separator
            elif shape := self._as_header(row) or self._as_first_row(row):
                self._check_titles(titles, shape)
                return shape, [] if self._names else [row]
            # Any number of plain comments may come first.
            elif not _is_comment(row.text) or _WORD_THAT_STARTS_AS_A_CARD.search(row.text):
                titles.append(row)
                if len(titles) > MAX_TITLE_ROWS and not _is_comment(row.text):
                    break
        if titles := [row for row in titles if not _is_comment(row.text)]:
            raise self._why_no_table(titles)
        return None

    def _tell_of_doubts(self, row: Row, cells: list[str], shape: _Shape) -> None:
        chosen = [_without_comment(cells[place]).strip() for place in shape.places]
        beside = shape.places[-1] + 1
        if _is_comment(row.text):
            self._tell(row, "is read as a row, since it fits the table; to leave it out, delete it")
        if any(chosen) and not all(chosen):
            self._tell(row, "has an empty cell among its cards")
        if (
            len(chosen) == 1
            and len(chosen[0]) <= 3
            and len(shape.cards_in("".join(cells[beside:][:1]))) == 1
        ):
            self._tell(row, "has one more card in the next column; to join it, repeat --column")

    def _tell(self, row: Row, words: str) -> None:
        """Only of the first such row."""
        if words not in self._told:
            self._told.add(words)
            warnings.warn(f"{self._origin}, line {row.line} {words}", stacklevel=1)

    def _as_header(self, row: Row) -> _Shape | None:
        if not self._names or self._names[0] not in plain_name(row.text.replace('""', '"')):
            return None
        for separator, cells in self._readings(row):
            names = list(map(plain_name, cells))
            # Some programs write the header as a comment.
            if names[0] not in self._names:
                names[0] = names[0].lstrip("# ")
            if all(name in names for name in self._names):
                if any(names.count(name) > 1 for name in self._names):
                    raise SheetError(row.line, self._no_such_column(cells))
                places = list(map(names.index, self._names))
                return _Shape(separator, len(cells), places, self._jokers, frozenset(names))
        return None

    def _as_first_row(self, row: Row) -> _Shape | None:
        """With no header, the separator is the one that leaves cards in the columns."""
        if self._names or is_spaced_comment(row.text):
            return None
        found: list[tuple[_Shape, set[int]]] = []
        for separator, cells in self._readings(row):
            shape = _Shape(separator, len(cells), self._places, self._jokers)
            if cards := shape.cards_in(shape.hand(cells)):
                found.append((shape, cards))
        if not found:
            return None
        # A tab parts no cards of one hand, while a comma or a semicolon may.
        shape, most = max(found, key=lambda pair: (pair[0].separator == "\t", len(pair[1])))
        for other, cards in found:
            if shape.separator != "\t" and not cards <= most:
                raise SheetError(
                    row.line,
                    f"its columns may be parted by {shape.separator!r} or by {other.separator!r}. "
                    f"Start the file with the line sep={shape.separator} or sep={other.separator}",
                )
        return shape

    def _readings(self, row: Row) -> list[tuple[str, list[str]]]:
        """The row's cells by each separator that parts it; or else the row as one cell."""
        readings = []
        for separator in self._separators:
            with suppress(SheetError):
                if len(cells := cells_of(row, separator)) > 1:
                    readings.append((separator, cells))
        if not readings:
            with suppress(SheetError):
                readings.append((_NO_SEPARATOR, cells_of(row, _NO_SEPARATOR)))
        return readings

    def _check_titles(self, titles: list[Row], shape: _Shape) -> None:
        """Whatever stands above the table must not be a row of it."""
        for row in titles:
            if _is_comment(row.text):
                if not self._names and _cells_in(row, shape) is not None:
                    raise SheetError(row.line, self._no_hand_there(row))
            elif self._names:
                if _holds(row, shape):
                    raise SheetError(row.line, "it holds a hand, but stands above the header")
            elif shape.width > 1 and _is_a_title(row, shape):
                self._tell(row, f"is taken as a title: {row.text[:40]!r}")
            else:
                raise SheetError(row.line, self._no_hand_there(row))

    def _why_no_table(self, rows: list[Row]) -> SheetError:
        if not self._names:
            return SheetError(rows[0].line, self._no_hand_there(rows[0]))
        header = max(rows[:10], key=lambda row: sum(map(bool, self._widest(row))))
        check_readable(*header)
        return SheetError(header.line, self._no_such_column(self._widest(header)))

    def _widest(self, row: Row) -> list[str]:
        return max((cells for _, cells in self._readings(row)), key=len, default=[row.text])

    def _no_such_column(self, cells: list[str]) -> str:
        names = list(map(plain_name, cells))
        unfound = (column for column in self._columns if names.count(plain_name(column)) != 1)
        column = next(unfound, self._columns[0])
        return f"no one column is named {column!r}; it has {', '.join(cells)[:200]}"

    def _no_hand_there(self, row: Row) -> str:
        check_readable(*row)
        cells, needed = self._widest(row), max(self._places) + 1
        if len(cells) < needed:
            return f"it has {len(cells)} columns, where {needed} are needed"
        hand = _Shape("", len(cells), self._places, self._jokers).hand(cells)
        try:
            parse_cards(hand, jokers=self._jokers)
        except CardError as error:
            return f"{error}. If this is a header, give --column by name"
        return _MAY_BE_COMMENTED_OUT if hand else "the hand is empty"


_MAY_BE_COMMENTED_OUT = (
    "this may be a comment, or a row whose first cell starts with #. Delete the line, or put "
    "quotes around that cell"
)


def _loose_cells(row: Row, shape: _Shape) -> list[str]:
    try:
        return cells_of(row, shape.separator)
    except SheetError:
        return [row.text]


def _holds(row: Row, shape: _Shape) -> bool:
    """Whether it has cards where the table has its hands."""
    cells = _loose_cells(row, shape)
    return len(cells) >= shape.width > 1 and bool(shape.cards_in(shape.hand(cells)))


def _is_a_title(row: Row, shape: _Shape) -> bool:
    """One cell of words, none of which could be a card with a slip in it."""
    is_alone = sum(map(bool, _loose_cells(row, shape))) == 1
    return is_alone and not _WORD_THAT_STARTS_AS_A_CARD.search(row.text)


def _cells_in(row: Row, shape: _Shape) -> list[str] | None:
    """None for a comment."""
    if _is_comment(row.text) and not _is_row_after_all(row, shape):
        return None
    cells = cells_of(row, shape.separator)
    if len(cells) > shape.width and " #" in cells[shape.width - 1]:
        del cells[shape.width :]  # The separators were in a comment at the row's end.
    needed = max(shape.width, max(shape.places) + 1)
    if len(cells) != needed and not _is_merely_ragged(cells, shape):
        raise SheetError(row.line, f"it has {len(cells)} columns, where {needed} are needed")
    return cells


def _is_row_after_all(row: Row, shape: _Shape) -> bool:
    """A line that starts with # is a comment, unless it fits the table, as `#1fan,AsAd` does."""
    if 0 in shape.places:
        return False
    try:
        cells = cells_of(row, shape.separator)
    except SheetError:
        return not is_spaced_comment(row.text)
    if not is_spaced_comment(row.text):
        hand = shape.hand(cells)
        if shape.jokers:
            hand = _JOKERS_AT_THE_START.sub("", hand, count=1) or hand
        return bool(_WORD_THAT_STARTS_AS_A_CARD.match(hand)) or any(map(shape.cards_in, cells))
    if shape.cards_in(shape.hand(cells)):
        raise SheetError(row.line, _MAY_BE_COMMENTED_OUT)
    return False


def _is_merely_ragged(cells: list[str], shape: _Shape) -> bool:
    """Empty cells at the end may be left out or added, if no cards can have changed columns."""
    if len(cells) <= max(shape.places) or any(cells[shape.width :]):
        return False
    others = (cell for place, cell in enumerate(cells) if place not in shape.places)
    return not any(map(shape.cards_in, others))


def _is_comment(text: str) -> bool:
    return _COMMENT.match(text.lstrip(" ")) is not None


def _without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0]
