import gzip
import hashlib
import io
import os
import random
import struct
import zipfile

import numpy as np
import pytest
import zstandard

import pokerdat
from helpers import EMBEDDED, not_on_windows, resealed
from pokerdat import TableError
from pokerdat.format import read_table
from pokerdat_gen.content import Content
from pokerdat_gen.files.packing import FAST, SMALL, as_table, assemble, pack

GOOD = EMBEDDED.read_bytes()
TINY = pack(Content("data", "tiny", 1, {"a": (1,)}, {"x": np.arange(40, dtype=np.uint16)}))
HEAD = b"kind data\nname tiny\nversion 1\n"
PAYLOAD = bytes(range(64))
FRAME = zstandard.compress(PAYLOAD)
SHA256 = hashlib.sha256(PAYLOAD).hexdigest()


def section_line(shape="64", name="x", type_name="u8", sha256=SHA256):
    return f"section {name} {type_name} {shape} {sha256}\n".encode()


def patched(data, offset, layout, value):
    changed = bytearray(data)
    struct.pack_into(layout, changed, offset, value)
    return resealed(changed)


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("poker.dat", GOOD)
    return archive.getvalue()


def read_all(data):
    table = read_table(io.BytesIO(data), "test.dat")
    return [bytes(table.view(name)) for name in table.description.sections]


DAMAGED = {
    "empty": (b"", "empty. Get a fresh copy"),
    "cut in the prefix": (GOOD[:3], "cut off after 3 bytes"),
    "cut in the header": (GOOD[:500], "cut off: 500 bytes"),
    "cut by a byte": (GOOD[:-1], "cut off"),
    "padded": (GOOD + b"\0", "padded"),
    "doubled": (GOOD * 2, "padded"),
    "flipped in an unused section": (GOOD[:-9] + bytes([GOOD[-9] ^ 1]) + GOOD[-8:], "checksum"),
    "gzip": (gzip.compress(GOOD, 1), "gzip file.*gunzip"),
    "zip": (zipped(), "zip archive.*unzip"),
    "zstd": (zstandard.compress(GOOD), "plain zstd"),
    "html": (b"\xef\xbb\xbf\n<!DOCTYPE html><title>404</title>", "HTML.*download"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "LFS.*git lfs pull"),
    "noise": (random.Random(0).randbytes(999), "not a table file"),
    "newer": (patched(GOOD, 16, "<I", 5), "format 5, newer.*Upgrade pokerdat"),
    "format 0": (patched(GOOD, 16, "<I", 0), "format 0"),
    "huge header": (patched(GOOD, 4, "<I", 2**32 - 1), "limit of 1 MiB"),
    "huge size": (patched(GOOD, 24, "<Q", 2**63), "cut off"),
    "edited description": (resealed(GOOD.replace(b"version 1", b"version 2", 1)), "its digest"),
}


@pytest.mark.parametrize("fault", DAMAGED)
def test_a_bad_file_is_named_with_the_cause_and_the_way_out(tmp_path, fault):
    data, cause = DAMAGED[fault]
    path = tmp_path / "some.dat"
    path.write_bytes(data)
    with pytest.raises(TableError, match=cause) as error:
        pokerdat.load(path)
    assert str(error.value).startswith(f"{path}: ")


@not_on_windows("its folders hold no pipes")
def test_a_pipe_is_refused_at_once(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(TableError, match="not a regular file"):
        pokerdat.load(tmp_path / "pipe")


def test_what_is_no_file_is_refused_at_once(tmp_path):
    for path, cause in [
        (tmp_path / "absent.dat", "absent.dat: the file is missing"),
        (tmp_path, "not a regular file"),
        ("a\0b", "cannot be read"),
    ]:
        with pytest.raises(TableError, match=cause):
            pokerdat.load(path)


def test_a_file_past_the_limit_is_not_read(tmp_path):
    path = tmp_path / "sparse.dat"
    path.write_bytes(patched(TINY, 24, "<Q", 2**32 + 1))
    os.truncate(path, 2**32 + 1)
    with pytest.raises(TableError, match="limit of 4 GiB"):
        pokerdat.open_table(path=path)


def test_every_flipped_bit_and_every_cut_is_found_on_opening():
    for bit in range(8 * len(TINY)):
        flipped = bytearray(TINY)
        flipped[bit // 8] ^= 1 << bit % 8
        for data in (flipped, TINY[: bit // 8]):
            with pytest.raises(TableError):
                read_table(io.BytesIO(data), "tiny.dat")


def test_under_a_recomputed_checksum_a_flipped_bit_is_refused_or_changes_nothing():
    refused = 0
    for bit in range(8 * len(TINY)):
        flipped = bytearray(TINY)
        flipped[bit // 8] ^= 1 << bit % 8
        try:
            assert read_all(resealed(flipped)) == read_all(TINY)
        except TableError:
            refused += 1
    assert refused > 8 * (len(TINY) - 40)


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        (b"", "incomplete"),
        (HEAD[:-1], "incomplete"),
        (b"name tiny\nkind data\nversion 1\n", "line 1"),
        (HEAD.replace(b"tiny", b"../x"), "line 2"),
        (HEAD.replace(b"1", b"-1"), "line 3"),
        (HEAD + b"name again\n", "line 4"),
        (HEAD + b"fact a 1\nfact a 2\n", "line 5"),
        (HEAD + b"fact a \xb2\n", "line 4"),
        (HEAD + b"fact a " + b"9" * 5000 + b"\n", "line 4"),
        (HEAD + section_line() * 2, "line 5"),
        (HEAD + section_line(type_name="f16"), "line 4"),
        (HEAD + section_line(sha256="00"), "line 4"),
        (HEAD + section_line("1x" * 8 + "64"), "line 4"),
        (HEAD + section_line("0"), "empty or past the limit"),
        (HEAD + section_line("65536x65537"), "empty or past the limit"),
        (HEAD + section_line(str(1 << 30)), "would unpack to 1,073,741,824 bytes"),
        (HEAD, "does not fit its sections"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_description_is_refused(description, cause):
    with pytest.raises(TableError, match=cause):
        read_table(io.BytesIO(assemble(description, [(0, FRAME)])), "test.dat")


@pytest.mark.parametrize(
    ("packing", "frame", "cause"),
    [
        (2, FRAME, "unknown packing"),
        (0, zstandard.compress(PAYLOAD[::-1]), "does not match its checksum"),
        (0, zstandard.compress(bytes(10**7)), "not of the size described"),
        (
            0,
            zstandard.ZstdCompressor(write_content_size=False).compress(PAYLOAD),
            "not of the size",
        ),
        (0, FRAME[:-1], "cannot be unpacked"),
        (0, FRAME + b"!", "cannot be unpacked"),
        (0, FRAME * 2, "cannot be unpacked"),
        (0, b"", "cannot be unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_section_is_refused(packing, frame, cause):
    assert read_all(assemble(HEAD + section_line(), [(0, FRAME)])) == [PAYLOAD]
    with pytest.raises(TableError, match=cause):
        read_all(assemble(HEAD + section_line(), [(packing, frame)]))


@pytest.mark.parametrize("seed", range(30))
def test_random_content_comes_back_whole_with_one_digest_at_any_level(seed):
    generator = np.random.default_rng(seed)
    content = Content("data", "random", seed, {"none": (), "big": (0, 2**64 - 1)})
    for number in range(generator.integers(6)):
        dtype = np.dtype("".join(map(generator.choice, (["<", ">"], ["u", "i"], list("1248")))))
        shape = generator.integers(1, 20, generator.integers(1, 4))
        steps = generator.integers(0, 2 ** generator.integers(1, 62), shape)
        content.sections[f"part.{number}"] = steps.cumsum(axis=0).astype(dtype).T
    tables = [read_table(io.BytesIO(pack(content, level)), "x") for level in (FAST, SMALL)]
    assert tables[0].info == tables[1].info
    for table in tables:
        assert table.description.facts == content.facts
        for name, array in content.sections.items():
            assert np.array_equal(table.section(name), array)
            assert table.section(name).dtype == array.dtype.newbyteorder("=")
            assert not table.section(name).flags.writeable


def test_an_unknown_section_lists_the_known(small_content):
    with pytest.raises(TableError, match="no section 'nope'.*hash.keys"):
        as_table(small_content).section("nope")
