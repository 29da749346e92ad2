"""Side pots, from what each player has put in."""

from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import NamedTuple

from pokerdat_odds.games.payouts import MAX_SEATS

MAX_CHIPS = 10**18


class Pot(NamedTuple):
    """The main pot, a side pot, or a bet that nobody called."""

    chips: float
    players: tuple[int, ...]
    """Who can win it, counting from 0."""
    equity: tuple[float, ...]
    """Every player's mean share of it."""
    stderr: tuple[float, ...]


def read_committed(
    committed: Iterable[float] | None, folded: Iterable[float] | None, players: int
) -> tuple[float, ...] | None:
    """The players' chips, and then those of the seats that have folded."""
    if committed is None:
        if folded is not None:
            raise ValueError("folded needs committed")
        return None
    amounts = _read_amounts("committed", "player", committed)
    if len(amounts) != players:
        raise ValueError(f"committed needs an amount for each of the {players} players")
    if not any(amounts):
        raise ValueError("committed has no chips in it")
    return amounts + _read_amounts("folded", "folded seat", () if folded is None else folded)


def _read_amounts(name: str, holder: str, given: Iterable[float]) -> tuple[float, ...]:
    if isinstance(given, (str, bytes, Mapping, Set)) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must be a list with each {holder}'s chips: [100, 300, 300]")
    amounts = list(islice(given, MAX_SEATS + 1))
    if len(amounts) > MAX_SEATS:
        raise ValueError(f"{name} needs an amount for each {holder}, and at most {MAX_SEATS}")
    for number, amount in enumerate(amounts, start=1):
        is_number = isinstance(amount, (Real, Decimal)) and not isinstance(amount, bool)
        # Only NaN differs from itself, and a Decimal one cannot even be compared.
        if not (is_number and amount == amount and 0 <= amount <= MAX_CHIPS):
            raise ValueError(
                f"{holder} {number}: committed chips must be from 0 to 10**18, not {amount!r}"
            )
    return tuple(map(float, amounts))
