"""Read text however it was saved. The path "-" is standard input."""

import codecs
import csv
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import TextIO, cast

MAX_LINE_CHARACTERS = 10_000

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def numbered_lines(path: str | os.PathLike[str]) -> Iterator[tuple[str, str]]:
    """Yield where each line is and what it says, leaving out blank lines and # comments."""
    with _opened(path) as (text, origin):
        for number in count(1):
            line = text.readline(MAX_LINE_CHARACTERS + 1)
            if not line:
                return
            place = f"{origin}, line {number}"
            if len(line.rstrip("\n")) > MAX_LINE_CHARACTERS:
                raise ValueError(f"{place}: longer than {MAX_LINE_CHARACTERS:,} characters")
            content = line.partition("#")[0].strip(" \n")
            _check_readable(content, place)
            # A spreadsheet saves an empty row as its separators alone.
            if content.strip().strip(',;"\t \ufeff\x1a'):
                yield place, content


def one_column(lines: Iterator[tuple[str, str]], column: str) -> Iterator[tuple[str, str]]:
    """A name is looked up in the header. A number, from 1, means that there is no header."""
    place_in_row = int(column) - 1 if column.isdecimal() else None
    if place_in_row == -1:
        raise ValueError("columns are numbered from 1")
    separator, width = "", 0
    for place, line in lines:
        separator = separator or max(",;\t", key=re.sub('"[^"]*"', "", line).count)
        cells = [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
        if place_in_row is None:
            names = [cell.casefold() for cell in cells]
            if names.count(column.strip().casefold()) != 1:
                raise ValueError(
                    f"{place}: no one column is named {column!r}; it has {', '.join(cells)}"
                )
            place_in_row, width = names.index(column.strip().casefold()), len(cells)
            continue
        width = width or len(cells)
        if len(cells) != width or place_in_row >= width:
            needed = max(width, place_in_row + 1)
            raise ValueError(f"{place}: it has {len(cells)} columns, where {needed} are needed")
        yield place, cells[place_in_row]


def read_text(path: str | os.PathLike[str], most: int) -> tuple[str, str]:
    """All of a file of at most so many characters, and its name for messages."""
    with _opened(path) as (file, origin):
        text = file.read(most + 1)
    if len(text) > most:
        raise ValueError(f"{origin}: longer than {most:,} characters")
    for number, line in enumerate(text.split("\n"), start=1):
        _check_readable(line.partition("#")[0], f"{origin}, line {number}")
    return text, origin


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[tuple[TextIO, str]]:
    name = os.fsdecode(path)
    with ExitStack() as held:
        try:
            if name == "-":
                name, file = "standard input", cast(io.BufferedReader, sys.stdin.buffer)
            else:
                file = held.enter_context(open(name, "rb"))
            text = io.TextIOWrapper(file, _encoding(file.peek(4)), errors="replace")
        except OSError as error:
            raise ValueError(f"{name}: cannot read it ({error.strerror})") from None
        try:
            yield text, name
        finally:
            if not file.closed:
                text.detach()


def _check_readable(text: str, place: str) -> None:
    if "\ufffd" in text:
        raise ValueError(f"{place}: not readable as text; save the file as UTF-8")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark, the zero half of an ASCII character gives UTF-16 away.
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"
