"""How likely a script is to be met, and how its deals are found."""

from .dealer import Dealer
from .errors import ImpossibleError
from .planning.counting import counted
from .planning.explanation import explain
from .planning.probability import Probability, estimated, exactly
from .run import DEFAULT_ATTEMPTS, Run

_SUCCESSES_FOR_AN_ESTIMATE = 40_000
_CALLS_FOR_AN_ESTIMATE = 100
_SOLVED_FOR_AN_ESTIMATE = 400


def probability(dealer: Dealer, seed: int | None) -> Probability:
    try:
        plan = dealer.plan
    except ImpossibleError:
        return exactly(0)
    if exact := counted(plan):
        return exact
    run = Run(dealer, seed)
    run.skip_opening()
    attempts = min(DEFAULT_ATTEMPTS, _CALLS_FOR_AN_ESTIMATE * dealer.planned.attempts_a_call)
    for _ in run.batches(_SUCCESSES_FOR_AN_ESTIMATE, attempts):
        if run.solved >= _SOLVED_FOR_AN_ESTIMATE:
            break
    return estimated(float(plan.share), run.produced, run.attempts)


def explanation(dealer: Dealer, seed: int | None) -> str:
    try:
        lines = list(explain(dealer.plan))
    except ImpossibleError as error:
        lines = [f"{error}.".capitalize()]
    return "\n".join([*lines, f"Probability: {probability(dealer, seed)}"])
