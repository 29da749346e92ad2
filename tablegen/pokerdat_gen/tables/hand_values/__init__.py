"""A user's own large table: a function from a batch of hands, or of boards, to values."""

import math
from collections.abc import Iterator
from functools import partial

from pokerdat import Table
from pokerdat_gen.content import Content
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.spool import Places, Spool
from pokerdat_gen.job import CHECK_SECONDS, Job
from pokerdat_gen.rules.hand_values import HandValues
from pokerdat_gen.shards import Arrays, run_shards
from pokerdat_gen.tables.boards import index_facts
from pokerdat_gen.verify import wrong_table
from pokerdat_gen.verify.rows import dtype_of, row_blocks
from pokerdat_odds import tablekit

from .checks import check_values, probe_symmetry, sample_hands
from .computing import BoardShards, HandShards, OwnShards, mixed_shapes
from .declaration import check_fields

MAX_VALUE_BYTES = 1 << 32


def make(job: Job) -> Content:
    shards = _checked_shards(job)
    table, index = shards.table, shards.index
    hands = sample_hands(index)
    first = shards.rounded(shards.scaled(hands))
    if (size := len(index) * first[0].nbytes) > MAX_VALUE_BYTES:
        raise BuildError(f"{shards.path}: it would take {size:,} bytes, past the limit of 4 GiB.")
    probe_symmetry(shards, hands)
    values = Spool((len(index), *first.shape[1:]), first.dtype, job.folder)

    def place(places: Places, computed: Arrays) -> None:
        if computed["values"].shape[1:] != values.shape[1:]:
            raise mixed_shapes(shards.path)
        values.write(places, computed["values"])

    run_shards(shards, job, place)
    if not job.is_pinned:
        check_values(job, shards, values, _unrepeatable, CHECK_SECONDS)
    version = job.recipe.version or table.version
    facts = index_facts(index) | {"scale": (table.scale,)}
    content = Content("hand-values", job.name, version, facts, streamed={"values": values})
    if table.by_subset:
        # An older reader would give the columns in the canonical hand's order.
        content.facts["by-subset"], content.format_version = (), 4
    return content


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    shards = _checked_shards(job)
    index, scale = tablekit.read_index(table)
    is_same_index = index_facts(index) == index_facts(shards.index)
    storage = scale, "by-subset" in table.description.facts
    if not is_same_index or storage != (shards.table.scale, bool(shards.table.by_subset)):
        cause = f"its rounds, deck, scale or by_subset are not those of {shards.path}"
        raise wrong_table(table.origin, cause)
    # A board's hands lie all over the table, so that is first unpacked into a scratch file.
    values = Spool(table.description.sections["values"].shape, dtype_of(table, "values"), None)
    for run, rows in row_blocks(table, "values"):
        job.progress("unpacking", run.start / values.shape[0])
        values.write(run, rows)
    seconds = math.inf if exhaustive else CHECK_SECONDS
    yield from check_values(job, shards, values, partial(wrong_table, table.origin), seconds)


def _unrepeatable(cause: str) -> BuildError:
    return BuildError(
        f"On a second try, {cause}. Either the function is not pure, or something that it reads "
        "has changed without being recorded. List that in `inputs`, and build with --force."
    )


def _checked_shards(job: Job) -> OwnShards:
    assert job.definition is not None
    table = job.definition.get("TABLE", HandValues)
    check_fields(table, job.definition.path)
    return (HandShards if table.board_values is None else BoardShards)(job.definition)
