"""Call a user's function again, on the other hands of each class.

One hand stands for its whole class, so a function that tells those hands apart must be refused.
"""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import chain, islice, permutations, product
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from pokerdat import TableError, format_cards
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.spool import Places, Spool
from pokerdat_gen.inputs import Inputs
from pokerdat_gen.job import Job
from pokerdat_gen.run import as_finished
from pokerdat_gen.shards import require_same_inputs
from pokerdat_gen.tables.boards import Hands
from pokerdat_odds import HandIndex

from .computing import Order, OwnShards, alike_hands

Wrong = Callable[[str], TableError]
"""Words the error for a stored value that the function no longer gives."""

_SAMPLE = 200
_ORDERS = 1000
# Of sums in single precision: relative to the value, and at most in steps.
_NOISE, _MOST_NOISE = 1e-5, 0.45
# Starting workers takes about this long.
_WORTH_WORKERS_SECONDS = 1

# The rotations go first: between them they move every suit to every other.
_ROTATIONS = [(0, 1, 2, 3), (1, 2, 3, 0), (2, 3, 0, 1), (3, 0, 1, 2)]
_SUIT_ORDERS = np.array(list(dict.fromkeys([*_ROTATIONS, *permutations(range(4))])))
_RENAMINGS = (np.arange(52) // 4 * 4 + np.tile(_SUIT_ORDERS, 13)).astype(np.uint8)


class _Trial(NamedTuple):
    renaming: int
    shard: int


def sample_hands(index: HandIndex) -> Hands:
    return index.unindex(np.random.default_rng(0).integers(len(index), size=_SAMPLE))


def probe_symmetry(shards: OwnShards, some: Hands) -> None:
    """A few hands show most faults before any long work."""
    renamings = np.random.default_rng(0).integers(len(_RENAMINGS), size=len(some))
    hands, rows = shards.computed_with(some)
    renamed = _RENAMINGS[renamings[rows, None], hands]
    order = _orders(shards, [0])[rows]
    scaled = shards.scaled_alike(renamed, _RENAMINGS[0], order)
    for row in _differing(scaled, shards.rounded(shards.scaled(hands)))[:1]:
        _refuse_asymmetry(shards, hands[row], renamed[row, order[row]])


def check_values(
    job: Job, shards: OwnShards, values: Spool, wrong: Wrong, seconds: float
) -> list[str]:
    """Compare the stored values with the function's, and return what was checked in that time.

    Every class is tried under one renaming of the suits, and a shuffle, before the next renaming.
    """
    started, count = time.monotonic(), shards.count
    in_random_order = np.random.default_rng(0).permutation(count).tolist()
    trials = map(_Trial._make, product(range(len(_RENAMINGS)), in_random_order))
    total, work = len(_RENAMINGS) * count, partial(_run_trial, shards)
    first = [(trial, work(trial)) for trial in islice(trials, 1)]
    is_long = (time.monotonic() - started) * total > _WORTH_WORKERS_SECONDS
    rest = as_finished(work, trials, *((job.workers, job.scheduler) if is_long else ()))
    finished = [0] * len(_RENAMINGS)
    with closing(rest):
        for done, (trial, (computed, places, inputs)) in enumerate(chain(first, rest), start=1):
            require_same_inputs(shards.definition, inputs)
            stored = values.read(places)
            for row in _differing(computed, stored)[:1]:
                _refuse(shards, trial, row, stored, wrong)
            finished[trial.renaming] += 1
            spent = (time.monotonic() - started) / seconds
            job.progress("checking the values", min(1, max(done / total, spent)))
            if spent > 1:
                break
    classes, whole = len(shards.index), finished.count(count)
    share = "all" if whole else f"about {finished[0] * classes // count:,} of"
    lines = [f"values: {share} {classes:,} classes agree with {shards.path}"]
    if whole:
        lines.append(
            f"symmetry: every class, shuffled, under {whole} of the 24 orders of the suits"
        )
    return lines


def _run_trial(shards: OwnShards, trial: _Trial) -> tuple[NDArray[Any], Places, Inputs]:
    computed = shards.renamed(trial.shard, _RENAMINGS[trial.renaming], _orders(shards, trial))
    return computed, shards.places(trial.shard), shards.definition.inputs()


def _orders(shards: OwnShards, seed: Any) -> Order:
    generator, ends = np.random.default_rng(seed), np.cumsum(shards.table.rounds)
    rounds = np.split(np.tile(np.arange(ends[-1]), (_ORDERS, 1)), ends[:-1], axis=1)
    return np.hstack([generator.permuted(positions, axis=1) for positions in rounds])


def _refuse(
    shards: OwnShards, trial: _Trial, row: int, stored: NDArray[Any], wrong: Wrong
) -> NoReturn:
    """Either the function tells two hands of one class apart, or it no longer gives the table."""
    hands, places = shards.hands(trial.shard), shards.places(trial.shard)
    hand, computed = hands[row], shards.compute(trial.shard)["values"]
    if row not in _differing(computed, stored):
        # A board's hands all had their board's order.
        turn = row if isinstance(places, slice) else _board_number(hands, row)
        order = _orders(shards, trial)[turn % _ORDERS]
        _refuse_asymmetry(
            shards, hand, alike_hands(hand[None], _RENAMINGS[trial.renaming], order)[0]
        )
    if not isinstance(places, slice):
        same_class = np.flatnonzero(places == places[row])
        repeated = computed[np.full(len(same_class), row)]
        for other in same_class[_differing(computed[same_class], repeated)[:1]]:
            _refuse_asymmetry(shards, hand, hands[other])
    raise wrong(f"{format_cards(hand)} does not have its value by {shards.path}")


def _board_number(hands: Hands, row: int) -> int:
    return int((hands[1 : row + 1, 2:] != hands[:row, 2:]).any(axis=1).sum())


def _refuse_asymmetry(shards: OwnShards, hand: Hands, alike: Hands) -> NoReturn:
    message = (
        f"{shards.path}: {format_cards(hand)} and {format_cards(alike)} differ. Values may not "
        "depend on the names of suits, the order in a round, or chance."
    )
    if shards.table.by_subset:
        message += " Column m must be for the cards at the set bits of m, in the order given."
    raise BuildError(message)


def _differing(scaled: NDArray[Any], stored: NDArray[Any]) -> NDArray[np.intp]:
    """The rows whose values do not round to the stored integers.

    Floats that are added in another order may fall just past the middle between two steps.
    """
    if scaled.shape != stored.shape:
        return np.arange(len(scaled))
    if scaled.dtype.kind == "f":
        gaps = np.abs(scaled - stored)
        is_off = gaps > 0.5
        is_off[is_off] = gaps[is_off] > 0.5 + np.minimum(_NOISE * abs(scaled[is_off]), _MOST_NOISE)
    else:
        is_off = scaled != stored
    return np.flatnonzero(is_off.reshape(len(scaled), -1).any(axis=1))
