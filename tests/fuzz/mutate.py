"""Spoil a table, and then make every checksum right, so that only the reader's own checks stand."""

import io

import numpy as np

from helpers import changed, resealed
from pokerdat.format import read_table
from pokerdat_gen.files.packing import FAST, assemble, pack


def mutated_file(content, random):
    for _ in range(random.integers(1, 4)):
        has_items = any(array.size for array in content.sections.values())
        mutations = [_item, _item, _noise, _shape, _fact] if has_items else [_fact]
        content = _pick(mutations, random)(content, random)
    data = pack(content, FAST)
    kind = random.integers(8)
    if kind == 0:
        return resealed(_bytes(data, random))
    if kind <= 2 and content.sections and all(array.size for array in content.sections.values()):
        table = read_table(io.BytesIO(data), "fuzz")
        frames = [(int(packing), bytes(frame)) for packing, frame in table._frames.values()]
        if kind == 1:
            return assemble(_bytes(content.description(), random), frames)
        index = random.integers(len(frames))
        frames[index] = (int(random.integers(3)), _bytes(frames[index][1], random))
        return assemble(content.description(), frames)
    return data


def _pick(options, random):
    options = list(options)
    return options[random.integers(len(options))]


def _section(content, random):
    name = _pick((name for name, array in content.sections.items() if array.size), random)
    array = content.sections[name]
    return name, array.copy() if array.dtype.kind in "iu" else array.view(
        f"u{array.itemsize}"
    ).copy()


def _item(content, random):
    """Values at and just past the largest present are where a bound would be off by one."""
    name, array = _section(content, random)
    top, limit = int(array.max()), int(np.iinfo(array.dtype).max)
    value = _pick([0, top, top + 1, top | 255, top + 256, top + 768, top + 1024, limit], random)
    where = random.integers(array.size, size=_pick([1, 20, 2 * array.size], random))
    array.flat[where] = min(value, limit)
    return changed(content, {name: array})


def _noise(content, random):
    name, array = _section(content, random)
    noise = random.integers(0, max(array.max(), 0), array.shape, array.dtype, endpoint=True)
    return changed(content, {name: noise})


def _shape(content, random):
    name, array = _section(content, random)
    forms = [
        array[: _pick([1, 3, 4, -1, -3, -4, len(array) // 2], random)],
        array.ravel()[1:],
        array.ravel(),
        np.concatenate([array, array]),
        array.astype(_pick(["u1", "u2", "u4", "u8", "i2", "i4"], random)),
        _section(content, random)[1],
        None,
    ]
    return changed(content, {name: _pick(forms, random)})


def _fact(content, random):
    numbers = [*range(14), 255, 65535, 65536, 2**31, 2**64]
    values = {_pick(numbers, random) for _ in range(_pick([0, 1, 1, 1, 3, 9], random))}
    key = _pick([*content.facts, "flush-size", "flush-size", "jokers", "wild-ranks"], random)
    return changed(content, facts={key: tuple(sorted(values))})


def _bytes(data, random):
    data = bytearray(data)
    at = random.integers(min(len(data), _pick([16, 128, len(data)], random)))
    data[at : at + _pick([0, 1, 1, 1, 9], random)] = _pick(
        [b"", b"0", b"9" * 12, b" ", b"\n", b"\xff", random.bytes(1)], random
    )
    return bytes(data)
