"""Pack a section that is too large for memory into its one frame, on several threads."""

from collections.abc import Callable, Iterator
from math import prod
from typing import BinaryIO

import zstandard

from pokerdat_gen.content import Streamed, raw_bytes

# Each thread takes about 30 MB.
_MOST_THREADS = 8
# Every thread packs such a part at a time. The frame depends on this, and not on their number.
_PART_BYTES = 4 << 20
# Each part may refer to a whole window of what came before it.
_FULL_OVERLAP = 9
_TRIAL_LEVEL = 3
# Shorter runs miss the distant repeats that decide it.
_TRIAL_RUNS, _TRIAL_ITEMS = 3, 1 << 20


def write_frame(
    file: BinaryIO, section: Streamed, level: int, threads: int, advance: Callable[[int], None]
) -> int:
    """Append the frame, and return its packing. `advance` is told of the raw bytes as they go."""
    in_planes = section.dtype.itemsize > 1 and _planes_help(section)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        level,
        source_size=section.nbytes,
        write_checksum=True,
        threads=min(threads, _MOST_THREADS),
        job_size=_PART_BYTES,
        overlap_log=_FULL_OVERLAP,
    )
    packer = zstandard.ZstdCompressor(compression_params=parameters).compressobj(section.nbytes)
    for chunk in _planes(section) if in_planes else _plain(section):
        file.write(packer.compress(chunk))
        advance(len(chunk))
    file.write(packer.flush())
    return int(in_planes)


def _plain(section: Streamed) -> Iterator[bytes]:
    for block in section.blocks():
        yield raw_bytes(block).tobytes()


def _planes(section: Streamed) -> Iterator[bytes]:
    width = section.dtype.itemsize
    for plane in range(width):
        for block in section.blocks():
            yield raw_bytes(block)[plane::width].tobytes()


def _planes_help(section: Streamed) -> bool:
    """By a trial on runs from all over the section."""
    packer = zstandard.ZstdCompressor(level=_TRIAL_LEVEL)
    rows = section.shape[0]
    run = max(1, _TRIAL_ITEMS // prod(section.shape[1:]))
    step = -(-rows // _TRIAL_RUNS)
    plain = planes = 0
    for start in range(step // 2, rows, step):
        raw = raw_bytes(section.read(slice(start, min(start + run, rows))))
        plain += len(packer.compress(raw.tobytes()))
        planes += len(packer.compress(raw.reshape(-1, section.dtype.itemsize).T.tobytes()))
    return planes < plain
