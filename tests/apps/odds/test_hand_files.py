"""Hands in tables, as spreadsheets and people save them."""

import csv
import io

import numpy as np
import pytest

from helpers import refusal
from pokerdat import format_cards
from pokerdat_odds.cli.hand_files import read_hands


@pytest.fixture
def read(tmp_path):
    def hands_in(text, *columns):
        path = tmp_path / "hands.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return [format_cards(hand, "") for _, hand in read_hands(path, columns)]

    return hands_in


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("player,hand\n#1fan,AsKd\nbob,7c7d\n", ["hand"]),
        ("player,hand\nal #1,AsKd\n# a note, in passing\n#another\nbob,7c7d # a, b\n", ["hand"]),
        ('player,hand\n"# 1",AsKd\nbob,7c7d\n', ["hand"]),
        ("who,hand,won by\nal,AsKd,hand\nbob,7c7d # nice, hand\n", ["hand"]),
        ('who,hand\n"Big" Al,AsKd\n#note, seen by al\nbob,7c7d\n', ["hand"]),
        ("| who | hand |\n|---|---|\n| al | AsKd |\n| bob | 7c7d |\n", ["hand"]),
        ("```csv\nid,hand\n1,AsKd\n2,7c7d\n```\n", ["hand"]),
        (b"id,hand\n\x81\x8d,AsKd\n2,7c7d\n", ["hand"]),
        ("#,hand\n1,AsKd\n2,7c7d\n", ["hand"]),
        ("# hand,player\nAsKd,al\n#QsQd,cy\n7c7d,bob\n", ["hand"]),
        ("#1fan,AsKd\nbob,7c7d\n", ["2"]),
        ("As,Kd\tbob\n7c,7d\tal\n", ["1"]),
        ("As,Kd;bob\n7c,7d;al\n", ["1"]),
        ("a,b;c\tAs Kd\nd\t7c7d\n", ["2"]),
        ("sep=;\nplayer;hand\nal,b;As,Kd\nbob;7c7d\n", ["hand"]),
        ('"sep=:"\nal:AsKd\nbob:7c7d\n', ["2"]),
        ("Friday, table 2,\n,,\nHand\nid,hand,note\n1,AsKd,\n2,7c7d,\n", ["hand"]),
        ('note,hand\n"one\n# two\n\nx,QsQd",AsKd\n"""5"" tall" ,"7c\r\n7d"\n', ["hand"]),
        ('id,"hole\ncards"\n5" wide,AsKd\n2,7c7d\n', ["Hole cards"]),
        ("one,who,two\nAs,al,Kd\n7c,bob,7d\n", ["one", "two"]),
        ("Kd|As\n7d|7c\n", ["2", "1"]),
        ("id,hand,note\n1,AsKd\n2,7c7d,x,,\n", ["hand"]),
        ("id,hand\n1,AsKd\n\ufeffID,Hand\n2,7c7d\n", ["hand"]),
        ("id,hand\n#saved from Excel,\n1,AsKd\n2,7c7d\n", ["hand"]),
        (
            "€ won;hand\n5 €;AsKd\né;7c7d\n".encode("cp1252"),
            [
                "hand",
            ],
        ),
        ("id,main d\u2019été\n1,AsKd\n2,7c7d\n".encode("cp1252"), ["Main d\u2019été"]),
        ("player,hand\nJosé,AsKd\nZoë,7c7d\n".encode("cp1252"), ["hand"]),
        ("sep=,\nAsKd\u20287c7d\n", []),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is read as a row")
def test_every_hand_is_read_whole(read, text, columns):
    assert read(text, *columns) == ["AsKd", "7c7d"]


@pytest.mark.parametrize(
    ("text", "columns", "hand", "warning"),
    [
        ("Results,\nal,AsKd\n", ["2"], "AsKd", "line 1 is skipped as a title: 'Results'"),
        ("who,hand\n#al,AsKd\n", ["hand"], "AsKd", "line 2 is read as a row"),
        ("a,b\nAs,\n", ["a", "b"], "As", "line 2 has an empty cell"),
        ("hand,note\nAs,Kd\n", ["hand"], "As", "line 2 has one more card"),
    ],
)
def test_a_doubtful_reading_is_reported(read, text, columns, hand, warning):
    with pytest.warns(UserWarning, match=warning):
        assert read(text, *columns) == [hand]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ("player,hand\n# al,AsKd\n", ["hand"], "line 2: this may be a comment"),
        ("# al,AsKd\nbob,7c7d\n", ["2"], "line 1: this may be a comment"),
        ("player,hand\n#1fan,AsXd\n", ["hand"], "unknown card"),
        ("#1fan,AsKz\nbob,7c7d\n", ["2"], "unknown card"),
        ("hand,player\n#N/A,al\n", ["hand"], "unknown card"),
        ("hand,player\nAsKd,bob\n#SPILL!,al\n", ["hand"], "unknown card"),
        ("ZsKd,al\n7c7d,bob\n", ["1"], "line 1: unknown card 'ZsKd'"),
        ("id,hand\n1,AsKd\nhand,id\n7c7d,2\n", ["hand"], "unknown card 'id'"),
        (b"PK\x03\x04\x14\0\x06\0", ["hand"], "not readable as text"),
        (b"\xff\xfeA\0\0\xd8s\0", [], "not readable as text"),
        ("player,hand\nal,AsKd\n", ["2"], "give --column by name"),
        (
            "al,AsKd\nplayer,hand\nbob,7c7d\n",
            ["hand"],
            "line 1: no single column is named",
        ),
        ("As,Kd;Qs,Qd\n", ["2"], "sep=; or sep=,"),
        ('player,hand\n"al,AsKd\nbob,7c7d\n', ["hand"], "line 2: a quote opens"),
        ('player,hand\n"al,AsKd\n"bob",7c7d\n', ["hand"], "line 2: its quotes do not match"),
        ('"As\nKd"\n', [], "line 1: a quote is not closed"),
        ("id,hero,villain\nAsKd,QsQd\n", ["hero"], "2 columns, where the table needs 3"),
        ("id,hand,note\n1,As,Kd,\n", ["hand"], "4 columns, where the table needs 3"),
        ("hand,hand\nAsKd,7c7d\n", ["hand"], "no single column"),
        ("a,b\nAs,Kd\n", ["a", "2"], "all by name"),
        pytest.param('a,b\n"' + "x\n" * 60_000, ["b"], "longer than 100,000", id="long row"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is read as a row")
def test_what_cannot_be_read_is_refused(read, text, columns, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, *columns)


def test_whatever_the_csv_module_writes_is_read_back(read):
    random = np.random.default_rng(0)
    pieces = [*',;\t"\n |', "bob", "#1", "As", "Kd"]
    for _ in range(300):
        hands = [format_cards(random.permutation(52)[:2], random.choice(["", ",", " "]))] * 3
        notes = ["x" + "".join(random.choice(pieces, random.integers(5))) for _ in range(6)]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=random.choice([*",;\t"]))
        writer.writerows([["who", "hand", "note"], *zip(notes[:3], hands, notes[3:], strict=True)])
        assert read(text.getvalue(), "hand") == [format_cards(hand, "") for hand in hands]


def test_the_command_names_the_right_winner(call):
    flags = ["--column", "one", "--column", "two", "--board", "2c7d9hJs3c"]
    result = call("pokerodds", "score", *flags, stdin=b"player,one,two\n#1fan,As,Ad\nbob,Ks,Kd\n")
    assert result.stdout.endswith("winner: As Ad\n")


def test_a_header_reaches_the_terminal_without_its_escape_codes(call):
    shown = refusal(
        call("pokerodds", "score", "--column", "x", stdin=b"\x1b[2Ja,b\xc2\x9b\nAs,Kd\n")
    )
    assert "it has \\x1b[2Ja, b\\x9b" in shown
