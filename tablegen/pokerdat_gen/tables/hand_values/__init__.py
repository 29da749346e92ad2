"""A user's own large table: a function from a batch of hands to values."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pokerdat import Table, format_cards
from pokerdat_gen.content import Content
from pokerdat_gen.definitions import Definition, failure
from pokerdat_gen.errors import BuildError
from pokerdat_gen.job import Job
from pokerdat_gen.rules.hand_values import HandValues
from pokerdat_gen.shards.filling import fill
from pokerdat_gen.verify import wrong_table
from pokerdat_odds import HandIndex, tablekit

Hands = NDArray[np.uint8]

MAX_VALUE_BYTES = 1 << 31
MAX_SHARDS = 1_000_000

_SAMPLE = 200


@dataclass(frozen=True)
class OwnShards:
    """A shard is a run of classes."""

    definition: Definition

    @property
    def path(self) -> Path:
        return self.definition.path

    @property
    def table(self) -> HandValues:
        return self.definition.get("TABLE", HandValues)

    @property
    def identity(self) -> str:
        """What the file declares. It may have worked that out from files that nobody lists."""
        table = self.table
        declared = table.rounds, np.dtype(table.dtype), table.scale, table.shard_size, table.options
        return repr(declared)

    @property
    def count(self) -> int:
        return -(-len(HandIndex(self.table.rounds)) // self.table.shard_size)

    def compute(self, shard: int) -> NDArray[Any]:
        index, step = HandIndex(self.table.rounds), self.table.shard_size
        return self.stored(
            index.unindex(np.arange(shard * step, min((shard + 1) * step, len(index))))
        )

    def place(self, shard: int, computed: NDArray[Any], values: NDArray[Any]) -> None:
        if computed.shape[1:] != values.shape[1:]:
            raise BuildError(f"{self.path}: values gives rows of more than one shape.")
        values[shard * self.table.shard_size :][: len(computed)] = computed

    def stored(self, hands: Hands) -> NDArray[Any]:
        """The function's values as integers, of which none has been wrapped or cut."""
        table, limits = self.table, np.iinfo(self.table.dtype)
        try:
            given = np.asarray(table.values(hands.copy()))
        except Exception as error:
            raise BuildError(
                f"{self.path}: values failed: {failure(error, self.definition)}"
            ) from None
        if given.shape[:1] != (len(hands),) or given.dtype.kind not in "buif" or not given.size:
            found = f"{given.dtype} of shape {given.shape}"
            raise BuildError(f"{self.path}: values gave {found} for {len(hands)} hands.")
        given = given.view(np.uint8) if given.dtype == bool else given
        scaled = given if table.scale == 1 else np.rint(given.astype(np.float64) * table.scale)
        fits = (scaled >= limits.min) & (scaled < limits.max + 1)
        if scaled.dtype.kind == "f":
            fits &= scaled == np.rint(scaled)
        if not fits.all():
            row = np.argwhere(~fits)[0, 0]
            raise BuildError(
                f"{self.path}: {format_cards(hands[row])} has the value {given[row]}, which does "
                f"not fit {limits.dtype} at a scale of {table.scale:,}. Change dtype or scale."
            )
        return scaled.astype(table.dtype)


def _checked_shards(job: Job) -> OwnShards:
    assert job.definition is not None
    shards = OwnShards(job.definition)
    table = shards.table
    try:
        length = len(HandIndex(table.rounds))
        _check_dtype(table.dtype)
        if not all(
            type(number) is int and 0 < number < 2**63 for number in (table.scale, table.shard_size)
        ):
            raise ValueError("scale and shard_size must be whole numbers from 1")
        if length > MAX_SHARDS * table.shard_size:
            raise ValueError(f"its {length:,} classes make more than {MAX_SHARDS:,} shards")
    except (TypeError, ValueError) as error:
        raise BuildError(f"{shards.path}: {error}.") from None
    return shards


def _check_dtype(dtype: DTypeLike) -> None:
    with suppress(TypeError, ValueError, SyntaxError):
        if np.dtype(dtype).kind in "iu":
            return
    raise ValueError(
        f"dtype must be an integer type, not {getattr(dtype, '__name__', dtype)!r}, so that every "
        'machine gets the same table. For fractions from 0 to 1, set dtype="uint16" and scale=65535'
    )


def make(job: Job) -> Content:
    shards = _checked_shards(job)
    table, index = shards.table, HandIndex(shards.table.rounds)
    hands = index.unindex(_sample(index))
    first = shards.stored(hands)
    if (size := len(index) * first[0].nbytes) > MAX_VALUE_BYTES:
        raise BuildError(f"{shards.path}: it would take {size:,} bytes, past the limit of 2 GiB.")
    _check_symmetry(shards, hands, first)
    values = np.zeros((len(index), *first.shape[1:]), dtype=first.dtype)
    fill(values, shards, job)
    version = job.recipe.version or table.version
    facts = {"rounds": index.rounds, "scale": (table.scale,)}
    return Content("hand-values", job.name, version, facts, {"values": values})


def _check_symmetry(shards: OwnShards, hands: Hands, values: NDArray[Any]) -> None:
    """One hand stands for its whole class, so a function that tells them apart must be refused."""
    generator, ends = np.random.default_rng(0), np.cumsum(shards.table.rounds)[:-1]
    suits = generator.permuted(np.tile(np.arange(4, dtype=np.uint8), (len(hands), 1)), axis=1)
    renamed = hands // 4 * 4 + np.take_along_axis(suits, hands % 4, axis=1)
    alike = np.hstack(
        [generator.permuted(part, axis=1) for part in np.split(renamed, ends, axis=1)]
    )
    for row in _differing(shards, shards.stored(alike), values)[:1]:
        raise BuildError(
            f"{shards.path}: {format_cards(hands[row])} and {format_cards(alike[row])} "
            "differ. Values may not depend on the names of suits, the order in a round, or chance."
        )


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    shards = _checked_shards(job)
    (index, scale), values = tablekit.read_index(table), table.section("values")
    if (index.rounds, scale) != (tuple(shards.table.rounds), shards.table.scale):
        raise wrong_table(table.origin, f"its rounds or scale are not those of {shards.path}")
    step = shards.table.shard_size
    for start in range(0, len(index), step) if exhaustive else [0]:
        job.progress("computing the values again", start / len(index))
        numbers = np.arange(start, min(start + step, len(index))) if exhaustive else _sample(index)
        hands = index.unindex(numbers)
        for row in _differing(shards, shards.stored(hands), values[numbers])[:1]:
            raise wrong_table(table.origin, f"{format_cards(hands[row])} does not have its value")
    count = f"all {len(index):,}" if exhaustive else _SAMPLE
    yield f"values: {count} classes agree with {shards.path}"


def _sample(index: HandIndex) -> NDArray[np.int64]:
    return np.random.default_rng(0).integers(len(index), size=_SAMPLE)


def _differing(shards: OwnShards, first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.intp]:
    """The rows that differ. Floats added up in another order may round to the next step."""
    if first.shape != second.shape:
        return np.arange(len(first))
    gaps = np.maximum(first, second) - np.minimum(first, second)
    allowed = int(shards.table.scale > 1)
    return np.flatnonzero(((gaps > allowed) | (gaps < 0)).reshape(len(first), -1).any(axis=1))
