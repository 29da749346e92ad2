"""Files of spots, chips, and ranges as the command shows them."""

import csv
import json
import re
import shlex
import subprocess

import matplotlib.image
import numpy as np
import pytest
from typer.testing import CliRunner

from helpers import command
from pokerdat import CardError
from pokerdat_odds import Range, equity, equity_many
from pokerdat_odds.cli import app

pytestmark = pytest.mark.usefixtures("native")

SPOTS = 'id,Hero,Villain,Player 3,Board\na,AhKh,QsQd,,2h7hJc\nb,,"QQ+,AK",7c7d,2h3hJc9s\n'


def pokerodds(*words, stdin=None, **env):
    return CliRunner().invoke(app, list(map(str, words)), input=stdin, env=env)


def answers(tmp_path, text, *options, encoding="utf-8"):
    (tmp_path / "spots.csv").write_bytes(text.encode(encoding))
    return pokerodds("equity", "--file", tmp_path / "spots.csv", *options)


def rows_in(result, delimiter=","):
    assert result.exit_code == 0, result.exception
    return list(
        csv.DictReader(result.stdout.removeprefix("\ufeff").splitlines(), delimiter=delimiter)
    )


def test_a_file_of_spots_as_csv_and_as_json(tmp_path):
    right = equity(["QQ+,AK", "7c7d"], "2h3hJc9s")
    first, second = rows_in(answers(tmp_path, SPOTS))
    assert (first["id"], first["equity1"], first["equity3"]) == ("a", "0.54444444", "")
    assert (second["equity1"], float(second["win3"])) == ("", pytest.approx(right.win[1]))
    record = json.loads(answers(tmp_path, SPOTS, "--json").stdout.splitlines()[1])
    assert (record["line"], record["cells"]["id"]) == (3, "b")
    assert tuple(player["equity"] for player in record["players"]) == right.equity


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("sep=;\r\nMy spots;;\r\np1;p2;board\r\n;;\r\nAhKh;QsQd;2h 7h Jc\r\n", []),
        ("hero,opponent,flop1,flop2,flop3,Turn Card\nAhKh,QsQd,2h,7h,Jc,\n", []),
        ("p1,p2,Community Cards\nAhKh,QsQd,[2h 7h Jc]\n", []),
        ("hand,hero,villain,board\n22,AhKh,QsQd,2h7hJc\n", ["--column=hero", "--column=villain"]),
        ("board,player2,player1\n2h7hJc,QsQd,AhKh\n", []),
        ("flop\tturn\toop\tip\n# a note\n2h7hJc\t\tAhKh\tQsQd", []),
        ("me,you\nme,you\nAhKh,QsQd\n", ["--column", "me", "--column", "You", "-b", "2h7hJc"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_shapes_of_file(tmp_path, text, options, encoding):
    record = json.loads(answers(tmp_path, text, *options, "--json", encoding=encoding).stdout)
    assert record["players"][0]["equity"] == pytest.approx(539 / 990)


@pytest.mark.parametrize(
    ("column", "cell", "way", "spot"),
    [
        ("caller", "QQ+", "player", {"players": ["AsAd", "KsKd", "QQ+"]}),
        ("Big blind", "top 5%", "player", {"players": ["AsAd", "KsKd", "5%"]}),
        ("", "7c7d", "player", {"players": ["AsAd", "KsKd", "7c7d"]}),
        ("runout", "[Kh 7h 2c]", "board", {"board": "Kh7h2c"}),
        ("runout", "Kh7h2c", "ignore it", {}),
        ("variant", "short-deck", "ignore it", {}),
        ("format", "NLHE", "ignore it", {}),
        ("slip", "54s+", "ignore it", {}),
        ("four", "AA**ds", "ignore it", {}),
        ("caller", "QQ+ # tight", "player", {"players": ["AsAd", "KsKd", "QQ+"]}),
        ("runout", "Kh7h2c # wet", "board", {"board": "Kh7h2c"}),
        ("caller", "22,33,44,55,66", "ignore it", {}),
        ("caller", "22 33", "ignore it", {}),
        ("runout", "Kh7h7h", "ignore it", {}),
        ("runout", "[Kh 7h 7h]", "ignore it", {}),
        ("variant", "6+", "ignore it", {}),
        ("variant", "PLO # deep", "ignore it", {}),
    ],
)
def test_an_unused_column_is_refused_with_advice_that_works(tmp_path, column, cell, way, spot):
    text = f'hero,villain,{column}\nAsAd,KsKd,"{cell}"\n'
    refused = answers(tmp_path, text)
    assert not refused.stdout
    assert f"line 2: the column {column or 3!r} holds {cell!r}, but" in str(refused.exception)
    advice = re.search(f"{way}, give ([^.]*)", str(refused.exception))[1]
    (row,) = rows_in(answers(tmp_path, text, *shlex.split(advice)))
    right = equity(**{"players": ["AsAd", "KsKd"]} | spot).equity[0]
    assert (row[column], row["equity1"]) == (cell, f"{right:.8f}")


def test_the_third_player_and_the_rest_of_the_board_are_used(tmp_path):
    players = ["--column=hero", "--column=villain", "--column=caller"]
    (row,) = rows_in(answers(tmp_path, "hero,villain,caller\nAsAd,KsKd,QQ+\n", *players))
    assert float(row["equity1"]) == pytest.approx(0.6731, abs=5e-5)
    text = "p1,p2,flop,runout\nAhKh,QsQd,2h7hJc,3s\n"
    assert "--board-column flop --board-column runout" in str(answers(tmp_path, text).exception)
    (row,) = rows_in(answers(tmp_path, text, "--board-column=flop", "--board-column=runout"))
    assert row["equity1"] == f"{15 / 44:.8f}"


@pytest.mark.parametrize(
    "cell",
    [
        "22",
        "75",
        "15%",
        "-0.5",
        "22,5",
        "22:33",
        "2024-05-06",
        "X",
        "A",
        "BTN",
        "As planned",
        "22,333,444.5",
        "22 333",
        "22:33:44",
        "Table #22",
        "6",
    ],
)
def test_other_cells_are_copied(tmp_path, cell):
    (row,) = rows_in(answers(tmp_path, f'note,p1,p2\n"{cell}",AsAd,KsKd\n'))
    assert row["note"] == cell


@pytest.mark.parametrize(
    "names",
    [
        "Hero Cards,villain range",
        "HeroHand,Villain's Hand",
        "hole_cards,opponent_range",
        "Player 1 Hand,Player 2 Hand",
        "OOP range,IP range",
    ],
)
def test_headers_as_people_type_them(tmp_path, names):
    (row,) = rows_in(answers(tmp_path, f"{names},Board Cards\nAhKh,QsQd,2h7hJc\n"))
    assert row["equity1"] == "0.54444444"


@pytest.mark.parametrize(
    ("game", "hand", "names"),
    [
        (
            "holdem",
            "AhKh",
            ["NLHE", "Hold'em", "No-Limit Texas Hold\u2019em", "nlh", "LHE", "Hold'em NL"],
        ),
        ("short-deck", "AhKh", ["Short Deck", "6+ Hold'em", "6+", "NL 6+"]),
        ("omaha", "AhKh2c3c", ["PLO", "plo4", "Pot Limit Omaha", "Omaha PL"]),
        ("omaha", "AhKh2c3c4c", ["PLO5", "5 Card PLO", "Five-Card Pot Limit Omaha"]),
        ("omaha-hilo", "AhKh2c3c", ["PLO8", "O8", "Omaha Hi/Lo"]),
    ],
)
def test_games_as_people_type_them(tmp_path, game, hand, names):
    text = "game,p1,p2,board\n" + "".join(f"{name},{hand},random,8h7hJc6s6d\n" for name in names)
    right = equity([hand, "random"], "8h7hJc6s6d", game=game, seed=1).equity[0]
    found = [row["equity1"] for row in rows_in(answers(tmp_path, text, "--seed=1"))]
    assert found == [f"{right:.8f}"] * len(names)


def test_a_name_that_counts_the_cards_is_not_dealt_four():
    for players in (["AhKh2c3c", "random"], ["AA**", "random"]):
        with pytest.raises(ValueError, match="plo5|unknown card"):
            equity(players, game="PLO5")


@pytest.mark.parametrize(
    ("delimiter", "pots", "mark"),
    [
        (";", ["12,5", "3"], ","),
        (";", ["1.000", "3"], ","),
        (";", ["3", "12.5"], "."),
        ("\t", ["3", "12,5"], ","),
        ("\t", ["1,000", "3"], "."),
        ("|", ["3", "4"], "."),
        (";", ["3", "$1.50"], "."),
        (";", ["3", "$1,234.50"], "."),
        ("\t", ["3", "1.234,50 €"], ","),
    ],
)
def test_the_answer_has_the_delimiter_and_decimal_mark_of_the_file(tmp_path, delimiter, pots, mark):
    lines = [["pot é", "p1", "p2", "board"], *([pot, "AhKh", "QsQd", "2h7hJc"] for pot in pots)]
    text = "".join(delimiter.join(line) + "\r\n" for line in lines)
    rows = rows_in(answers(tmp_path, text, encoding="cp1252"), delimiter)
    assert [(row["pot é"], row["equity1"]) for row in rows] == [
        (pot, f"0{mark}54444444") for pot in pots
    ]
    sampled, _ = rows_in(answers(tmp_path, text, "--trials=100"), delimiter)
    assert sampled["stderr"].startswith(f"0{mark}0")


def test_each_spot_of_a_pipe_is_answered_before_the_next_is_read(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    words = ["timeout", "60", command("pokerodds"), "equity", "--file", "-", "--json"]
    with subprocess.Popen(words, **pipes) as process:
        print("My spots\np1;p2", file=process.stdin)
        for number in (3, 4):
            print('AsAd;"KsKd"', file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["line"] == number


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["As Ad Ks Kd", "Qs Qd Js Jd", "-b", "2c7h9h"], "write AsAd,KsKd. .* --game omaha"),
        (["AsAd KsKd", "QsQd JsJd", "-b", "2c7h9h"], "write AsAd,KsKd. .* --game omaha"),
        (["AsAd KsKd 2h3h\n", "QsQd"], "write AsAd,KsKd,2h3h. .* --game omaha"),
        (["AsAd", "KsKd", "2c7h 9hJs"], "write 2c7h,9hJs. .* --board 2c7h9hJs"),
        (["As Ad * *", "QsQd"], "--game omaha"),
        (["AsAd", "KsKd", "2c 7h 9h Td"], "write 2c7h,9hTd. .* --board 2c7h9hTd"),
        (["AsAd", "KsKd", "2c7h9h Td"], "--board 2c7h9hTd"),
        (["AsAd", "KsKd", "2c 7h 9h"], "--board 2c7h9h"),
        (["AsAd", "KsKd", "2c7h9hTdJd"], "--board 2c7h9hTdJd"),
        (["AsAdKsKd", "QsQdJsJd", "2c7h9h", "-g", "omaha"], "--board"),
    ],
)
def test_several_cards_are_not_seated_as_a_range(words, advice):
    assert re.search(advice, str(pokerodds("equity", *words).exception))


def test_both_readings_of_four_cards_can_be_written():
    omaha = equity(["As Ad Ks Kd", "Qs Qd Js Jd"], "2c7h9h", game="omaha")
    ranges = equity(["AsAd,KsKd", "QsQd,JsJd"], "2c7h9h")
    assert [f"{one.equity[0]:.2%}" for one in (omaha, ranges)] == ["80.24%", "90.81%"]


def test_a_dollar_in_a_name_is_drawn_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "$1_$2.txt").write_text("AdQc")
    for words in (["equity", "@$1_$2.txt", "KK"], ["strength", "@$1_$2.txt", "3h4cJh2d"]):
        assert pokerodds(*words, "--plot", "a.svg").exit_code == 0
        assert "@$1_$2.txt" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("label", ["hand", "Seat"])
def test_a_label_is_not_taken_for_a_third_player(tmp_path, label):
    result = answers(tmp_path, f"{label},hero,villain\n22,AhKh,QsQd\n")
    assert "may be a player or a label" in str(result.exception)


@pytest.mark.parametrize("label", ["cards", "holding"])
def test_a_note_is_copied(tmp_path, label):
    (row,) = rows_in(answers(tmp_path, f"hero,villain,{label}\nAhKh,QsQd,2\n"))
    assert (row[label], row["equity1"]) == ("2", "0.46214457")


def test_formulas_stay_text(tmp_path):
    cells = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "-12.5", "a=b"]
    text = "=id,p1,p2,board\n" + "".join(f'"{cell}",AhKh,QsQd,2h7hJc\n' for cell in cells)
    found = [row["'=id"] for row in rows_in(answers(tmp_path, text))]
    assert found == ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "'=1", "-12.5", "a=b"]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("c,AhKh,AhQd,,", "repeated card Ah"),
        ("c,AhKh,QQ+,AK,,", "6 columns.*quotes"),
        ("c,AhKh,QsQd", "3 columns"),
        ("c,AhKh,,,", "2 to 10 players"),
        ('c,"AhKh,QsQd,,', "never closed"),
    ],
)
def test_a_bad_row_is_named_after_the_good_ones_are_printed(tmp_path, row, words):
    result = answers(tmp_path, f"{SPOTS}{row}\n")
    assert len(result.stdout.splitlines()) == 3
    with pytest.raises(ValueError, match=f"spots.csv, line 4: .*{words}"):
        raise result.exception


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("AhKh,QsQd\n", [], "a header"),
        ("", [], "no header"),
        ("p1,p1,p2\n", [], "two columns have the same role"),
        ("hero,hero range,villain\n", [], "give --ignore hero or --ignore 'hero range'"),
        ("p1,p2\n", ["--ignore", "p3"], "no single column is named 'p3'"),
        ("p1,p2\n", ["--ignore", "p2"], "two columns must hold players"),
        ("Board,2c7h9h\np1,p2\nAhKh,QsQd\n", [], "line 1: .*--board 2c7h9h"),
        ("Session review,Q3\np1,p2\nAhKh,QsQd\n", [], "line 1: .*'Q3'.* start the line with #"),
        ("Review,Q3,Q4\np1,p2\nAhKh,QsQd\n", [], "line 1, which holds 'Q3'.* start it with #"),
        ("hero,villain,villain2,stack\nAsAd,KsKd,75\n", [], "3 columns, where the table needs 4"),
        ("p1,p2,p3,quarter\nAsAd,KsKd,Q3\n", [], "3 columns, where the table needs 4"),
        ("p1,p2,p3,pot,share\nAsAd,KsKd,15%,3\n", [], "4 columns, where the table needs 5"),
        ("p1,p2,board\nAhKh,QsQd,#REF!\n", [], "unknown card"),
        ("id,p1,p2,pot\nTotal,,,12\n", [], "line 2: this row has no players"),
        ("p1,p2,equity1\n", [], "rename"),
        ("p1,p2,flop,turn\nAhKh,QsQd,,2c\n", [], "a street is empty"),
        (SPOTS, ["--board", "2c3c4c"], "has a column for the board"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, text, options, words):
    assert re.search(words, str(answers(tmp_path, text, *options).exception))


@pytest.mark.parametrize(
    ("title", "spot"),
    [
        ("Flop: Ks 7h 2h", {"board": "Ks7h2h"}),
        ("Flop Ks7h2h,,", {"board": "Ks7h2h"}),
        ("Board,Ks 7h 2h (wet)", {"board": "Ks7h2h"}),
        ("hero,villain,on Ks-7h-2h today", {"board": "Ks7h2h"}),
        ("Game:,short-deck", {"game": "short-deck"}),
        ("Monday's Short Deck Hold'em spots", {"game": "short-deck"}),
    ],
)
def test_a_title_with_a_board_or_a_game_is_refused_with_advice_that_works(tmp_path, title, spot):
    text = f"{title}\nhero,villain\nAsAd,KcKd\n"
    refused = answers(tmp_path, text)
    assert not refused.stdout
    assert re.search("line 1: .* start the line with #", str(refused.exception))
    advice = re.search("give ([^.]*)", str(refused.exception))[1]
    (row,) = rows_in(answers(tmp_path, text, *advice.split()))
    assert row["equity1"] == f"{equity(['AsAd', 'KcKd'], **spot).equity[0]:.8f}"
    assert rows_in(answers(tmp_path, f"# {text}"))


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("As planned", []),
        ("My 2h session of No-Limit Hold'em, 6 max", []),
        ("Not PLO", ["--game", "holdem"]),
        ("Dead: 2c 2d", ["--dead", "2c2d"]),
    ],
)
def test_other_titles_are_skipped(tmp_path, title, options):
    assert rows_in(answers(tmp_path, f"{title}\nhero,villain\nAsAd,KcKd\n", *options))


@pytest.mark.parametrize(
    ("encoding", "name", "has_mark"),
    [
        ("utf-8-sig", "Zoe", True),
        ("utf-8", "Zoé", False),
        *((encoding, "Zoé", True) for encoding in ("cp1252", "utf-16")),
        *((encoding, "Zoe", False) for encoding in ("cp1252", "utf-16")),
    ],
)
def test_the_answer_declares_its_encoding_and_delimiter(tmp_path, encoding, name, has_mark):
    rows = "".join(f"{who};AhKh;QsQd;2h7hJc3s4s\n" for who in ["Bob"] * 1001 + [name])
    shown = answers(tmp_path, f"sep=;\nwho;p1;p2;board\n{rows}", encoding=encoding).stdout_bytes
    assert shown.startswith(b"\xef\xbb\xbf" * has_mark + b"sep=;\nwho;p1")
    assert f"\n{name};".encode() in shown


def test_python_is_advised_of_arguments():
    hands = ["As Ad Ks Kd", "Qs Qd Js Jd"]
    with pytest.raises(CardError, match=r'game="omaha".* board="AsAdKsKd"$'):
        equity(hands)
    with pytest.raises(CardError, match=r'game="omaha".* boards="AsAdKsKd"$'):
        equity_many([hands])


@pytest.mark.parametrize("text", ["AsAd AsKd", "Ah* Kh*", "AsAd KsKd:1", "AsAd KsKd JsJd TsTd"])
def test_combos_that_are_no_omaha_hand_may_have_spaces_between_them(text):
    assert equity([text, "QsQd"], "2c7h9h").equity == equity([Range(text), "QsQd"], "2c7h9h").equity


def test_chips_and_halves():
    hands, spot = ["As2s3hKh", "AdAcJdTc", "KK**ds"], {"board": "4s5d9s", "game": "omaha-hilo"}
    words = ["equity", *hands, "-b", spot["board"], "-g", spot["game"], "--committed"]
    found = json.loads(pokerodds(*words, "10,20,30", "--json").stdout)
    right = equity(hands, **spot, committed=[10, 20, 30])
    for key in ("chips", "high", "low"):
        assert [player[key] for player in found["players"]] == list(getattr(right, key))
    assert [pot["chips"] for pot in found["pots"]] == [30, 20, 10]
    assert f"{right.low[0]:.2%}" in pokerodds(*words, "10,20,30").stdout
    assert pokerodds(*words, "1,000,30").exit_code == 2


def test_the_weighted_grid_fits_and_has_colour_only_where_that_is_wanted():
    plain = pokerodds("range", "random:0.5,AA,KK:0").stdout
    assert plain.startswith("AA    AKs50")
    assert "QQ:50" in plain
    assert max(map(len, plain.splitlines()[:14])) < 80
    assert "\x1b[" in pokerodds("range", "AA", FORCE_COLOR="1").stdout
    assert "\x1b[" not in pokerodds("range", "AA", FORCE_COLOR="1", NO_COLOR="1").stdout


def test_the_bars_fit():
    shown = pokerodds("range", "random:0.123", "--board", "Kh7h2c").stdout.splitlines()
    assert max(map(len, shown)) < 80
    assert "top pair 120 14.76 10.2%" in [" ".join(line.split()[:5]) for line in shown]


def test_a_range_on_a_board_as_json():
    found = json.loads(pokerodds("range", "AK,77:0.5", "-b", "Kh7h2c", "-d", "As", "--json").stdout)
    made = {part["name"]: part for part in found["made"]}
    assert (found["combos"], found["blocked"], made["set"]["share"]) == (12, 10, 1.5 / 10.5)
    assert Range(made["top pair"]["range"]) == Range("AK") - "As*,Kh*"


def test_an_omaha_range_from_a_file(tmp_path):
    (tmp_path / "aces.txt").write_text("AAKKds\n")
    shown = pokerodds("range", f"@{tmp_path / 'aces.txt'}", "--game", "omaha").stdout
    assert shown.startswith("(AK)(AK)\n6 combos")


@pytest.mark.slow
def test_a_half_weight_hand_fills_half_its_cell(tmp_path):
    def coloured(text):
        assert pokerodds("range", text, "--plot", tmp_path / "grid.png").exit_code == 0
        pixels = matplotlib.image.imread(tmp_path / "grid.png")[:, :600, :3]
        return np.count_nonzero(np.ptp(pixels, axis=2) > 0.1)

    assert coloured("AA:0.5") / coloured("AA") == pytest.approx(0.5, abs=0.08)
