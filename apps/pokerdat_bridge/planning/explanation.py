"""A plan in words."""

from collections.abc import Iterator
from fractions import Fraction

from pokerdat_bridge.tables import SEATS, SUITS

from .analysis import Analysis
from .knowledge import Knowledge
from .plan import Plan


def explain(plan: Plan) -> Iterator[str]:
    seats = plan.analysis.seats if plan.analysis else {}
    if not plan.analysis:
        yield "Plain dealing: all four hands are dealt, and then tested."
    for place, number in enumerate(plan.order if plan.analysis else ()):
        if plan.partnership and place < 2:
            what = "shape and points" if plan.partnership.has_shapes else "points"
            how = f"drawn together with {SEATS[plan.order[1 - place]]}, by {what}"
        elif place < plan.drawn:
            how = "drawn by shape and counts" if place == 0 else "drawn by shape"
            if place == 1 and plan.pairs is not None:
                how += f", to go with {SEATS[plan.order[0]]}'s"
        elif sum(held.bit_count() for held in plan.program.held[number].tolist()) == 13:
            how = "predealt"
        else:
            how = "dealt when the condition needs it" if number in seats else "dealt last"
        limits = f": {_limits(plan.analysis, number)}" if plan.analysis and number in seats else ""
        yield f"{place + 1}. {SEATS[number]}, {how}{limits}"
    if plan.share < 1:
        yield f"One attempt stands for {_rounded(1 / plan.share)} plain deals."


def _limits(analysis: Analysis, seat: int) -> str:
    """Only what the plan has narrowed."""
    before = Knowledge(analysis.program)
    parts = [f"{analysis.shapes[seat].sum()} of the 560 shapes"]
    for count in analysis.counts_of(seat):
        least, most = analysis.bounds_alone(count)
        if count.function == "length" or (least, most) == before.bounds_alone(count):
            continue
        name = count.function if count.suit is None else f"{count.function} in {SUITS[count.suit]}"
        parts.append(f"{name} {least}" if least == most else f"{name} {least} to {most}")
    return ", ".join(parts)


def _rounded(number: Fraction) -> str:
    return f"{round(number):,}" if number >= 100 else f"{float(number):.1f}"
