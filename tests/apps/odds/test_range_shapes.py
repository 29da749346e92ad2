"""A range's text is read by its whole shape, and refused where it could mean two things."""

import json
import pickle
import re

import numpy as np
import pytest

from helpers import ROOT, refusal
from pokerdat_odds import Range, RangeError, equity, strength
from pokerdat_odds.combos import CELL_NAMES

FILES = ROOT / "tests/fixtures/ranges"


@pytest.mark.parametrize(
    ("file", "name", "combos", "weight"),
    [
        ("size-label.txt", None, 94, 94),
        ("spreadsheet.tsv", None, 16, 14),
        ("monker.rng", None, 10, 7),
        ("pio-tree.txt", "Range0", 16, 14),
        ("pio-tree.txt", "oop", 16, 14),
        ("pio-tree.txt", "IP", 18, 18),
        ("equilab.ini", "Early", 28, 26),
        ("equilab.ini", "mine/late", 42, 42),
        ("equilab-root.ini", None, 22, 20),
        ("equilab-root.ini", "Club night/Raises/First seat", 22, 20),
    ],
)
def test_the_files_of_other_tools(file, name, combos, weight):
    hands = Range.from_file(FILES / file, name)
    assert (len(hands), hands.weights.sum()) == (combos, weight)


@pytest.mark.parametrize(
    "text",
    [
        "AA\t100%\n22\t100%\nAKs\t50%",
        "AA 100%\n22 100 %\nAKs   50%\n",
        "AA,1\n22,1\nAKs,0.5\n72o,0",
        "AA;1\n22;1,0\nAKs;0,5",
        "AA;100\n22;100\nAKs;50,0",
        '"AA","1"\n"22","1"\n"AKs","0,5"',
        '"AA,\n22",100%\nAKs,50%',
        "AA,22\t100%\nAKs\t50%",
        "100%\tAA\n100%\t22\n50%\tAKs",
        "\tAA\t1\t\n\t22\t1\t\n\t\t\t\n\tAKs\t.5\t",
        "hand,weight\nAA,1\n22,1\nAKs,0.5",
        "hand,,weight\nAA,,1\n22,,1\nAKs,,0.5",
        "AA\t\t1\n22\t\t1\nAKs\t\t0.5",
        "Raise %|Hand\n100|22\n100|AA\n50|AKs",
        "sep=;\nButton open, 40 bb;\n;\nHand;Weight\nAA;100\n22;100\nAKs;50",
        "CO open\nStack,100\n#,Hand,Weight\n1,AA,1\n2,22,1\n3,AKs,0.5",
        "| Hand | 3bet freq |\n|---|--:|\n| AA | 1 |\n| 22 | 1 |\n| AKs | 0.5 |",
        "id,Hand,EV,Frequency\n1,AA,9.5,1\n2,22,-1,1\n3,AKs,2,0.5",
        "# exported\nAA,1\n# pairs\n22,1\nAKs,0.5",
        "AA\n1.0;3\n22\n1.0;-1.5\nAKs\n0.5;0",
        "AA\r\n1\r\n\r\n22\r\n1\r\nAKs\r\n0,5\r\n",
        "Name,Bob\nDate,today\nhand weight\nAA 1\n22 1\nAKs 0,5",
        "Hands\nAA\n22\nAKs:0.5",
        "```txt\nAA,22\nAKs:0.5\n```\n",
        "#Type#NoLimit\n  #Range0#AA,22,AKs:0.5\n#Pot#50\nbuild_tree",
        "[Userdefined]\n.Only {100:AA,22,50:AKs}",
    ],
)
def test_one_range_in_every_shape(text):
    assert Range(text) == Range("AA,22,AKs:0.5")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("AA,15%", ["15%"]),
        ("15%,22", ["15%", "22"]),
        ("22, 5%", ["5%", "22"]),
        ("QQ-22,5%", ["5%", "QQ-22"]),
        ("5%,22+", ["5%", "22+"]),
        ("32s\n42s\n15%", ["15%", "32s", "42s"]),
        ("AKs,75", ["AKs", "75"]),
        ("AKs 75", ["AKs", "75"]),
        ("AKs;AQs;75", ["AKs", "AQs", "75"]),
        ("AKs,AQs\nAJs,75", ["AJs+", "75"]),
        ("AsAd KsKd", ["AsAd", "KsKd"]),
        ("As Ad, Ks Kd\nQs Qd", ["AsAd", "KsKd", "QsQd"]),
        ("# range, button open\nAA,KK\nQQ", ["QQ+"]),
        ("AKs,77,AQs,66", ["AKs", "AQs", "77-66"]),
        ("TT 99, AKs", ["TT", "99", "AKs"]),
        ("AKs,55", ["AKs", "55"]),
        ("AA;KK;55", ["KK+", "55"]),
        ("99,88,77\n66,55", ["99-55"]),
        ("22+,A2s+,KQs+", ["22+", "A2s+", "KQs"]),
        ("QJs+,KQs+,AK", ["QJs", "KQs", "AK"]),
        ("hand,weight\nKQs+,1\nAKs,1", ["KQs", "AKs"]),
        ("AA\n22\nKK\n33", ["KK+", "33-22"]),
        ("AA:1,22", ["AA", "22"]),
        ("10%, 10%-20%", ["20%"]),
        ("top 7.1%, 22+ ATs+", ["7.1%", "22+", "ATs+"]),
        ("32s top 15%", ["15%", "32s"]),
        ("7%, 22+ ATs+", ["22+", "ATs+"]),
        ("7.4% 22+ ATs+", ["22+", "ATs+"]),
        ("(7.1%) 22+, ATs+", ["22+", "ATs+"]),
        ("7.1%\t22+ ATs+", ["22+", "ATs+"]),
        ("TT,99\nAKs", ["TT-99", "AKs"]),
        ("JJ+ AQs\nAKo 22", ["JJ+", "AQs", "AKo", "22"]),
        ("AA\t100%", ["AA"]),
    ],
)
def test_plain_unions_and_labels(text, parts):
    assert np.array_equal(Range(text).weights, np.max([Range(p).weights for p in parts], axis=0))


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("KK+, AQs 50%", "AQs:50%", "top 50%"),
        ("AKs;50%", "AKs:50%", "top 50%"),
        ("KK+, 50% AQs", "AQs:50%", "top 50%"),
        ("KK+, AQs, (50%)", "AQs:50%", "top 50%"),
        ("AQs {50%}", "AQs:50%", "top 50%"),
        ("AA,100%", "AA:100%", "top 100%"),
        ("AKs,75%,AQs,25%", "AKs:75%", "top 75%"),
        ("AKs\n75%\nAQs\n25%", "AKs:75%", "top 75%"),
        ("AKs,75\nAQs,25", "AKs:75%", "75:1"),
        ("AKs,33\nAQs,66", "AKs:33%", "33:1"),
        ("AKs\t75", "AKs:75%", "75:1"),
        ("99,75\n88,25", "99:75%", "75:1"),
        ("99;75\n88;25\n", "99:75%", "75:1"),
        ("AKs;75", "AKs:75%", "75:1"),
        ("75;AKs", "AKs:75%", "75:1"),
        ("KK+, AKs;75", "AKs:75%", "75:1"),
        ("AA\nAKs,75", "AKs:75%", "75:1"),
        ("22\nAA,75\nAKs,50%", "AKs:50%", "top 50%"),
        ("AQs\nAKs,50%", "AKs:50%", "top 50%"),
        ("AKs;55", "AKs:55%", "55:1"),
        ("55;AKs", "AKs:55%", "55:1"),
        ("99\t55", "99:55%", "55:1"),
        ("99,55\n88,33", "99:55%", "55:1"),
        ("AA,KK\t75\nQQ\t25", "[75]AA,KK[/75]", "75:1"),
        ("AKs:0.5,KQs+", "KQs", "KQs-AKs"),
        ("AKs,KQs+,JTs+", "JTs", "JTs-AKs"),
        ("54s+", "54s", "54s-AKs"),
        ("AA, KQ+", "KQ", "KQ-AK"),
        ("hand,weight\n7h6h+,1", "7h6h", "7h6h-AhKh"),
        ("As Ad Ks Kd", "AsAd,KsKd", "it with --game omaha"),
        ("hand,weight\nAs Ad Ks Kd,1", "AsAd,KsKd", "it with --game omaha"),
        ("AsAd * *", "AsAd,*", "it with --game omaha"),
        ("AKs,75,AQs,25", "AKs:75%", "75:1"),
        ("KK+, AQs 75", "AQs:75%", "75:1"),
        ("KK+, AQs (75)", "AQs:75%", "AQs, 75"),
        ("AA\t6\nAKs\t4", "AA:6%", "the hands without it"),
        ("AA\t100\nAKs\t0.5", "50%", "0.5%"),
        ("hand,%\nAA,1", "100%", "1%"),
        ("75\tAKs\n25\tAQs", "AKs:75%", "75:1"),
        ("75,AKs\n25,AQs", "AKs:75%", "75:1"),
        ("AKs\t75\t25\nAQs\t65\t35", "AKs:75%", "75:1"),
        ("AKs\tAQs\tAJs\n75\t65\t25", "", "65:1"),
        ("AKs\n50%", "AKs:50%", "top 50%"),
        ("75: 99, 25: TT", "75: 99%", "{75: 99"),
        ("7.1% (22+ ATs+)", "the hands without 7.1%", "[7.1]"),
        ("8%: 22+ ATs+", "the hands without 8%", "[8]"),
        ("1.5%, 76s, 65s, 54s, 43s, 32s", "the hands without 1.5%", "top 1.5%"),
        ("22,5%", "22.5%", "22, 5%"),
        ("22,5%\n33,5%", "22.5%", "22, 5%"),
        ("AA:0,5%", "AA:0.5%", "AA:0, 5%"),
        ("AA@33,3%", "AA@33.3%", "AA@33, 3%"),
        ("{22,5:AA}", "22.5:", "22, 5:"),
        ("22,5%(AA)", "22.5%(", "22, 5%("),
        ("KK+, 22 - 50%", "22:50%", "22%-50%"),
        ("QQ + AK", "QQ+, AK", "QQ, AK"),
        ("8%, 22+ ATs+", "the hands without 8%", "top 8%"),
        ("6%,22+", "the hands without 6%", "top 6%"),
        ("22+ ATs+, 7.1%", "the hands without 7.1%", "top 7.1%"),
        ("22+ ATs+ (7.1%)", "the hands without 7.1%", "ATs+:7.1%"),
        ("7.1%: 22+ ATs+", "the hands without 7.1%", "[7.1]"),
    ],
)
def test_two_readings_are_refused_with_a_way_to_write_each(text, first, second):
    ways = f"first, write {re.escape(first)}.*second, write {re.escape(second)}"
    with pytest.raises(RangeError, match=ways):
        Range(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7,1%, 22+ ATs+", "write 7.1% with a point"),
        ("7.1%, 22+ ATs+\n12%, 22+ A2s+ ATo+", "this may be"),
        ("100%\t50%\n25%\t100%", "look like weights"),
        pytest.param("50%," * 169, "look like weights", id="a grid"),
        ("AA\t100%\nKK\t\nQQ\t50%", "line 2.*no weight"),
        ("AKz,0.5\nAA,1", "'AKz'"),
        ("hand,weight\nAA,1\nTotal,1", "line 3.*not understood"),
        ("hand,weight\nAA,1\nKK,#N/A", "line 3.*the weight '#N/A'"),
        ("AA\t1\n#NAME?\t0.5", "NAME"),
        ("suited aces\t50%\nKK\t100%", "line 1.*not understood"),
        ("100%\n100%\n50%", "look like weights"),
        ("AA\t100%\topen\nKK\t50%\tcall", "need a header"),
        ("Raise: AA, KK\nAKs 50%\nAQs 25%", "line 1"),
        ("Pairs: 22+\nhand,weight\nAKs,1", "line 1.*holds hands"),
        ("hand,action,frequency\nAA,raise,1\n72o,fold,1", "'action' would be ignored"),
        ("hand,note,weight\nAA,raise,1\nAA,fold,0", "line 3.*another row above"),
        ("Hand,Suit,Weight\nAK,s,0.5\nAQ,o,1", "'Suit' would be ignored"),
        ("hand\tweight\t\thand\nAA\t1\t\tKK", "'hand' would be ignored"),
        ("Hand,Raise,Call,Fold %\nAA,100,0,0", "name that column 'weight'"),
        ("Hand,Stack\nAA,20\nK2s,12.5", "name that column 'weight'"),
        ("Hand,equity_pct\nAA,85", "name that column 'weight'"),
        ("AA:50,5%", "write AA:50.5%"),
        ("hand,weight\nAA,NaN", "line 2.*the weight 'NaN'"),
        ("99\t75\n88\t25", "this may be the weight of 99"),
        ("AA\t1\t\nKK\t\t0.5", "line 1"),
        ("hand,weight\nAA,1\nKK,0.5\nTotal,1.5", "line 4.*'Total'"),
        ("AA,1\nKK,0.5\nTotal,1.5", "line 3.*'Total'"),
        ("hand,weight\nAA,150", "0% to 100%"),
        ("hand,weight\nAA,1\nKK,0,5", "line 3"),
        ("hand,equity\nAA,85%\nKK,82%", "name that column 'weight'"),
        ("hand,raise,call\nAA,1,0", "name that column 'weight'"),
        ("AA\n1.0;3\nKK", "no partner"),
        ("AA\n1.0;3\nKK\nQQ", "line 4.*weight from 0 to 1"),
        ("#Range0#AA,\nKK", "line 2.*must stay on its #Range line"),
        ("[Userdefined]\nEarly {AA}", "1 to 100 dots"),
        ("AA, 50:", "no hands follow"),
        ("2x", "none is lower"),
        ("7h6h-5d4d", "ends of a span"),
        ("AA, KK:1e-400", "too close to 0"),
    ],
)
def test_a_bad_shape_names_its_fault(text, cause):
    with pytest.raises(RangeError, match=cause):
        Range(text)


@pytest.mark.parametrize("title", ["Pocket aces", "Open, button"])
def test_a_title_with_no_header_under_it_is_reported(title):
    with pytest.warns(UserWarning, match=f"line 1 is skipped as a title: '{title}'"):
        assert Range(f"{title}\nAKs\t50%") == Range("AKs:0.5")


def test_a_row_with_a_numbered_label_is_no_comment():
    with pytest.warns(UserWarning, match="line 2 is read as a row"):
        assert Range("#,Hand,Weight\n#1,AA,1\n2,AKs,0.5") == Range("AA,AKs:0.5")


def test_ranges_of_one_name_can_each_be_picked(tmp_path):
    (tmp_path / "a.ini").write_text("[Userdefined]\n.A {AA}\n.A {KK}")
    assert [str(Range.from_file(tmp_path / "a.ini", name)) for name in ("A", "A #2")] == [
        "AA",
        "KK",
    ]


def test_random_tables_are_read_right_or_refused():
    random, read = np.random.default_rng(0), 0
    forms = ["{}%", "{}", "{}.0%", "0.{:02}", "0,{:02}"]
    for _ in range(1500):
        names = random.choice(CELL_NAMES, random.integers(2, 6), replace=False)
        percents = random.integers(2, 100, len(names))
        form, gap = random.choice(forms), random.choice(["\t", ";", ",", ", ", " "])
        if form == "{}" and all(name.isdigit() for name in names):
            continue  # This is also a list of hands.
        rows = [f"{name}{gap}{form.format(p)}" for name, p in zip(names, percents, strict=True)]
        text = random.choice(["", f"hand{gap}weight\n"]) + "\n".join(rows)
        try:
            found = Range(text)
        except RangeError:
            continue
        read += 1
        right = ",".join(f"{name}:{p}%" for name, p in zip(names, percents, strict=True))
        assert found == Range(right), text
    assert read > 1100


def test_a_file_of_several_ranges_lists_them(call, tmp_path):
    path = tmp_path / "a:b.ini"
    lines = ["[Userdefined]", ".Früh", "..Open: 3x {AA}", "..Call {KK}", ".Late", "..Call {QQ}"]
    path.write_text("\r\n".join(lines), "cp1252")

    def pick(name):
        return call("pokerodds", "range", f"@{path}{name}", "--json")

    assert "Früh/Open: 3x, Früh/Call, Late/Call" in refusal(pick(""))
    assert "2 ranges are named 'call'" in refusal(pick(":call"))
    assert "no ranges are named 'Fold'" in refusal(pick(":Fold"))
    assert json.loads(pick(":Open: 3x").stdout)["range"] == "AA"
    assert json.loads(pick(":früh/call").stdout)["range"] == "KK"
    with pytest.raises(RangeError, match="one range with no name"):
        Range.from_file(FILES / "monker.rng", "Early")


@pytest.mark.parametrize("game", ["short-deck", "short-deck-trips"])
def test_a_share_is_of_the_games_own_hands(call, game, tmp_path):
    hands = Range("15%", game=game)
    assert abs(len(hands) - 0.15 * 630) <= 6
    assert hands != Range(Range("15%").weights, game=game)
    path, spot = tmp_path / "best.txt", {"board": "Ks7h6h", "game": game}
    path.write_text("15%")
    assert Range.from_file(path, game=game) == Range(path, game=game) == hands
    shown = call(
        "pokerodds", "equity", f"@{path}", "AA", "-b", "Ks7h6h", "-g", game, "--json"
    ).stdout
    assert json.loads(shown)["players"][0]["equity"] == equity([hands, "AA"], **spot).equity[0]
    for given in ("15%", path, pickle.loads(pickle.dumps(hands))):
        assert equity([given, "AA"], **spot).equity == equity([hands, "AA"], **spot).equity
        assert strength("AsAh", opponent=given, **spot).hs == (
            strength("AsAh", opponent=hands, **spot).hs
        )


@pytest.mark.parametrize("game", ["holdem", "short-deck"])
def test_equal_ranges_give_equal_answers(game):
    hands = Range("15%")
    equals = [hands, 1.0 * hands, hands | hands, Range(str(hands)), Range(hands.weights)]
    assert len(set(equals)) == 1
    assert len({equity([one, "AA"], "Ks7h6h", game=game).equity for one in equals}) == 1
    assert len({Range(one, game=game) for one in equals}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("game", ["short-deck", "short-deck-trips"])
def test_short_deck_shares_follow_equity_against_a_random_hand(game):
    equities = equity(["random"] * 2, game=game, exact=True).grid()
    for percent in (5, 15, 50, 90):
        is_in = Range(f"{percent}%", game=game).grid() > 0
        assert equities[is_in].min() > np.nanmax(equities[~is_in])


@pytest.mark.parametrize("rows", ["99,75\n88,25", "99;55\n88;33", "AKs\t55\nAQs\t33"])
def test_a_doubtful_number_is_pointed_at_and_both_of_its_forms_work(rows):
    (hand, number), (other, other_number) = (re.split("[,;\t]", row) for row in rows.split("\n"))
    with pytest.raises(RangeError, match=f"column {len(hand) + 2}, '{number}'.* {hand}:{number}%"):
        Range(rows)
    assert Range(re.sub("[,;\t](..)", r":\1%", rows))[other] == pytest.approx(
        int(other_number) / 100
    )
    assert Range(re.sub("(?m)$", ":1", rows)) == Range(f"{hand},{other},{number},{other_number}")
