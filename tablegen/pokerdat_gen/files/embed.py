"""Copy built tables, and the lock that pins them, into the package."""

import contextlib
from pathlib import Path

from pokerdat import TableError
from pokerdat.pins import LOCK_NAME
from pokerdat.sources import file_name, read_file
from pokerdat_gen.recipes import RECIPES

from .atomic import write_atomically
from .lock import Lock


def embed(built: Path, package: Path, lock: Lock) -> dict[str, bool]:
    """Return, for each embedded file, whether it had to be written."""
    written = {}
    for recipe in RECIPES.values():
        if recipe.embedded:
            name = file_name(recipe.name)
            table = read_file(built / name)
            lock.check(recipe, table, (built / name).stat().st_size)
            # Another zstd packs the same content differently, which is no reason for a new commit.
            written[name] = True
            with contextlib.suppress(TableError):
                written[name] = read_file(package / name).info.digest != table.info.digest
    for name, is_stale in written.items():
        if is_stale:
            write_atomically(package / name, (built / name).read_bytes())
    lock.write(package / LOCK_NAME)
    return written
