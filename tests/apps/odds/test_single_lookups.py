"""One hand goes straight to C, and must give just what a batch of one gives."""

import copy
import doctest
import gc
import pickle
import tracemalloc
import weakref

import numpy as np
import pytest

from helpers import hand_table, not_on_windows, random_hands, run, write
from pokerdat import CardError, format_cards
from pokerdat_gen.content import Content
from pokerdat_odds import HandIndex, HandTable
from pokerdat_odds.indexing import hand_index


def forms_of(hand):
    cards, text = hand.tolist(), format_cards(hand.tolist())
    yield from (cards, tuple(cards), list(hand), hand, hand.astype(">i4"), hand[::-1].copy()[::-1])
    yield from (hand.astype(np.int64).repeat(2)[::2], text, text.lower(), text.replace(" ", ""))
    yield from (text.split(), [text[:5], text[6:]], text.replace(" ", ", ").replace("T", "10"))


@pytest.mark.parametrize(
    "rounds", [(2, 3), (2, 5), (2, 3, 1, 1), (1,) * 8, (5, 5, 5), (26, 26), (52,)]
)
def test_one_index(rounds):
    index, hands = HandIndex(rounds), random_hands(2000, sum(rounds))
    numbers = index.index(hands)
    assert list(map(index.index, hands.tolist())) == numbers.tolist()
    for hand, number in zip(hands[:5], numbers, strict=False):
        for found in (*map(index.index, forms_of(hand)), index.index(cards=hand)):
            assert (type(found), found) == (np.int64, number)


@pytest.mark.parametrize("scale", [1, 1980])
@pytest.mark.parametrize("row_shape", [(), (1,), (2,), (2, 3)])
@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"])
def test_one_lookup(dtype, row_shape, scale):
    table, hands = hand_table((2, 1), dtype, row_shape, scale), random_hands(30, 3)
    for hand, right in zip(hands.tolist(), table.lookup(hands), strict=True):
        found = table.lookup(hand)
        assert isinstance(found, np.ndarray if row_shape else np.generic)
        assert (found.dtype, found.shape) == (right.dtype, row_shape)
        assert np.array_equal(found, right)


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ([0, 1, 1], "repeated card 2d"),
        ([0, 1, 256 + 3], "unknown card 259"),
        ([0, 1, -1], "unknown card -1"),
        ([0, True, 2], "booleans"),
        ([0, 1, 2.0], "must be integers"),
        ([0, 1, 2, 3], "shape"),
        ([], "shape"),
        (np.array([0, 1, 256 + 3]), "unknown card 259"),
        (np.array([0, 1, 2.0]), "must be integers"),
        (np.ma.masked_equal([0, 1, 2], 2), "masked"),
        ("AsKsQ", "unknown card"),
        ("AsKsQs\0", "unknown card"),
        ("AsKs\udc80s", "unknown card"),
        ("AsKsQsJs", "shape"),
        (["As", "", "KsQs"], "empty"),
    ],
)
def test_one_bad_hand(cards, cause):
    for call in (HandIndex((2, 1)).index, hand_table((2, 1)).lookup):
        with pytest.raises(CardError, match=cause):
            call(cards)


def test_the_methods_can_be_pickled_and_outlive_their_objects():
    table = hand_table((2, 1))
    right, values = table.lookup([[0, 5, 9]])[0], weakref.ref(table.values)
    calls = [table.lookup, copy.copy(table).lookup, pickle.loads(pickle.dumps(table.lookup))]
    gc.disable()
    try:
        del table
        assert [call([0, 5, 9]) for call in calls] == [right] * 3
        del calls
        assert values() is None
    finally:
        gc.enable()
    short = HandIndex([2], ranks=[3, 12])
    assert pickle.loads(pickle.dumps(short.index))("AsAh") == short.index([[51, 50]])[0]


def test_the_methods_can_be_overridden():
    class Counted(HandIndex):
        def index(self, cards):
            return super().index(cards) + 1000

    assert Counted([2]).index("2c2d") == 1000


def test_the_examples_of_an_index():
    pytest.importorskip("numba")
    results = doctest.testmod(hand_index)
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.slow
def test_a_large_table_is_unpacked_in_pieces(tmp_path):
    index = HandIndex((2, 3, 1))
    values = np.resize(np.arange(251, dtype=np.uint8), len(index))
    content = Content("hand-values", "large", 1, {"rounds": index.rounds, "scale": (1,)})
    content.sections["values"] = values
    path = write(content, tmp_path / "large.dat")
    tracemalloc.start()
    try:
        table = HandTable(path=path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < values.nbytes / 2
    assert table.lookup("AsKs QsJsTs 9s") == index.index("AsKs QsJsTs 9s") % 251


@pytest.mark.slow
@not_on_windows("its files are not sparse")
def test_numbers_past_31_bits(tmp_path):
    """On a sparse file, which takes no room."""
    code = f"""
import numpy as np
from pokerdat_odds import HandIndex
from pokerdat_odds.indexing import hand_tables
from pokerdat_odds.extension import loops

index = HandIndex((2, 3, 1, 1))
values = np.memmap({str(tmp_path / "values")!r}, np.uint8, "w+", shape=len(index))
numbers = [2**31 - 1, 2**31, len(index) - 1]
values[numbers] = 1, 2, 3
fields = dict(configured=index._configured, column=0, scale=1, otherwise=None, reduced=())
hands = index.unindex(numbers)
print(*map(loops.lookup(values=values, **fields).lookup, hands))
print(*hand_tables._look_up_rows(index, values, 1, hands))
"""
    assert run("python", "-c", code).stdout.split() == list("123123")


def test_a_row_is_the_callers_alone():
    table = hand_table((2, 3), "u2", (2,), 1980)
    row = table.lookup("AsKd 2c3c4c")
    values = row.tolist()
    # NumPy refuses this for an array that anything else holds, or that does not own its items.
    row.resize(3)
    assert row.tolist() == [*values, 0]
