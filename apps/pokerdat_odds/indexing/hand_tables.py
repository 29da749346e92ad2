"""Tables with values for every class of a `HandIndex`, such as the strength tables."""

from __future__ import annotations

import os
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

import pokerdat
from pokerdat_odds.extension import HAS_LOOPS, loops
from pokerdat_odds.work import short_runs, whole_number

from .compiled import Compiled, compile_lookup
from .hand_index import ALL_RANKS, HandIndex
from .mapping import shared_section

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable
    from types import ModuleType

    from pokerdat_odds._native import Lookup

_REPLACEABLE = ("index", "values", "scale")


class HandTable:
    """Values for every hand, such as strengths or buckets. It opens as by `pokerdat.open_table`.

    A pickle holds only the way to open the same content or, if it came as bytes or from an open
    file, the packed table. An `index`, `values` or `scale` that you assign goes with it.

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

    values: NDArray[Any]
    """The stored integers, read-only, by `index`."""
    scale: int
    """What they are divided by."""
    _quick: Lookup | None = None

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
            # There is no way back to an open file or to the caller's bytes.
            self._open = partial(_of_table, table)
        self._hold(table.info, _Rows.of(table))

    def _hold(self, info: pokerdat.Info, rows: _Rows) -> None:
        self.info = info
        self.index, self.values, self.scale = rows.index, rows.values, rows.scale
        self._as_opened = rows
        # As in HandIndex.
        if HAS_LOOPS and type(self).lookup is _PLAIN_LOOKUP:
            self._quick_rows = copy(rows)
            self._quick = self._lookup(self._quick_rows, column=0)
            self.lookup = self._quick.lookup  # type: ignore[method-assign]

    # A type checker would take this to allow any attribute.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            super().__setattr__(name, value)
            if name not in _REPLACEABLE or self._quick is None:
                return
            # The method in C reads the table as it was opened, and a caller may have kept it.
            setattr(self._quick_rows, name, value)
            self._quick.pass_all_on()
            # Unlike that one, the plain method pickles with what was assigned.
            if self.lookup == self._quick.lookup:
                del self.lookup

    def __repr__(self) -> str:
        return f"<HandTable {self.info.name}: {len(self.index):,} classes of {self.index.rounds}>"

    def __reduce__(self) -> tuple[Any, ...]:
        replaced = {
            name: getattr(self, name)
            for name in _REPLACEABLE
            if getattr(self, name) is not getattr(self._as_opened, name)
        }
        # The second part of a state is restored by assignment, so `__setattr__` sees it.
        return _reopen, (self._open, self.info.digest), (None, replaced)

    def lookup(self, cards: ArrayLike) -> NDArray[Any]:
        """The values of each hand: floats, unless `scale` is 1.

        Args:
            cards: As for `HandIndex.index`.

        Raises:
            CardError: A card is repeated or not in the deck, or the shape is wrong.
        """
        return _Rows(self.index, self.values, self.scale).lookup(cards)

    def compiled(self, column: int | None = None) -> Compiled:
        """One hand's stored integer, as a function that code under `numba.njit` can call.

        It takes a 1-D array of any integers, and gives -1 for an illegal hand. Nothing is divided
        by `scale`. The values stay until the process ends, whatever becomes of this table.

        Args:
            column: Which value to give, in a table that has several for each hand.

        Raises:
            ValueError: The column is needed or out of range, a value is 2**63 or more, or `index`
                or `values` has been replaced.
            ImportError: Numba is not installed.
            RuntimeError: The C extension is missing.
        """
        rows = self._as_opened
        if self.index is not rows.index or self.values is not rows.values:
            raise ValueError(
                f"the index or values of {self.info.name} have been replaced: in the compiled "
                "loop, read your own values at the numbers from index.compiled()"
            )
        columns = rows.values.reshape(len(rows.values), -1).T
        if column is None and len(columns) > 1:
            raise ValueError(
                f"{self.info.name} has {len(columns)} values for each hand: say which, as in "
                "compiled(column=0)"
            )
        column = 0 if column is None else whole_number("column", column, 0, len(columns) - 1)
        if columns.dtype == np.uint64 and columns[column].max() >= 2**63:
            raise ValueError(f"{self.info.name} has values too great for a signed 64-bit result")
        return compile_lookup(self._lookup(rows, column), key=(self.info.digest, column))

    def _lookup(self, rows: _Rows, column: int) -> Lookup:
        return loops.lookup(
            configured=rows.index._configured,
            values=rows.values,
            column=column,
            scale=rows.scale,
            otherwise=rows.lookup,
            reduced=(_reopen_lookup, (self._open, self.info.digest, column)),
        )


@dataclass
class _Rows:
    """What a look-up reads. C holds this and not the table, which would never be collected."""

    index: HandIndex
    values: NDArray[Any]
    scale: int

    @classmethod
    def of(cls, table: pokerdat.Table) -> _Rows:
        index, scale = read_index(table)
        return cls(index, shared_section(table, "values"), scale)

    def lookup(self, cards: ArrayLike) -> NDArray[Any]:
        numbers = self.index.index(cards)
        if not numbers.ndim:
            return self._scaled(numbers)
        dtype = self.values.dtype if self.scale == 1 else np.float64
        found = np.empty((len(numbers), *self.values.shape[1:]), dtype=dtype)
        for part in short_runs(len(numbers)):
            found[part] = self._scaled(numbers[part])
        return found

    def _scaled(self, numbers: NDArray[np.int64]) -> NDArray[Any]:
        stored: NDArray[Any] = self.values.take(numbers, axis=0)
        return stored if self.scale == 1 else np.divide(stored, self.scale)


def read_index(table: pokerdat.Table) -> tuple[HandIndex, int]:
    """The index and the scale of a table of hand values. Any other raises `TableError`."""
    said = table.description
    try:
        if said.kind != "hand-values":
            raise ValueError(f"its kind is {said.kind!r}")
        ranks = said.facts.get("ranks", ALL_RANKS)
        index = HandIndex(said.facts.get("rounds", ()), ranks=ranks)
        (scale,) = said.facts.get("scale", ())
        if (
            "values" not in said.sections
            or said.sections["values"].shape[0] != len(index)
            or not 0 < scale < 2**64
        ):
            raise ValueError("its values do not fit its rounds")
    except ValueError as error:
        raise pokerdat.TableError(f"{table.origin}: it is no table of hands ({error}).") from None
    return index, scale


def index_facts(index: HandIndex) -> dict[str, tuple[int, ...]]:
    """What a table of hand values says of its index, for `read_index` to read back.

    A reader that knows no `ranks` refuses a short deck's table, since it has too few values.
    """
    if index.ranks == ALL_RANKS:
        return {"rounds": index.rounds}
    return {"rounds": index.rounds, "ranks": index.ranks}


def _of_table(table: pokerdat.Table) -> HandTable:
    return _of_rows(table.info, _Rows.of(table), partial(_of_table, table))


def _of_rows(info: pokerdat.Info, rows: _Rows, open_again: partial[HandTable]) -> HandTable:
    opened = HandTable.__new__(HandTable)
    opened._open = open_again
    opened._hold(info, rows)
    return opened


_reopened: dict[str, HandTable] = {}


def _reopen(open_again: partial[HandTable], digest: str) -> HandTable:
    """A pool sends the table along with every task; check it only for the first."""
    if digest not in _reopened:
        _reopened[digest] = open_again()
    checked = _reopened[digest]
    # Each is an object of its own, so that what is assigned to one reaches no other.
    return _of_rows(checked.info, checked._as_opened, checked._open)


def _reopen_lookup(open_again: partial[HandTable], digest: str, column: int) -> Lookup:
    table = _reopen(open_again, digest)
    return table._lookup(table._as_opened, column)


_PLAIN_LOOKUP = HandTable.lookup
