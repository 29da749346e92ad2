"""What a kind of table is handed, to make or check one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pokerdat import Table

from .content import Content
from .definitions import Definition
from .progress import Progress, quiet
from .recipe import Recipe


@dataclass
class Sharding:
    """Where shards run, and where they are kept. None of this changes a table's content."""

    folder: Path | None = None
    """Finished shards wait here, in a folder for each table, until that table is written."""
    workers: int = 1
    """Local processes or threads. With one, shards run in the calling thread."""
    scheduler: str | None = None
    """The address of a Dask cluster to use instead."""


@dataclass
class Job:
    recipe: Recipe
    needed: list[Table] = field(default_factory=list)
    """The tables that the recipe needs, in its order."""
    definition: Definition | None = None
    """The team's file, which is active for the whole job."""
    stamp: str = ""
    """Stands for the inputs and the needed tables. Kept shards must match it."""
    progress: Progress = quiet
    sharding: Sharding = field(default_factory=Sharding)
    is_pinned: bool = False
    """If so, a known digest will vouch for the result, and no audit is needed."""
    shards_reused: int = 0
    """Set by the job: how many shards it took over from an earlier run."""

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def folder(self) -> Path | None:
        """For this table's shards and scratch files. With none, no shard is kept."""
        return self.sharding.folder and self.sharding.folder / self.name

    @property
    def version(self) -> int:
        """Of a table with no rules or definition to give one."""
        return self.recipe.version or 1


class Kind(Protocol):
    """What each folder of `tables/` has."""

    def make(self, job: Job) -> Content: ...

    def check(self, job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
        """Yield a line for each check that passes, and raise a TableError at one that fails."""
