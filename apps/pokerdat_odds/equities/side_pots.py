"""Side pots, from what each player has put in."""

from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from itertools import islice, pairwise
from numbers import Real
from typing import NamedTuple

from .spot import MAX_PLAYERS

MAX_CHIPS = 10**18


class Pot(NamedTuple):
    """The main pot, a side pot, or a bet that nobody called."""

    chips: float
    players: tuple[int, ...]
    """Who can win it, counting from 0."""
    equity: tuple[float, ...]
    """Every player's mean share of it."""
    stderr: tuple[float, ...]


def read_committed(committed: Iterable[float], players: int) -> tuple[float, ...]:
    if isinstance(committed, (str, bytes, Mapping, Set)) or not isinstance(committed, Iterable):
        raise ValueError("committed must be a list with each player's chips: [100, 300, 300]")
    amounts = list(islice(committed, MAX_PLAYERS + 1))
    if len(amounts) != players:
        raise ValueError(f"committed needs an amount for each of the {players} players")
    for number, amount in enumerate(amounts, start=1):
        is_number = isinstance(amount, (Real, Decimal)) and not isinstance(amount, bool)
        # Only NaN differs from itself, and a Decimal one cannot even be compared.
        if not (is_number and amount == amount and 0 <= amount <= MAX_CHIPS):
            raise ValueError(
                f"player {number}: committed chips must be from 0 to 10**18, not {amount!r}"
            )
    if not any(amounts):
        raise ValueError("committed has no chips in it")
    return tuple(map(float, amounts))


def layers(committed: tuple[float, ...]) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Each pot's chips and players, the main pot first."""
    for below, level in pairwise(sorted({0.0, *committed})):
        players = tuple(player for player, amount in enumerate(committed) if amount >= level)
        yield (level - below) * len(players), players
