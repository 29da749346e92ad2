"""What the generator needs to know about a user's large table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, DTypeLike, NDArray


@dataclass(frozen=True, kw_only=True)
class HandValues:
    """A value, or a row of them, for every class of `HandIndex(rounds)`."""

    name: str
    version: int = 1
    rounds: Sequence[int]
    values: Callable[[NDArray[np.uint8]], ArrayLike]
    """From (n, cards) hands to n values or rows. It must be pure, and favour no suit."""
    dtype: DTypeLike = "uint16"
    """The integer type that is stored."""
    scale: int = 1
    """Values are stored times this, rounded, and divided by it when they are looked up."""
    shard_size: int = 1 << 16
    """Classes in a shard. Aim at seconds of work."""
    options: str = ""
    """Whatever else the values depend on, such as a data file's hash. Kept shards must match it."""
