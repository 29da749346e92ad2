"""Count the deals that meet a condition, where that can be done."""

from .plan import Plan, weigh_kinds
from .probability import Probability, exactly
from .shapes import predealt_counts
from .two_seats import count_deals


def counted(plan: Plan) -> Probability | None:
    """Possible for one seat's counts and shapes, and for two seats' points and shapes."""
    if (analysis := plan.analysis) is None:
        return None
    seats = list(analysis.seats)
    deals = None
    if not seats and analysis.is_certain:
        deals = plan.all_deals
    elif len(seats) == 1 and (seat := analysis.seats[seats[0]]).is_settled:
        deals = sum(weigh_kinds(seat, predealt_counts(plan.program, seats)))
    elif len(seats) == 2:
        deals = count_deals(analysis, predealt_counts(plan.program, seats))
    return None if deals is None else exactly(deals, plan.all_deals)
