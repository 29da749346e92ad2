"""Files of spots, chips, and ranges as the command shows them."""

import csv
import json

import matplotlib.image
import numpy as np
import pytest
from typer.testing import CliRunner

from pokerdat_odds import Range, equity
from pokerdat_odds.cli.commands import app
from pokerdat_odds.reading.spot_files import SpotFile

pytestmark = pytest.mark.usefixtures("native")

SPOTS = 'id,Hero,Villain,Player 3,Board\na,AhKh,QsQd,,2h7hJc\nb,,"QQ+,AK",7c7d,2h3hJc9s\n'


def pokerodds(*words, stdin=None, **env):
    return CliRunner().invoke(app, list(map(str, words)), input=stdin, env=env)


def answers(tmp_path, text, *options, encoding="utf-8"):
    (tmp_path / "spots.csv").write_bytes(text.encode(encoding))
    return pokerodds("equity", "--file", tmp_path / "spots.csv", *options)


def rows_in(result):
    assert result.exit_code == 0, result.exception
    return list(csv.DictReader(result.stdout.splitlines()))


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
    (row,) = rows_in(answers(tmp_path, text, *options, encoding=encoding))
    assert row["equity1"] == "0.54444444"


@pytest.mark.parametrize("label", ["hand", "Seat"])
def test_a_label_is_not_taken_for_a_third_player(tmp_path, label):
    result = answers(tmp_path, f"{label},hero,villain\n22,AhKh,QsQd\n")
    assert "may be a player or a label" in str(result.exception)


@pytest.mark.parametrize("cards", ["3h", "[2h 7h Jc]"])
def test_cards_in_a_column_that_is_not_used_are_told_of(tmp_path, cards):
    (tmp_path / "spots.csv").write_text(f"p1,p2,mucked\nAhKh,QsQd,{cards}\n")
    with pytest.warns(UserWarning, match="'mucked' holds cards"):
        list(SpotFile(tmp_path / "spots.csv"))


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
        ("p1,p1,p2\n", [], "two columns are named"),
        ("p1,p2,equity1\n", [], "rename"),
        ("p1,p2,flop,turn\nAhKh,QsQd,,2c\n", [], "a street is empty"),
        (SPOTS, ["--board", "2c3c4c"], "has a column for the board"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, text, options, words):
    assert words in str(answers(tmp_path, text, *options).exception)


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
