"""Run a plan on the C loops."""

import hashlib
import operator
import secrets
import warnings
from collections import Counter
from collections.abc import Iterator
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from pokerdat_io.endings import MissingPart

from . import double_dummy
from .errors import ScriptError, ScriptWarning
from .language.expressions import MAX_VALUE, Node, Op
from .language.program import Program
from .planning.draws import lay_out
from .planning.plan import Plan
from .tables import Deals, tables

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
        self.plan, self.native = plan, _extension()
        program = plan.program
        nodes = list(program.graph.nodes)
        self.root = _all_of(plan.clauses(), nodes)
        self.is_slow = any(node.op == Op.TRICKS for node in nodes)
        if self.is_slow:
            double_dummy.require_solver()
        self.program, self.draws = _compile(program, nodes), lay_out(plan)
        # Short calls, so that Ctrl-C is heard.
        self.attempts_a_call = 16 if self.is_slow else _STEPS_A_CALL // (len(nodes) + 20)


class Run:
    """One stream of deals. A seed fixes it, however it is cut into batches."""

    def __init__(self, engine: Engine, seed: int | None, swaps: int = 1) -> None:
        self._engine = engine
        self._swaps = 0 if engine.plan.analysis else swaps
        self.seed = secrets.randbits(63) if seed is None else operator.index(seed)
        # The actions' `rnd` has a stream of its own, so that they cannot change the deals.
        self._dealing, self._acting = (_state(f"{use} {self.seed}") for use in ("deal", "act"))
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
            allowed = min(engine.attempts_a_call, most_attempts - self.attempts)
            found, attempts, fault = engine.native.deal(
                engine.program,
                engine.root,
                engine.draws,
                self._swaps,
                self._dealing,
                deals,
                allowed,
            )
            self._check(fault)
            self.attempts += attempts
            self.produced += found
            yield deals[:found]

    def values(self, expression: int, deals: Deals) -> NDArray[np.int32]:
        engine, values = self._engine, np.empty(len(deals), dtype=np.int32)
        self._check(
            engine.native.evaluate(engine.program, expression, self._acting, deals, values)[2]
        )
        return values

    def _check(self, fault: int) -> None:
        if not self._has_warned and (self._dealing[-1] or self._acting[-1]):
            self._has_warned = True
            warnings.warn(_UNOFFICIAL_IMPS, ScriptWarning, stacklevel=2)
        if fault >= 0:
            graph = self._engine.plan.program.graph
            is_division = graph.nodes[fault].op in (Op.DIVIDE, Op.REMAINDER)
            cause = "division by zero" if is_division else f"the result is past ±{MAX_VALUE:,}"
            raise ScriptError(graph.places[fault].says(cause))


def _extension() -> ModuleType:
    try:
        from . import _native
    except ImportError:
        raise MissingPart(
            "dealing needs the C extension: reinstall pokerdat with a C compiler"
        ) from None
    return _native


def _state(text: str) -> NDArray[np.uint64]:
    """The `progress` of dealer.h."""
    return np.frombuffer(hashlib.sha256(text.encode()).digest() + bytes(48), np.uint64).copy()


def _all_of(clauses: list[int], nodes: list[Node]) -> int:
    """Join them by `and`, in a balanced tree so that C's stack stays shallow."""
    if len(clauses) == 1:
        return clauses[0]
    halves = clauses[: len(clauses) // 2], clauses[len(clauses) // 2 :]
    nodes.append(Node(Op.AND, tuple(_all_of(half, nodes) for half in halves), None))
    return len(nodes) - 1


def _compile(program: Program, nodes: list[Node]) -> tuple[object, ...]:
    """The `program` of dealer.h."""
    written = program.graph.nodes
    uses = Counter(operand for node in written for operand in node.operands)
    functions, shape_sets = {"length": 0}, list[bytes]()
    rows = np.zeros((len(nodes), 7), dtype=np.int32)
    for index, (op, operands, data) in enumerate(nodes):
        if op == Op.NUMBER:
            data = (data,)
        elif op == Op.COUNT:
            function = functions.setdefault(data.function, len(functions))
            data = data.seat, function, -1 if data.suit is None else data.suit
        elif op == Op.SHAPE:
            shape_sets.append(data[1])
            data = data[0], len(shape_sets) - 1
        fields = (
            op,
            uses[index] > 1 and not program.graph.is_random[index],
            *operands,
            *(data or ()),
        )
        rows[index, : len(fields)] = fields
    return (
        rows.tobytes(),
        len(nodes),
        np.array(list(map(program.count, functions)), dtype=np.int16).tobytes(),
        b"".join(shape_sets),
        tables().shape_numbers.tobytes(),
        tables().imp_steps.astype(np.int32).tobytes(),
        double_dummy.tricks,
    )
