"""Record the calls that an app makes into its C, and repeat them with one field spoilt."""

import contextlib
import functools

import numpy as np
import pytest


@contextlib.contextmanager
def recorded_calls(module, names):
    """Gives the fields of the last call of each function."""
    calls = {}

    def record(name, function, /, **fields):
        calls[name] = fields
        return function(**fields)

    with pytest.MonkeyPatch.context() as patch:
        for name in names:
            patch.setattr(module, name, functools.partial(record, name, getattr(module, name)))
        yield calls


def arrays_in(fields):
    return [name for name, value in fields.items() if isinstance(value, (bytes, np.ndarray))]


def flat_copy(array):
    return np.array(memoryview(array)).ravel()


def changed(array, place, value):
    copy = flat_copy(array)
    copy[place] = value
    return copy


def refuses(function, good, field, value):
    with pytest.raises(ValueError, match=f"^`{field}` "):
        function(**good | {field: value})


def refuses_misshapen(function, good, field, any_length=False):
    items = flat_copy(good[field])
    other_size = np.float32 if items.dtype.kind == "f" else f"i{2 if items.itemsize != 2 else 4}"
    other_kind = np.int64 if items.dtype.kind == "f" else np.float64
    spoilt = [np.zeros_like(items, other_size), np.zeros_like(items, other_kind), [0]]
    if len(items) > 1:
        spoilt.append(items.repeat(2)[::2])
    if items.itemsize > 1:
        spoilt.append(items.astype(items.dtype.newbyteorder()))
        spoilt.append(np.frombuffer(bytearray(b"\0" + items.tobytes()), items.dtype, offset=1))
    for value in spoilt:
        refuses(function, good, field, value)

    # Where this array sets a length, the fault is found in the next one that must match it.
    for value in () if any_length else (items[:-1], np.append(items, items[-1:])):
        with pytest.raises(ValueError, match=r"^`\w+` must"):
            function(**good | {field: value})


def with_one_item_spoilt(good, count):
    """Each time, one item of one array becomes another of its items, a neighbour, or any bits."""
    random = np.random.default_rng(1)
    for _ in range(count):
        field = str(random.choice(arrays_in(good)))
        items = flat_copy(good[field])
        bits = items.view(f"u{items.itemsize}")
        place = random.integers(len(bits))
        near = int(bits[place]) + int(random.integers(-3, 4))
        anything = int.from_bytes(random.bytes(8))
        value = [int(random.choice(bits)), near, anything][random.integers(3)]
        bits[place] = value % 256**items.itemsize
        yield good | {field: items}
