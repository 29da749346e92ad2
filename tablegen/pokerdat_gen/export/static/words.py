"""A table's categories and descriptions, as C that can only ever be text."""

import re

import numpy as np

from pokerdat import Evaluator, Omaha, Table

from .code import Code, check_size

_LONGEST_STRING = 4095
"""What C99 promises, after strings in a row are joined."""
_BYTES_IN_A_LINE = 96
_END = b"\0\n"
# Anything but printable ASCII; what ends or escapes a string; and what could start a trigraph.
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\?]')
_SHORT_ESCAPES = {b'"': rb"\"", b"\\": rb"\\", b"?": rb"\?", b"\n": rb"\n"}


def add_words(code: Code, table: Table, scorer: Evaluator | Omaha) -> None:
    check_size(table, ("categories", "descriptions"), "Leave its words out with --no-words")
    numbers = {name: number for number, name in enumerate(scorer.categories, 1)}
    category_numbers, descriptions = [], []
    for score in range(scorer.top_score + 1):
        try:
            category = scorer.category(score)
        except ValueError:
            category_numbers.append(0)
            descriptions.append("")
        else:
            category_numbers.append(numbers[category])
            descriptions.append(scorer.describe(score))

    store = _Store([*scorer.categories, *descriptions])
    code.array("category_numbers", category_numbers, np.min_scalar_type(len(numbers)).name)
    code.array("category_starts", [0, *(store.starts[name] for name in numbers)], "uint32")
    code.array("description_starts", [store.starts[text] for text in descriptions], "uint32")
    code.declare("words")
    code.define(
        "words",
        page_count=len(store.pages),
        page_bytes=store.page_bytes,
        pages=",\n".join(map(_as_string, store.pages)),
        long_texts=_as_characters(store.long_texts),
    )


class _Store:
    """Each distinct text once: whole in one page if it fits one, and else among the long texts."""

    def __init__(self, texts: list[str]) -> None:
        stored = {text: text.encode() + _END for text in texts}
        short = {text: data for text, data in stored.items() if len(data) <= _LONGEST_STRING}
        # C++ wants room for the zero that ends a string.
        self.page_bytes = min(sum(map(len, short.values())), _LONGEST_STRING) + 1
        self.starts: dict[str, int] = {}

        self.pages: list[list[bytes]] = [[]]
        used = 0
        for text, data in short.items():
            if used + len(data) >= self.page_bytes:
                self.pages.append([])
                used = 0
            self.starts[text] = (len(self.pages) - 1) * self.page_bytes + used
            self.pages[-1].append(data)
            used += len(data)

        self.long_texts = bytearray()
        for text, data in stored.items():
            if text not in short:
                self.starts[text] = len(self.pages) * self.page_bytes + len(self.long_texts)
                self.long_texts += data


def _as_string(texts: list[bytes]) -> str:
    lines = [f'"{_escaped(piece)}"' for text in texts for piece in _pieces(text)]
    return "\n".join(lines) or '""'


def _as_characters(text: bytearray) -> str:
    """C has no empty array."""
    lines = ["".join(map(_character, piece)) for piece in _pieces(bytes(text))]
    return "\n".join(lines) or "0"


def _pieces(text: bytes) -> list[bytes]:
    starts = range(0, len(text), _BYTES_IN_A_LINE)
    return [text[start : start + _BYTES_IN_A_LINE] for start in starts]


def _character(byte: int) -> str:
    inside = r"\'" if byte == ord("'") else _escaped(bytes([byte]))
    return f"'{inside}',"


def _escaped(text: bytes) -> str:
    """An octal escape ends after three digits, where a hexadecimal one would run on."""

    def escape(found: re.Match[bytes]) -> bytes:
        return _SHORT_ESCAPES.get(found[0]) or b"\\%03o" % found[0][0]

    return _NEEDS_ESCAPE.sub(escape, text).decode("ascii")
