"""Read text a line at a time, however it was saved."""

import codecs
import io
from collections.abc import Iterator
from itertools import count

MAX_LINE_CHARACTERS = 10_000

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def numbered_lines(file: io.BufferedReader, origin: str) -> Iterator[tuple[str, str]]:
    """Yield where each line is and what it says, leaving out blank lines and # comments."""
    text = io.TextIOWrapper(file, _encoding(file.peek(4)), errors="replace")
    try:
        for number in count(1):
            line = text.readline(MAX_LINE_CHARACTERS + 1)
            if not line:
                return
            place = f"{origin}, line {number}"
            if len(line.rstrip("\n")) > MAX_LINE_CHARACTERS:
                raise ValueError(f"{place}: longer than {MAX_LINE_CHARACTERS:,} characters")
            content = line.partition("#")[0].strip()
            if "\ufffd" in content:
                raise ValueError(f"{place}: not readable as text; save the file as UTF-8")
            # A spreadsheet saves an empty row as its separators alone.
            if content.strip(',;"\t \ufeff\x1a'):
                yield place, content
    finally:
        if not file.closed:
            text.detach()


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark, the zero half of an ASCII character gives UTF-16 away.
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"
