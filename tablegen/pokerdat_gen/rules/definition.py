"""What the generator needs to know about a game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Rules:
    """A way to rank hands in which no suit is worth more than another."""

    sizes: tuple[int, ...]
    """The numbers of cards that can be scored."""
    hand_size: int
    """At most this many cards play: a larger hand is worth its best subset."""
    flush_size: int
    """Suits matter only to cards of which at least this many share one."""
    value: Callable[[Sequence[int]], Any]
    """From up to `hand_size` cards to something sortable. The higher value wins."""
    category: Callable[[Any], str]
    describe: Callable[[Any], str]
    playing_ranks: Callable[[Any], Sequence[int]]
    """From a value to the ranks of its cards, in the order in which players show them."""
    ranks: tuple[int, ...] = tuple(range(13))
    """The ranks in the deck, each in all four suits."""

    @property
    def deck(self) -> list[int]:
        return [4 * rank + suit for rank in self.ranks for suit in range(4)]
