"""The chance that a deal, given the predeal, meets the condition."""

from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from .plan import Plan, weigh_cells
from .two_seats import count_deals


class _Exact(Fraction):
    """Before Python 3.12, a Fraction refuses formats such as ".2%"."""

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __repr__(self) -> str:
        return repr(Fraction(self))


class Probability(NamedTuple):
    value: Fraction | float
    """A Fraction where it is exact."""
    exact: bool
    stderr: float

    def __str__(self) -> str:
        odds = f", about 1 in {float(1 / self.value):,.0f}" if 0 < self.value < 0.1 else ""
        if self.exact:
            return f"exactly {self.value} = {float(self.value):.6g}{odds}"
        return f"estimated {self.value:.4g}, with a standard error of {self.stderr:.2g}{odds}"


def exactly(deals: int, among: int = 1) -> Probability:
    return Probability(_Exact(deals, among), True, 0.0)


def counted(plan: Plan) -> Probability | None:
    """Possible for one seat's counts and shapes, and for two seats' points and shapes."""
    if (analysis := plan.analysis) is None:
        return None
    seats = list(analysis.seats)
    deals = None
    if not seats and analysis.is_certain:
        deals = plan.all_deals
    elif len(seats) == 1 and (seat := analysis.seats[seats[0]]).is_settled:
        deals = sum(weigh_cells(seat.cells, seat.kept_cells, plan.predeal_counts(seats)))
    elif len(seats) == 2:
        deals = count_deals(analysis, plan.predeal_counts(seats))
    return None if deals is None else exactly(deals, plan.all_deals)


def estimated(plan: Plan, found: int, attempts: int) -> Probability:
    # With no success, or no failure, the error is as if there had been one.
    rate = min(max(found, 1), attempts - 1) / attempts
    error = sqrt(rate * (1 - rate) / attempts)
    return Probability(float(plan.share) * found / attempts, False, float(plan.share) * error)
