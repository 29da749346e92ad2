import pickle

import numpy as np
import pandas
import pytest

from pokerdat import CardError
from pokerdat_odds import OmahaRange, Range, RangeError, strength


def test_looking_hands_up():
    hands = Range("KJo+,AKs:0.1,AhQh")
    assert ["KdQs" in hands, "KdQd" in hands, (45, 43) in hands] == [True, False, True]
    assert ["KQo" in hands, "KQ" in hands, Range("AKs,KJo") in hands] == [True, False, True]
    assert [hands["AKs"], hands["AQs"], hands["AhQh"], hands["22"]] == [0.1, 0.25, 1, 0]
    assert list(dict(Range("AKs").items())) == ["AsKs", "AhKh", "AdKd", "AcKc"]
    for key, error in [("AsAs", RangeError), ("AKx", RangeError), (5, CardError), ([1], CardError)]:
        with pytest.raises(error):
            hands[key]


@pytest.mark.parametrize(("kind", "size"), [(Range, 1326), (OmahaRange, 270_725)])
def test_the_operators_work_hand_by_hand(kind, size):
    random = np.random.default_rng(1)
    one, other = random.choice([0, 0.25, 0.5, 1], (2, size))
    a, b = kind(one), kind(other)
    union, both, rest = (a | b).weights, (a & b).weights, (a - b).weights
    for number in random.integers(size, size=200):
        x, y = one[number], other[number]
        assert (union[number], both[number], rest[number]) == (max(x, y), min(x, y), max(x - y, 0))
    assert ((a - b).weights + (a & b).weights == one).all()
    assert ((a | b).weights + (a & b).weights == one + other).all()
    assert 0.5 * a == a * 0.5 == np.float64(0.5) * a == kind(one / 2)
    assert 2 * (0.5 * a) == a
    assert not (a | b).weights.flags.writeable


def test_text_serves_as_a_range_on_either_side():
    assert Range("QQ+") - "KK" == "AA,QQ,JJ" - Range("JJ") == "AA" | Range("QQ")


def test_an_empty_range_is_a_range_until_it_must_be_dealt():
    empty = Range("AA") & Range("KK")
    assert (len(empty), bool(empty), str(empty), repr(empty)) == (0, False, "", "<empty Range>")
    assert pickle.loads(pickle.dumps(empty)) == empty == 0 * Range("22") == Range(empty)
    assert empty | "AA" == Range("AA")
    with pytest.raises(RangeError, match="empty"):
        strength("AdQc", "3h4cJh", empty)


@pytest.mark.parametrize("factor", [-0.5, 2.5, np.nan, np.inf])
def test_a_weight_cannot_be_scaled_out_of_bounds(factor):
    with pytest.raises(RangeError, match="from 0 to 1"):
        factor * Range("AA:0.5")


def test_kinds_do_not_mix():
    with pytest.raises(RangeError, match="four cards"):
        Range("AA") | OmahaRange("AAKK")
    with pytest.raises(RangeError, match="two cards"):
        OmahaRange("AAKK") - Range("AA")
    with pytest.raises(TypeError):
        Range("AA") | 1
    with pytest.raises(RangeError, match="four cards"):
        Range("AA") * OmahaRange("AAKK")


def test_a_difference_leaves_no_dust():
    aces = Range("AA")
    assert str(aces - "AA:0.7") == "AA:0.3"
    assert not aces - "AA:0.7" - "AA:0.3"
    assert not aces - aces * (1 / 3) - aces * (1 / 3) - aces * (1 / 3)
    assert (Range("AA:1e-30,KK") - "KK")["AA"] == 1e-30
    assert (aces - "AA:0.999999")["AA"] == 1e-6


def test_text_beside_a_short_deck_range_is_read_in_short_deck():
    every, best = (Range(text, game="short-deck") for text in ("random", "15%"))
    assert every - "15%" == every - best == 0.5 * every * 2 - "15%"
    assert ("15%" in best, every["Ax"], "22" in every) == (True, 1, False)


def test_numpy_and_pandas_take_a_range_for_one_object():
    aces, kings = Range("AA"), Range("KK")
    held = np.array([aces, kings], dtype=object)
    assert held.shape == (2,)
    assert held[1] is kings
    assert np.array([aces, kings])[0] is aces
    assert np.random.default_rng(1).choice([aces, Range("AKs")]) in (aces, Range("AKs"))
    assert pandas.DataFrame({"x": [1, 2], "range": aces})["range"].tolist() == [aces, aces]
    assert pandas.DataFrame({"x": range(6)}).assign(range=aces)["range"][0] is aces
