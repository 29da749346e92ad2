"""Read the rows of a section that may be too large for memory."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Table, tablefile

_BLOCK_ITEMS = 1 << 18


def dtype_of(table: Table, name: str) -> np.dtype[Any]:
    return np.dtype(table.description.sections[name].type_code)


def row_blocks(table: Table, name: str) -> Iterator[tuple[slice, NDArray[Any]]]:
    """All the rows in order, as runs with their places."""
    row_shape = table.description.sections[name].shape[1:]
    row_items = prod(row_shape)
    start = 0
    for piece in tablefile.pieces(table, name, max(1, _BLOCK_ITEMS // row_items) * row_items):
        rows = np.frombuffer(piece, dtype_of(table, name)).reshape(-1, *row_shape)
        yield slice(start, start + len(rows)), rows
        start += len(rows)


def rows_at(table: Table, name: str, numbers: NDArray[np.int64]) -> NDArray[Any]:
    """It takes a pass over the whole section, so ask for all at once."""
    row_shape = table.description.sections[name].shape[1:]
    found = np.zeros((len(numbers), *row_shape), dtype_of(table, name))
    for run, rows in row_blocks(table, name):
        is_here = (run.start <= numbers) & (numbers < run.stop)
        found[is_here] = rows[numbers[is_here] - run.start]
    return found
