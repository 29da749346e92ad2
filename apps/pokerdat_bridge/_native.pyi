from typing import Any

from numpy.typing import NDArray

_Array = NDArray[Any]
_Fields = tuple[object, ...]

# Each returns the deals done, the attempts made, and the node that failed or else -1.
def deal(
    program: _Fields,
    root: int,
    plan: _Fields,
    swaps: int,
    state: _Array,
    out: _Array,
    attempts: int,
    /,
) -> tuple[int, int, int]: ...
def evaluate(
    program: _Fields, root: int, state: _Array, deals: _Array, out: _Array, /
) -> tuple[int, int, int]: ...
def to_card_masks(hands: _Array, /) -> None: ...
