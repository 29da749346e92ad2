import pickle

import numpy as np
import pytest

from brute_force import combo_number, random_weights
from pokerdat import parse_cards
from pokerdat_odds import Range, RangeError, equity
from pokerdat_odds.combos import CELL_NAMES


@pytest.mark.parametrize(
    ("text", "combos", "weight"),
    [
        ("22", 6, 6),
        ("AJo+", 36, 36),
        ("AK", 16, 16),
        ("qq-99, a5s-a2s,", 40, 40),
        ("T9s-65s", 20, 20),
        ("JJ+ AQs", 28, 28),
        ("JJ+\nAQs", 28, 28),
        ("KK,AQs:0.5", 10, 8),
        ("AhKh: 0.25,AsKs: 1", 2, 1.25),
        ("AA,[50.0]AQo,KQo[/50.0]", 30, 18),
        ("{100:TT+,25:A4o,A3o}", 54, 36),
        ("AA, 0.5(KK, QQ), 80%(AKs)", 22, 15.2),
        ("AA,KK@50", 12, 9),
        *((text, 1326, 1326) for text in ("random", "xx", "*", "100%", "RANDOM", "**")),
        ("Ah*", 51, 51),
        ("xx,AA:0, 22", 1320, 1320),
        ("KK+, AQs (50%)", 16, 14),
        ("KK+, AQs(50%)", 16, 14),
        ("22+ Kx+", 446, 446),
        ("Ax", 192, 192),
        ("Axs", 48, 48),
        ("Ahxh", 12, 12),
        ("100: JJ+, AKs, 40: TT", 34, 30.4),
        ("QdQc+, 7h6h-5h4h", 6, 6),
    ],
)
def test_as_people_paste_them(text, combos, weight):
    hands = Range(text)
    assert (len(hands), hands.weights.sum()) == (combos, pytest.approx(weight))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("KQs-K9s", "KQs KJs KTs K9s"),
        ("65s-T9s", "65s 76s 87s 98s T9s"),
        ("J9o \u2013 86o", "J9o T8o 97o 86o"),
        ("QQ +", "QQ KK AA"),
        ("KT+", "KTs KTo KJs KJo KQs KQo"),
        ("ka", "AK"),
        ("A10S;1010", "ATs TT"),
        ("A♠ K♥, 10h9h", "AsKh Th9h"),
        ("AKs", "AcKc AdKd AhKh AsKs"),
        ("AA:33.3%", "AA:0.333"),
        ("AA : .5, KK:1e-3", "AA:0.5 KK:0.001"),
        ("QQ+:0.5,KK", "AA:0.5 KK QQ:0.5"),
        ("KK,QQ+:0.5", "QQ+:0.5"),
        ("{22:22,33}", "22:0.22 33:0.22"),
        ("[25]AA[/25][50]KK[/50]", "AA:0.25 KK:0.5"),
        ('\ufeff"AA,\u00a0KK"', "KK+"),
        ("Kx", "K2+"),
        ("Qxs+, 3xo", "Q2s+ K2s+ A2s+ 32o"),
        ("Jx-Qx", "J2+ Q2+"),
        ("4hxd", "4h3d 4h2d"),
        ("QcQd+", "QdQc KdKc AdAc"),
        ("AhJd+", "AhJd AhQd AhKd"),
        ("6h7h-4h5h", "7h6h 6h5h 5h4h"),
        ("22 (50%), AQs (0.25)", "22:0.5 AQs:0.25"),
        ("AA, 75: 22+, 50: 33", "22+:0.75 33:0.5"),
        ("AA # the best\nKK", "KK+"),
        ("# button\nAA\n  ## more ##\nKK\n", "KK+"),
    ],
)
def test_equal_spellings(text, plain):
    assert Range(text) == Range(plain)


def test_the_order_of_the_weights():
    assert np.flatnonzero(Range("2d2c AsAh 3c2h").weights).tolist() == [0, 8, 1325]
    assert combo_number(parse_cards("3c2h")) == 8


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AA,AKx,QQ", "column 4, 'AKx': not understood"),
        ("AA\nKK\n  AKQ", "line 3, column 3, 'AKQ'"),
        ("AAKK", "'AAKK'"),
        ("AA,K", "'K'"),
        ("AA:", "'AA:'"),
        ("AA:0.5.5", "not understood"),
        ("AA:-1", "not understood"),
        ("AA:nan", "not understood"),
        ("AA #tag# KK", "'#tag#'"),
        ("#tag# KK", "'#tag#'"),
        ("AA\0KK", "not understood"),
        ("QQ-", "not understood"),
        ("AA,0.5,KK\nQQ", "line 1, column 4, '0.5': a weight follows its hand"),
        ("AAs", "a pair is neither"),
        ("AhAh", "repeated card Ah"),
        ("AKs-QQ", "ends of a span"),
        ("AKs-A2o", "ends of a span"),
        ("AKs-T8s", "ends of a span"),
        ("AA:50", "write 50%"),
        ("AA@101", "0% to 100%"),
        ("AA:0,5", "decimal comma"),
        ("AA:0,75,KK", "decimal comma"),
        ("101%", "at most 100%"),
        ("0.1%", "too small"),
        ("[50]AA", "never closed"),
        ("[50]AA[/40]", "not the percentage"),
        ("0.5(AA}", "closes no group"),
        ("0.5(AA:0.5)", "weight of its own"),
        pytest.param("(" * 100_000, "cannot be nested", id="nested"),
        pytest.param("AA," * 400_000, "1,000,000 characters", id="long"),
        pytest.param("0.5 " * 1325, "1,326 numbers, not 1,325", id="short list"),
        ("", "empty"),
        ("AA:0", "empty"),
        (np.ones(168), "1,326 weights"),
        (np.full(1326, np.nan), "weight 0 .2d2c. is nan"),
        (np.arange(1326), "weight 2 "),
        (-np.ones(1326), "from 0 to 1"),
        (["AA", "KK"], "text or 1,326 numbers"),
        (None, "text or 1,326 numbers"),
    ],
)
def test_a_bad_range_names_its_fault(text, cause):
    with pytest.raises(RangeError, match=cause):
        Range(text)


def test_the_error_points_at_the_token():
    with pytest.raises(ValueError, match="\n  AA, AKx\n      \\^\\^\\^$"):
        Range("AA, AKx")


def test_a_plus_with_one_meaning_is_read():
    assert len(Range("AKs+,T8s+")) == 12


def test_percentages_follow_equity_against_a_random_hand():
    order = sorted(CELL_NAMES, key=lambda name: -equity([name, "random"]).equity[0])
    assert order[:8] + order[-1:] == ["AA", "KK", "QQ", "JJ", "TT", "99", "88", "AKs", "32o"]
    for percent in (1, 15, 50, 99):
        hands = Range(f"{percent}%")
        assert hands == Range(" ".join(order[: np.count_nonzero(hands.grid())]))
        assert abs(len(hands) - 13.26 * percent) <= 6
    assert Range("10%, 10%-30%") == Range("30%")
    assert len(Range("10%")) + len(Range("10-30%")) == len(Range("30%"))


@pytest.mark.parametrize(
    "text", ["QQ+,AKs", "JJ-99,A5s-A2s:0.5", "22+,ATs+,AJo+,KJ+,76s", "random:0.25", "AA,AsKh:0.1"]
)
def test_compact_form(text):
    assert str(Range(text)) == text


@pytest.mark.filterwarnings("error")
def test_any_range_reads_back_from_its_compact_form():
    random = np.random.default_rng(0)
    for _ in range(100):
        names = random.choice(CELL_NAMES, random.integers(1, 400))
        cells = Range(" ".join(f"{name}:{random.choice([1, 1, 0.5])}" for name in names))
        hands = Range(np.maximum(cells.weights, random_weights(random, random.integers(9)) ** 9))
        assert Range(str(hands)) == hands == pickle.loads(pickle.dumps(hands))
        assert Range(" ".join(map(repr, hands.weights.tolist()))) == hands


def test_a_range_cannot_be_changed():
    weights = np.ones(1326)
    hands = Range(weights)
    weights[0] = 0
    assert len(hands) == 1326
    with pytest.raises(ValueError, match="read-only"):
        hands.weights[0] = 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(tmp_path, encoding, newline):
    path = tmp_path / "range.txt"
    path.write_text("# open\n qq+ ,\n\nA♠K♠: 0.5  \n", encoding, newline=newline)
    assert Range.from_file(str(path)) == Range(path) == Range("QQ+,AsKs:0.5")


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "unmarked.txt").write_text("AA\n", "utf-16-be")
    with pytest.raises(ValueError, match="unmarked.txt: not readable as text; save it as"):
        Range(tmp_path / "unmarked.txt")
    (tmp_path / "bad.txt").write_text("AA\nKz\n")
    with pytest.raises(RangeError, match="bad.txt: line 2, column 1, 'Kz'"):
        Range(tmp_path / "bad.txt")
    with pytest.raises(ValueError, match="absent: cannot read it"):
        Range(tmp_path / "absent")
    with pytest.raises(ValueError, match="longer than"):
        Range.from_file("/dev/zero")


def test_random_text_is_read_or_refused():
    random, read = np.random.default_rng(0), 0
    pieces = [*"AK2s+-,: %(){}[]/@#\n*\u212a\u017f", "AKs", "22", "0.5", "50", "Ah", "10", "e9"]
    for _ in range(20_000):
        try:
            read += bool(Range("".join(random.choice(pieces, random.integers(1, 7)))))
        except RangeError:
            continue
    for piece in pieces:
        with pytest.raises(RangeError):
            Range(piece * 100_000 + "\n?")
    assert read > 100
