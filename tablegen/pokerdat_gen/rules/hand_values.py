"""What the generator needs to know about a user's large table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, DTypeLike, NDArray


@dataclass(frozen=True, kw_only=True)
class HandValues:
    """A value, or a row of them, for every class of `HandIndex(rounds, ranks=ranks)`.

    Give `values` or `board_values`. Either must be pure, and favour no suit. The build checks the
    fields, and raises a `pokerdat.TableError` that names the one at fault.

    >>> import pokerdat
    >>> poker = pokerdat.load()
    >>> TABLE = HandValues(name="scores", rounds=(2, 3), board_values=poker.score_boards)
    """

    name: str
    version: int = 1
    rounds: Sequence[int]
    ranks: Sequence[int] = tuple(range(13))
    """Those in the deck. A short deck has `range(4, 13)`."""
    values: Callable[[NDArray[np.uint8]], ArrayLike] | None = None
    """From (n, cards) hands to n values or rows."""
    board_values: Callable[[NDArray[np.uint8]], ArrayLike] | None = None
    """From (n, cards) boards to (n, 1326) values or rows: one for each two hole cards.

    They are in the order of `Range.weights`. What is given for a combo that cannot be dealt is
    ignored. The first round must be the two hole cards, and a board is all the others.
    """
    by_subset: bool = False
    """If so, `values` gives (n, 2**cards): column m is for the cards at the set bits of m.

    `HandTable.lookup` then gives the columns for the order of its caller's cards.
    """
    dtype: DTypeLike = "uint16"
    """The integer type that is stored."""
    scale: int = 1
    """Values are stored times this, rounded, and divided by it when they are looked up."""
    shard_size: int = 1 << 16
    """Classes in a shard, of which a board counts as 1,326. Aim at seconds of work."""
    options: str = ""
    """What the values depend on that the build cannot see. Cached shards must match it."""

    def __post_init__(self) -> None:
        if isinstance(self.ranks, Iterator):
            object.__setattr__(self, "ranks", tuple(self.ranks))
