"""Check and unpack a table of any size in a fixed amount of memory.

Each section is one zstd frame. A section of wide numbers may be stored in *planes*: byte 0 of
every number, then byte 1 of every number, and so on.
"""

import hashlib
import os
from collections.abc import Iterator
from typing import Any, BinaryIO

import zstandard

from .errors import table_fault
from .files import read_file
from .format import MAX_HEADER_BYTES, Table, checked_size, join_planes, read_header, read_table

# A smaller file is simply read into memory.
_MIN_STREAMED_BYTES = 16 << 20
_CHUNK_BYTES = 1 << 18
_LONGEST_FRAME_HEADER = 18
# zstd's streaming reader has a lower default limit than its one-step reader, which `view` uses.
_LARGEST_WINDOW = 1 << zstandard.WINDOWLOG_MAX


def scan(path: str | os.PathLike[str]) -> Table:
    """Check a table file as `tablefile.read` does, but leave a large one's sections on the disk.

    Args:
        path: The file is opened again for each section that is used, and that section is checked.

    Raises:
        TableError: It is missing or damaged.

    >>> from pokerdat.tablefile import DATA_FOLDER
    >>> scan(f"{DATA_FOLDER}/poker.dat").info.name
    'standard'
    """
    return read_file(path, reader=_scan_file)


def pieces(table: Table, name: str, items: int = 1 << 18) -> Iterator[bytes]:
    """A section's raw bytes, a piece at a time. They are checked only once all have been read.

    Args:
        table: From `scan`, or any other.
        name: The section's name.
        items: How many items each piece but the last holds.

    Raises:
        TableError: It is missing or damaged. Its hash is compared after the last piece.
        ValueError: `items` is under 1.

    >>> import pokerdat
    >>> [len(piece) for piece in pieces(pokerdat.open_table("standard"), "hash.keys", 20)]
    [20, 20, 12]
    """
    if items < 1:
        raise ValueError(f"a piece needs at least 1 item, not {items}")
    if name not in table._frames:
        raise table_fault(table.origin, f"it has no section {name!r}")
    section = table.description.sections[name]
    in_planes, frame = table._frames[name]
    planes = section.item_bytes if in_planes else 1
    checksum = hashlib.sha256()
    try:
        if zstandard.frame_content_size(frame[:_LONGEST_FRAME_HEADER]) != section.raw_bytes:
            raise table_fault(table.origin, f"section {name} is not of the size described")
        step = items * section.item_bytes // planes
        for piece in _joined(frame, planes, section.raw_bytes // planes, step):
            checksum.update(piece)
            yield piece
    except zstandard.ZstdError as error:
        raise table_fault(table.origin, f"section {name} cannot be unpacked ({error})") from None
    if checksum.hexdigest() != section.sha256:
        raise table_fault(table.origin, f"section {name} does not match its checksum")


def _joined(frame: Any, planes: int, plane_bytes: int, step: int) -> Iterator[bytes]:
    """Join the planes a piece at a time. A frame has no random access, so each gets a reader."""
    readers = [_FrameReader(frame) for _ in range(planes)]
    for plane, reader in enumerate(readers):
        reader.skip(plane * plane_bytes)
    for start in range(0, plane_bytes, step):
        length = min(step, plane_bytes - start)
        piece = b"".join(reader.take(length) for reader in readers)
        yield piece if planes == 1 else bytes(join_planes(piece, planes))
    readers[-1].finish()


class _FrameInput:
    """The file-like object from which zstd reads a frame's compressed bytes.

    It is separate from `_FrameReader` to avoid a reference cycle. zstd's iterator refers to its
    input without telling the garbage collector, so such a cycle would never be freed.
    """

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self._fed = 0
        self._wanted_more = False

    @property
    def ended_exactly(self) -> bool:
        return self._fed == len(self._frame) and not self._wanted_more

    def read(self, most: int = _CHUNK_BYTES) -> bytes:
        """zstd stops reading where a frame ends. The last byte is returned alone, so that a frame
        with stray bytes after it leaves that byte unread, and `ended_exactly` is false."""
        left = len(self._frame) - self._fed
        if not left:
            self._wanted_more = True
            return b""
        start = self._fed
        self._fed += max(1, min(most, left - 1))
        return bytes(self._frame[start : self._fed])


class _FrameReader:
    """Reads one frame's unpacked bytes in order."""

    def __init__(self, frame: Any) -> None:
        self._source = _FrameInput(frame)
        self._buffer = bytearray()
        decompressor = zstandard.ZstdDecompressor(max_window_size=_LARGEST_WINDOW)
        self._chunks = decompressor.read_to_iter(self._source, _CHUNK_BYTES, _CHUNK_BYTES)

    def take(self, count: int) -> bytearray:
        while len(self._buffer) < count:
            chunk = next(self._chunks, None)
            if chunk is None:
                raise zstandard.ZstdError("the frame is cut off")
            self._buffer += chunk
        taken = self._buffer[:count]
        del self._buffer[:count]
        return taken

    def skip(self, count: int) -> None:
        for start in range(0, count, _CHUNK_BYTES):
            self.take(min(_CHUNK_BYTES, count - start))

    def finish(self) -> None:
        has_more_content = bool(self._buffer) or any(self._chunks)
        if has_more_content or not self._source.ended_exactly:
            raise zstandard.ZstdError("the frame does not end where it should")


class _FrameOnDisk:
    """Stands in for a frame's bytes, and reads each slice from the file. It keeps no file open."""

    def __init__(self, path: str, span: range) -> None:
        self._path = os.path.abspath(path)
        self._span = span

    def __len__(self) -> int:
        return len(self._span)

    def __bytes__(self) -> bytes:
        return self[:]

    def __getitem__(self, part: slice) -> bytes:
        span = self._span[part]
        try:
            with open(self._path, "rb") as file:
                file.seek(span.start)
                return file.read(len(span))
        except OSError as error:
            cause = f"it can no longer be read ({error.strerror})"
            raise table_fault(self._path, cause, "Check the path and its permissions") from None


class _TableOnDisk(Table):
    """Its sections stay in the file, but `view` loads a whole one into memory."""

    def view(self, name: str) -> memoryview:
        if name in self._frames:
            return self.subset([name]).view(name)
        return super().view(name)


def _scan_file(file: BinaryIO, origin: str, source: str) -> Table:
    size = checked_size(file, origin)
    if size < _MIN_STREAMED_BYTES:
        return read_table(file, origin, source)
    head = file.read(MAX_HEADER_BYTES)
    checksum = hashlib.sha256(head[:32] + head[64:])
    while chunk := file.read(_CHUNK_BYTES):
        checksum.update(chunk)
    info, description, spans = read_header(head, checksum.digest(), size, origin, source)
    frames: dict[str, Any] = {
        name: (in_planes, _FrameOnDisk(origin, span)) for name, (in_planes, span) in spans.items()
    }
    return _TableOnDisk(origin, info, description, frames)
