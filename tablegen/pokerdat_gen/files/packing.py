"""Write the container that docs/reference/format.md specifies."""

import hashlib
import io
import struct
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
import zstandard
from numpy.typing import NDArray

from pokerdat import Table, tablefile
from pokerdat_gen.content import Content, Streamed, raw_bytes
from pokerdat_gen.errors import BuildError
from pokerdat_gen.progress import Progress, quiet

from .streaming import write_frame

FAST, SMALL = 1, 19

_SKIPPABLE_FRAME = b"\x5d\x2a\x4d\x18"
_PREFIX = struct.Struct("<4sI8sIIQ32x32s")

# Past this size the best level takes tens of seconds for a few percent.
_LARGE_SECTION_BYTES, _LARGE_SECTION_LEVEL = 5 << 20, 9
_TRIAL_LEVEL = 6
_CHUNK_BYTES = 1 << 20

# A reader refuses a file that unpacks to over 64 MiB plus 256 times its length.
_ALWAYS_ALLOWED_BYTES, _MOST_GROWTH = 32 << 20, 256
_EMPTY_BLOCK = bytes(3)


def pack(content: Content, level: int = SMALL, progress: Progress = quiet) -> bytes:
    """The file's bytes. They depend only on the content, the level and zstd's version."""
    file = io.BytesIO()
    pack_into(file, content, level, progress)
    return file.getvalue()


def pack_into(
    file: BinaryIO,
    content: Content,
    level: int = SMALL,
    progress: Progress = quiet,
    threads: int = 1,
) -> None:
    """Write the same bytes to an empty file that can also be read."""
    sections: list[NDArray[Any] | Streamed] = [*content.sections.values()]
    sections += content.streamed.values()
    total = sum(section.nbytes for section in sections)
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress("packing", done / total)

    progress("packing", 0)
    description = content.description()
    # The header has the frames' lengths, so it is written last.
    file.write(_header(description, [(0, 0)] * len(sections), content.format_version))
    packings, raw_so_far = [], 0
    for section in sections:
        start = file.tell()
        if isinstance(section, np.ndarray) or section.nbytes <= _LARGE_SECTION_BYTES:
            rows = slice(0, section.shape[0])
            array = section if isinstance(section, np.ndarray) else section.read(rows)
            packing, frame = _pack_section(array, level)
            file.write(frame)
            advance(array.nbytes)
        else:
            packing = write_frame(file, section, min(level, _LARGE_SECTION_LEVEL), threads, advance)
        raw_so_far += section.nbytes
        _pad(file, start, (raw_so_far - _ALWAYS_ALLOWED_BYTES) // _MOST_GROWTH - file.tell())
        packings.append((packing, file.tell() - start))
    if file.tell() > tablefile.MAX_FILE_BYTES:
        cause = f"it packs to {file.tell():,} bytes, past a file's limit of 4 GiB"
        raise BuildError(f"{content.name}: {cause}. Store fewer or coarser values.")
    _seal(file, _header(description, packings, content.format_version))


def as_table(content: Content) -> Table:
    return tablefile.read(pack(content, FAST), "a fresh build")


def assemble(
    description: bytes, frames: Sequence[tuple[int, bytes]], format_version: int = 1
) -> bytes:
    """Put a header before the sections' frames, each given with its packing."""
    lengths = [(packing, len(frame)) for packing, frame in frames]
    header = _header(description, lengths, format_version)
    file = io.BytesIO(b"".join([header, *(frame for _, frame in frames)]))
    _seal(file, header)
    return file.getvalue()


def _header(description: bytes, frames: Sequence[tuple[int, int]], format_version: int) -> bytes:
    """With no checksum yet. Each frame is given by its packing and its length."""
    packings = b"".join(struct.pack("<QB", length, packing) for packing, length in frames)
    header_bytes = _PREFIX.size + len(description) + len(packings)
    prefix = _PREFIX.pack(
        _SKIPPABLE_FRAME,
        header_bytes - 8,
        b"POKERDAT",
        format_version,
        len(description),
        header_bytes + sum(length for _, length in frames),
        hashlib.sha256(description).digest(),
    )
    return prefix + description + packings


def _seal(file: BinaryIO, header: bytes) -> None:
    """Write the header over the start of the file, and then the checksum into it."""
    file.seek(0)
    file.write(header)
    checksum = hashlib.sha256(header[:32])
    file.seek(64)
    while chunk := file.read(_CHUNK_BYTES):
        checksum.update(chunk)
    file.seek(32)
    file.write(checksum.digest())


def _pad(file: BinaryIO, start: int, missing: int) -> None:
    """Lengthen the last frame, which packs too well to be read, with blocks that hold nothing."""
    if missing <= 0:
        return
    file.seek(start)
    frame = file.read()
    header_bytes = zstandard.frame_header_size(frame)
    file.seek(start + header_bytes)
    file.write(_EMPTY_BLOCK * -(-missing // len(_EMPTY_BLOCK)))
    file.write(frame[header_bytes:])


def _pack_section(array: NDArray[Any], level: int) -> tuple[int, bytes]:
    raw = raw_bytes(array)
    forms = [raw.tobytes()]
    packing = 0
    if level > FAST and array.itemsize > 1:
        # Byte planes help most sections and harm some, and a quick trial tells which.
        forms.append(raw.reshape(-1, array.itemsize).T.tobytes())
        plain, planes = (len(_compress(form, _TRIAL_LEVEL)) for form in forms)
        packing = int(planes < plain)
    if len(raw) > _LARGE_SECTION_BYTES:
        level = min(level, _LARGE_SECTION_LEVEL)
    return packing, _compress(forms[packing], level)


def _compress(data: bytes, level: int) -> bytes:
    # The frame's own checksum lets `zstd -t` find damage too.
    return zstandard.ZstdCompressor(level=level, write_checksum=True).compress(data)
