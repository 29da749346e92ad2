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
        "9;AsAd": "it has 2 columns",
        "10;AsAd;KsKd;;5;5;;;preflop;more": "it has 10 columns",
    }
    rows = "".join(f"{row}\n" for row in bad) + GOOD
    result = answer(tmp_path, rows, "--keep-going")
    *failed, last = csv.DictReader(result.stdout.splitlines(), delimiter=";")
    assert (result.returncode, "9 of 10 rows failed" in result.stderr) == (1, True)
    for row, cause in zip(failed, bad.values(), strict=True):
        assert (cause in row["error"], row["equity1"]) == (True, ""), row
    assert failed[-1]["when"] == "preflop;more"
    assert (last["error"], last["expected_gain2"]) == ("", "-20,000000")

    assert answer(tmp_path, GOOD, "--keep-going").returncode == 0
    stopped = answer(tmp_path, GOOD + rows)
    assert (stopped.returncode, len(stopped.stdout.splitlines())) == (1, 2)
    assert "line 3: repeated card As" in stopped.stderr
