"""Tables with values for every class of a `HandIndex`, such as the strength tables."""

from __future__ import annotations

import os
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

    values: NDArray[Any]
    """The stored integers, read-only, by `index`."""
    scale: int
    """What they are divided by."""
    _quick_lookup: object = None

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
        self._read(table)

    def _read(self, table: pokerdat.Table) -> None:
        self.info = table.info
        self.index, self.scale = read_index(table)
        self.values = shared_section(table, "values")
        self._as_opened = self.index, self.values, self.scale
        # As in HandIndex.
        if HAS_LOOPS and type(self).lookup is _PLAIN_LOOKUP:
            self.lookup = self._quick_lookup = self._lookup(0).lookup  # type: ignore[method-assign]

    # A type checker would take this to allow any attribute.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            super().__setattr__(name, value)
            # The method in C holds what the table was opened with.
            if name in ("index", "values", "scale") and self.lookup is self._quick_lookup:
                del self.lookup

    def __repr__(self) -> str:
        return f"<HandTable {self.info.name}: {len(self.index):,} classes of {self.index.rounds}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._open, self.info.digest)

    def lookup(self, cards: ArrayLike) -> NDArray[Any]:
        """The values of each hand: floats, unless `scale` is 1.

        Args:
            cards: As for `HandIndex.index`.

        Raises:
            CardError: A card is repeated or not in the deck, or the shape is wrong.
        """
        return _look_up_rows(self.index, self.values, self.scale, cards)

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
        index, values, _ = self._as_opened
        if self.index is not index or self.values is not values:
            raise ValueError(
                f"the index or values of {self.info.name} have been replaced: in the compiled "
                "loop, read your own values at the numbers from index.compiled()"
            )
        columns = values.reshape(len(values), -1).T
        if column is None and len(columns) > 1:
            raise ValueError(
                f"{self.info.name} has {len(columns)} values for each hand: say which, as in "
                "compiled(column=0)"
            )
        column = 0 if column is None else whole_number("column", column, 0, len(columns) - 1)
        if columns.dtype == np.uint64 and columns[column].max() >= 2**63:
            raise ValueError(f"{self.info.name} has values too great for a signed 64-bit result")
        return compile_lookup(self._lookup(column), key=(self.info.digest, column))

    def _lookup(self, column: int) -> Lookup:
        index, values, scale = self._as_opened
        return loops.lookup(
            configured=index._configured,
            values=values,
            column=column,
            scale=scale,
            otherwise=partial(_look_up_rows, index, values, scale),
            reduced=(_reopen_lookup, (self._open, self.info.digest, column)),
        )


def _look_up_rows(
    index: HandIndex, values: NDArray[Any], scale: int, cards: ArrayLike
) -> NDArray[Any]:
    def scaled(numbers: NDArray[np.int64]) -> NDArray[Any]:
        stored: NDArray[Any] = values.take(numbers, axis=0)
        return stored if scale == 1 else np.divide(stored, scale)

    numbers = index.index(cards)
    if not numbers.ndim:
        return scaled(numbers)
    dtype = values.dtype if scale == 1 else np.float64
    found = np.empty((len(numbers), *values.shape[1:]), dtype=dtype)
    for part in short_runs(len(numbers)):
        found[part] = scaled(numbers[part])
    return found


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
    opened = HandTable.__new__(HandTable)
    opened._open = partial(_of_table, table)
    opened._read(table)
    return opened


_reopened: dict[str, HandTable] = {}


def _reopen(open_again: partial[HandTable], digest: str) -> HandTable:
    """A pool sends the table along with every task; check it only for the first."""
    if digest not in _reopened:
        _reopened[digest] = open_again()
    return _reopened[digest]


def _reopen_lookup(open_again: partial[HandTable], digest: str, column: int) -> Lookup:
    return _reopen(open_again, digest)._lookup(column)


_PLAIN_LOOKUP = HandTable.lookup
