"""All-in EV from a file of spots."""

import csv
import json

import pytest

from helpers import run_here
from pokerdat_odds import equity

HEADER = "id;p1;p2;p3;in1;in2;in3;board;when\n"
OPTIONS = [word for seat in "123" for word in ("--committed-column", f"in{seat}")]
OPTIONS += ["--street-column", "when"]
GOOD = "1;AsAd;;KsKd;$1.000,50;20;3000;2c7d9hJsKc;Flop\n"


def answer(tmp_path, rows, *options):
    (tmp_path / "spots.csv").write_text(HEADER + rows)
    return run_here("pokerodds", "equity", "--file", tmp_path / "spots.csv", *OPTIONS, *options)


def test_the_board_is_cut_and_dead_money_is_won(native, tmp_path):
    result = answer(tmp_path, GOOD + "2;;AsAd;KsKd;;50;50;2c7d9hJsKc;pre-flop\n", "--json")
    flop, preflop = map(json.loads, result.stdout.splitlines())
    aces = 2021 * equity(["AsAd", "KsKd"], "2c7d9h").equity[0]
    assert flop["expected_chips"] == pytest.approx([aces, 0, 4020.5 - aces])
    assert flop["expected_gain"] == pytest.approx([aces - 1000.5, -20, 1020.5 - aces])
    assert preflop["expected_chips"][1] == pytest.approx(100 * equity(["AsAd", "KsKd"]).equity[0])


def test_bad_rows_get_an_error_and_the_rest_an_answer(native, tmp_path):
    bad = {
        "2;;AsAd;AsKd;;5;5;;preflop": "see player 2 and player 3",
        "3;AsAd;KsKd;;1,000;5;;;preflop": "may be thousands or a decimal: write 1000 or 1,0000",
        "4;AsAd;KsKd;;-5;5;;;preflop": "the column 'in1': chips must be a number from 0",
        "5;AsAd;KsKd;;;5;;;preflop": "the column 'in1'",
        "6;AsAd;KsKd;;5;5;;2c7d9h;turn": "the board has 3 cards",
        "7;AsAd;KsKd;;5;5;;2c7d9h;3": "the street must be preflop, flop, turn or river",
        "8;AsAd;KsKd;;5;5;;2c7d9hJsAs;flop": "repeated card As",
        "11;AsAd;KsKx;;5;5;;;preflop": "player 2",
        "12;AsAd;KsKd;;5bb;$5;;;preflop": "different units: $ and bb",
        "13;AsAd;;;5;5;;;preflop": "only one hand is shown",
        "9;AsAd": "it has 2 columns",
        "10;AsAd;KsKd;;5;5;;;preflop;more": "it has 10 columns",
    }
    rows = "".join(f"{row}\n" for row in bad) + GOOD
    result = answer(tmp_path, rows, "--keep-going")
    *failed, last = csv.DictReader(result.stdout.splitlines(), delimiter=";")
    assert (result.returncode, "12 of 13 rows failed" in result.stderr) == (1, True)
    for row, cause in zip(failed, bad.values(), strict=True):
        assert (cause in row["error"], row["equity1"]) == (True, ""), row
    assert len(result.stdout.splitlines()) == 14
    assert failed[-1]["when"] == "preflop;more"
    assert (last["error"], last["expected_gain2"]) == ("", "-20,000000")

    assert answer(tmp_path, GOOD, "--keep-going").returncode == 0
    stopped = answer(tmp_path, GOOD + rows)
    assert (stopped.returncode, len(stopped.stdout.splitlines())) == (1, 2)
    assert "line 3: repeated card As" in stopped.stderr


def two_players(tmp_path, text, *columns):
    (tmp_path / "spots.csv").write_text(text)
    options = [word for column in columns for word in ("--committed-column", column)]
    return run_here("pokerodds", "equity", "--json", "--file", tmp_path / "spots.csv", *options)


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ("p2,p1,in2,in1\nAsAd,KsKd,1,3", ["in2", "in1"], "in the order of the players: p1, p2"),
        ("villain,hero,hero_in,b\nAsAd,KsKd,1,3", ["hero_in", "b"], "players: villain, hero"),
        ("p1,p2,a,b,when\nAsAd,KsKd,1,3,Flop", ["a", "b"], "--street-column when or --ignore"),
        ('p1,p2,a,b\nAsAd,KsKd,"12,125","12,50"', ["a", "b"], "needs the decimal mark ','"),
    ],
)
def test_what_could_be_misread_is_refused(native, tmp_path, text, columns, cause):
    result = two_players(tmp_path, text, *columns)
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr


@pytest.mark.parametrize(
    ("delimiter", "cells", "total"),
    [
        (",", ['"12,50"', '"12,125"'], 24.625),
        (",", ['"12,125"', "12.125"], 12_137.125),
        ("\t", ["12.5", "12.125"], 24.625),
        (",", ["1.500.000", "1.500"], 1_501_500),
        (",", ['"1,5E+03"', "1.500"], 3000),
        (";", ["0,5", "1.000"], 1000.5),
        (",", ["1e+05", "1.5E+03"], 101_500),
    ],
)
def test_a_file_has_one_decimal_mark(native, tmp_path, delimiter, cells, total):
    text = "\n".join(map(delimiter.join, [["p1", "p2", "a", "b"], ["AsAd", "KsKd", *cells]]))
    result = two_players(tmp_path, text, "a", "b")
    assert sum(json.loads(result.stdout)["expected_chips"]) == pytest.approx(total)
