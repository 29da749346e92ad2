"""Rows and cells, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

SEPARATORS = "\t;,|"
MAX_ROW_CHARACTERS = 100_000
FAILED_FORMULA = (
    r"#(?:[A-Z][A-Z0-9/_]{1,20}[!?]|N/?[ADV]|#{2,40}+)(?=[,;\t])|#N/A|#[A-Z/0]{3,6}[!?]$"
)
"""What a spreadsheet saves for a cell that it could not work out. It begins no comment."""

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_INSIDE_QUOTES = re.compile(r'(?:[^"]|"")*+')
_MARKDOWN_RULE = re.compile(r"(?=.*\|)[ |:]*+---[-| :]*+")
_SPACED_COMMENT = re.compile(r" *#+(?:\s|$)")


class Row(NamedTuple):
    line: int
    """The number of its first line."""
    text: str


class SheetError(ValueError):
    """A row cannot be split into cells."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def declared_separator(line: str) -> str | None:
    """That of Excel's first line `sep=;`."""
    found = _DECLARATION.fullmatch(line)
    return found[1] if found else None


def is_blank(text: str) -> bool:
    """A spreadsheet saves an empty row as its separators alone, and Markdown as a rule."""
    if _MARKDOWN_RULE.fullmatch(text):
        return True
    return not text.strip().strip(f'{SEPARATORS}" \ufeff\x1a')


def is_spaced_comment(text: str) -> bool:
    return _SPACED_COMMENT.match(text) is not None


def rows_of(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """Join the lines that a quoted cell runs over, and leave out the blank rows."""
    separators = SEPARATORS
    parts: list[str] = []
    first = length = 0
    for number, line in lines:
        if not parts:
            first, length = number, 0
            separators = declared_separator(line) or separators
        is_comment = not parts and is_spaced_comment(line)
        is_open = not is_comment and _ends_in_quotes(line, bool(parts), separators)
        parts.append(line)
        length += len(line) + 1
        if length > MAX_ROW_CHARACTERS:
            cause = f"the row is longer than {MAX_ROW_CHARACTERS:,} characters; is a quote open?"
            raise SheetError(first, cause)
        if not is_open:
            text, parts = "\n".join(parts), []
            if not is_blank(text):
                yield Row(first, text)
    if parts:
        raise SheetError(first, "a quote opens here, and is never closed")


def cells_of(row: Row, separator: str) -> list[str]:
    """Without the spaces around them."""
    if '"' not in row.text:
        return [cell.strip() for cell in row.text.split(separator)]
    # Spaces after a closing quote are harmless, but the strict reader would refuse them.
    text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', row.text)
    # Stray quotes on two lines would swallow the rows between them. On one line they lose nothing.
    is_strict = "\n" in text
    try:
        reader = csv.reader([text], delimiter=separator, skipinitialspace=True, strict=is_strict)
        return [cell.strip() for cell in next(reader)]
    except csv.Error:
        cause = 'its quotes do not match; inside a quoted cell, write a quote as ""'
        raise SheetError(row.line, cause) from None


def plain_name(text: str) -> str:
    """A column's name, without its case and spare spaces."""
    return " ".join(text.replace("\ufeff", "").casefold().split())


def check_readable(number: int, text: str) -> None:
    if "\ufffd" in text or "\0" in text:
        raise SheetError(number, "not readable as text; save the file as UTF-8")


def _ends_in_quotes(line: str, starts_in_quotes: bool, separators: str) -> bool:
    """A quote opens a cell only at the cell's start, so the one in `5" wide` opens nothing."""
    if '"' not in line:
        return starts_in_quotes
    opening = re.compile(f'(?:^|[{re.escape(separators)}]) *+"')
    at, is_inside = 0, starts_in_quotes
    while True:
        if not is_inside:
            if not (quote := opening.search(line, at)):
                return False
            at = quote.end()
        closing = _INSIDE_QUOTES.match(line, at).end()  # type: ignore[union-attr]
        if closing == len(line):
            return True
        at, is_inside = closing + 1, False
