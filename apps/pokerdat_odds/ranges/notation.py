"""Read a range's text: its entries, and the ways in which tools give them weights."""

import re
import warnings
from dataclasses import dataclass

import numpy as np

from pokerdat_odds.combos import COMBOS, Floats

from .hands import ENTRY, GAP, NUMBER, RangeError, read_entry

MAX_CHARACTERS = 1_000_000

_SEPARATORS = r"\s,;'\"\u2018\u2019\u201c\u201d\u200b\ufeff\x1a"
_END = rf"(?![^{_SEPARATORS})}}\[])"
_SKIPPED = re.compile(
    # A line with text after a second # may be a tagged range, so it is no comment.
    rf"(?:(?<![^\r\n\ufeff]){GAP}#+[^#\r\n]*+#*{GAP}(?![^\r\n])|[{_SEPARATORS}])*+"
)
_TOKEN = re.compile(
    rf"(?P<open>\[{GAP}(?P<tag>{NUMBER}){GAP}%?\]|\{{"
    rf"|(?:(?P<factor>{NUMBER}){GAP}(?P<factor_percent>%?){GAP})?\()"
    rf"|(?P<close>[)}}]|\[{GAP}/{GAP}(?P<end_tag>{NUMBER})?{GAP}%?\])"
    rf"|(?:{ENTRY})"
    rf"(?:{GAP}(?P<mark>[:@]){GAP}(?P<weight>{NUMBER})(?:{GAP}(?P<percent>%))?)?{_END}",
    re.IGNORECASE,
)
_LASTING_PERCENTAGE = re.compile(rf"({NUMBER}){GAP}%?{GAP}:")
_DECIMAL_COMMA = re.compile(rf",[0-9]+{_END}")
_BARE_NUMBER = re.compile(NUMBER + _END)
_WORD = re.compile(f"[^{_SEPARATORS}]{{1,30}}")
_CLOSERS = {"(": ")", "{": "}", "]": "]"}


@dataclass
class _Group:
    start: int
    closer: str
    weight: float | None


def parse(text: str) -> Floats:
    """The weights that the text gives. Where entries overlap, the last counts."""
    if len(text) > MAX_CHARACTERS:
        raise RangeError(f"a range may have {MAX_CHARACTERS:,} characters, not {len(text):,}")
    if len(text) > COMBOS and not re.search("[^-+.0-9eE,;\\s\\[\\]\ufeff]", text):
        words = re.findall("[-+.0-9eE]+", text)
        if any("." in word or len(word) == 1 for word in words):
            return _read_vector(words)
    reader = _Reader(text)
    try:
        reader.read()
    except RangeError as error:
        raise RangeError(_pointing(text, reader.at, str(error))) from None
    for warning in reader.warnings:
        warnings.warn(warning, stacklevel=3)
    return reader.weights


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.group: _Group | None = None
        self.weights = np.zeros(COMBOS)
        self.warnings: dict[str, None] = {}

    def read(self) -> None:
        while True:
            self.at = _SKIPPED.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.at == len(self.text):
                break
            self.at = self._read_token().end()
        if self.group:
            self.at = self.group.start
            raise RangeError("this group is never closed")

    def _read_token(self) -> re.Match[str]:
        in_braces = self.group and self.group.closer == "}"
        if self.group and in_braces and (found := _LASTING_PERCENTAGE.match(self.text, self.at)):
            self.group.weight = _weight(found[1], True)
        elif not (found := _TOKEN.match(self.text, self.at)):
            if _BARE_NUMBER.match(self.text, self.at):
                raise RangeError("a weight follows its hand after a colon, as in AKs:0.5")
            raise RangeError("not understood; write hands such as QQ+, AKs, A5s-A2s or AhKh:0.5")
        elif found["open"]:
            self._open(found)
        elif found["close"]:
            self._close(found)
        else:
            self._add(found)
        return found

    def _open(self, found: re.Match[str]) -> None:
        if self.group:
            raise RangeError("groups cannot be nested")
        number = found["tag"] or found["factor"]
        weight = _weight(number, bool(found["tag"] or found["factor_percent"])) if number else None
        self.group = _Group(self.at, _CLOSERS[found[0][-1]], weight)

    def _close(self, found: re.Match[str]) -> None:
        if not self.group or self.group.closer != found[0][-1]:
            raise RangeError("this closes no group")
        if found["end_tag"] and _weight(found["end_tag"], True) != self.group.weight:
            raise RangeError("this is not the percentage that the group began with")
        self.group = None

    def _add(self, found: re.Match[str]) -> None:
        weight = self.group.weight if self.group else None
        if found["weight"]:
            if weight is not None:
                raise RangeError("it has a weight of its own, and one from its group")
            if found["weight"] == "0" and _DECIMAL_COMMA.match(self.text, found.end()):
                raise RangeError(
                    "this may be a decimal comma; write 0.5 with a point, or a space after a zero's"
                    " comma"
                )
            weight = _weight(found["weight"], bool(found["percent"]) or found["mark"] == "@")
        combos, warning = read_entry(found)
        self.weights[combos] = 1 if weight is None else weight
        if warning:
            self.warnings[warning] = None


def _weight(number: str, is_percent: bool) -> float:
    # Moving the point in the text gives 33.3% just the float that 0.333 has.
    digits, _, exponent = number.lower().partition("e")
    weight = float(f"{digits}e{int(exponent or 0) - 2 * is_percent}")
    if weight > 1:
        hint = "" if is_percent else f"; for a percentage write {number}%"
        raise RangeError(f"a weight runs from 0 to 1, or from 0% to 100%{hint}")
    return weight


def _read_vector(words: list[str]) -> Floats:
    if len(words) != COMBOS:
        raise RangeError(f"a list of weights needs 1,326 numbers, not {len(words):,}")
    try:
        return np.array([float(word) for word in words])
    except ValueError as error:
        raise RangeError(f"in the list of weights: {error}") from None


def _pointing(text: str, at: int, cause: str) -> str:
    lines = re.split("\r\n|\r|\n", text[:at])
    word = _WORD.match(text, at)[0]  # type: ignore[index]
    place = f"line {len(lines)}, " if len(text.strip().splitlines()) > 1 or lines[1:] else ""
    before, after = lines[-1][-40:], re.split("[\r\n]", text[at : at + 40])[0]
    shown = "".join(char if char.isprintable() else " " for char in before + after)
    return (
        f"{place}column {len(lines[-1]) + 1}, {word!r}: {cause}\n"
        f"  {shown}\n  {' ' * len(before)}{'^' * len(word)}"
    )
