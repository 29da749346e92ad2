"""Work out the shape of a range's whole text, and then read it in that shape."""

import re
import warnings
from typing import NamedTuple

import numpy as np

from pokerdat_odds.combos import COMBOS, Floats
from pokerdat_odds.games import Game
from pokerdat_odds.reading.sheets import FAILED_FORMULA, declared_separator

from .columns import find_columns, read_columns
from .doubts import refuse_doubts
from .errors import Fault, RangeError
from .headers import is_hands_heading
from .labels import without_label
from .lists import Item, read_items, weights_of
from .solver_files import find_monker, find_named, pick

MAX_CHARACTERS = 1_000_000

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# A line with text after a second # may be a tagged range, so it is no comment.
_COMMENT = re.compile(
    rf"(?:^[^\S\n]*+(?!{FAILED_FORMULA}|#[,;\t]\w)#++|(?<=[^\S\n])#(?=\s))[^#\n]*+#*+[^\S\n]*+$",
    re.MULTILINE,
)
_NOT_OF_A_VECTOR = re.compile(r"[^-+.0-9eE,;\s\[\]]")
_FIRST_LINE = re.compile(r"\s*+(.*)\n")


class Reading(NamedTuple):
    weights: Floats
    has_shares: bool
    """If so, the weights are those of one game alone."""


def read_range(text: str, game: Game, name: str | None = None) -> Reading:
    """`name` picks one range from a text of several."""
    if len(text) > MAX_CHARACTERS:
        raise RangeError(f"a range may have {MAX_CHARACTERS:,} characters, not {len(text):,}")
    text = _LINE_END.sub("\n", text).replace("\ufeff", "")
    try:
        found = _read(text, game, name)
    except Fault as fault:
        raise fault.pointing(text) from None
    if isinstance(found, np.ndarray):
        return Reading(found, False)
    for warning in dict.fromkeys(item.entry.warning for item in found if item.entry.warning):
        warnings.warn(warning, stacklevel=4)
    return Reading(weights_of(found), any(item.is_share for item in found))


def _read(text: str, game: Game, name: str | None) -> list[Item] | Floats:
    if (ranges := find_named(text)) is not None:
        chosen = pick(ranges, name)
        return _read_list(text, chosen.start, chosen.end, game)
    if name is not None:
        raise RangeError(f"it holds one range with no name, and none named {name!r}")
    if "#" in text:
        # Spaces take a comment's place, so that every offset stays true.
        text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    if (vector := _read_vector(text)) is not None:
        return vector
    if columns := find_monker(text) or find_columns(text):
        return list(read_columns(columns, game))
    return _read_list(text, _start_of_list(text), len(text), game)


def _read_list(text: str, start: int, end: int, game: Game) -> list[Item]:
    items = read_items(text, start, end, game)
    if "%" in text:
        items = without_label(items, text, game)
    refuse_doubts(items, text)
    return items


def _start_of_list(text: str) -> int:
    """Past the lines that a spreadsheet puts above a single column of hands."""
    start = 0
    for is_above in (declared_separator, is_hands_heading):
        if (line := _FIRST_LINE.match(text, start)) and is_above(line[1]):
            start = line.end()
    return start


def _read_vector(text: str) -> Floats | None:
    """None unless the text is many numbers, which cannot all be hands."""
    if len(text) <= COMBOS or _NOT_OF_A_VECTOR.search(text):
        return None
    words = re.findall("[-+.0-9eE]+", text)
    if not any("." in word or len(word) == 1 for word in words):
        return None
    if len(words) != COMBOS:
        raise RangeError(f"a list of weights needs 1,326 numbers, not {len(words):,}")
    try:
        return np.array([float(word) for word in words])
    except ValueError as error:
        raise RangeError(f"in the list of weights: {error}") from None
