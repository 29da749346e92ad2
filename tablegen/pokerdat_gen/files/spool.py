"""An array that lives in a scratch file, so that its size costs no memory."""

import tempfile
import weakref
from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pokerdat_gen.errors import BuildError

Places = slice | NDArray[np.integer]
"""Some rows: a run of them, or their numbers in any order."""

_WINDOW_BYTES = 32 << 20
_ZEROS_BYTES = 1 << 20


class Spool:
    """Starts as zeros. One window of it is mapped at a time, and the system removes the file."""

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike, folder: Path | None) -> None:
        self.shape = shape
        self.dtype = np.dtype(dtype).newbyteorder("<")
        self._row_bytes = prod(shape[1:]) * self.dtype.itemsize
        self.nbytes = shape[0] * self._row_bytes
        # A window has a power of two of rows.
        self._window_bits = max(1, _WINDOW_BYTES // self._row_bytes).bit_length() - 1
        try:
            self._reserve(folder)
        except OSError as error:
            raise BuildError(
                f"{folder or tempfile.gettempdir()}: cannot write {self.nbytes:,} bytes of values "
                f"there ({error.strerror}). Free some space, and run the command again."
            ) from None

    def _reserve(self, folder: Path | None) -> None:
        """Real zeros, since a full disk kills a process that writes to a hole through a map."""
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        zeros = memoryview(bytes(_ZEROS_BYTES))
        written = 0
        while written < self.nbytes:
            written += self._file.write(zeros[: self.nbytes - written])

    def write(self, places: Places, rows: NDArray[Any]) -> None:
        """Of rows with one place, the last stays."""
        for window, inside, which in self._by_window(places):
            self._map(window)[inside] = rows[which]

    def read(self, places: Places) -> NDArray[Any]:
        count = places.stop - places.start if isinstance(places, slice) else len(places)
        rows = np.empty((count, *self.shape[1:]), self.dtype)
        for window, inside, which in self._by_window(places):
            rows[which] = self._map(window)[inside]
        return rows

    def runs(self) -> Iterator[slice]:
        """All the rows, in runs of a few megabytes."""
        step = max(1, (1 << self._window_bits) // 8)
        for start in range(0, self.shape[0], step):
            yield slice(start, min(start + step, self.shape[0]))

    def blocks(self) -> Iterator[NDArray[Any]]:
        return map(self.read, self.runs())

    def _by_window(self, places: Places) -> Iterator[tuple[int, Places, Places]]:
        """Each window that is touched, the places within it, and which of the given they are."""
        bits = self._window_bits
        if isinstance(places, slice):
            for window in range(places.start >> bits, ((places.stop - 1) >> bits) + 1):
                first = window << bits
                start = max(places.start, first)
                stop = min(places.stop, first + (1 << bits))
                inside = slice(start - first, stop - first)
                yield window, inside, slice(start - places.start, stop - places.start)
            return
        last_window = (self.shape[0] - 1) >> bits
        # In the narrowest type, a stable sort is one pass of counting.
        windows = (places >> bits).astype(np.min_scalar_type(last_window))
        order = np.argsort(windows, kind="stable")
        starts = np.searchsorted(windows[order], np.arange(last_window + 1, dtype=windows.dtype))
        for window, which in enumerate(np.split(order, starts[1:])):
            if len(which):
                yield window, places[which] & ((1 << bits) - 1), which

    def _map(self, window: int) -> NDArray[Any]:
        """It is unmapped as soon as it is dropped."""
        first = window << self._window_bits
        rows = min(1 << self._window_bits, self.shape[0] - first)
        offset = first * self._row_bytes
        return np.memmap(self._file, self.dtype, "r+", offset, (rows, *self.shape[1:]))
