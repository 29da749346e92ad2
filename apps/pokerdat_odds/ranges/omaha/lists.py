"""A whole Omaha range: its entries and their weights."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pokerdat_odds.combos import Floats, fours
from pokerdat_odds.ranges.errors import BETWEEN_ENTRIES, Fault, RangeError, two_readings
from pokerdat_odds.ranges.numbers import GAP, NUMBER, read_weight

from .patterns import BRACKETED, PLAIN, Chosen, bare_ranks, read_bracketed, read_plain
from .shares import classes_between

MAX_CHARACTERS = 10_000_000
"""Enough for every hand by name, each with a weight."""
MAX_PATTERNS = 10_000
"""Of different entries that stand for more than one class or hand, each of which takes a search."""

_END = f"(?![^{BETWEEN_ENTRIES}])"
_LINE_END = r"[,;\t \"]{0,40}+(?=\n|\Z)"
_SKIPPED = re.compile(rf"(?:[{BETWEEN_ENTRIES}]++|(?<!\S)#[^\n]*+)*+")
_HEADING = re.compile(rf"sep=.|hands?\W{{1,9}}(?:weights?|frequency){_LINE_END}", re.IGNORECASE)
_MONKERS_MARK = re.compile("monker:", re.IGNORECASE)
_HANDS = (
    rf"(?P<plain>{PLAIN})|(?P<bracketed>{BRACKETED})"
    rf"|(?P<every>random|any)"
    rf"|(?:(?P<after>{NUMBER}){GAP}%?{GAP}-{GAP}|(?P<word>top){GAP})?(?P<top>{NUMBER}){GAP}%"
)
_WEIGHT = (
    rf"{GAP}:{GAP}(?P<weight>{NUMBER})(?P<percent>{GAP}%)?"
    rf"|{GAP}@{GAP}(?P<percentage>{NUMBER})"
    # A second column, and the line that MonkerSolver puts under each hand.
    rf"|\"?{GAP}[,;\t ]{GAP}\"?(?P<cell>[01]?\.[0-9]{{1,40}}+|[01])(?={_LINE_END})"
    rf"|{GAP}\n{GAP}(?P<solved>{NUMBER});(?:-?{NUMBER})?(?={_LINE_END})"
)
_ENTRY = re.compile(rf"(?P<hands>{_HANDS})(?:{_WEIGHT})?{_END}", re.IGNORECASE)
_COMMA_AND_DIGIT = re.compile(",[0-9]")


class _Entry(NamedTuple):
    found: re.Match[str]
    weight: float


def read_list(text: str) -> Floats:
    """The weight of each hand. Of overlapping entries, the last counts."""
    if len(text) > MAX_CHARACTERS:
        raise RangeError(f"the text is longer than {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        raise RangeError("not readable as text; save the file as CSV or plain text")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _weights(text)
    except Fault as fault:
        raise fault.pointing(text) from None


def _weights(text: str) -> Floats:
    start = _skip(text, 0)
    while heading := _HEADING.match(text, start):
        start = _skip(text, heading.end())
    mark = _MONKERS_MARK.match(text, start)
    # An entry that comes again hides its earlier self, so only its last place is kept.
    latest: dict[str, _Entry] = {}
    for entry in _entries(text, mark.end() if mark else start):
        latest.pop(entry.found["hands"], None)
        latest[entry.found["hands"]] = entry
    entries = list(latest.values())
    is_monkers = bool(mark) or any(entry.found["solved"] for entry in entries)
    if not is_monkers:
        _refuse_two_notations(entries)

    # Entries are numbered from 1, so that 0 stands for none.
    last_of_class = np.zeros(fours.CLASSES, dtype=np.int32)
    last_of_hand = np.zeros(fours.FOURS, dtype=np.int32)
    patterns = 0
    for number, entry in enumerate(entries, start=1):
        chosen = _chosen_by(entry.found, is_monkers)
        (last_of_class if chosen.are_classes else last_of_hand)[chosen.numbers] = number
        patterns += not isinstance(chosen.numbers, int)
        if patterns > MAX_PATTERNS:
            raise RangeError(f"a range may have {MAX_PATTERNS:,} patterns; name the other hands")
    last = np.maximum(last_of_class[fours.classes().of_hand], last_of_hand)
    return np.array([0.0, *(entry.weight for entry in entries)])[last]


def _skip(text: str, at: int) -> int:
    return _SKIPPED.match(text, at).end()  # type: ignore[union-attr]


def _entries(text: str, at: int) -> Iterator[_Entry]:
    before = None
    while (at := _skip(text, at)) < len(text):
        found = _ENTRY.match(text, at)
        if before:
            _refuse_two_readings(before, found)
        if not found:
            raise Fault(
                at, "not understood; write hands such as AA**, KQJTds, AA(2A), AsAhKsKh:0.5 or 15%"
            )
        yield _Entry(found, _weight_in(found))
        before, at = found, found.end()


def _weight_in(found: re.Match[str]) -> float:
    number = found["weight"] or found["percentage"] or found["cell"] or found["solved"]
    try:
        return read_weight(number, bool(found["percent"] or found["percentage"])) if number else 1.0
    except RangeError as error:
        raise Fault(found.end("hands"), str(error)) from None


def _refuse_two_readings(before: re.Match[str], found: re.Match[str] | None) -> None:
    """A number after an entry may belong to that entry."""
    text = before.string
    if before["weight"] == "0" and _COMMA_AND_DIGIT.match(text, before.end()):
        raise two_readings(
            before.start("weight"),
            ("a weight with a decimal comma", "a point"),
            ("a weight of 0 and another entry", "a space after the comma"),
        )
    if not found:
        return
    between = text[before.end() : found.start()]
    if "\n" in between:
        return
    # A comma sets a share apart, unless it may part the two columns of a table.
    is_a_row = _starts_line(before) and _ends_line(found) and "\n" in text.strip()
    is_apart = "," in between and not is_a_row
    for share, other in [(found, before), (before, found)]:
        is_bare_share = share["top"] and not (share["word"] or share["after"])
        is_weighted = any(one.end() > one.end("hands") for one in (share, other))
        if not is_bare_share or is_weighted or other["top"]:
            continue
        if not is_apart or float(share["top"]) == 100:
            raise two_readings(
                share.start(),
                ("a weight", f"{other['hands']}:{share['top']}%"),
                ("a share of the best hands", f"top {share['top']}%"),
            )


def _starts_line(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 40) : found.start()]
    return not before.rpartition("\n")[2].strip('" \t\ufeff')


def _ends_line(found: re.Match[str]) -> bool:
    after = found.string[found.end() : found.end() + 40]
    return not after.partition("\n")[0].strip('",; \t')


def _refuse_two_notations(entries: list[_Entry]) -> None:
    """MonkerSolver writes AAKK for the rainbow hands alone, and lists AK(AK) beside it."""
    bracketed = {bare_ranks(found["hands"]) for found, _ in entries if found["bracketed"]}
    bracketed.discard(None)
    for found, _ in entries if bracketed else ():
        written = found["plain"]
        if written and bare_ranks(written) in bracketed:
            raise two_readings(
                found.start(),
                ("the rainbow hands, as in MonkerSolver", f"{written}r, or monker: before it all"),
                ("these ranks in any suits", f"{written}ds,{written}ss,{written}r"),
            )


def _chosen_by(found: re.Match[str], is_monkers: bool) -> Chosen:
    written = found["hands"]
    try:
        if found["bracketed"] or (is_monkers and bare_ranks(written)):
            return read_bracketed(written)
        if found["top"]:
            return Chosen(classes_between(float(found["after"] or 0), float(found["top"])))
        return read_plain("****" if found["every"] else written)
    except RangeError as error:
        raise Fault(found.start(), str(error)) from None
