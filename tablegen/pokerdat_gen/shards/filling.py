"""Build a table from its shards, keeping each as it is finished.

A shard is itself a small table file, so it carries its own checksums. It also names the code, the
options and every file of the team's that had been imported when it was done, and serves no other.
"""

import json
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from pokerdat import Table, TableError, tablefile
from pokerdat_gen.content import Content, text_lines
from pokerdat_gen.definitions import Definition
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files import fingerprints
from pokerdat_gen.files.atomic import write_atomically
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_gen.job import Job

from .executors import as_finished


class Shards(Protocol):
    """It is pickled to the workers, so it carries all that they need."""

    @property
    def count(self) -> int: ...

    @property
    def identity(self) -> str:
        """Whatever the results depend on, beyond the code and the job's stamp."""

    def compute(self, shard: int) -> NDArray[Any]:
        """Pure: the same array whenever and wherever it runs."""

    def place(self, shard: int, computed: NDArray[Any], values: NDArray[Any]) -> None: ...


class _Work(NamedTuple):
    shards: Shards
    definition: Definition | None
    stamp: str
    apps: tuple[str, ...]
    code: str


def fill(values: NDArray[Any], shards: Shards, job: Job) -> None:
    apps = job.recipe.uses
    stamp = fingerprints.sha256(f"{job.stamp} {shards.identity} {fingerprints.of_code(apps)}")
    work = _Work(shards, job.definition, stamp, apps, fingerprints.of_code(apps, compiled=False))
    folder = job.sharding.folder and job.sharding.folder / job.name

    missing = []
    for shard in range(shards.count):
        job.progress("reading finished shards", shard / shards.count)
        kept = _kept(folder / f"{shard}.shard", shard, work) if folder else None
        if kept is None:
            missing.append(shard)
        else:
            shards.place(shard, kept, values)
    job.shards_reused = shards.count - len(missing)

    step = f"{len(missing):,} shards"
    job.progress(step, 0)
    with closing(as_finished(partial(_run, work), missing, job.sharding)) as results:
        for done, (shard, data) in enumerate(results, start=1):
            computed = _contents(tablefile.read(data, f"shard {shard}"), shard, work)
            if folder:
                write_atomically(folder / f"{shard}.shard", data)
            shards.place(shard, computed, values)
            job.progress(step, done / len(missing))


def _kept(path: Path, shard: int, work: _Work) -> NDArray[Any] | None:
    """None if it is absent, damaged or out of date."""
    try:
        return _contents(tablefile.read(path), shard, work)
    except TableError:
        return None


def _run(work: _Work, shard: int) -> bytes:
    if fingerprints.of_code(work.apps, compiled=False) != work.code:
        raise BuildError("A worker has other code than this pokerdat. Install the same on all.")
    with work.definition.active() if work.definition else nullcontext():
        computed = work.shards.compute(shard)
    used = work.definition.hashes if work.definition else {}
    sections = {
        "stamp": text_lines([work.stamp]),
        "used": text_lines([json.dumps(used)]),
        "computed": computed,
    }
    return pack(Content("shard", "shard", shard, {}, sections), FAST)


def _contents(table: Table, shard: int, work: _Work) -> NDArray[Any]:
    if table.info.table_version != shard or table.view("stamp") != f"{work.stamp}\n".encode():
        raise BuildError(f"{table.origin}: it was made by other code or options.")
    used = json.loads(bytes(table.view("used")))
    if work.definition and (changed := work.definition.adopt(used)):
        cause = "it changed during the build, or a worker has another or none"
        raise BuildError(f"{changed}: {cause}. Run the build again once all have the same.")
    return table.section("computed")
