"""Read text however it was saved, and show it safely. The path "-" is standard input."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import cast

AnyPath = str | os.PathLike[str]

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WIDEST_CHARACTER = 4
# The control characters but tab and line feed, and the marks that reverse the order of text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Unreadable(ValueError):
    """A file cannot be opened or read."""


def printable(text: str) -> str:
    """The text with whatever a terminal would obey written out, as in `\\x1b`."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def keep_line_ends() -> None:
    """For a format that sets its own. Windows would print its "\\r\\n" as "\\r\\r\\n"."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")


def input_is_typed() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def name_of(path: AnyPath) -> str:
    """What a message calls the file."""
    name = os.fsdecode(path)
    return "standard input" if name == "-" else name


@contextmanager
def opened(path: AnyPath) -> Iterator[io.BufferedReader]:
    """The file's bytes. Standard input is left open."""
    try:
        with ExitStack() as held:
            if os.fsdecode(path) != "-":
                yield held.enter_context(open(path, "rb"))
            elif sys.stdin is None:
                raise Unreadable("standard input is closed")
            else:
                yield cast(io.BufferedReader, sys.stdin.buffer)
    except OSError as error:
        raise Unreadable(f"{name_of(path)}: cannot read it ({error.strerror})") from None


def read_text(path: AnyPath, most: int) -> str:
    """All of a file of at most so many characters, with "\\n" for every line end."""
    most_bytes = _WIDEST_CHARACTER * (most + 1)
    with opened(path) as file:
        data = file.read(most_bytes + 1)
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > most or len(data) > most_bytes:
        raise Unreadable(f"{name_of(path)}: longer than {most:,} characters")
    return text


def read_lines(path: AnyPath, most: int) -> Iterator[tuple[int, str]]:
    """Each line as it comes, by its number and without its end. Bad bytes become U+FFFD."""
    with opened(path) as file:
        text = io.TextIOWrapper(file, _encoding(file.peek(4)), errors="replace")
        try:
            for number, line in enumerate(iter(lambda: text.readline(most + 1), ""), start=1):
                content = line.removesuffix("\n")
                if len(content) > most:
                    place = f"{name_of(path)}, line {number}"
                    raise Unreadable(f"{place}: longer than {most:,} characters")
                yield number, content
        finally:
            if not file.closed:
                text.detach()


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32; or else Windows' Western encoding, as older programs write."""
    encoding = _encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding == "utf-8-sig" and not data.startswith(codecs.BOM_UTF8):
            encoding = "cp1252"
        return data.decode(encoding, "replace")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark, the zero half of an ASCII character gives UTF-16 away.
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"
