"""The one reader of sheets. docs/apps/odds.md has its rules in a table."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

DELIMITERS = "\t;,|"
MAX_ROW_CHARACTERS = 100_000
MAX_TITLE_ROWS = 100

FAILED_FORMULA = (
    r"#(?:[A-Z][A-Z0-9/_]{1,20}[!?]|N/?[ADV]|#{2,40}+)(?=[,;\t])|#N/A|#[A-Z/0]{3,6}[!?]$"
)
"""What a spreadsheet saves for a cell that it could not work out. It begins no comment."""
COMMENT = re.compile(f" *+(?!{FAILED_FORMULA})#")
DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*', re.IGNORECASE)
"""Excel's first line, `sep=;`."""
FENCE = r"```\w*+ *+"
"""Markdown's line above and below a block of code."""

_SPACED_COMMENT = re.compile(r" *+#++(?:\s|$)")
_MARKDOWN = re.compile(rf"(?=.*\|)[ |:]*+---[-| :]*+|{FENCE}")
# No line holds this delimiter, so it leaves a row as one cell.
_ONE_COLUMN = "\x1f"

Fit = Callable[[list[str]], int]
"""How well some cells suit a caller: 0 for not at all, and otherwise the more the better."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the spaces around them."""

    def value(self, column: int) -> str:
        """A cell without the comment at its end. A short row's last cells are empty."""
        return without_comment(self.cells[column]) if column < len(self.cells) else ""


class SheetError(ValueError):
    def __init__(self, origin: str, line: int, cause: str) -> None:
        super().__init__(f"{origin}, line {line}: {cause}")
        self.line, self.cause = line, cause
        self.cells: list[str] | None = None
        """Those of the row, if it was read whole, so that `rows` can go on after it."""


class _Parse(NamedTuple):
    delimiter: str
    row: Row
    lines: int
    """How many the row takes."""


def without_comment(cell: str) -> str:
    return cell[:1] + cell[1:].partition("#")[0].rstrip()


def column_name(cell: str) -> str:
    """Without case and spare spaces, or the # that some programs put before a header."""
    name = " ".join(cell.casefold().split())
    return name.lstrip("# ") or name


def wrong_width(columns: int, needed: int) -> str:
    return f"it has {columns} column{'s' * (columns != 1)}, where the table needs {needed}"


def is_blank(line: str) -> bool:
    """A spreadsheet saves an empty row as its delimiters alone. Markdown has rules and fences."""
    return not line.strip().strip(f'{DELIMITERS}" \x1a') or bool(_MARKDOWN.fullmatch(line))


class Sheet:
    """A table in numbered lines, which are read no further than the row that is asked for.

    The table starts at the first row that fits as its header or, with no header, as its first row.
    `is_data` tells the cells that must not be passed over, in a title or a comment. The search
    for the start ends at a row with more than `data_in_titles` of them.
    """

    def __init__(
        self,
        lines: Iterable[tuple[int, str]],
        origin: str,
        is_data: Callable[[str], bool],
        *,
        as_header: Fit = lambda cells: 0,
        as_first_row: Fit = lambda cells: 0,
        data_in_titles: int = 0,
    ) -> None:
        self.origin, self._is_data = origin, is_data
        self._lines, self._ahead = iter(lines), deque[tuple[int, str]]()
        self._candidates = DELIMITERS
        self._warned: set[str] = set()
        self.delimiter = _ONE_COLUMN
        self.is_declared = False
        """Whether a `sep=` line has named the delimiter."""
        self.header: Row | None = None
        self.first: Row | None = None
        """The header, or else the first row. None if no table was found."""
        self.titles: list[Row] = []
        """The rows above it, or all that were searched."""
        self._find_start(as_header, as_first_row, data_in_titles)

    def error(self, line: int, cause: str) -> SheetError:
        return SheetError(self.origin, line, cause)

    def warn(self, row: Row, words: str) -> None:
        """Only of the first such row."""
        if words not in self._warned:
            self._warned.add(words)
            warnings.warn(f"{self.origin}, line {row.line} {words}", stacklevel=1)

    def warn_of_titles(self) -> None:
        """With no header under it, a title may be a row with a slip in it."""
        for title in [] if self.header else self.titles:
            self.warn(title, f"is skipped as a title: {' '.join(title.cells).strip()[:40]!r}")

    def rows(self, used: Sequence[int], *, exact_width: bool = False) -> Iterator[Row]:
        """The rows under the header. Each reaches the `used` columns, and none is too wide."""
        width = len(self.first.cells) if self.first else 0
        names = list(map(column_name, self.header.cells)) if self.header else []
        while text := self._next_text():
            is_marked = COMMENT.match(text)
            if is_marked and self._is_comment(text, used, width):
                self._take(1)
                continue
            _, row, lines = self._parse(self.delimiter)
            self._take(lines)
            # Files get joined, header and all.
            if len(row.cells) == len(names) and all(
                map(str.__eq__, map(column_name, row.cells), names)
            ):
                continue
            if is_marked:
                self.warn(row, "is read as a row, since it fits the table; to skip it, delete it")
            yield row if len(row.cells) == width else self._resized(row, width, used, exact_width)

    def _find_start(self, as_header: Fit, as_first_row: Fit, data_in_titles: int) -> None:
        above: list[list[_Parse]] = []
        header_parses: list[_Parse] = []
        while len(above) <= MAX_TITLE_ROWS and (text := self._next_text()):
            parses = self._parses(may_run_on=not COMMENT.match(text))
            widest = max(parses, key=lambda parse: len(parse.row.cells), default=None)
            data = max((sum(map(self._is_data, parse.row.cells)) for parse in parses), default=0)
            # A title may read like a header, so the last of several in a row is the header.
            if not (self.header and data) and (best := self._best(parses, as_header)):
                if header_parses:
                    above.append(header_parses)
                header_parses = [] if COMMENT.match(text) else parses
                self.delimiter, self.header, self.first = best.delimiter, best.row, best.row
                self._take(best.lines)
            elif self.header:
                break
            elif best := self._best(parses, as_first_row):
                self.delimiter, self.first = best.delimiter, best.row
                break
            elif COMMENT.match(text):
                self._take(1)
            else:
                above.append(parses or [self._parse(self._candidates[0])])
                if data > data_in_titles or not widest:
                    break
                self._take(widest.lines)
        for parses in above:
            if self.first:
                same = [parse.row for parse in parses if parse.delimiter == self.delimiter]
                whole = f"{parses[0].delimiter} ".join(parses[0].row.cells)
                self.titles.append(same[0] if same else Row(parses[0].row.line, [whole]))
            else:
                self.titles.append(max((p.row for p in parses), key=lambda row: len(row.cells)))

    def _best(self, parses: list[_Parse], fit: Fit) -> _Parse | None:
        """A tab comes first, since the other delimiters also stand inside cells."""
        fitting = [(score, parse) for parse in parses if (score := fit(parse.row.cells))]
        if not fitting or fitting[0][1].delimiter == "\t":
            return fitting[0][1] if fitting else None
        top = max(score for score, _ in fitting)
        best, *ties = (parse for score, parse in fitting if score == top)
        if ties:
            one, other = best.delimiter, ties[0].delimiter
            cause = f"its delimiter may be {one!r} or {other!r}. Start the file with the line"
            raise self.error(best.row.line, f"{cause} sep={one} or sep={other}")
        return best

    def _is_comment(self, text: str, used: Sequence[int], width: int) -> bool:
        """A line that starts with # may be a row even so, with that in a label."""
        if 0 in used:
            return True
        if not _SPACED_COMMENT.match(text):
            cells = self._parse(self.delimiter).row.cells
            values = [cells[column].split() for column in used] if len(cells) == width else []
            # Hands with a slip in them must be refused, and only prose may be skipped.
            fits = any(len(words) == 1 or any(map(self._is_data, words)) for words in values)
            return not fits and not any(map(self._is_data, cells))
        cells = next(csv.reader([text], delimiter=self.delimiter, skipinitialspace=True))
        if any(self._is_data(cells[column].strip()) for column in used if column < len(cells)):
            raise self.error(
                self._ahead[0][0],
                "this may be a comment, or a row whose first cell starts with #. Delete the line, "
                "or put quotes around that cell",
            )
        return True

    def _resized(self, row: Row, width: int, used: Sequence[int], exact_width: bool) -> Row:
        """Empty cells at the end may be left out or added, if no data can have changed columns."""
        cells = row.cells
        if len(cells) > width and " #" in cells[width - 1]:
            return Row(row.line, cells[:width])
        unused = (cell for column, cell in enumerate(cells) if column not in used)
        is_too_wide = len(cells) > width and (exact_width or any(cells[width:]))
        if exact_width or is_too_wide or len(cells) <= max(used) or any(map(self._is_data, unused)):
            hint = f"; put quotes around a cell that holds {self.delimiter!r}" * is_too_wide
            error = self.error(row.line, wrong_width(len(cells), width) + hint)
            error.cells = cells
            raise error
        return Row(row.line, cells[:width])

    def _next_text(self) -> str:
        """The line that the next row starts on, or nothing at the end."""
        while line := self._peek(0):
            if declared := DECLARATION.fullmatch(line[1]):
                self._candidates, self.is_declared = declared[1], True
            elif not is_blank(line[1]):
                return line[1]
            self._take(1)
        return ""

    def _parses(self, may_run_on: bool) -> list[_Parse]:
        """The next row by each delimiter that splits it, or else as one cell."""
        parses: list[_Parse] = []
        for delimiter in self._candidates + _ONE_COLUMN:
            with suppress(SheetError):
                parse = self._parse(delimiter, may_run_on)
                if len(parse.row.cells) > 1 or (delimiter == _ONE_COLUMN and not parses):
                    parses.append(parse)
        return parses

    def _parse(self, delimiter: str, may_run_on: bool = True) -> _Parse:
        """The next row, whose lines are still to be taken."""
        number, lines = self._ahead[0][0], list[str]()

        def feed() -> Iterator[str]:
            length = 0
            while (may_run_on or not lines) and (line := self._peek(len(lines))):
                lines.append(line[1] + "\n")
                if (length := length + len(lines[-1])) > MAX_ROW_CHARACTERS + 1:
                    cause = f"the row is longer than {MAX_ROW_CHARACTERS:,} characters"
                    raise self.error(number, f"{cause}; is a quote open?")
                yield lines[-1]
            raise self.error(number, "a quote opens here, and is never closed")

        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True))
            # Stray quotes on two lines would swallow the rows between. On one they lose nothing.
            if len(lines) > 1:
                tight = (re.sub('" +', '"', line) for line in lines)
                next(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            cause = 'its quotes do not match; inside a quoted cell, write a quote as ""'
            raise self.error(number, cause) from None
        return _Parse(delimiter, Row(number, [cell.strip() for cell in cells]), len(lines))

    def _peek(self, index: int) -> tuple[int, str] | None:
        if index == len(self._ahead):
            if (line := next(self._lines, None)) is None:
                return None
            self._ahead.append(line)
        return self._ahead[index]

    def _take(self, lines: int) -> None:
        for _ in range(lines):
            self._ahead.popleft()
