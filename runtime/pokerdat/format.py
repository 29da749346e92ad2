"""Read and check a table file. docs/reference/format.md specifies it."""

from __future__ import annotations

import hashlib
import io
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import zstandard

from .description import Description
from .errors import table_fault
from .extension import native

if TYPE_CHECKING:
    from numpy.typing import NDArray

NEWEST_FORMAT = 4
FRAME_MAGIC = b"\x5d\x2a\x4d\x18"
SIGNATURE = b"POKERDAT"
PREFIX_BYTES = 96
PACKING_BYTES = 9
MAX_HEADER_BYTES = 1 << 20
MAX_FILE_BYTES = 1 << 32

_FOREIGN = {
    b"\x1f\x8b": ("a gzip file", "Unpack it with `gunzip`"),
    b"PK\x03\x04": ("a zip archive", "Unpack it with `unzip`"),
    b"\x28\xb5\x2f\xfd": ("a plain zstd file", "Unpack it with `zstd -d`"),
    b"version https://git-lfs": ("a Git LFS pointer", "Run `git lfs pull`"),
    b"<": ("an HTML or XML page", "The download probably failed: check its address and retry"),
}


class Info(NamedTuple):
    """What a table is and where it came from. Only a scorer has a layout or a kernel.

    >>> import pokerdat
    >>> info = pokerdat.load().info
    >>> info.name, info.table_version, info.source, info.layout
    ('standard', 1, 'embedded', 'hash')
    """

    name: str
    table_version: int
    format_version: int
    digest: str
    source: str
    layout: str | None = None
    kernel: str | None = None


class Table:
    """An intact table file. Each section is unpacked, and hashed, when it is asked for.

    `open_table` gives one.

    Attributes:
        info: Its name, versions, digest and source.
        origin: What messages call it, such as its path.
        description: Its `kind`, and its `facts` and `sections` by name.

    >>> import pokerdat
    >>> pokerdat.open_table("standard").description.facts["top-score"]
    (9841,)
    """

    def __init__(
        self,
        origin: str,
        info: Info,
        description: Description,
        frames: Mapping[str, tuple[bool, bytes | memoryview]],
    ) -> None:
        self.origin = origin
        self.info = info
        self.description = description
        self._frames = frames

    def __repr__(self) -> str:
        return f"<Table {self.info.name} version {self.info.table_version} from {self.origin}>"

    def __reduce__(self) -> tuple[Any, ...]:
        frames = self.subset(self._frames)._frames
        return Table, (self.origin, self.info, self.description, frames)

    def subset(self, names: Iterable[str]) -> Table:
        """A table that holds only these sections, so that the rest of the file can be freed.

        Args:
            names: The sections' names.

        Raises:
            KeyError: It has no such section.

        >>> import pokerdat
        >>> len(pokerdat.open_table("standard").subset(["hash.keys"]).view("hash.keys"))
        52
        """
        frames = {name: (self._frames[name][0], bytes(self._frames[name][1])) for name in names}
        return Table(self.origin, self.info, self.description, frames)

    def packed_bytes(self, name: str) -> int:
        """What a section takes in the file.

        Args:
            name: The section's name.

        Raises:
            KeyError: It has no such section.

        >>> import pokerdat
        >>> pokerdat.open_table("standard").packed_bytes("categories") < 1000
        True
        """
        return len(self._frames[name][1])

    def section(self, name: str) -> NDArray[Any]:
        """A section as a read-only NumPy array. Keep it: every call unpacks it anew.

        Args:
            name: The section's name.

        Raises:
            TableError: It is missing or damaged.

        >>> import pokerdat
        >>> pokerdat.open_table("standard").section("hash.keys").shape
        (13, 4)
        """
        import numpy as np

        return np.asarray(self.view(name)).reshape(self.description.sections[name].shape)

    def view(self, name: str) -> memoryview:
        """A section as a flat, read-only view, with no need of NumPy.

        Args:
            name: The section's name.

        Raises:
            TableError: It is missing or damaged.

        >>> import pokerdat
        >>> pokerdat.open_table("standard").view("classic-ranks")[9841]
        1
        """
        if name not in self._frames:
            known = f"Its sections are {', '.join(self._frames)}"
            raise table_fault(self.origin, f"it has no section {name!r}", known)
        section = self.description.sections[name]
        in_planes, frame = self._frames[name]
        try:
            # The decompressor trusts the size that a frame declares, so compare it first.
            if zstandard.frame_content_size(frame) != section.raw_bytes:
                raise table_fault(self.origin, f"section {name} is not of the size described")
            raw: bytes | bytearray
            raw = zstandard.ZstdDecompressor().decompress(frame, allow_extra_data=False)
            if in_planes:
                raw = join_planes(raw, section.item_bytes)
        except zstandard.ZstdError as error:
            raise table_fault(self.origin, f"section {name} cannot be unpacked ({error})") from None
        except MemoryError:
            cause = f"section {name} needs {section.raw_bytes:,} bytes"
            raise table_fault(self.origin, cause, "Allow the process more memory") from None
        if hashlib.sha256(raw).hexdigest() != section.sha256:
            raise table_fault(self.origin, f"section {name} does not match its checksum")
        view: memoryview = memoryview(raw).toreadonly().cast(section.type_code)  # type: ignore[call-overload]
        return view


def read_table(file: BinaryIO, origin: str, source: str = "file") -> Table:
    """Check a seekable file from end to end. The caller checks that it is the right table."""
    size = checked_size(file, origin)
    try:
        data = memoryview(file.read(size))
    except MemoryError:
        cause = f"it needs {size:,} bytes"
        raise table_fault(origin, cause, "Allow the process more memory") from None
    info, description, spans = read_header(data, file_checksum(data), size, origin, source)
    frames = {
        name: (in_planes, data[span.start : span.stop]) for name, (in_planes, span) in spans.items()
    }
    return Table(origin, info, description, frames)


def checked_size(file: BinaryIO, origin: str) -> int:
    """Check the first bytes of a seekable file, and leave it at its start."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    _check_prefix(file.read(PREFIX_BYTES), size, origin)
    file.seek(0)
    return size


def read_header(
    data: bytes | memoryview, checksum: bytes, size: int, origin: str, source: str
) -> tuple[Info, Description, dict[str, tuple[bool, range]]]:
    """`data` is at least the header, and `checksum` that of the whole file.

    For each section, this also gives whether it is in planes, and where its frame lies.
    """
    if checksum != data[32:64]:
        raise table_fault(origin, "it is damaged: the file checksum does not match")

    header_end = 8 + _integer(data[4:8])
    packing_at = PREFIX_BYTES + _integer(data[20:24])
    text = bytes(data[PREFIX_BYTES : min(packing_at, header_end)])
    digest = hashlib.sha256(text).hexdigest()
    if digest != data[64:96].hex():
        raise table_fault(origin, "its description does not match its digest")
    try:
        description = Description(text)
    except ValueError as error:
        raise table_fault(origin, str(error)) from None
    if description.raw_bytes > (64 << 20) + 256 * size:
        cause = f"it would unpack to {description.raw_bytes:,} bytes, past the limit for its size"
        raise table_fault(origin, cause)
    if header_end != packing_at + PACKING_BYTES * len(description.sections):
        raise table_fault(origin, "its header's length does not fit its sections")

    spans = {}
    start = header_end
    for index, name in enumerate(description.sections):
        packing = data[packing_at + PACKING_BYTES * index :][:PACKING_BYTES]
        if packing[8] > 1:
            raise table_fault(origin, f"section {name} has the unknown packing {packing[8]}")
        end = start + _integer(packing[:8])
        spans[name] = (packing[8] == 1, range(start, end))
        start = end
    if start != size:
        raise table_fault(origin, "its sections' sizes do not add up to the file's")
    info = Info(description.name, description.version, _integer(data[16:20]), digest, source)
    return info, description, spans


def file_checksum(data: bytes | bytearray | memoryview) -> bytes:
    """The SHA-256 of every byte but the 32 that hold the result."""
    checksum = hashlib.sha256(data[:32])
    checksum.update(memoryview(data)[64:])
    return checksum.digest()


def join_planes(planes: bytes, item_bytes: int) -> bytearray:
    """From byte 0 of every item, then byte 1 of every item and so on, to the items."""
    if native:
        return native.join_planes(planes, item_bytes)
    joined = bytearray(len(planes))
    count = len(planes) // item_bytes
    for plane in range(item_bytes):
        joined[plane::item_bytes] = planes[plane * count : (plane + 1) * count]
    return joined


def _check_prefix(prefix: bytes, size: int, origin: str) -> None:
    if sys.byteorder != "little":
        raise table_fault(origin, "tables are little-endian", "Use a little-endian machine")
    if not prefix:
        raise table_fault(origin, "it is empty")
    if not (FRAME_MAGIC.startswith(prefix[:4]) and SIGNATURE.startswith(prefix[8:16])):
        for start, (what, way_out) in _FOREIGN.items():
            if prefix.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(start):
                raise table_fault(origin, f"it is {what}, not a table file", way_out)
        raise table_fault(origin, "it is not a table file, or its first bytes are damaged")
    if len(prefix) < PREFIX_BYTES:
        raise table_fault(origin, f"it is cut off after {size} bytes, inside its header")
    version = _integer(prefix[16:20])
    if not 1 <= version <= NEWEST_FORMAT:
        age = "newer" if version else "other"
        cause = f"it has format {version}, {age} than the formats 1 to {NEWEST_FORMAT} read here"
        raise table_fault(origin, cause, "Upgrade pokerdat or, if it is damaged, get a fresh copy")
    declared = _integer(prefix[24:32])
    if declared != size:
        fault = "cut off" if size < declared else "padded with extra bytes"
        raise table_fault(origin, f"it is {fault}: {size:,} bytes where {declared:,} are declared")
    if size > MAX_FILE_BYTES:
        raise table_fault(origin, "it is past the limit of 4 GiB")
    if 8 + _integer(prefix[4:8]) > min(size, MAX_HEADER_BYTES):
        raise table_fault(origin, "its header is longer than the file or the limit of 1 MiB")


def _integer(field: bytes | memoryview) -> int:
    return int.from_bytes(field, "little")
