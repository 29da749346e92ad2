"""The entry point through which the runtime rebuilds a table."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pokerdat import Table, TableError
from pokerdat.container import read_table
from pokerdat.sources import cache_path, file_name, read_cached

from .files.atomic import write_atomically
from .files.packing import FAST, pack
from .recipes import find_recipe


def regenerate(name: str, keep_as: str | None = None) -> Table:
    """Build a table. With `keep_as`, its pinned digest, share one build through the cache."""
    if keep_as is None:
        return _build(name)[0]
    path = Path(cache_path(name, keep_as))
    with _one_at_a_time(path):
        if os.path.lexists(path):
            try:
                return read_cached(name, keep_as)
            except TableError as error:
                _warn(f"Rebuilding a damaged table in the cache. {error}")
        table, data = _build(name)
        if table.info.digest == keep_as:
            try:
                write_atomically(path, data)
            except TableError as error:
                _warn(f"The table was built, but cannot be kept in the cache. {error}")
        return table


def _build(name: str) -> tuple[Table, bytes]:
    data = pack(find_recipe(name).build(), FAST)
    return read_table(io.BytesIO(data), f"the regenerated {file_name(name)}", "generate"), data


@contextmanager
def _one_at_a_time(path: Path) -> Iterator[None]:
    """The system frees the lock of a killed process. Without a lock, work is only repeated."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                lock = held.enter_context(path.with_name(f".{path.name}.lock").open("ab"))
                fcntl.flock(lock, fcntl.LOCK_EX)
                # Closing would not do: a child forked meanwhile shares the lock.
                held.callback(fcntl.flock, lock, fcntl.LOCK_UN)
            except OSError:
                pass
        yield


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)
