"""Run a user's function, on scattered hands or on whole boards, and store what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import format_cards
from pokerdat.arrays import has_masked
from pokerdat_gen.definition import Definition
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.spool import Places
from pokerdat_gen.rules.hand_values import HandValues
from pokerdat_gen.shards import Arrays
from pokerdat_gen.tables.boards import CARDS, COMBOS, BoardRuns, Hands
from pokerdat_odds import HandIndex

Order = NDArray[np.intp]
"""A permutation of a hand's positions, for each row. It moves no card out of its round."""


@dataclass(frozen=True)
class OwnShards(ABC):
    definition: Definition

    def __reduce__(self) -> tuple[Any, ...]:
        """What is cached stays here, since a user's function may not pickle."""
        return type(self), (self.definition,)

    @property
    def path(self) -> Path:
        return self.definition.path

    @cached_property
    def table(self) -> HandValues:
        return self.definition.get("TABLE", HandValues)

    @cached_property
    def index(self) -> HandIndex:
        return HandIndex(self.table.rounds, ranks=self.table.ranks)

    @property
    def identity(self) -> str:
        """What the file declares. It may have worked that out from an unrecorded input."""
        table = self.table
        storage = np.dtype(table.dtype), table.scale, table.shard_size, table.by_subset
        return repr((type(self).__name__, self.index, storage, table.options))

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def compute(self, shard: int) -> Arrays: ...

    @abstractmethod
    def places(self, shard: int) -> Places: ...

    @abstractmethod
    def hands(self, shard: int) -> Hands:
        """In the order of `compute`."""

    @abstractmethod
    def scaled(self, hands: Hands) -> NDArray[Any]:
        """The values of any hands times the scale, before they are rounded."""

    @abstractmethod
    def renamed(self, shard: int, renaming: Hands, order: Order) -> NDArray[Any]:
        """A shard's scaled values when each card becomes `renaming[card]`, shuffled by `order`."""

    def scaled_alike(self, hands: Hands, renaming: Hands, order: Order) -> NDArray[Any]:
        """Those of `alike_hands`, with any subsets' columns put back in the order of `hands`."""
        scaled = self.scaled(alike_hands(hands, renaming, order))
        if not self.table.by_subset:
            return scaled
        columns = np.zeros((len(order), 1), np.intp)
        for new_places in np.argsort(order, axis=1).T:
            columns = np.hstack([columns, columns | 1 << new_places[:, None]])
        rows = np.arange(0, scaled.size, scaled.shape[1])[:, None]
        return scaled.take(rows + np.resize(columns, scaled.shape))

    def rounded(self, scaled: NDArray[Any]) -> NDArray[Any]:
        """The integers that are stored."""
        return (np.rint(scaled) if self.table.scale > 1 else scaled).astype(self.table.dtype)

    def computed_with(self, hands: Hands) -> tuple[Hands, NDArray[np.intp]]:
        """All the hands that the function gives along with these, and the row that brings each."""
        return hands, np.arange(len(hands))

    def _call(self, field: str, cards: Hands, shape: tuple[int, ...], what: str) -> NDArray[Any]:
        """The result must begin with this shape."""
        function = getattr(self.table, field)
        try:
            returned = function(cards.copy())
            given = np.asarray(returned)
        except (Exception, SystemExit) as error:
            cause = self.definition.failure(error)
            raise BuildError(f"{self.path}: {field} failed: {cause}") from None
        if has_masked(returned, given.ndim):
            raise BuildError(f"{self.path}: {field} gave masked values. Fill them with numbers.")
        if given.shape[: len(shape)] != shape or given.dtype.kind not in "buif" or not given.size:
            found = f"{given.dtype} of shape {given.shape} for {len(cards)} {what}"
            raise BuildError(
                f"{self.path}: {field} gave {found}, and must give numbers whose shape begins "
                f"with {shape}."
            )
        return given

    def _scale(self, given: NDArray[Any], get_hands: Callable[[], Hands]) -> NDArray[Any]:
        """Refuse a value that would be wrapped or cut when stored, and name its hand."""
        table, limits = self.table, np.iinfo(self.table.dtype)
        given = given.view(np.uint8) if given.dtype == bool else given
        scaled = given if table.scale == 1 else np.multiply(given, table.scale, dtype=np.float64)
        nearest = scaled if table.scale == 1 else np.rint(scaled)
        fits = (nearest >= limits.min) & (nearest < limits.max + 1)
        if table.scale == 1 and nearest.dtype.kind == "f":
            fits &= nearest == np.rint(nearest)
        if not fits.all():
            row = np.argwhere(~fits)[0, 0]
            raise BuildError(
                f"{self.path}: {format_cards(get_hands()[row])} has the value {given[row]}, which "
                f"does not fit {limits.dtype} at a scale of {table.scale:,}. Change dtype or scale."
            )
        return scaled if table.scale > 1 else scaled.astype(table.dtype)


class HandShards(OwnShards):
    """A shard is a run of classes."""

    @property
    def count(self) -> int:
        return -(-len(self.index) // self.table.shard_size)

    def compute(self, shard: int) -> Arrays:
        return {"values": self.rounded(self.scaled(self.hands(shard)))}

    def places(self, shard: int) -> slice:
        start = shard * self.table.shard_size
        return slice(start, min(start + self.table.shard_size, len(self.index)))

    def hands(self, shard: int) -> Hands:
        run = self.places(shard)
        return self.index.unindex(np.arange(run.start, run.stop))

    def scaled(self, hands: Hands) -> NDArray[Any]:
        given = self._call("values", hands, (len(hands),), "hands")
        if self.table.by_subset and given.shape[1:] != (subsets := 2 ** hands.shape[1],):
            raise BuildError(
                f"{self.path}: values gave the shape {given.shape}, and by_subset needs "
                f"{(len(hands), subsets)}: a column for each subset of the cards."
            )
        return self._scale(given, lambda: hands)

    def renamed(self, shard: int, renaming: Hands, order: Order) -> NDArray[Any]:
        return self.scaled_alike(self.hands(shard), renaming, order)


class BoardShards(OwnShards):
    """A shard is a run of boards, with every hand on each."""

    @cached_property
    def runs(self) -> BoardRuns:
        return BoardRuns(self.index, max(1, self.table.shard_size // COMBOS))

    @property
    def count(self) -> int:
        return self.runs.count

    def compute(self, shard: int) -> Arrays:
        runs = self.runs
        boards = runs.boards(shard)
        given = self._on_boards(boards)[runs.live(boards)]
        return {"values": self.rounded(self._scale(given, lambda: runs.hands(boards)))}

    def renamed(self, shard: int, renaming: Hands, order: Order) -> NDArray[Any]:
        runs = self.runs
        boards = runs.boards(shard)
        given = self._on_boards(alike_hands(boards, renaming, order[:, 2:] - 2))
        given = given[:, _combo_numbers(renaming[CARDS])]
        return self._scale(given[runs.live(boards)], lambda: runs.hands(boards))

    def places(self, shard: int) -> Places:
        return self.runs.places(shard)

    def hands(self, shard: int) -> Hands:
        return self.runs.hands(self.runs.boards(shard))

    def scaled(self, hands: Hands) -> NDArray[Any]:
        """A run of hands on one board takes one board of a call, which has at most a shard's."""
        combos, boards = _combo_numbers(hands[:, :2]), hands[:, 2:]
        begins_a_run = np.append(True, (boards[1:] != boards[:-1]).any(axis=1))
        distinct, runs = boards[begins_a_run], np.cumsum(begins_a_run) - 1
        step, parts = self.runs.boards_a_shard, []
        for start in range(0, len(distinct), step):
            given = self._on_boards(distinct[start : start + step])
            rows = slice(*np.searchsorted(runs, [start, start + step]))
            parts.append(given[runs[rows] - start, combos[rows]])
        if len({part.shape[1:] for part in parts}) > 1:
            raise mixed_shapes(self.path)
        return self._scale(np.concatenate(parts), lambda: hands)

    def computed_with(self, hands: Hands) -> tuple[Hands, NDArray[np.intp]]:
        on_their_boards = self.runs.hands(hands[:, 2:])
        return on_their_boards, np.arange(len(hands)).repeat(len(on_their_boards) // len(hands))

    def _on_boards(self, boards: Hands) -> NDArray[Any]:
        return self._call("board_values", boards, (len(boards), COMBOS), "boards")


def alike_hands(hands: Hands, renaming: Hands, order: Order) -> Hands:
    """The rows of `order` are used in turn, and again from the first."""
    return np.take_along_axis(renaming[hands], np.resize(order, hands.shape), axis=1)


def _combo_numbers(holes: Hands) -> NDArray[np.intp]:
    high, low = holes.max(axis=1).astype(np.intp), holes.min(axis=1)
    numbers: NDArray[np.intp] = high * (high - 1) // 2 + low
    return numbers


def mixed_shapes(path: Path) -> BuildError:
    return BuildError(f"{path}: its function gives rows of more than one shape.")
