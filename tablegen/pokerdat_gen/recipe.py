"""What a table is made from. A recipe is plain data, so reading one builds and imports nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Recipe:
    name: str
    kind: str
    """The folder of `tables/` that makes and checks it."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """For that kind to read. They must survive JSON."""
    version: int | None = None
    """By default that of its rules or definition, or else 1. Changed content needs a higher one."""
    needs: tuple[str, ...] = ()
    """The tables that it is made from."""
    uses: tuple[str, ...] = ()
    """The apps whose code takes part, by their packages."""
    definition: Path | None = None
    """A user's own Python file."""
    inputs: tuple[str, ...] = ()
    """Patterns of further files that the content depends on."""
    is_sharded: bool = False

    # The rest does not change the content.
    file: str = ""
    """The file's name, where that is not the usual one."""
    embedded: bool = True
    on_request: bool = False
    """If so, it is built only by name or with --all."""
    max_bytes: int | None = None
    can_be_checked_whole: bool = True
    """If not, even --exhaustive takes only a sample, and no report may say more."""
    is_built_in: bool = False
    place: str = ""
    """Where a project's file lists it, for messages."""
    param_places: Mapping[str, str] = field(default_factory=dict)
    """The same for each of its `params`."""

    @property
    def params(self) -> Mapping[str, Any]:
        """The keywords with which its definition is called."""
        params: Mapping[str, Any] = self.options.get("params", {})
        return params
