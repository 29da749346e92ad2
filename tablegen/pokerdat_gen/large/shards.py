"""Build a table from its shards, keeping each as it is finished.

A shard is itself a small table file, so it carries its own checksums. It also names the code and
options that made it, and serves no other.
"""

import hashlib
import io
import shutil
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

import pokerdat
import pokerdat_gen
import pokerdat_odds
from pokerdat import Table, TableError
from pokerdat.container import read_table
from pokerdat.sources import read_file
from pokerdat_gen.content import Content
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.atomic import write_atomically
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_gen.recipe import Job

from .executors import as_finished
from .options import Sharding


class Shards(Protocol):
    """It is pickled to the workers, so it carries all that they need."""

    @property
    def count(self) -> int: ...

    @property
    def identity(self) -> str:
        """Whatever the results depend on, beyond pokerdat's own code."""

    def compute(self, shard: int) -> NDArray[Any]:
        """Pure: the same array whenever and wherever it runs."""

    def place(self, shard: int, computed: NDArray[Any], values: NDArray[Any]) -> None: ...


def fill(values: NDArray[Any], shards: Shards, job: Job) -> None:
    how, words = job.sharding, f"{job.name} {job.version} {shards.identity}"
    stamp = hashlib.sha256(f"{words} {_code('*.py')} {_code('*.so')}".encode()).digest()
    folder = how.folder and how.folder / job.name

    missing = []
    for shard in range(shards.count):
        job.progress("reading finished shards", shard / shards.count)
        try:
            if not folder:
                raise TableError
            shards.place(
                shard, _contents(read_file(folder / f"{shard}.shard"), shard, stamp), values
            )
        except TableError:
            missing.append(shard)
    how.reused[job.name] = shards.count - len(missing)

    step = f"{len(missing):,} shards"
    job.progress(step, 0)
    with closing(as_finished(partial(_run, shards, stamp, _code("*.py")), missing, how)) as results:
        for done, (shard, data) in enumerate(results, start=1):
            computed = _contents(read_table(io.BytesIO(data), f"shard {shard}"), shard, stamp)
            if folder:
                write_atomically(folder / f"{shard}.shard", data)
            shards.place(shard, computed, values)
            job.progress(step, done / len(missing))


def discard(name: str, how: Sharding) -> None:
    """Remove a table's shards, once the table is safely written."""
    if how.folder:
        shutil.rmtree(how.folder / name, ignore_errors=True)
        with suppress(OSError):
            how.folder.rmdir()


def _run(shards: Shards, stamp: bytes, code: str, shard: int) -> bytes:
    if _code("*.py") != code:
        raise BuildError("A worker has other code than this pokerdat. Install the same on all.")
    sections = {"stamp": np.frombuffer(stamp, dtype=np.uint8), "computed": shards.compute(shard)}
    return pack(Content("shard", "shard", shard, {}, sections), FAST)


def _contents(table: Table, shard: int, stamp: bytes) -> NDArray[Any]:
    if table.info.table_version != shard or table.view("stamp") != stamp:
        raise BuildError(f"{table.origin}: it was made by other code or options.")
    return table.section("computed")


@cache
def _code(pattern: str) -> str:
    """A hash of pokerdat's own files."""
    checksum = hashlib.sha256()
    for package in (pokerdat, pokerdat_gen, pokerdat_odds):
        for path in sorted(Path(package.__path__[0]).rglob(pattern)):
            checksum.update(path.read_bytes())
    return checksum.hexdigest()
