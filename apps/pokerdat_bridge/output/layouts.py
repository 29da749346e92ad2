"""The print actions, in `dealer`'s layouts to the last space.

Text is built in *columns*: either one string for every deal, or an array with a string for each.
"""

import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.dealer import BATCH, Run
from pokerdat_bridge.language.program import Action, Program
from pokerdat_bridge.tables import SEATS, Deals, holding_names, holdings_of
from pokerdat_io.text import printable

from . import Writer
from .exports import pbn_tags

Column = str | NDArray[Any]

_WIDTH = 20
_PIECE_BYTES = 1 << 22
# Roughly the most memory that an action takes for one deal, and an item beside its text.
_ACTION_BYTES, _ITEM_BYTES = 500, 30


class EachDeal(Writer):
    """The actions that print something for each deal, all together so that they take turns."""

    def __init__(self, actions: Sequence[Action], program: Program, run: Run, event: str) -> None:
        self._actions = list(map(_with_printable_texts, actions))
        self._program, self._run, self._event = program, run, event
        items = [item for action in self._actions for item in action.items]
        deal_bytes = _ACTION_BYTES * len(actions) + _ITEM_BYTES * len(items)
        deal_bytes += sum(len(item) for item in items if isinstance(item, str))
        self._deals_a_piece = max(1, _PIECE_BYTES // max(1, deal_bytes))

    def add(self, deals: Deals, first_board: int) -> Iterator[str]:
        for start in range(0, len(deals), self._deals_a_piece):
            yield self._piece(deals[start : start + self._deals_a_piece], first_board + start)

    def _piece(self, deals: Deals, first_board: int) -> str:
        columns: list[Column] = []
        laid_out: dict[Action, list[Column]] = {}
        for action in self._actions:
            # An item may hold `rnd`, so only an action with none prints the same each time.
            if action.items or action not in laid_out:
                laid_out[action] = self._columns(action, deals, first_board)
            columns += laid_out[action]
        return _joined(columns, len(deals))

    def finish(self) -> Iterator[str]:
        return iter(())

    def _columns(self, action: Action, deals: Deals, first_board: int) -> list[Column]:
        held, name = holdings_of(deals), action.name
        items = [i if isinstance(i, str) else self._numbers(i, deals) for i in action.items]
        if name == "printes":
            return items
        if name == "printall":
            numbers = [f"{first_board + i:4}.\n" for i in range(len(deals))]
            return [np.array(numbers, dtype=object), *_side_by_side(held), "\n"]
        if name == "printew":
            return [*_side_by_side(held[:, [3, 1]]), "\n"]
        if name == "printpbn":
            games = pbn_tags(deals, first_board, self._program, self._event, as_dealer=True)
            return [np.array(list(games), dtype=object), "\n"]
        gap, columns = "\n" if name == "printcompact" else " ", list[Column]()
        for seat, letter in enumerate("nesw"):
            columns.append(f"{letter} ")
            for suit, end in enumerate(f"...{gap}"):
                columns.append(_names(False, 0, end)[held[:, seat, suit]])
        return [*columns, *items, "\n" * (name == "printoneline" or bool(items))]

    def _numbers(self, expression: int, deals: Deals) -> Column:
        values = self._run.values(expression, deals)
        low, high = int(values.min()), int(values.max())
        if low == high:
            return str(low)
        if high - low > len(values):
            return np.array(list(map(str, values.tolist())), dtype=object)
        return np.array(list(map(str, range(low, high + 1))), dtype=object)[values - low]


class KeptDeals:
    """Every deal of a run, waiting in a temporary file. All the `print` actions share one."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115
        self._count = 0

    def keep(self, deals: Deals, first_board: int) -> None:
        """A batch that is already kept is passed over."""
        if first_board > self._count:
            self._file.write(deals.tobytes())
            self._count += len(deals)

    def batches(self) -> Iterator[Deals]:
        self._file.seek(0)
        while data := self._file.read(32 * BATCH):
            yield np.frombuffer(data, dtype=np.uint64)

    def close(self) -> None:
        self._file.close()


class Pages(Writer):
    """`print`: at the end, a page for each seat."""

    def __init__(self, action: Action, kept: KeptDeals) -> None:
        self._seats = [seat for seat in range(4) if seat in action.items]
        self._kept = kept

    def add(self, deals: Deals, first_board: int) -> list[str]:
        self._kept.keep(deals, first_board)
        return []

    def finish(self) -> Iterator[str]:
        for seat in self._seats:
            yield f"\n\n{SEATS[seat].title()} hands:\n\n\n\n"
            done = 0
            for deals in self._kept.batches():
                hands = holdings_of(deals)[:, seat]
                whole = len(hands) // 4 * 4
                yield _rows(hands[:whole].reshape(-1, 4, 4), done)
                if whole < len(hands):
                    yield _rows(hands[None, whole:], done + whole)
                done += len(hands)
            yield "\f"


def _with_printable_texts(action: Action) -> Action:
    items = (printable(item) if isinstance(item, str) else item for item in action.items)
    return action._replace(items=tuple(items))


def _rows(hands: NDArray[np.uint16], done: int) -> str:
    """Of (rows, hands in a row, suits), numbered on from `done`."""
    count, width, _ = hands.shape
    heading = f"%4d.{' ' * 15}" * width + "\n"
    numbers = zip(*[iter(range(done + 1, done + 1 + count * width))] * width, strict=True)
    headings = np.array([heading % row for row in numbers], dtype=object)
    return _joined([headings, *_side_by_side(hands), "\n"], count)


def _side_by_side(held: NDArray[np.uint16]) -> Iterator[Column]:
    for suit in range(4):
        for place in range(held.shape[1] - 1):
            yield _names(True, _WIDTH, "")[held[:, place, suit]]
        yield _names(True, 0, "\n")[held[:, -1, suit]]


@cache
def _names(spaced: bool, width: int, end: str) -> NDArray[Any]:
    names = [" ".join(name or "-") + " " for name in holding_names()] if spaced else holding_names()
    return np.array([name.ljust(width) + end for name in names], dtype=object)


def _joined(columns: list[Column], count: int) -> str:
    merged: list[Column] = []
    for is_text, run in groupby(columns, lambda column: isinstance(column, str)):
        alike = list(run)
        merged += ["".join(map(str, alike))] if is_text else alike
    cells = np.empty((count, len(merged)), dtype=object)
    for place, column in enumerate(merged):
        cells[:, place] = column
    return "".join(cells.ravel().tolist())
