"""Score the hands of any game, by a table of the kind "machine"."""

from __future__ import annotations

import operator
import os
import reprlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from math import prod
from types import ModuleType
from typing import TYPE_CHECKING, Any, SupportsIndex

from .errors import CardError
from .extension import native
from .files import Data, Readable
from .format import Table
from .kernels import chosen_kernel
from .layouts.counts import MAX_PIECES, Graph
from .loading import open_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Pieces = str | Iterable[str | SupportsIndex]

# As bytes, for C: neither is a piece or a legal count.
_ILLEGAL, _PADDING = 254, 255
# Converted rows stay in the cache, and Python handles Ctrl-C between calls.
_ITEMS_A_CALL = 1 << 18


def load_machine(
    path: Readable | None = None,
    *,
    rules: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
    data: Data | None = None,
    package: str | ModuleType | None = None,
) -> Machine:
    """Open a table that was built from a `pokerdat_gen.Machine`.

    Args:
        rules: The table's name, where no path or data is given.
        path, source, digest, cache, data, package: As for `open_table`.

    Raises:
        TableError: The table is missing, damaged, or not the one asked for.
    """
    table = open_table(
        rules, path, source=source, digest=digest, cache=cache, data=data, package=package
    )
    return Machine(table)


class Machine:
    """Gives each legal hand its game's own score. It never changes, so threads can share it.

    Attributes:
        info: The table's name, versions, digest and source.
        pieces: The name of each kind of piece. A piece's number is its index here.
        copies: How many of each kind there are, or None for no limit.
        parts: For each part of a hand, the sizes that it may have.
        sizes: The numbers of pieces that a whole hand may have.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._graph = graph = Graph(table)
        self._form = graph.form
        self.pieces, self.copies, self.parts = graph.form
        self.sizes = graph.form.sizes
        self._numbers = {name: number for number, name in enumerate(self.pieces)}
        in_c = chosen_kernel(os.environ.get("POKERDAT_KERNEL")) != "python"
        self.info = table.info._replace(kernel="portable" if in_c else "python")
        self._capsule = graph.opened_in_c() if in_c else None
        if not in_c:
            graph.prove()

    def __repr__(self) -> str:
        return f"<Machine {self.info.name}: {self.info.source}, {self.info.kernel} kernel>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Machine, (self._table,)

    def score(self, hand: Pieces) -> int:
        """The score of one hand.

        Args:
            hand: Names separated by spaces, or a sequence of names or numbers. The parts come one
                after another, each in any order.

        Raises:
            CardError: A piece is unknown or has a copy too many, the size is wrong, or the hand has
                no value.
        """
        if self._capsule and (score := native.score_pieces(self._capsule, hand)) is not None:
            return score
        pieces = self._read(hand)
        if self._capsule and (score := native.score_pieces(self._capsule, pieces)) is not None:
            return score
        self._check(Counter(pieces))
        if (score := self._graph.walk(self._form.counts_of(pieces))) is None:
            raise CardError(
                f"the hand {self._form.text_of(pieces)} has no value in {self.info.name}"
            )
        return score

    def score_many(self, hands: ArrayLike, pad: int | None = None) -> NDArray[np.int32]:
        """The score of each row of piece numbers.

        Args:
            hands: Integers of the shape (hands, pieces). There may be further leading axes.
            pad: A number that stands for no piece, such as -1, for hands of different sizes.

        Raises:
            CardError: As for `score`, and the first such row is named; or the shape is wrong.
        """
        from .arrays import as_cards

        if pad is not None and 0 <= (pad := operator.index(pad)) < len(self.pieces):
            raise ValueError(f"pad must be a number that is not a piece, such as -1, not {pad}")
        array = as_cards(hands, pad, "piece")
        if array.shape == (0,):
            array = array.reshape(0, 0)
        if array.ndim < 2:
            raise CardError(f"hands must have the shape (hands, pieces), not {array.shape}")
        return self._score_rows(array, pad, are_counts=False)

    def score_counts(self, counts: ArrayLike) -> NDArray[np.int32]:
        """The score of each row of counts, in a game whose hands have one part.

        Args:
            counts: Integers of the shape (hands, kinds): how many of each kind a hand has. One
                row alone gives one score.

        Raises:
            CardError: As for `score_many`.
        """
        from .arrays import as_cards

        if len(self.parts) > 1:
            raise CardError(f"counts cannot give the parts of a hand of {self.info.name}")
        array, kinds = as_cards(counts, None, "count"), len(self.pieces)
        if array.shape == (0,):
            array = array.reshape(0, kinds)
        if array.shape[-1:] != (kinds,):
            raise CardError(f"counts must have the shape (hands, {kinds}), not {array.shape}")
        return self._score_rows(array, None, are_counts=True)[()]

    def _read(self, hand: Pieces) -> list[int]:
        is_sequence = isinstance(hand, Iterable) and getattr(hand, "ndim", 1) == 1
        if not is_sequence or isinstance(hand, (dict, set, frozenset)):
            raise CardError(f"a hand is text or a sequence, not this {type(hand).__name__}")
        pieces: list[int] = []
        for item in islice([hand] if isinstance(hand, str) else hand, 10 * MAX_PIECES):
            pieces += map(self._number_of, item.split() if isinstance(item, str) else [item])
        return pieces

    def _number_of(self, piece: Any) -> int:
        try:
            number = self._numbers[piece] if isinstance(piece, str) else operator.index(piece)
        except (KeyError, TypeError):
            number = -1
        if isinstance(piece, bool) or not 0 <= number < len(self.pieces):
            names = " ".join([*self.pieces[:3], "..."] if len(self.pieces) > 14 else self.pieces)
            advice = f"the numbers run from 0 to {len(self.pieces) - 1}"
            if isinstance(piece, str):
                advice = f"the names are {names}, separated by spaces"
            raise CardError(f"unknown piece {reprlib.repr(piece)}: {advice}")
        return number

    def _check(self, counts: Counter[int]) -> None:
        for piece, count in sorted(counts.items()):
            name = self.pieces[piece]
            if count < 0:
                raise CardError(f"the count of {name!r} is negative")
            if self.copies and count > self.copies:
                raise CardError(f"too many copies of {name!r}: {count}, of at most {self.copies}")
        if counts.total() not in self.sizes:
            wanted = f"{self.info.name} takes {sizes_in_words(self.sizes)} pieces"
            raise CardError(f"{wanted}, not {counts.total()}")

    def _score_rows(
        self, array: NDArray[Any], pad: int | None, are_counts: bool
    ) -> NDArray[np.int32]:
        import numpy as np

        from .arrays import row_name

        leading, width = array.shape[:-1], array.shape[-1]
        rows, scores = array.reshape(prod(leading), width), np.empty(prod(leading), np.int32)
        rows_a_call = max(1, _ITEMS_A_CALL // max(width, len(self._graph.layers)))
        for first in range(0, len(rows), rows_a_call):
            some, out = rows[first : first + rows_a_call], scores[first : first + rows_a_call]
            as_bytes, padding = _as_bytes(some, pad)
            if self._capsule:
                row = native.score_piece_rows(self._capsule, as_bytes, are_counts, padding, out)
            else:
                row = self._graph.walk_rows(as_bytes, are_counts, padding, out)
            if row >= 0:
                place = row_name(np.unravel_index(first + row, leading), leading)  # type: ignore[arg-type]
                raise CardError(f"{place}: {self._fault_of(some[row].tolist(), pad, are_counts)}")
        return scores.reshape(leading)

    def _fault_of(self, row: list[int], pad: int | None, are_counts: bool) -> str:
        try:
            if are_counts:
                self._check(counts := Counter(dict(enumerate(row))))
                row = list(counts.elements())
            self.score([piece for piece in row if piece != pad])
        except CardError as error:
            return str(error)
        return "it changed while it was being scored"


def sizes_in_words(sizes: Sequence[int]) -> str:
    is_range = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    return f"{sizes[0]} to {sizes[-1]}" if is_range else " or ".join(map(str, sizes))


def _as_bytes(rows: NDArray[Any], pad: int | None) -> tuple[NDArray[np.uint8], int]:
    """The rows, in which an illegal number stays illegal, and the byte that pads them or -1."""
    import numpy as np

    if rows.dtype == np.uint8:
        return np.ascontiguousarray(rows), pad if pad is not None and 0 <= pad < 256 else -1
    as_bytes = rows.astype(np.uint8, order="C")
    if rows.size and (rows.min() < 0 or rows.max() > _ILLEGAL):
        as_bytes[(rows < 0) | (rows > _ILLEGAL)] = _ILLEGAL
    if pad is not None:
        as_bytes[rows == pad] = _PADDING
    return as_bytes, _PADDING
