"""Where shards run, and where they are kept. None of this changes a table's content."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Sharding:
    folder: Path | None = None
    """Finished shards wait here, in a folder for each table, until that table is written."""
    workers: int = 1
    """Local processes. With one, shards run in this process."""
    scheduler: str | None = None
    """The address of a Dask cluster to use instead."""
    reused: dict[str, int] = field(default_factory=dict)
    """By table: how many shards a build took over from an earlier one."""
