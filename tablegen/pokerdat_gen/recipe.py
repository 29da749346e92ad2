"""What the pipeline needs to know of a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pokerdat import Table

from .content import Content
from .files.packing import as_table
from .large.options import Sharding
from .progress import Progress, quiet


class Job(NamedTuple):
    name: str
    version: int
    needed: list[Table]
    """The tables that the recipe needs, freshly built."""
    progress: Progress
    sharding: Sharding


Check = Callable[[Table, bool, Progress], Iterator[str]]
"""Takes a table, and whether to be exhaustive. Yields a line for each check passed, or raises."""


@dataclass(frozen=True)
class Recipe:
    name: str
    version: int
    make: Callable[[Job], Content]
    check: Check
    packed_ceiling: int
    """The most bytes that the file may take. Its exact size varies with zstd's version."""
    embedded: bool = True
    """Embedded tables ship in the package, and are the ones built by default."""
    must_be_locked: bool = True
    """If not, the lock is held against the table only once it has an entry there."""
    needs: tuple["Recipe", ...] = ()

    def build(
        self,
        progress: Progress = quiet,
        built: dict[str, Table] | None = None,
        sharding: Sharding | None = None,
    ) -> Content:
        """`built` has tables that this run has already made, and gains those needed here."""
        built = {} if built is None else built
        for need in self.needs:
            if need.name not in built:
                built[need.name] = as_table(need.build(progress, built))
        needed = [built[need.name] for need in self.needs]
        return self.make(Job(self.name, self.version, needed, progress, sharding or Sharding()))
