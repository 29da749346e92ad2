"""Deals of several kinds, in set shares. A kind is a variable of the script.

Each kind has its own run, for the condition and that variable together. So each kind's deals are
uniform, and a rare kind costs no more than a rare script.
"""

import hashlib
import re
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence, Set
from itertools import permutations
from math import gcd
from numbers import Integral

import numpy as np

from .dealer import Dealer
from .errors import ImpossibleError, ScriptError, ScriptWarning
from .language.program import Program
from .run import BATCH, Run, shortfall
from .tables import NO_DEALS, Deals, Integers

Shares = str | Mapping[str, int] | Iterable[str]

MAX_KINDS = 100
MAX_SHARE = 10_000
# About so many deals are shuffled together, which bounds the memory of a long run.
_ROUND = 1 << 16


def read_shares(mix: Shares, program: Program) -> dict[str, int]:
    """Parse and check a mix given as "a,b:2", ["a", "b:2"] or {"a": 1, "b": 2}."""
    if isinstance(mix, Mapping):
        listed = [(name, _whole_share(name, share)) for name, share in mix.items()]
    elif isinstance(mix, Set):
        # A set's order differs between processes, and a seed's deals must not.
        listed = sorted(map(_read_share, mix))
    else:
        listed = list(map(_read_share, mix.split(",") if isinstance(mix, str) else mix))
    if not 1 <= len(listed) <= MAX_KINDS:
        raise ScriptError(f"a mix must have from 1 to {MAX_KINDS} kinds, not {len(listed)}")
    shares: dict[str, int] = {}
    for name, share in listed:
        if name not in program.variables:
            names = ", ".join(list(program.variables)[:30])
            choices = f"its variables are {names}" if names else "it has none"
            raise ScriptError(
                f"the mix names {name!r}, which is not a variable of the script: {choices}"
            )
        if not program.graph.is_truth[program.variables[name]]:
            raise ScriptError(
                f"the mix names {name!r}, which is a number, not true or false. Mix a variable "
                f"set to a comparison, such as `{name} > 0`."
            )
        if name in shares:
            raise ScriptError(f"the mix names {name!r} twice; for a larger share, write {name}:2")
        if not 1 <= share <= MAX_SHARE:
            raise ScriptError(f"the share of {name!r} must be from 1 to {MAX_SHARE:,}, not {share}")
        shares[name] = share
    return shares


def _whole_share(name: str, share: object) -> int:
    if not isinstance(share, Integral):
        raise ScriptError(f"in a mix, the share of {name!r} must be a whole number, not {share!r}")
    return int(share)


def _read_share(text: object) -> tuple[str, int]:
    found = isinstance(text, str) and re.fullmatch(r"\s*(\w+)\s*(?::\s*([0-9]{1,9})\s*)?", text)
    if not found:
        raise ScriptError(
            f"a kind in a mix is a variable and perhaps a whole share, such as stayman or "
            f"transfer:2, not {text!r:.42}"
        )
    return found[1], int(found[2] or 1)


def apportion(count: int, shares: Mapping[str, int]) -> dict[str, int]:
    """Divide `count` by the largest-remainder method. Ties go to the earlier kind."""
    total = sum(shares.values())
    counts = {name: count * share // total for name, share in shares.items()}
    by_remainder = sorted(shares, key=lambda name: -(count * shares[name] % total))
    for name in by_remainder[: count - sum(counts.values())]:
        counts[name] += 1
    return counts


class Mix:
    """A shuffled blend of one Run for each kind, with the interface of a Run."""

    def __init__(
        self, run: Run, program: Program, dealers: Mapping[str, Dealer], shares: Mapping[str, int]
    ) -> None:
        self.seed, self.values = run.seed, run.values
        self._program, self._shares = program, shares
        self._runs = {name: Run(dealers[name], run.seed, stream=f" {name}") for name in shares}
        self._current = run
        self.goal = run.goal
        self.produced = 0
        self.kinds: Sequence[str] = ()
        """The kind of each deal in the last batch."""

    @property
    def attempts(self) -> int:
        """The most attempts that any kind has made, since the limit applies to each kind."""
        return max(run.attempts for run in self._runs.values())

    @property
    def generated(self) -> int:
        return sum(run.generated for run in self._runs.values())

    @property
    def has_found_a_deal(self) -> bool:
        return self._current.has_found_a_deal

    @property
    def has_started(self) -> bool:
        return self.produced > 0

    def batches(self, wanted: int, most_attempts: int | None) -> Iterator[Deals]:
        """As `Run.batches`, but a kind that falls short is an error, since it spoils the shares."""
        whole = sum(self._shares.values()) // gcd(*self._shares.values())
        if wanted % whole:
            counts = ", ".join(f"{n} {name}" for name, n in apportion(wanted, self._shares).items())
            message = f"the shares do not divide {wanted:,} deals, so there are {counts}"
            warnings.warn(message, ScriptWarning, stacklevel=2)
        names = np.array(list(self._shares), dtype=object)
        while self.produced < wanted:
            size = min(wanted - self.produced, whole * (_ROUND // whole + 1))
            found = {}
            for name, count in apportion(size, self._shares).items():
                found[name] = yield from self._fill(name, count, most_attempts)
            if not self.produced:
                self._warn_of_overlap(found)
            order = _shuffled(size, f"mix {self.seed} {self.produced}")
            deals = np.concatenate(list(found.values()))[order]
            kinds = names.repeat(list(map(len, found.values())))[order]
            for start in range(0, size, BATCH):
                self.kinds = kinds[start : start + BATCH].tolist()
                self.produced += len(self.kinds)
                yield deals[start : start + BATCH]

    def _fill(
        self, name: str, count: int, most_attempts: int | None
    ) -> Generator[Deals, None, Deals]:
        """Return a kind's next deals. Yield empty batches meanwhile, for progress and timeouts."""
        run = self._current = self._runs[name]
        self.goal = f"the kind {name!r}"
        wanted, found = run.produced + count, [NO_DEALS]
        try:
            for deals in run.batches(wanted, most_attempts):
                found.append(deals.copy())
                yield NO_DEALS
        except ImpossibleError:
            cause = f"the kind {name!r} is impossible: no deal meets both it and the condition"
            raise ImpossibleError(cause) from None
        except ScriptError as error:
            raise ScriptError(f"for the kind {name!r}, {error}") from None
        if run.produced < wanted:
            cause = shortfall(run.produced, wanted, run.attempts)
            raise ScriptError(f"for the kind {name!r}, {cause}")
        return np.concatenate(found)

    def _warn_of_overlap(self, found: Mapping[str, Deals]) -> None:
        graph, variables = self._program.graph, self._program.variables
        testable = {
            name
            for name in found
            if not graph.is_random[variables[name]] and not graph.needs_solver([variables[name]])
        }
        for name, other in permutations(found, 2):
            if other in testable and self._any_is_of(other, found[name][:BATCH]):
                message = (
                    f"the kinds overlap: a deal for the share of {name!r} is also {other!r}. To "
                    f"keep them apart, mix a variable set to `{name} and not {other}`."
                )
                warnings.warn(message, ScriptWarning, stacklevel=2)
                return

    def _any_is_of(self, kind: str, deals: Deals) -> bool:
        try:
            return bool(self.values(self._program.variables[kind], deals).any())
        except ScriptError:
            # One kind's expression may divide by zero on the deals of another kind.
            return False


def _shuffled(count: int, text: str) -> Integers:
    """A permutation from hashed keys, since NumPy's shuffle may change between versions."""
    keys = np.frombuffer(hashlib.shake_256(text.encode()).digest(8 * count), "<u8")
    return np.argsort(keys, kind="stable")
