"""The chance that a deal, given the predeal, meets the condition."""

from fractions import Fraction
from math import floor, log10, sqrt
from typing import NamedTuple


class _Exact(Fraction):
    """Before Python 3.12, a Fraction refuses formats such as ".2%"."""

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __repr__(self) -> str:
        return repr(Fraction(self))


class Probability(NamedTuple):
    """The chance that a deal, given the predeal, meets a script. `Script.probability` makes it.

    As text, an estimate shows only the digits that its error allows.

    Attributes:
        value: From 0 to 1. It is a Fraction where it is exact.
        exact: Whether the deals were counted, and not sampled.
        stderr: The standard error of an estimate, or 0.

    >>> from pokerdat_bridge import Script
    >>> chance = Script("aces(north) == 4").probability()
    >>> chance.value, chance.exact
    (Fraction(11, 4165), True)
    >>> print(chance)
    exactly 11/4165 = 0.00264106, about 1 in 379
    """

    value: Fraction | float
    exact: bool
    stderr: float

    def __str__(self) -> str:
        if self.exact:
            odds = f", about 1 in {round(1 / self.value):,}" if 0 < self.value < 0.1 else ""
            return f"exactly {self.value} = {float(self.value):.6g}{odds}"
        if not self.value:
            # The error is that of one success, and none in three times as many is unlikely.
            return f"no deal that was tried met it, so it is probably under {3 * self.stderr:.1g}"
        known = _known_digits(self.value, self.stderr)
        odds = f", about 1 in {_to_digits(1 / self.value, known):,}" if self.value < 0.1 else ""
        error = f"with a standard error of {self.stderr:.2g}"
        return f"estimated {self.value:.{known + 1}g}, {error}{odds}"


def _known_digits(value: Fraction | float, error: float) -> int:
    """How many, from the first, are worth more than the error; but at least one."""
    if not error:
        return 4
    return max(1, floor(log10(value / error)))


def _to_digits(number: Fraction | float, digits: int) -> int:
    whole = round(number)
    return round(whole, min(0, digits - len(str(whole))))


def exactly(deals: int, among: int = 1) -> Probability:
    return Probability(_Exact(deals, among), True, 0.0)


def estimated(share: float, found: int, attempts: int) -> Probability:
    """From attempts among this share of all deals."""
    # With no success, or no failure, the error is as if there had been one.
    rate = min(max(found, 1), attempts - 1) / attempts
    error = sqrt(rate * (1 - rate) / attempts)
    return Probability(share * found / attempts, False, share * error)
