"""Read a table of spots as it comes: a header, and then a spot in each row."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from typing import NamedTuple

from pokerdat import CardError, parse_cards
from pokerdat_io.text import AnyPath, name_of, read_lines

from .sheets import (
    MAX_ROW_CHARACTERS,
    SEPARATORS,
    Row,
    SheetError,
    cells_of,
    check_readable,
    declared_separator,
    is_spaced_comment,
    plain_name,
    rows_of,
)

MAX_TITLE_ROWS = 100

_PLAYER = re.compile(
    r"(?:player|hand|range|seat|p|hero|villain|opponent|oop|ip)[ _-]?(?P<number>[0-9]{0,2})"
)
# Without a number, each of these is as often a label of the row.
_ALSO_LABELS = ("player", "hand", "range", "seat", "p")
_STREETS = ("flop", "turn", "river")
_PART = re.compile(r"(board|community|flop|turn|river|dead)(?:[ _-]?cards?)?(?:[ _-]?[1-5])?|game")
_TWO_CARDS = re.compile(r"(?:(?:10|[2-9tjqka])[cdhs♣♦♥♠]\W{0,3}){2}", re.IGNORECASE)
_A_CARD = re.compile("(?:10|[2-9tjqka])[cdhs♣♦♥♠♧♢♡♤]", re.IGNORECASE)
_HOW_TO_NAME = "name them player1, player2 and so on, or give --column for each"


class Header(NamedTuple):
    cells: list[str]
    separator: str
    players: list[int]
    """The places of their columns."""
    places: dict[str, list[int]]
    """Of the board, each street, the dead cards and the game. Cards may have a column each."""

    @property
    def has_board(self) -> bool:
        return any(name in self.places for name in ("board", *_STREETS))


class SpotRow(NamedTuple):
    place: str
    """For messages."""
    line: int
    cells: list[str]
    players: dict[int, str]
    """By the number of their columns, from 1. An empty cell is an empty seat."""
    board: str
    dead: str
    game: str


class SpotFile:
    """`columns` names the players' columns, where the header does not have the usual names."""

    def __init__(self, path: AnyPath, columns: Sequence[str] = ()) -> None:
        self._origin = name_of(path)
        self._rows = rows_of(read_lines(path, MAX_ROW_CHARACTERS))
        self._wanted = list(map(plain_name, columns))
        if len(columns) == 1 or len(set(self._wanted)) < len(columns):
            raise ValueError("give --column once for each player, of which there are two or more")
        try:
            self.header = self._find_header()
        except SheetError as error:
            raise self._placed(error) from None
        known = {*self.header.players, *chain(*self.header.places.values())}
        self._unused = [place for place in range(len(self.header.cells)) if place not in known]
        self._told: set[int] = set()

    def __iter__(self) -> Iterator[SpotRow]:
        try:
            for row in self._rows:
                if spot := self._spot_in(row):
                    yield spot
        except SheetError as error:
            raise self._placed(error) from None

    def _placed(self, error: SheetError) -> ValueError:
        return ValueError(f"{self._origin}, line {error.line}: {error}")

    def _find_header(self) -> Header:
        separators, titles = SEPARATORS, list[Row]()
        for row in self._rows:
            check_readable(*row)
            if declared := declared_separator(row.text):
                separators = declared
            elif header := self._as_header(row, separators):
                return header
            elif not is_spaced_comment(row.text):
                titles.append(row)
                if len(titles) > MAX_TITLE_ROWS or _TWO_CARDS.search(row.text):
                    break
        if not titles:
            raise ValueError(f"{self._origin}: it holds no header and no spots")
        missing = "all the columns that were given" if self._wanted else "two players' columns"
        way_out = "" if self._wanted else f": {_HOW_TO_NAME}"
        raise SheetError(titles[0].line, f"a header with {missing} must come first{way_out}")

    def _as_header(self, row: Row, separators: str) -> Header | None:
        for separator in separators:
            try:
                cells = cells_of(row, separator)
            except SheetError:
                continue
            names = list(map(plain_name, cells))
            chosen = self._wanted or _players_among(names)
            if len(chosen) < 2 or not set(chosen) <= set(names):
                continue
            for name in (*chosen, *filter(_PART.fullmatch, names)):
                if names.count(name) > 1:
                    raise SheetError(row.line, f"two columns are named {name!r}")
            if not self._wanted:
                _refuse_label_as_player(row, chosen)
            places = _parts_among(names)
            if "board" in places and places.keys() & _STREETS:
                raise SheetError(row.line, "give a board, or a flop, turn and river, not both")
            return Header(cells, separator, list(map(names.index, chosen)), places)
        return None

    def _spot_in(self, row: Row) -> SpotRow | None:
        """None for a comment, and for the header again where files were joined."""
        check_readable(*row)
        header = self.header
        if is_spaced_comment(row.text) and not self._fits(row):
            return None
        cells = cells_of(row, header.separator)
        if [cells[0].lstrip("\ufeff"), *cells[1:]] == header.cells:
            return None
        if len(cells) != len(header.cells):
            hint = "; put quotes around a range with commas" * (len(cells) > len(header.cells))
            cause = f"it has {len(cells)} columns, where the header has {len(header.cells)}"
            raise SheetError(row.line, cause + hint)
        self._tell_of_unused_cards(row, cells)

        named = {
            name: " ".join(cells[place] for place in places).strip()
            for name, places in header.places.items()
        }
        streets = [named.get(street, "") for street in _STREETS]
        if any(later and not earlier for earlier, later in pairwise(streets)):
            raise SheetError(row.line, "a street is empty, but a later one is not")
        seats = enumerate((cells[place] for place in header.players), start=1)
        return SpotRow(
            place=f"{self._origin}, line {row.line}",
            line=row.line,
            cells=cells,
            players={seat: hand for seat, hand in seats if hand},
            board=named.get("board") or " ".join(streets).strip(),
            dead=named.get("dead", ""),
            game=named.get("game", ""),
        )

    def _fits(self, row: Row) -> bool:
        """Whether a line that starts with # is a row even so, with that in a label."""
        with suppress(SheetError):
            cells = cells_of(row, self.header.separator)
            return 0 in self._unused and len(cells) == len(self.header.cells)
        return False

    def _tell_of_unused_cards(self, row: Row, cells: list[str]) -> None:
        """Once for each column, since it may be a player or the board under another name."""
        for place in self._unused:
            if place in self._told or not _is_cards(cells[place]):
                continue
            self._told.add(place)
            warnings.warn(
                f"{self._origin}, line {row.line}: the column {self.header.cells[place]!r} holds "
                "cards, but is not used. Name it board or dead, or give --column for each player",
                stacklevel=1,
            )


def _players_among(names: list[str]) -> list[str]:
    """By their numbers if all have one, so that `equity1` is of `player1` wherever that stands."""
    found = [match for name in names if (match := _PLAYER.fullmatch(name))]
    if all(match["number"] for match in found):
        found.sort(key=lambda match: int(match["number"]))
    return [match.string for match in found]


def _refuse_label_as_player(row: Row, players: list[str]) -> None:
    """Beside two other players, `hand` may hold the hand's number, which 22 and 75 would pass."""
    for name in players:
        if name in _ALSO_LABELS and len(players) > 2:
            cause = f"the column {name!r} may be a player or a label"
            raise SheetError(row.line, f"{cause}: rename it, or give --column for each player")


def _parts_among(names: list[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        if found := _PART.fullmatch(name):
            part = (found[1] or name).replace("community", "board")
            places.setdefault(part, []).append(place)
    return places


def _is_cards(text: str) -> bool:
    # This runs for every unused cell, and wording an error for each would slow a long file.
    if not _A_CARD.search(text):
        return False
    try:
        return bool(parse_cards(text))
    except CardError:
        return False
