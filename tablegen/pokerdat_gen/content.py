"""A table before it is packed."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pokerdat_io.versions import require_numpy

# Nothing is made without this module.
require_numpy()


class Streamed(Protocol):
    """An array that is read a part at a time."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    nbytes: int

    def read(self, places: slice) -> NDArray[Any]: ...

    def blocks(self) -> Iterator[NDArray[Any]]:
        """All its rows, in order."""


@dataclass
class Content:
    kind: str
    name: str
    version: int
    facts: dict[str, tuple[int, ...]] = field(default_factory=dict)
    sections: dict[str, NDArray[Any]] = field(default_factory=dict)
    format_version: int = 1
    """The oldest whose readers can use it."""
    streamed: dict[str, Streamed] = field(default_factory=dict)
    """Sections that may be too large for memory. In the file they follow the others."""

    def description(self) -> bytes:
        """The text whose SHA-256 is the table's digest."""
        lines = [f"kind {self.kind}", f"name {self.name}", f"version {self.version}"]
        lines += [" ".join(["fact", key, *map(str, values)]) for key, values in self.facts.items()]
        for name, array in self.sections.items():
            lines.append(_section_line(name, array, [array]))
        for name, section in self.streamed.items():
            lines.append(_section_line(name, section, section.blocks()))
        return "".join(line + "\n" for line in lines).encode("ascii")

    def digest(self) -> str:
        return hashlib.sha256(self.description()).hexdigest()


def _section_line(
    name: str, section: NDArray[Any] | Streamed, blocks: Iterable[NDArray[Any]]
) -> str:
    dtype = section.dtype
    type_name = "bool" if dtype.kind == "b" else f"{dtype.kind}{8 * dtype.itemsize}"
    shape = "x".join(map(str, section.shape))
    checksum = hashlib.sha256()
    for block in blocks:
        checksum.update(raw_bytes(block).data)
    return f"section {name} {type_name} {shape} {checksum.hexdigest()}"


def raw_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """An array as the format stores it: row by row, little-endian."""
    return np.ascontiguousarray(array, array.dtype.newbyteorder("<")).reshape(-1).view(np.uint8)


def text_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    """A section of text."""
    return np.frombuffer("\n".join([*lines, ""]).encode(), dtype=np.uint8)
