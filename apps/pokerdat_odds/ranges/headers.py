"""The rows above a range's columns: titles, and a header that says which column is which."""

import re
import warnings

from .errors import Fault
from .notation import Notation

Table = list[tuple[int, list[str]]]
"""Each row's offset in the whole text, and its cells."""

MAX_TITLE_ROWS = 100

_HAND_NAMES = re.compile(r"(?:starting |hole )?(?:hands?|combos?|range|cards|holdings?|name)")
_WEIGHT_WORDS = re.compile(
    "w|weights?|weighting|freqs?|frequency|frequencies|prob|probability|percent|percentage|pct|%"
    "|share|fraction|strategy|play|open|raise|rfi|call|fold|limp|bet|push|shove|jam|defend"
)
# Rows that differ in one of these belong to different ranges, or name different hands.
_SPLITTING_WORDS = re.compile("action|position|pos|seat|player|spot|suit|suits|suited|stack|hand")
_WORD = re.compile(r"[^\W\d_]+|%")
# Ranks, suits and the like, of which a mistyped hand is made.
_LIKE_A_HAND = re.compile("[0-9akqjt][0-9akqjtcdhsox][^ ]{0,2}", re.IGNORECASE)


def is_hands_heading(text: str) -> bool:
    return _HAND_NAMES.fullmatch(text.strip().strip('"').casefold()) is not None


def find_header(rows: list[list[str]], notation: Notation) -> int | None:
    """The first row of several cells that names the hands, or the weights, and has no figure."""
    for number, cells in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        names = [cell for cell in cells if cell]
        if len(names) < 2 or any(map(notation.is_figure, names)):
            continue
        if notation.holds_hands(" ".join(names)):
            continue
        names_hands = any(map(is_hands_heading, names))
        names_weights = any(map(_names_weights, names))
        below = rows[number + 1] if number + 1 < len(rows) else []
        has_figures_below = any(map(notation.is_figure, below))
        # A title may use one of those words too, so one name alone needs a row that fits under it.
        if names_hands and (names_weights or has_figures_below):
            return number
        if names_weights and has_figures_below and len(below) >= len(names):
            return number
    return None


def count_titles(rows: list[list[str]], notation: Notation) -> int:
    """With no header: the first rows that are words, and cannot be hands with a slip in them."""
    for number, cells in enumerate(rows[:MAX_TITLE_ROWS]):
        text = " ".join(cells).strip()
        is_words = _WORD.match(text) and not _LIKE_A_HAND.fullmatch(text.partition(" ")[0])
        has_figures = any(map(notation.is_figure, cells[1:]))
        if not is_words or has_figures or notation.starts_with_an_entry(text):
            return number
    return 0


def check_titles(titles: Table, has_header: bool, notation: Notation) -> None:
    """A title is passed over, so it must hold no hands, nor be a header that is not understood."""
    for at, cells in titles:
        text = " ".join(cells).strip()
        if notation.holds_hands(text):
            raise Fault(at, "this holds hands, but no weight; if it is a title, start it with #")
    for _, cells in [] if has_header else titles:
        text = " ".join(cells).strip()
        if not is_hands_heading(text):
            cause = "is passed over as a title, and the numbers under it are taken as weights"
            warnings.warn(f"{text[:40]!r} {cause}", stacklevel=1)


def hands_and_weights(at: int, header: list[str]) -> tuple[int, int]:
    """The places of the two columns."""
    weights = [place for place, name in enumerate(header) if _names_weights(name)]
    if len(weights) != 1:
        raise Fault(at, "no one column holds the weights; name that column 'weight', and no other")
    others = [place for place in range(len(header)) if place not in weights]
    named = [place for place in others if is_hands_heading(header[place])]
    # "Combos" is also a count, beside "Hand".
    named.sort(key=lambda place: "combo" in header[place].casefold())
    if not named and len(others) > 1:
        raise Fault(at, "no column holds the hands; name that column 'hand'")
    return (named or others)[0], weights[0]


def check_other_columns(
    at: int, header: list[str], rows: list[list[str]], read: tuple[int, int]
) -> None:
    """A column is passed over only if it cannot change what a row means."""
    first_values: dict[int, str] = {}
    splitting = {
        place
        for place, name in enumerate(header)
        if place not in read and any(map(_SPLITTING_WORDS.fullmatch, _words(name)))
    }
    for cells in rows:
        for place in splitting.intersection(range(len(cells))):
            is_hands = is_hands_heading(header[place]) and cells[place]
            if is_hands or first_values.setdefault(place, cells[place]) != cells[place]:
                cause = f"the column {header[place][:40]!r} would be passed over"
                raise Fault(
                    at, f"{cause}; keep the rows of one range, with all hands in one column"
                )


def _words(name: str) -> list[str]:
    return _WORD.findall(name.casefold())


def _names_weights(name: str) -> bool:
    """As "Raise %" and "3bet freq" do, and "equity %" does not."""
    words = [word for word in _words(name) if word not in ("in", "hand", "range")]
    return bool(words) and all(map(_WEIGHT_WORDS.fullmatch, words))
