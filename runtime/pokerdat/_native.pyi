from typing import Any

from numpy.typing import NDArray

from .cards import Cards

def has_avx2() -> bool: ...
def largest(view: memoryview, /) -> int: ...

# Present only where the processor has the instructions.
def sha256(head: bytes | memoryview, body: bytes | bytearray | memoryview, /) -> bytes: ...

class Tables:
    def __init__(
        self,
        layout: int,
        rank_mask: int,
        flush_size: int,
        avx2: bool,
        parts: dict[int, list[memoryview]],
        /,
    ) -> None: ...
    def score(self, cards: Cards, /) -> int: ...
    def score_rows(self, cards: NDArray[Any], out: NDArray[Any], /) -> int: ...
    def next_scores(self, hand: bytes, /) -> list[int]: ...
