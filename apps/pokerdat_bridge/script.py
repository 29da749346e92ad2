"""A script, from Python."""

import operator
import os
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat_io.text import Unreadable, read_text

from .dealer import DEFAULT_ATTEMPTS, Engine, Run
from .deals import Deal, make_deal
from .errors import ImpossibleError, ScriptError, ScriptWarning
from .extension import loops
from .language.statements import MAX_DEALS, read_script
from .language.tokens import MAX_CHARACTERS
from .planning import probability
from .planning.explanation import explain
from .planning.plan import Plan
from .planning.probability import Probability
from .tables import Deals, holdings_of

DEFAULT_DEALS = 40

_SUCCESSES_FOR_AN_ESTIMATE = 40_000
_CALLS_FOR_AN_ESTIMATE = 100
_SOLVED_FOR_AN_ESTIMATE = 400


class Script:
    """Every deal that meets the script is as likely as any other. A seed fixes the deals.

    `plain` deals all four hands and tests them, as `dealer` does, for comparison.
    """

    def __init__(self, text: str, *, plain: bool = False) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a script is text, not {type(text).__name__}; see Script.from_file")
        self._plain = plain
        self._program, found = read_script(text)
        for warning in found[:20]:
            warnings.warn(warning, ScriptWarning, stacklevel=2)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], *, plain: bool = False) -> "Script":
        """Read a file in any usual encoding; "-" is standard input."""
        try:
            text = read_text(path, MAX_CHARACTERS)
        except Unreadable as error:
            raise ScriptError(str(error)) from None
        name = os.fsdecode(path)
        if not text and name != "-":
            warnings.warn(f"{name} is empty, so every deal meets it", ScriptWarning, stacklevel=2)
        return cls(text, plain=plain)

    def __getstate__(self) -> dict[str, Any]:
        return {key: vars(self)[key] for key in ("_plain", "_program")}

    def deals(
        self, count: int | None = None, *, seed: int | None = None, generate: int | None = None
    ) -> Iterator[Deal]:
        """Boards numbered from 1: by default as many as `produce` says, or else 40.

        `generate`, here or in the script, bounds the attempts, and a warning tells of a shortfall.
        With neither, 10,000,000 failures in a row are an error.
        """
        batches, program = self._batches(count, seed, generate), self._program
        every = (deal for batch in batches for deal in holdings_of(batch).tolist())
        return (
            make_deal(holdings, board, program.dealer, program.vulnerable)
            for board, holdings in enumerate(every, start=1)
        )

    def batches(
        self, count: int | None = None, *, seed: int | None = None, generate: int | None = None
    ) -> Iterator[NDArray[np.uint64]]:
        """The same deals as `sample` gives them, in arrays of a few thousand."""
        return map(_card_masks, self._batches(count, seed, generate))

    def sample(
        self, count: int | None = None, *, seed: int | None = None, generate: int | None = None
    ) -> NDArray[np.uint64]:
        """The same deals as an (n, 4) array: for N, E, S and W, a bit for each card held."""
        deals, filled = np.empty((self._wanted(count), 4), dtype=np.uint64), 0
        for batch in self.batches(count, seed=seed, generate=generate):
            deals[filled : filled + len(batch)] = batch
            filled += len(batch)
        return deals[:filled]

    def probability(self, *, seed: int | None = None) -> Probability:
        """The chance that a deal meets the condition, given the predeal."""
        try:
            plan = self._plan
        except ImpossibleError:
            return probability.exactly(0)
        if exact := probability.counted(plan):
            return exact
        run, is_slow = Run(self._engine, seed), self._engine.is_slow
        wanted = _SOLVED_FOR_AN_ESTIMATE if is_slow else _SUCCESSES_FOR_AN_ESTIMATE
        attempts = min(DEFAULT_ATTEMPTS, _CALLS_FOR_AN_ESTIMATE * self._engine.attempts_a_call)
        for _ in run.batches(wanted, wanted if is_slow else attempts):
            pass
        return probability.estimated(plan, run.produced, run.attempts)

    def explain(self, *, seed: int | None = None) -> str:
        """How the deals are found, and the probability."""
        try:
            lines = list(explain(self._plan))
        except ImpossibleError as error:
            lines = [f"{error}.".capitalize()]
        return "\n".join([*lines, f"Probability: {self.probability(seed=seed)}"])

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self._program, self._plain)

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._plan)

    def _wanted(self, count: int | None) -> int:
        if count is None:
            return self._program.produce or DEFAULT_DEALS
        if not 0 <= operator.index(count) <= MAX_DEALS:
            raise ValueError(f"the number of deals must be from 0 to {MAX_DEALS:,}, not {count}")
        return count

    def _batches(
        self, count: int | None, seed: int | None, generate: int | None
    ) -> Iterator[Deals]:
        """Whatever can be refused at once is, before the first deal is asked for."""
        if generate is not None and operator.index(generate) < 1:
            raise ValueError(f"generate must be at least 1, not {generate}")
        return _stream(
            Run(self._engine, seed), self._wanted(count), generate or self._program.generate
        )


def _card_masks(deals: Deals) -> NDArray[np.uint64]:
    loops.to_card_masks(deals=deals)
    return deals


def _stream(run: Run, wanted: int, most_attempts: int | None) -> Iterator[Deals]:
    last_success = 0
    for batch in run.batches(wanted, most_attempts or 2**62):
        if len(batch):
            last_success = run.attempts
            yield batch
        elif not most_attempts and run.attempts - last_success >= DEFAULT_ATTEMPTS:
            raise ScriptError(
                f"no deal met the condition in {DEFAULT_ATTEMPTS:,} attempts. If one can, give a "
                "larger `generate`."
            )
    if run.produced < wanted:
        warnings.warn(shortfall(run, wanted), ScriptWarning, stacklevel=3)


def shortfall(run: Run, wanted: int) -> str:
    return (
        f"only {run.produced:,} of {wanted:,} deals were found in {run.attempts:,} attempts. "
        "For more, raise `generate`."
    )
