"""Read a sheet of spots as it comes: a header, and then a spot in each row."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from pokerdat.cards import CARD_PATTERN
from pokerdat_io.sheets import (
    MAX_ROW_CHARACTERS,
    Row,
    Sheet,
    SheetError,
    column_name,
    without_comment,
)
from pokerdat_io.text import AnyPath, TextLines, name_of
from pokerdat_odds.cards import count_cards
from pokerdat_odds.games import game_named
from pokerdat_odds.ranges.lists import is_a_list
from pokerdat_odds.ranges.omaha.parser import is_an_omaha_list

from .all_in import ChipReader, cards_on

# These match a name without its spaces, hyphens and underscores.
_HOLDING = "(?:hole)?cards|hand|range|holding"
_PLAYER = re.compile(
    "(?P<role>player|seat|p|hero|villain|opponent|oop|ip|hand|range|holecards"
    "|(?:cards|holding)(?=[0-9]))(?P<number>[0-9]{0,2})"
    f"(?:(?:['\u2019]s)?(?P<holding>{_HOLDING})(?P<late_number>[0-9]{{0,2}}))?"
)
_PART = re.compile("(board|community|flop|turn|river|dead)(?:cards?)?[1-5]?|game")
# These names alone are as often a label of the row as a player.
_ALSO_LABELS = ("player", "hand", "range", "seat", "p")
_STREETS = ("flop", "turn", "river")
# One number, whose thousands may be grouped; a percentage; or a time of day.
_FIGURE = re.compile(r"[-+]?(?:[0-9]*+(?:[\s.,][0-9]{3}\b)*+[.,]?[0-9]*+\s?%?|[0-9:]++)")
_ONLY_CARDS = re.compile(rf"[\W_]*+(?:(?:{CARD_PATTERN})[\W_]*+)++")
_CARD = re.compile(CARD_PATTERN)
_RUN_OF_CARDS = re.compile(rf"(?<![\w'\u2019])(?:{CARD_PATTERN})++(?!\w)")
_WORD = re.compile(r"[^\s,;:|/()-]+")
_MAX_WORDS_OF_A_GAME = 6
_FOR_A_STREET = ("--street-column", "--ignore")


class Columns(NamedTuple):
    """What the command's options say of the columns, by name or by number."""

    players: Sequence[str] = ()
    board: Sequence[str] = ()
    ignored: Sequence[str] = ()
    committed: Sequence[str] = ()
    street: Sequence[str] = ()


class SpotRow(NamedTuple):
    line: int
    cells: list[str]
    players: dict[int, str]
    """By the number of their columns, from 1. An empty cell is an empty seat."""
    board: str
    dead: str
    game: str
    committed: list[str]
    """For each seat, if the file has those columns."""
    street: str | None


class BadRow(NamedTuple):
    line: int
    cells: list[str]
    cause: str


class SpotFile:
    def __init__(self, path: AnyPath, given: Columns) -> None:
        if len(given.players) == 1:
            raise ValueError("give --column once for each player, of which there are two or more")
        self._given = given
        self.lines = TextLines(path, MAX_ROW_CHARACTERS)
        self.sheet = Sheet(
            self.lines, name_of(path), _is_hands, as_header=self._fit, data_in_titles=1
        )
        if not self.sheet.header:
            raise self._no_header()
        self.header: Row = self.sheet.header
        self._names = list(map(column_name, self.header.cells))

        named = [list(map(self._column, names)) for names in given]
        players, board, _, self.committed, self._street = named
        chosen = list(chain(*named))
        if len(set(chosen)) < len(chosen):
            raise ValueError("name each column only once, among --column and the other options")
        free = {column: name for column, name in enumerate(self._names) if column not in chosen}
        self.players = players or self._players_among(free)
        """Their columns, counted from 0."""
        self.parts = self._parts_among(free, board)
        """The columns of the board, each street, the dead cards and the game."""
        if len(self.players) < 2:
            raise self.sheet.error(self.header.line, "at least two columns must hold players")
        if self.committed and len(self.committed) != len(self.players):
            players_named = ", ".join(self.header.cells[column] for column in self.players)
            raise ValueError(f"give --committed-column once for each player: {players_named}")
        self._check_pairing()
        self.chips = ChipReader(self.sheet.delimiter)
        self.used = [*self.players, *chain(*self.parts.values())]
        self._unused = free.keys() - self.used

    def _check_pairing(self) -> None:
        """Refuse a column of chips whose name or number is that of another seat's player."""
        players, chips = (
            [_joined(self._names[column]) for column in columns]
            for columns in (self.players, self.committed)
        )
        for seat, name in enumerate(chips):
            owners = [one for one, player in enumerate(players) if _is_named_for(name, player)]
            if owners and seat not in owners:
                order = ", ".join(self.header.cells[column] for column in self.players)
                raise ValueError(f"give --committed-column in the order of the players: {order}")

    def __iter__(self) -> Iterator[SpotRow | BadRow]:
        """Only a fault that leaves the next row's start unknown is raised."""
        while True:
            try:
                # In a longer row, an unquoted range would spill into an empty seat. In a shorter
                # one, a stack of 75 could move into a player's column.
                yield from map(self._spot_in, self.sheet.rows(self.used, exact_width=True))
                return
            except SheetError as error:
                if error.cells is None:
                    raise
                yield BadRow(error.line, error.cells, error.cause)

    def _spot_in(self, row: Row) -> SpotRow | BadRow:
        for column, cell in enumerate(row.cells):
            if column in self._unused and (_is_hands(cell) or game_named(row.value(column))):
                return BadRow(*row, self._not_used(column, cell))
            lacks_street = self.committed and not self._street and column in self._unused
            if lacks_street and cards_on(cell) is not None:
                ways = " or ".join(self._option(way, column) for way in _FOR_A_STREET)
                return BadRow(*row, f"{cell!r} may be the street of the all-in: give {ways}")
        parts = {
            part: " ".join(map(row.value, columns)).strip() for part, columns in self.parts.items()
        }
        streets = [parts.get(street, "") for street in _STREETS]
        if any(later and not earlier for earlier, later in pairwise(streets)):
            return BadRow(*row, "a street is empty, but a later one is not")
        if not any(map(row.value, self.players)):
            return BadRow(*row, "this row has no players; if it holds totals or units, delete it")
        seats = enumerate(map(row.value, self.players), start=1)
        return SpotRow(
            line=row.line,
            cells=row.cells,
            players={seat: hand for seat, hand in seats if hand},
            board=parts.get("board") or " ".join(streets).strip(),
            dead=parts.get("dead", ""),
            game=parts.get("game", ""),
            committed=list(map(row.value, self.committed)),
            street=row.value(self._street[0]) if self._street else None,
        )

    def check_titles(self, board: str, dead: str, has_game: bool) -> None:
        """Refuse a title that says something of the spots which the options do not say."""
        for line, cells in self.sheet.titles:
            cards, game = _cards_in_title(cells), _game_in_title(cells)
            hands = [cell for cell in cells if _is_hands(cell) and not _ONLY_CARDS.fullmatch(cell)]
            way = ""
            if cards and not board and cards.casefold() != "".join(dead.split()).casefold():
                held = f"the cards {cards}"
                if not self.board_columns:
                    way = f"If they are the board, give --board {cards}. "
            elif game and not has_game and "game" not in self.parts:
                held, way = f"the game {game}", f"If it is the game, give --game {game}. "
            elif hands:
                held = f"{hands[0][:40]!r}, which reads as a range"
            else:
                continue
            cause = f"this title holds {held}. {way}To skip it, start the line with #"
            raise self.sheet.error(line, cause)

    def _fit(self, cells: list[str]) -> int:
        names = list(map(column_name, cells))
        if not self._given.players:
            found = sum(bool(_PLAYER.fullmatch(_joined(name))) for name in names)
            return found if found > 1 else 0
        wanted = [name for name in map(column_name, self._given.players) if not name.isdecimal()]
        is_header = set(wanted) <= set(names) and not any(map(_is_hands, cells))
        return is_header and sum(map(bool, cells)) > 1

    def _no_header(self) -> ValueError:
        if not self.sheet.titles:
            return ValueError(f"{self.sheet.origin}: it holds no header and no spots")
        cause = "a header with all the columns that were given must come first"
        if not self._given.players:
            cause = (
                "a header with two players' columns must come first: name them player1, player2 "
                "and so on, or give --column for each"
            )
        first, last = self.sheet.titles[0], self.sheet.titles[-1]
        if hands := [cell for cell in last.cells if _is_hands(cell)]:
            cause += f". If line {last.line}, which holds {hands[0][:40]!r}, is a title,"
            cause += " start it with #"
        return self.sheet.error(first.line, cause)

    def _column(self, given: str) -> int:
        name = column_name(given)
        if self._names.count(name) == 1:
            return self._names.index(name)
        if name not in self._names and name.isdecimal() and 0 < int(name) <= len(self._names):
            return int(name) - 1
        cause = f"no single column is named {given!r}; it has {', '.join(self.header.cells)[:200]}"
        raise self.sheet.error(self.header.line, cause)

    def _option(self, option: str, *columns: int) -> str:
        """As it is typed. A column whose name will not do goes by its number."""
        words = []
        for column in columns:
            cell = self.header.cells[column]
            is_plain = cell and cell.isprintable() and self._names.count(self._names[column]) == 1
            words += [option, shlex.quote(cell) if is_plain else str(column + 1)]
        return " ".join(words)

    def _players_among(self, names: dict[int, str]) -> list[int]:
        """By their numbers if all have one, so that `equity1` is of `player1` wherever it is."""
        found = {column: _PLAYER.fullmatch(_joined(name)) for column, name in names.items()}
        seats: dict[tuple[str, str], int] = {}
        for column, match in found.items():
            if not match:
                continue
            seat = match["role"], match["number"] or match["late_number"] or ""
            if seat in seats:
                raise self._named_twice(seats[seat], column)
            if match.string in _ALSO_LABELS and sum(map(bool, found.values())) > 2:
                cause = f"the column {match.string!r} may be a player or a label: give "
                ways = f"--column for each player, or {self._option('--ignore', column)}"
                raise self.sheet.error(self.header.line, cause + ways)
            seats[seat] = column
        if all(number for _, number in seats):
            return [seats[seat] for seat in sorted(seats, key=lambda seat: int(seat[1]))]
        return list(seats.values())

    def _parts_among(self, names: dict[int, str], board: list[int]) -> dict[str, list[int]]:
        parts: dict[str, list[int]] = {}
        for column, name in names.items():
            if found := _PART.fullmatch(_joined(name)):
                if (first := self._names.index(name)) != column and first in names:
                    raise self._named_twice(first, column)
                part = (found[1] or "game").replace("community", "board")
                if not board or part in ("dead", "game"):
                    parts.setdefault(part, []).append(column)
        if "board" in parts and parts.keys() & _STREETS:
            cause = "give a board, or a flop, turn and river, not both"
            raise self.sheet.error(self.header.line, cause)
        return parts | ({"board": board} if board else {})

    def _named_twice(self, first: int, second: int) -> ValueError:
        cells = self.header.cells
        cause = f"two columns have the same role, {cells[first]!r} and {cells[second]!r}: give"
        ways = " or ".join(self._option("--ignore", column) for column in (first, second))
        return self.sheet.error(self.header.line, f"{cause} {ways}")

    @property
    def board_columns(self) -> list[int]:
        return [column for part in ("board", *_STREETS) for column in self.parts.get(part, [])]

    def _not_used(self, column: int, cell: str) -> str:
        ways = ["If it is the game, name it game"]
        if _is_hands(cell):
            ways = [f"If it is a player, give {self._option('--column', *self.players, column)}"]
        if _ONLY_CARDS.fullmatch(without_comment(cell)):
            board = self._option("--board-column", *self.board_columns, column)
            ways += [f"If it is the board, give {board}", "If it is dead cards, name it dead"]
        ways.append(f"To ignore it, give {self._option('--ignore', column)}")
        name = repr(self.header.cells[column]) if self.header.cells[column] else column + 1
        return f"the column {name} holds {cell[:40]!r}, but is not used. {'. '.join(ways)}"


def _joined(name: str) -> str:
    return re.sub("[-_ ]", "", name)


def _is_named_for(name: str, player: str) -> bool:
    """Whether it has the player's number or, if the player has none, the player's role."""
    if numbers := re.findall("[0-9]+", player):
        return numbers == re.findall("[0-9]+", name)
    role = re.sub(_HOLDING, "", player)
    return len(role) > 1 and (name.startswith(role) or name.endswith(role))


@lru_cache(1024)
def _is_hands(cell: str) -> bool:
    """Whether it holds cards or a range. Plain numbers do not count, though 22 and 15% could."""
    cell = without_comment(cell)
    if _FIGURE.fullmatch(cell):
        return False
    has_cards = _ONLY_CARDS.fullmatch(cell) or count_cards(cell.replace("*", " "))
    return bool(has_cards) or is_a_list(cell) or is_an_omaha_list(cell)


def _cards_in_title(cells: list[str]) -> str:
    """One card alone counts only at the end of a cell: `As planned` and `2h session` are prose."""
    runs = [run for cell in cells for run in _RUN_OF_CARDS.finditer(cell)]
    cards = "".join(run[0] for run in runs)
    ends_a_cell = any(not re.search(r"\w", run.string[run.end() :]) for run in runs)
    return cards if ends_a_cell or len(_CARD.findall(cards)) > 1 else ""


def _game_in_title(cells: list[str]) -> str:
    """The name of the first game in it that is not hold'em, which is the default."""
    words = _WORD.findall(" ".join(cells))
    for start in range(len(words)):
        for size in range(_MAX_WORDS_OF_A_GAME, 0, -1):
            game = game_named(" ".join(words[start : start + size]))
            if game and not game.is_holdem:
                return game.name
    return ""
