"""What the generator needs to know about a table of plain arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, kw_only=True)
class Arrays:
    """Named NumPy arrays as a table. An app reads each with `open_table(...).section(name)`.

    Floats may differ between machines in their last bits, and the lock then reports other content.

    >>> TABLE = Arrays(name="squares", build=lambda: {"squares": [n * n for n in range(10)]})
    """

    name: str
    version: int = 1
    build: Callable[[], Mapping[str, ArrayLike]]
    """Returns arrays of integers, floats or booleans, the same ones at every call."""
    check: Callable[[Mapping[str, NDArray[Any]]], object] | None = None
    """Is given the arrays as they are stored. It fails by raising, or by returning False."""
