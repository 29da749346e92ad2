"""What the generator needs to know about any game."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

from pokerdat import format_cards

CARDS = tuple(format_cards(range(52)).split())
"""The names of the 52 cards, in the order of their numbers."""


@dataclass(frozen=True, kw_only=True)
class Machine:
    """A score for every hand of some pieces. docs/generate/machines.md is its manual.

    Give `value` where the hands can be listed, and `moves` where they cannot. All functions must be
    pure. The build checks the fields, and raises a `pokerdat.TableError` that names a wrong one.

    >>> TABLE = Machine(name="dice", pieces=list("123456"), copies=None, parts=(5,), value=sum)
    """

    name: str
    version: int = 1
    pieces: Sequence[str]
    """The name of each kind of piece. A piece's number is its index here."""
    copies: int | None
    """How many of each kind a whole hand may have. None is no limit, as for dice."""
    parts: Sequence[int | Iterable[int]]
    """The size of each part of a hand. The last part may have several, as `range(2, 13)`."""
    value: Callable[..., SupportsIndex | None] | None = None
    """From the parts, each an ascending tuple of numbers, to the score; None for no value."""

    start: Hashable = None
    """The first state of a search, which visits each kind of piece once, in order."""
    moves: Callable[[Any, int, int], Iterable[tuple[Hashable, SupportsIndex]]] | None = None
    """From a state, a piece and the hand's count of it, to each (next state, points)."""
    finish: Callable[[Any], SupportsIndex | None] = lambda state: 0
    """The last points of a state after every piece, or None for a dead end."""
    best: Callable[..., Any] = min
    """`min` or `max`: which total, over all ways to the finish, is the score."""

    def __post_init__(self) -> None:
        if isinstance(self.pieces, Iterator):
            object.__setattr__(self, "pieces", tuple(self.pieces))
