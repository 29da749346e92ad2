"""Run a plan on the C loops."""

import hashlib
import operator
import secrets
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import double_dummy
from .errors import ScriptError, ScriptWarning
from .extension import loops
from .language.expressions import MAX_VALUE, Op
from .planning.code import encode
from .planning.draws import lay_out
from .planning.plan import Plan
from .tables import Deals

if TYPE_CHECKING:
    from ._native import Outcome

DEFAULT_ATTEMPTS = 10_000_000
BATCH = 1 << 13

_STEPS_A_CALL = 1 << 23
_UNOFFICIAL_IMPS = (
    "imps follows dealer, which gives one IMP more than the official scale for 420 and for 1200 to "
    "1290, and this run met such a score"
)


class Engine:
    """A plan and its expressions, ready for C. It holds nothing that a run changes."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        code, self.root = encode(plan.program, plan.clauses())
        self.program = loops.program(**code._asdict())
        self.is_slow = any(node.op == Op.TRICKS for node in plan.program.graph.nodes)
        if self.is_slow:
            double_dummy.require_solver()
        self.draws = loops.plan(**lay_out(plan)._asdict())
        # Short calls, so that Ctrl-C is heard.
        self.attempts_a_call = 16 if self.is_slow else _STEPS_A_CALL // (len(code.nodes) + 20)


class Run:
    """One stream of deals. A seed fixes it, however it is cut into batches."""

    def __init__(self, engine: Engine, seed: int | None, swaps: int = 1) -> None:
        self._engine = engine
        self._swaps = 0 if engine.plan.analysis else swaps
        self.seed = secrets.randbits(63) if seed is None else operator.index(seed)
        self._dealing_random = _random_state(f"deal {self.seed}")
        # The actions' `rnd` has a stream of its own, so that they cannot change the deals.
        self._acting_random = _random_state(f"act {self.seed}")
        self._last_shuffle = np.zeros(4, dtype=np.uint64)
        self.attempts = self.produced = 0
        self._has_warned = False

    @property
    def generated(self) -> int:
        """The number of plain deals that the attempts stand for."""
        return round(self.attempts / self._engine.plan.share)

    def batches(self, wanted: int, most_attempts: int) -> Iterator[Deals]:
        """Until either limit is reached. A batch may be empty."""
        engine = self._engine
        while self.produced < wanted and self.attempts < most_attempts:
            deals = np.empty((min(BATCH, wanted - self.produced), 4), dtype=np.uint64)
            outcome = loops.deal(
                program=engine.program,
                root=engine.root,
                tricks=double_dummy.tricks,
                random=self._dealing_random,
                plan=engine.draws,
                swaps=self._swaps,
                turn=self.attempts % self._swaps if self._swaps else 0,
                shuffled=self._last_shuffle,
                attempts=min(engine.attempts_a_call, most_attempts - self.attempts),
                deals=deals,
            )
            self._check(outcome)
            self.attempts += outcome["attempts"]
            self.produced += outcome["done"]
            yield deals[: outcome["done"]]

    def values(self, expression: int, deals: Deals) -> NDArray[np.int32]:
        values = np.empty(len(deals), dtype=np.int32)
        outcome = loops.evaluate(
            program=self._engine.program,
            root=expression,
            tricks=double_dummy.tricks,
            random=self._acting_random,
            deals=deals,
            values=values,
        )
        self._check(outcome)
        return values

    def _check(self, outcome: "Outcome") -> None:
        if outcome["met_unofficial_imps"] and not self._has_warned:
            self._has_warned = True
            warnings.warn(_UNOFFICIAL_IMPS, ScriptWarning, stacklevel=2)
        failed = outcome["failed_node"]
        if failed is not None:
            graph = self._engine.plan.program.graph
            is_division = graph.nodes[failed].op in (Op.DIVIDE, Op.REMAINDER)
            cause = "division by zero" if is_division else f"the result is past ±{MAX_VALUE:,}"
            raise ScriptError(graph.places[failed].says(cause))


def _random_state(text: str) -> NDArray[np.uint64]:
    """The four words of the generator in random.h."""
    return np.frombuffer(hashlib.sha256(text.encode()).digest(), "<u8").astype(np.uint64)
