"""One hand goes straight to C, and must give just what a batch of one gives."""

import collections
import copy
import doctest
import enum
import gc
import pickle
import random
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
    yield from (np.array(text.split(), dtype) for dtype in "UTO")
    yield from ([cards[0], text[3:]], [np.uint64(cards[0]), *cards[1:]])
    yield collections.deque(text.split())


@pytest.mark.parametrize(
    "rounds", [(2, 3), (2, 4), (2, 5), (2, 3, 1, 1), (1,) * 8, (5, 5, 5), (26, 26), (52,)]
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
        ([0, True, 2], "boolean"),
        ([0, np.True_, 2], "boolean"),
        (["As", True, 2], "not an integer"),
        (["As", np.timedelta64(1, "ns"), 2], "not an integer"),
        (["As", np.ma.masked, 2], "not an integer"),
        (["As", np.uint64(2**63 + 1), 2], "unknown card 9223372036854775809"),
        (["AsKsQs", 2], "parse_hands"),
        (["As", "KsQs", np.uint8(2)], "needs 3 cards, not 4"),
        ([0, 1, np.int16(256 + 3)], "unknown card 259"),
        ([0, 1, np.uint64(1)], "repeated card 2d"),
        ([0, np.uint64(1)], "needs 3 cards, not 2"),
        ([0, np.uint64(1), True], "boolean"),
        ([0, np.uint64(1), 2.0], "must be integers"),
        (collections.deque(["AsKsQs", "2c3c4c"]), "parse_hands"),
        ([0, 1, np.float64(2)], "must be integers"),
        ([np.array([0]), np.array([1]), np.array([2])], "shape"),
        ([0, 1, 2.0], "must be integers"),
        ([0, 1, 2, 3], "shape"),
        ([], "shape"),
        (np.array([0, 1, 256 + 3]), "unknown card 259"),
        (np.array([0, 1, 2.0]), "must be integers"),
        (np.ma.masked_equal([0, 1, 2], 2), "masked"),
        ([[3, 4, 5], np.ma.masked_equal([0, 1, 2], 2)], "masked"),
        ([0, np.array(True), 2], "boolean"),
        ("AsKsQ", "unknown card"),
        ("AsKsQs\0", "unknown card"),
        ("AsKs\udc80s", "unknown card"),
        ("AsKsQsJs", "needs 3 cards, not 4"),
        (["AsKsQs", "AsKsJs"], "parse_hands"),
        (np.array(["AsKsQs", "2c3c4c"]), "parse_hands"),
        ([["As", "Ks", "Qs"], ["2c", "3c", "4c"]], "parse_hands"),
        (np.array(["AsKsQs"]), "parse_hands"),
        (np.array(["AsKsQs", "2c3c4c"], dtype=object), "parse_hands"),
        (["As", "", "KsQs"], "empty"),
    ],
)
def test_one_bad_hand(cards, cause):
    for call in (HandIndex((2, 1)).index, hand_table((2, 1)).lookup):
        with pytest.raises(CardError, match=cause):
            call(cards)


def test_what_turns_into_a_masked_array_is_refused():
    class Column:
        def __array__(self, dtype=None, copy=None):
            return np.ma.masked_equal([0, 1, 2], 2)

    index = HandIndex((2, 1))
    for call in (index.index, index.unindex):
        with pytest.raises(ValueError, match="masked"):
            call(Column())


def test_a_column_of_text():
    pandas = pytest.importorskip("pandas")
    index = HandIndex((2, 1))
    assert index.index(pandas.Series(["Ad", "Qc", "Th"])) == index.index([49, 40, 34])
    with pytest.raises(CardError, match="parse_hands"):
        index.index(pandas.Series(["AsKsQs", "2c3c4c"]))


def test_a_batch_may_mix_signed_and_unsigned_integers():
    index = HandIndex((2, 1))
    found = index.index([[np.uint64(49), 40, 34], [0, 1, 2]])
    assert found.tolist() == [index.index([49, 40, 34]), index.index([0, 1, 2])]
    assert index.index(index.unindex([np.uint64(7), 0])).tolist() == [7, 0]


def outcome(call, hand):
    try:
        return call(hand).tolist()
    except CardError as error:
        return str(error)


def test_a_mixed_hand_reads_as_in_python():
    rng, index = random.Random(0), HandIndex((2, 2))
    integers = [int, np.int8, np.uint16, np.int32, np.int64, np.uint64]
    legal = 0
    for _ in range(2000):
        hand = [rng.choice(integers)(rng.randrange(54)) for _ in range(rng.choice([2, 3, 3, 4]))]
        hand.insert(rng.randrange(3), rng.choice(["As", np.str_("Kd"), "7c 2h", -1, True, 5]))
        found = outcome(index.index, hand)
        assert found == outcome(index._index_batch, hand), hand
        legal += isinstance(found, int)
    assert legal > 300


def test_one_text_reads_as_in_python():
    rng, index = random.Random(0), HandIndex((2, 1), ranks=range(1, 13))
    names = ["As", "kD", "10h", "Th", "9♣", "8♦\ufe0f", "7c", "3s"] * 4
    names += ["2c", "X", "Jk", "1h", "A", "", "AsKd"]
    gaps = ["", " "] * 4 + [", ", "  ", "|", "\n", "\xa0", "[", "\0", ".", "0"]
    legal = 0
    for _ in range(3000):
        parts = [rng.choice(names) + rng.choice(gaps) for _ in range(rng.choice([2, 3, 3, 3, 4]))]
        for hand in ("".join(parts), parts):
            found = outcome(index.index, hand)
            assert found == outcome(index._index_batch, hand), hand
            legal += isinstance(found, int)
    assert legal > 500


Number = enum.IntEnum("Number", {"ACE": 49})
Name = enum.Enum("Name", {"ACE": "Ad"}, type=str)


@pytest.mark.parametrize(
    "hand",
    [
        *("AdQc Th", "Ad, Qc | 10h", "[A♦ Q♣] [T♥]", "ad qc th\n", np.str_("AdQc Th")),
        ["AdQc", 34],
        (49, np.str_("Qc"), np.uint8(34)),
        [np.int8(49), np.uint64(40), np.int64(34)],
        [Number.ACE, 40, 34],
        [Name.ACE, "Qc", "Th"],
    ],
)
def test_other_forms_of_a_hand(hand):
    index = HandIndex((2, 1))
    right = index.index([[49, 40, 34]])[0]
    assert index.index(hand) == right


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


@pytest.mark.parametrize("name", ["index", "values", "scale"])
def test_what_a_lookup_reads_cannot_be_replaced(name):
    table = hand_table((2, 1))
    with pytest.raises(AttributeError):
        setattr(table, name, getattr(table, name))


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
from pokerdat_odds import HandIndex, _native

index = HandIndex((2, 3, 1, 1))
values = np.memmap({str(tmp_path / "values")!r}, np.uint8, "w+", shape=len(index))
numbers = [2**31 - 1, 2**31, len(index) - 1]
values[numbers] = 1, 2, 3
held = _native.hold_values(
    configured=index._configured, values=values, column=0, scale=1, by_subset=0
)
for hand in index.unindex(numbers).tolist():
    _native.scale_one(held, hand, None, row := np.empty(1))
    print(int(row[0]), values[index.index(hand)], values[index.index([hand])[0]])
"""
    assert run("python", "-c", code).stdout.split() == list("111222333")


def test_a_row_is_the_callers_alone():
    table = hand_table((2, 3), "u2", (2,), 1980)
    row = table.lookup("AsKd 2c3c4c")
    values = row.tolist()
    # NumPy refuses this for an array that anything else holds, or that does not own its items.
    row.resize(3)
    assert row.tolist() == [*values, 0]
