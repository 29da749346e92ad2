"""Split a script into tokens, however it was saved or pasted."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pokerdat_bridge.errors import Place, ScriptError

MAX_CHARACTERS = 1_000_000

_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000\u2002\u2003", " ")
    | dict.fromkeys("\u2028\u2029\x85\r", "\n")
    | dict.fromkeys("\ufeff\u200b\u2060\u00ad\x1a", "")
)
_OTHER_SIGNS = {
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
}
_CURLY = "\u201c\u201d\u201e"
_TOKEN = re.compile(
    r"(?P<space>\s+|(?:#|//)[^\n]*|/\*.*?\*/)"
    rf'|(?P<text>"[^"]*"|[{_CURLY}][^"{_CURLY}]*["{_CURLY}])'
    r"|(?P<word>(?:[0-9xX]{4}|(?:10|[2-9])[CDHScdhs])(?!\w)|[0-9]+|[A-Za-z][A-Za-z0-9_]*)"
    rf"|(?P<sign>&&|\|\||[=!<>]=|\\n|(?!/\*)[-+*/%()<>=!?:,{''.join(_OTHER_SIGNS)}])",
    re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    """word, sign, text or end."""
    text: str
    place: Place

    def __str__(self) -> str:
        return "the end of the script" if self.kind == "end" else repr(self.text[:30])


def tokens(script: str) -> Iterator[Token]:
    if len(script) > MAX_CHARACTERS:
        raise ScriptError(f"a script may have at most {MAX_CHARACTERS:,} characters")
    script = script.replace("\r\n", "\n").translate(_PLAIN)
    at, line, line_start = 0, 1, 0
    while at < len(script):
        place, found = Place(line, at - line_start + 1), _TOKEN.match(script, at)
        if not found:
            raise place.error(_why_not(script[at : at + 2]))
        kind, text = str(found.lastgroup), found[0]
        if kind != "space":
            yield Token(kind, text[1:-1] if kind == "text" else _OTHER_SIGNS.get(text, text), place)
        if "\n" in text:
            line, line_start = line + text.count("\n"), at + text.rindex("\n") + 1
        at = found.end()
    yield Token("end", "", Place(line, at - line_start + 1))


def _why_not(start: str) -> str:
    if start == "/*":
        return "this comment is never closed"
    if start[0] in f'"{_CURLY}':
        return "this text is never closed"
    if start[0] in "&|":
        return f"write {start[0] * 2}, not {start[0]}"
    name = unicodedata.name(start[0], "a control character").lower()
    return f"{start[0]!r} ({name}) has no meaning here"
