"""Build tables, hold them against the lock, and write them."""

import io
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pokerdat import Table
from pokerdat.container import read_table
from pokerdat.sources import file_name

from .errors import BuildError
from .files.atomic import write_atomically
from .files.lock import Lock
from .files.packing import pack
from .large.options import Sharding
from .large.shards import discard
from .progress import Progress, quiet
from .recipe import Recipe


class Built(NamedTuple):
    path: Path
    data: bytes
    table: Table
    build_seconds: float
    pack_seconds: float


def build(
    recipes: Sequence[Recipe],
    folder: Path,
    lock: Lock,
    *,
    update_lock: bool = False,
    progress: Progress = quiet,
    sharding: Sharding | None = None,
) -> list[Built]:
    """Nothing is written until every table has passed the lock."""
    names = [recipe.name for recipe in recipes]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise BuildError(f"Two tables are named {', '.join(repeated)}. Rename one.")
    sharding = sharding or Sharding()
    results, tables = [], dict[str, Table]()
    for recipe in recipes:
        result = _build_one(recipe, folder / file_name(recipe.name), tables, progress, sharding)
        tables[recipe.name] = result.table
        if update_lock:
            lock.accept(recipe, result.table)
        lock.check(recipe, result.table, len(result.data))
        results.append(result)
    for result in results:
        write_atomically(result.path, result.data)
        discard(result.table.info.name, sharding)
    if update_lock:
        lock.write(lock.path)
    return results


def _build_one(
    recipe: Recipe, path: Path, tables: dict[str, Table], progress: Progress, sharding: Sharding
) -> Built:
    def named(step: str, done: float) -> None:
        progress(f"{recipe.name}: {step}", done)

    started = time.perf_counter()
    content = recipe.build(named, tables, sharding)
    built = time.perf_counter()
    data = pack(content, progress=named)
    table = read_table(io.BytesIO(data), str(path))
    return Built(path, data, table, built - started, time.perf_counter() - built)
