"""Files that ask for far more memory than they take, opened by a process that has little."""

import struct
import subprocess
import sys

import pytest
import zstandard

from helpers import not_under, resealed
from pokerdat_gen.files.packing import assemble

OPEN = """
import resource, sys, pokerdat
# Beyond what it has, since a free-threaded Python reserves a gigabyte as it starts.
limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (64 << 20)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
try:
    pokerdat.open_table(path=sys.argv[1]).view("a")
except pokerdat.TableError as error:
    print(error)
"""


def file_of(described_bytes, frame):
    text = f"kind k\nname n\nversion 1\nsection a u8 {described_bytes} {'0' * 64}\n"
    return assemble(text.encode(), [(0, frame)])


def zeros(declared):
    """A frame that declares this size and holds 2 GiB, as run-length blocks of 128 KiB."""
    header = zstandard.FRAME_HEADER + b"\xc0\x38" + struct.pack("<Q", declared)
    return header + b"\x02\x00\x10\x00" * 16383 + b"\x03\x00\x10\x00"


def with_field(offset, value):
    data = bytearray(file_of(1, zstandard.compress(b"a")))
    struct.pack_into("<I", data, offset, value)
    return resealed(data)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory as Linux does")
@not_under("qemu", "qemu ignores a limit on memory")
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (file_of(1 << 31, zeros(1 << 31)), "past the limit for its size"),
        (file_of(1000, zeros(1 << 31)), "not of the size described"),
        (file_of(1000, zeros(1000)), "cannot be unpacked"),
        (file_of(1 << 40, zeros(1 << 40)), "limit of 4 GiB"),
        (with_field(4, 2**32 - 1), "header is longer"),
        (with_field(20, 2**32 - 1), "description"),
    ],
    ids=range(6),
)
def test_a_bomb_is_refused_within_a_small_memory(tmp_path, data, cause):
    (tmp_path / "bomb.dat").write_bytes(data)
    output = subprocess.check_output([sys.executable, "-c", OPEN, tmp_path / "bomb.dat"], text=True)
    assert cause in output


def test_the_bomb_is_real():
    with zstandard.ZstdDecompressor().stream_reader(zeros(1 << 31)) as reader:
        assert reader.read(1 << 24) == bytes(1 << 24)
