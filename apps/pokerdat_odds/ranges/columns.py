"""Read a range from a sheet: a column of hands and a column of weights."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, product
from typing import NamedTuple, TypeVar

from pokerdat.cards import RANK_PATTERN, SUIT_PATTERN
from pokerdat_io.sheets import DECLARATION, Row, Sheet, SheetError

from .errors import LocatedError, RangeError, ambiguity_error
from .lists import Entry, Notation
from .tokens import DIGIT_HAND, FIGURE, read_weight

_HAND_NAMES = re.compile(r"(?:starting |hole )?(?:hands?|combos?|range|cards|holdings?|name)")
_WEIGHT_WORDS = re.compile(
    "w|weights?|weighting|freqs?|frequency|frequencies|prob|probability|percent|percentage|pct|%"
    "|share|fraction|strategy|play|open|raise|rfi|call|fold|limp|bet|push|shove|jam|defend"
)
# Rows that differ in one of these belong to different ranges, or name different hands.
_SPLITTING_WORDS = re.compile("action|position|pos|seat|player|spot|suit|suits|suited|stack|hand")
_PERCENT_NAMES = re.compile("percent|pct|%")
_WORD = re.compile(r"[^\W\d_]+|%")
# A title starts with a word, and one that is no mistyped hand.
_MISTYPED_HAND = rf"{RANK_PATTERN}(?:{RANK_PATTERN}|{SUIT_PATTERN}|[01ox])\S{{0,2}}(?!\S)"
_TITLE = re.compile(rf"(?!{_MISTYPED_HAND})[^\W\d_]", re.IGNORECASE)
_FIRST_LINE = re.compile(r"\s*+(.*)\n")
_SPACES_BETWEEN_CELLS = re.compile(r"(?<![\s,;])[^\S\t]++(?!%)")

_Entry = TypeVar("_Entry", bound=Entry)


class Cells(NamedTuple):
    """A row of the two columns."""

    at: int
    """Where it starts in the whole text."""
    hands: str
    weight: str


class Columns(NamedTuple):
    rows: list[Cells]
    heading: str | None
    """Of the weights; None if there is no header."""
    text: str = ""
    """The whole text."""

    def offset_of_weight(self, row: Cells) -> int:
        line = self.text[row.at :].partition("\n")[0]
        is_first = line.find(row.weight) < line.find(row.hands)
        return row.at + max(0, line.find(row.weight) if is_first else line.rfind(row.weight))


def find_columns(text: str, notation: Notation) -> Columns | None:
    """None if the text has another format."""
    if "\t" not in text and "\n" not in text.strip():
        return None
    lines = text.split("\n")
    # `22,5%` may be one number, as the reader of lists will say.
    if all(FIGURE.fullmatch(line) and "%" in line for line in map(str.strip, lines) if line):
        return None
    starts = [0, *accumulate((len(line) + 1 for line in lines), initial=0)]
    for delimited, must_name_hands in product((iter, _with_tabs_for_spaces), (False, True)):
        sheet = None
        try:
            sheet = Sheet(
                enumerate(delimited(lines), start=1),
                "the range",
                lambda cell: notation.starts_with_an_entry(cell) and notation.holds_hands(cell),
                as_header=partial(_header_fit, notation, must_name_hands),
                as_first_row=partial(_row_fit, notation),
            )
            if sheet.header:
                columns: Columns | None = _under_header(sheet, sheet.header, starts)
            else:
                columns = _without_header(sheet, starts, notation)
        except SheetError as error:
            # A row such as "Open, button" is a title after all, if no table fits under it.
            header = sheet and sheet.header
            if header and (error.line == header.line or any(map(_names_hands, header.cells))):
                raise LocatedError(starts[error.line], error.cause) from None
            continue
        if columns:
            for line, cells in sheet.titles:
                if notation.holds_hands(" ".join(cells)):
                    cause = "this holds hands, but no weight; if it is a title, start it with #"
                    raise LocatedError(starts[line], cause)
            sheet.warn_of_titles()
            return columns._replace(text=text)
    return None


def weighed_rows(
    columns: Columns, read: Callable[[str], list[_Entry]]
) -> Iterator[tuple[Cells, list[_Entry], float]]:
    """Each row, with the entries that `read` finds in its hands, and its weight."""
    # Report a row of totals first, or its large number would be blamed on the weights' scale.
    for row in columns.rows[-1:]:
        _entries_in(row, read)
    are_percentages = _are_percentages(columns)
    for row in columns.rows:
        figure = FIGURE.fullmatch(row.weight)
        if not figure:
            found = f"the weight {row.weight[:20]!r}" if row.weight else "no weight"
            cause = f"this row has {found}; give a number such as 0, 0.5 or 100%"
            if columns.heading is None and not row.weight:
                cause += ". If the text is one list, write it on one line"
            raise LocatedError(row.at, cause)
        number = figure["number"].replace(",", ".")
        try:
            weight = read_weight(number, bool(figure["percent"]) or are_percentages)
        except RangeError as error:
            raise LocatedError(row.at, str(error)) from None
        yield row, _entries_in(row, read), weight


def _entries_in(row: Cells, read: Callable[[str], list[_Entry]]) -> list[_Entry]:
    try:
        entries = read(row.hands)
    except LocatedError as fault:
        raise LocatedError(row.at, fault.cause) from None
    if not entries or any(entry.weight is not None for entry in entries):
        raise LocatedError(
            row.at, "this row needs hands, with no weights but the one in its column"
        )
    return entries


def start_of_list(text: str) -> int:
    """Past the lines that a spreadsheet puts above a single column of hands."""
    start = 0
    for is_above in (DECLARATION.fullmatch, _names_hands):
        if (line := _FIRST_LINE.match(text, start)) and is_above(line[1]):
            start = line.end()
    return start


def _with_tabs_for_spaces(lines: list[str]) -> Iterator[str]:
    return (_SPACES_BETWEEN_CELLS.sub("\t", line.strip()) for line in lines)


def _names_hands(name: str) -> bool:
    return _HAND_NAMES.fullmatch(name.strip().strip('"').casefold()) is not None


def _names_weights(name: str) -> bool:
    """As "Raise %" and "3bet freq" do, and "equity %" does not."""
    words = [word for word in _WORD.findall(name.casefold()) if word not in ("in", "hand", "range")]
    return bool(words) and all(map(_WEIGHT_WORDS.fullmatch, words))


def _header_fit(notation: Notation, must_name_hands: bool, cells: list[str]) -> int:
    names = [cell for cell in cells if cell]
    if len(names) < 2 or any(map(notation.is_figure, names)):
        return 0
    # A title is as likely as a header to have "Name" or "Range" in it, but no weights.
    has_weights = any(map(_names_weights, names))
    hands = [name.casefold() for name in names if _names_hands(name)]
    if must_name_hands and not hands:
        return 0
    fit = has_weights + any(has_weights or name not in ("name", "range") for name in hands)
    return fit if fit and not notation.holds_hands(" ".join(names)) else 0


def _under_header(sheet: Sheet, header: Row, starts: list[int]) -> Columns:
    names = header.cells
    weights, *more = [column for column, name in enumerate(names) if _names_weights(name)] or [-1]
    if more or weights < 0:
        cause = "no single column holds the weights; name that column 'weight', and no other"
        raise sheet.error(header.line, cause)
    others = [column for column, name in enumerate(names) if name and column != weights]
    named = [column for column in others if _names_hands(names[column])]
    if not named and len(others) > 1:
        raise sheet.error(header.line, "no column holds the hands; name that column 'hand'")
    # "Combos" is also a count, beside "Hand".
    hands = min(named or others, key=lambda column: "combo" in names[column].casefold())
    others.remove(hands)

    # Another column is passed over only if it cannot change what a row means.
    splitting = {
        column
        for column in others
        if any(map(_SPLITTING_WORDS.fullmatch, _WORD.findall(names[column].casefold())))
    }
    found, seen = [], set[str]()
    # A second column of hands must be empty, and the others must keep their first value.
    values = dict.fromkeys(named, "")
    for line, cells in sheet.rows([hands, weights]):
        for column, cell in enumerate(cells):
            if column in splitting and values.setdefault(column, cell) != cell:
                cause = f"the column {names[column][:40]!r} would be ignored; keep the rows of"
                raise sheet.error(header.line, f"{cause} one range, with all hands in one column")
            if column > hands and cell and not names[column]:
                raise sheet.error(line, "this row has a cell in a column with no name")
        if len(names) > 2 and cells[hands].casefold() in seen:
            raise sheet.error(line, "these hands have another row above; keep one range's rows")
        seen.add(cells[hands].casefold())
        found.append(Cells(starts[line], cells[hands], cells[weights]))
    return Columns(found, names[weights].casefold())


def _is_weighted(hands: str, weight: str, notation: Notation) -> bool:
    """Whether two cells may be hands and their weight. Mistyped hands are reported later."""
    is_figure = notation.is_figure(hands) and not notation.is_also_a_hand(hands)
    # In `AKs 0,5` the comma is not a delimiter.
    is_cut = hands.endswith((" 0", " 1"))
    return bool(notation.is_figure(weight)) and not (is_figure or is_cut or ":" in hands)


def _row_fit(notation: Notation, cells: list[str]) -> int:
    one, other, *rest = [cell for cell in cells if cell] + [""] * 2
    for hands, weight in [(one, other)] if any(rest) else [(one, other), (other, one)]:
        if _is_weighted(hands, weight, notation) and notation.starts_with_an_entry(hands):
            # In `22;75,5` the semicolon is the delimiter.
            return 1 if ";" in hands else 2
    return 0


def _without_header(sheet: Sheet, starts: list[int], notation: Notation) -> Columns | None:
    """None for a list that is merely wrapped over several lines."""
    is_figure, is_also_a_hand = notation.is_figure, notation.is_also_a_hand
    if not sheet.first or not all(
        _TITLE.match(" ".join(cells).strip()) and not any(map(is_figure, cells))
        for _, cells in sheet.titles
    ):
        return None
    one, other, *_ = (column for column, cell in enumerate(sheet.first.cells) if cell)
    table = list(sheet.rows([one]))
    rows = [Cells(starts[row.line], row.value(one), row.value(other)) for row in table]
    if any(cell for row in table for at, cell in enumerate(row.cells) if at not in (one, other)):
        if len(rows) > 1 and all(is_figure(w) and not is_also_a_hand(w) for _, _, w in rows):
            raise LocatedError(
                rows[0].at, "more than two columns need a header, such as hand,weight,note"
            )
        return None

    full = [row for row in rows if row.hands and row.weight]
    if all(_is_weighted(row.hands, row.weight, notation) for row in full):
        # Pairs such as 99 and 88 suggest weights only beside other hands, and in every row.
        are_pairs = all(is_also_a_hand(w) and w == w[::-1] for _, _, w in full)
        is_list = len(full) < len(rows) or all(is_also_a_hand(row.hands) for row in full)
        return None if are_pairs and is_list else Columns(rows, None)
    is_swapped = len(rows) > 1 and all(_is_weighted(w, hands, notation) for _, hands, w in full)
    if is_swapped and not all(is_also_a_hand(row.hands) for row in full):
        return Columns([Cells(at, hands, weight) for at, weight, hands in rows], None)
    return None


def _are_percentages(columns: Columns) -> bool:
    """Whether the weights without a % sign run to 100 rather than to 1."""
    bare = [
        (float(figure["number"].replace(",", ".")), row)
        for row in columns.rows
        if (figure := FIGURE.fullmatch(row.weight)) and not figure["percent"]
    ]
    large = [row for value, row in bare if value > 1]
    small = [row for value, row in bare if 0 < value <= 1]
    says_percent = _PERCENT_NAMES.search(columns.heading or "") is not None
    # Small numbers are plain if both the header and their neighbours say percent, or neither does.
    if small and says_percent != bool(large):
        row = small[0]
        fraction = "a fraction of 1", f"{100 * float(row.weight.replace(',', '.')):g}%"
        raise ambiguity_error(
            columns.offset_of_weight(row), fraction, ("a percentage", f"{row.weight}%")
        )
    if large and columns.heading is None and max(value for value, _ in bare) != 100:
        row = large[0]
        number = row.weight.replace(",", ".")
        # A weight after a colon belongs to one entry, so several need a group.
        is_several = re.search(r"[\s,;]", row.hands)
        weighted = f"[{number}]{row.hands}[/{number}]" if is_several else f"{row.hands}:{number}%"
        as_weight = f"the weight of {row.hands}", f"{weighted}, and each row likewise"
        other = "a count", "the hands without it"
        if DIGIT_HAND.fullmatch(number):
            other = "a hand", f"{number}:1"
        raise ambiguity_error(columns.offset_of_weight(row), as_weight, other)
    return bool(large)
