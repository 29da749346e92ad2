from collections.abc import Callable, Mapping
from typing import Any, Self, SupportsIndex

from numpy.typing import NDArray

from .cards import Cards

_Array = NDArray[Any]

KERNELS: tuple[str, ...]
"""The kernels that can run here, the fastest first."""

def join_planes(planes: bytes, item_bytes: int, /) -> bytearray: ...
def parse_hands(
    items: list[Any], jokers: int, read_row: Callable[[int, Any], bytes], /
) -> tuple[bytearray, int]:
    """Rows of cards that are padded with -1, with some spare bytes after them; and their width.

    `read_row` is given the number and the item of any row that C cannot read.
    """

def open_machine(
    kinds: int,
    copies: int,
    largest_sizes: bytes,
    is_size: bytes,
    layers: memoryview,
    targets: memoryview,
    points: memoryview,
    start: int,
    /,
) -> object:
    """A capsule for the next two. Raises ValueError, with the cause, for unsafe sections."""

def score_pieces(machine: object, hand: object, /) -> int | None:
    """None unless the hand is a sequence of integers that has a score."""

def score_piece_rows(
    machine: object, rows: _Array, are_counts: bool, padding: int, out: _Array, /
) -> int:
    """Score rows of bytes into 32-bit integers. Return the first row with no score, or -1."""

class Scorer:
    """`kernels.base.Kernel` describes the methods."""

    def __new__(
        cls,
        kernel: str,
        layout: str,
        size_mask: int,
        deck: int,
        wild_ranks: int,
        flush_size: int,
        top_score: int,
        sections: Mapping[str, memoryview],
    ) -> Self:
        """Raises ValueError, with the cause, unless the sections are safe."""

    def score(self, cards: Cards, /, board: Cards | None = None) -> int: ...
    def try_omaha(self, hole: Cards, board: Cards, /) -> int: ...
    def next_scores(self, hand: bytes, /) -> list[int]: ...
    def score_hands(
        self,
        cards: _Array,
        board: _Array | None,
        paddings: tuple[bytes | None, bytes | None] | None,
        out: _Array,
        first: int,
        end: int,
        /,
    ) -> int: ...
    def score_masks(self, masks: _Array, out: _Array, first: int, end: int, /) -> int: ...
    def score_boards(self, boards: _Array, out: _Array, first: int, end: int, /) -> int: ...
    def capsule(self) -> object: ...
    def entry(self) -> tuple[int, int]:
        """The addresses of a function, as in native/entry.h, and of its context."""

class State:
    def __new__(cls, kernel: Scorer, size: int, hand: bytes = b"", /) -> Self: ...
    def add(self, cards: Cards | SupportsIndex) -> Self: ...
    def score(self) -> int: ...
