"""Tables with values for every class of a `HandIndex`, such as the strength tables."""

from __future__ import annotations

import os
from functools import partial
from importlib.resources.abc import Traversable
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

import pokerdat
from pokerdat.caching import cached_property
from pokerdat.compiled import Compiled, compile_entry
from pokerdat_odds import _native
from pokerdat_odds.work import short_runs, whole_number

from .hand_index import ALL_RANKS, MAX_SUBSET_CARDS, HandIndex, values_by_subset
from .mapping import shared_section


class HandTable:
    """Values for every hand, such as strengths or buckets. It opens as by `pokerdat.open_table`.

    A pickle holds only the way to open the same content or, if it came as bytes or from an open
    file, the packed table.

    Args:
        name, path, source, digest, cache, data, package: As for `pokerdat.open_table`.

    Raises:
        TableError: The table is missing or damaged, or holds no values of hands.

    After `tablegen build strength-flop`:

    >>> flop = HandTable(path="artifacts/strength-flop.dat")
    >>> expected, squared = flop.lookup("AdQc 3h4cJh")
    >>> round(float(expected), 4)
    0.5114
    """

    def __init__(
        self,
        name: str | None = None,
        path: str | os.PathLike[str] | BinaryIO | Traversable | None = None,
        *,
        source: str | None = None,
        digest: str | None = None,
        cache: bool = False,
        data: bytes | bytearray | memoryview | None = None,
        package: str | ModuleType | None = None,
    ) -> None:
        table = pokerdat.open_table(
            name, path, source=source, digest=digest, cache=cache, data=data, package=package
        )
        digest = table.info.digest
        if isinstance(path, (str, bytes, os.PathLike)):
            self._open = partial(HandTable, path=os.path.abspath(path), digest=digest)
        elif path is None and data is None:
            ways: dict[str, Any] = {
                "source": source,
                "cache": cache,
                "package": getattr(package, "__name__", package),
            }
            self._open = partial(HandTable, name, digest=digest, **ways)
        else:
            # An open file or the caller's bytes cannot be opened again, so a pickle holds the
            # table.
            self._open = partial(_of_table, table)
        self._read(table)

    def _read(self, table: pokerdat.Table) -> None:
        self.info = table.info
        self._index, self._scale = read_index(table)
        self._values = shared_section(table, "values")
        self._row_shape = self._values.shape[1:]
        self._by_subset = "by-subset" in table.description.facts

    @property
    def index(self) -> HandIndex:
        """Gives each hand's row of `values`."""
        return self._index

    @property
    def values(self) -> NDArray[Any]:
        """The stored integers, read-only, by `index`."""
        return self._values

    @property
    def scale(self) -> int:
        """What `lookup` divides the stored integers by."""
        return self._scale

    @property
    def by_subset(self) -> bool:
        """Whether column m is for the cards at the set bits of m.

        In `lookup` those are the caller's cards, and in `values` those of the canonical hand.
        """
        return self._by_subset

    def __repr__(self) -> str:
        return f"<HandTable {self.info.name}: {len(self.index):,} classes of {self.index.rounds}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._open, self.info.digest)

    def lookup(self, cards: ArrayLike, board: ArrayLike | None = None) -> NDArray[Any]:
        """The values of each hand: floats, unless `scale` is 1.

        Args:
            cards, board: As for `HandIndex.index`.

        Raises:
            CardError: A card is repeated or not in the deck, or the shape is wrong.
        """
        if self._by_subset:
            stored = values_by_subset(self._index, self._values, cards, board)
            return stored if self._scale == 1 else stored / self._scale
        if self._scale != 1:
            found = np.empty(self._row_shape)
            if _native.scale_one(self._held, cards, board, found):
                return found if self._row_shape else found[()]
        elif (number := _native.index_one(self._index._configured, cards, board)) >= 0:
            row: NDArray[Any] = self._values[number]
            return row.copy() if self._row_shape else row
        return self._lookup_batch(self._index.index(cards, board))

    def compiled(self, column: int | None = None) -> Compiled:
        """One hand's stored integer, as a function that code under `numba.njit` can call.

        It takes a 1-D array of any integers, and gives -1 for an illegal hand. Nothing is divided
        by `scale`. The values stay until the process ends, whatever becomes of this table.

        Args:
            column: Which value to give, in a table that has several for each hand.

        Raises:
            ValueError: The column is needed or out of range, or a value is 2**63 or more.
            ImportError: Numba is not installed.
            RuntimeError: The C extension is missing.
        """
        columns = self._values.reshape(len(self._values), -1).T
        if column is None and len(columns) > 1:
            raise ValueError(
                f"{self.info.name} has {len(columns)} values for each hand: say which, as in "
                "compiled(column=0)"
            )
        column = 0 if column is None else whole_number("column", column, 0, len(columns) - 1)
        reachable = columns if self._by_subset else columns[column]
        if columns.dtype == np.uint64 and reachable.max() >= 2**63:
            raise ValueError(f"{self.info.name} has values too large for a signed 64-bit result")
        return compile_entry(_CompiledColumn(self, column), key=(self.info.digest, column))

    @cached_property
    def _held(self) -> object:
        """Only on first use, since a table opens without the C extension too."""
        return self._hold(column=0)

    def _hold(self, column: int) -> object:
        return _native.hold_values(
            configured=self._index._configured,
            values=self._values,
            column=column,
            scale=self._scale,
            by_subset=int(self._by_subset),
        )

    def _lookup_batch(self, numbers: NDArray[np.int64]) -> NDArray[Any]:
        if not numbers.ndim:
            return self._scaled(numbers)
        dtype = self._values.dtype if self._scale == 1 else np.float64
        flat, found = numbers.reshape(-1), np.empty((numbers.size, *self._row_shape), dtype=dtype)
        for part in short_runs(len(flat)):
            found[part] = self._scaled(flat[part])
        return found.reshape(numbers.shape + self._row_shape)

    def _scaled(self, numbers: NDArray[np.int64]) -> NDArray[Any]:
        stored: NDArray[Any] = self._values.take(numbers, axis=0)
        return stored if self._scale == 1 else np.divide(stored, self._scale)


class _CompiledColumn:
    """Keeps the values alive for `compile_entry`, and pickles without their addresses."""

    def __init__(self, table: HandTable, column: int) -> None:
        self._arguments, self._held = (table, column), table._hold(column)

    def __reduce__(self) -> tuple[Any, ...]:
        return _CompiledColumn, self._arguments

    def entry(self) -> tuple[int, int]:
        return _native.entry(self._held)


def read_index(table: pokerdat.Table) -> tuple[HandIndex, int]:
    """The index and the scale of a table of hand values. Any other raises `TableError`."""
    said = table.description
    try:
        if said.kind != "hand-values":
            raise ValueError(f"its kind is {said.kind!r}")
        ranks = said.facts.get("ranks", ALL_RANKS)
        index = HandIndex(said.facts.get("rounds", ()), ranks=ranks)
        (scale,) = said.facts.get("scale", ())
        values = said.sections.get("values")
        if not (values and values.shape[0] == len(index) and 0 < scale < 2**64):
            raise ValueError("its values do not fit its rounds")
        if values.type[0] not in "iu":
            raise ValueError("its values are not integers")
        cards = sum(index.rounds)
        has_subsets = cards <= MAX_SUBSET_CARDS and values.shape[1:] == (2**cards,)
        if "by-subset" in said.facts and not has_subsets:
            raise ValueError("it lacks a column for each subset")
    except ValueError as error:
        raise pokerdat.TableError(
            f"{table.origin}: it is not a table of hands ({error})."
        ) from None
    return index, scale


def _of_table(table: pokerdat.Table) -> HandTable:
    opened = HandTable.__new__(HandTable)
    opened._open = partial(_of_table, table)
    opened._read(table)
    return opened


_reopened: dict[str, HandTable] = {}


def _reopen(open_again: partial[HandTable], digest: str) -> HandTable:
    """A process pool sends the table with every task, so only the first opens and checks it."""
    if digest not in _reopened:
        _reopened[digest] = open_again()
    return _reopened[digest]
