"""The points of a score, and the values of each subset of a hand."""

import ctypes
import pickle

import numpy as np
import pytest

import pokerdat
from conformance.exported import Exported
from helpers import random_hands
from pokerdat import CardError, TableError
from pokerdat_odds import HandTable

PAIRS = """
from pokerdat_gen import Rules

def RULES(unit):
    return Rules(
        name="pairs", sizes=(2,), flush_size=8, category=str,
        value=lambda cards: cards[0] // 4 if cards[0] // 4 == cards[1] // 4 else None,
        points=lambda rank: unit * (rank - 1),
    )
"""
SUBSETS = """
import numpy as np
from pokerdat_gen import HandValues

def values(hands):
    # What a card is worth depends on its round, and on the hand's other cards of its suit.
    ranks, is_suited = hands // 4 + 1, hands[:, :, None] % 4 == hands[:, None] % 4
    weights = np.repeat([1, 17, 290][: len(ROUNDS)], ROUNDS) * ranks
    worth = weights * (is_suited * weights[:, None] ** 2 % 101).sum(axis=2)
    return {change} @ (np.arange(2 ** sum(ROUNDS)) >> np.arange(sum(ROUNDS))[:, None] & 1)

ROUNDS = {rounds}
TABLE = HandValues(
    name="subsets", rounds=ROUNDS, ranks={ranks}, values=values, by_subset=True, dtype="int32"
)
"""


def pairs(team, unit):
    team.write("pairs.py", PAIRS)
    team.list(f'[tables.pairs]\nrules = "pairs.py"\nparams.unit = {unit}\n')
    team.build()
    return team.project.path_of("pairs")


def test_points(team, tmp_path):
    path = pairs(team, 800 * 2**30)
    poker = pickle.loads(pickle.dumps(pokerdat.load(path)))
    hands = ["As Ad", "3c 3d", "2c 2d", "As Kd"]
    right = [11 * 800 * 2**30, 0, -800 * 2**30, 0]
    assert [poker.points(poker.score(hand)) for hand in hands] == right
    assert poker.points(poker.score_many(pokerdat.parse_hands(hands))).tolist() == right
    for wrong in (-1, 14, [1, 14], [-1]):
        with pytest.raises(ValueError, match="is not a score"):
            poker.points(wrong)
    with pytest.raises(ValueError, match="standard has no points"):
        pokerdat.load().points(1)

    summary = team.json("inspect", path, "--counts")
    assert summary["mean"] == 6 * sum(range(-1, 12)) * 800 * 2**30 / 1326
    static = Exported(pokerdat.open_table(path=path), tmp_path)
    in_c = [static.call("points", ctypes.c_int64, score) for score in range(-1, 15)]
    assert in_c == [-(2**63), *poker.points(range(14)), -(2**63)]


def test_diff_shows_other_points_and_fractions_are_refused(team):
    pairs(team, 1).rename(team.root / "old.dat")
    result = team.run("diff", "old.dat", pairs(team, 2))
    assert (result.returncode, "(12; 22 points)" in result.stdout) == (1, True)
    with pytest.raises(TableError, match=r"points failed on 0: .* not -1.5. For fractions"):
        pairs(team, 1.5)


def subsets(team, rounds, ranks=range(13), change="worth"):
    text = SUBSETS.format(rounds=rounds, ranks=ranks, change=change)
    team.write("subsets.py", text)
    team.list('[tables.subsets]\nvalues = "subsets.py"\n')
    team.build()
    exec(text, defined := {})
    return team.project.path_of("subsets"), defined["values"]


@pytest.mark.parametrize(("rounds", "ranks"), [((4,), range(13)), ((2, 2, 1), (0, 5, 11, 12))])
def test_columns_follow_the_callers_cards(team, tmp_path, rounds, ranks):
    path, values = subsets(team, rounds, ranks)
    table, size = HandTable(path=path), sum(rounds)
    hands = random_hands(3000, size, deck=[card for card in range(52) if card // 4 in ranks])
    right = values(hands)
    assert table.by_subset
    assert np.array_equal(table.lookup(hands), right)
    assert table.lookup(pokerdat.format_cards(hands[0])).tolist() == right[0].tolist()
    assert table.lookup(hands[:0]).shape == (0, 2**size)

    static, row = Exported(pokerdat.open_table(path=path), tmp_path), (ctypes.c_int32 * 2**size)()
    for hand, expected in zip(hands.tolist(), right.tolist(), strict=True):
        assert static.call("subsets", ctypes.c_int32, bytes(hand), size, row) >= 0
        assert list(row) == expected
    hands[2999, 1] = hands[2999, 0]
    with pytest.raises(CardError, match="row 2999: repeated card"):
        table.lookup(hands)


@pytest.mark.slow
def test_a_compiled_column_follows_them_too(team):
    path, values = subsets(team, (3,))
    column, hands = HandTable(path=path).compiled(column=0b110), random_hands(300, 3)
    assert list(map(column, hands)) == values(hands)[:, 0b110].tolist()


def test_columns_that_ignore_the_order_of_the_cards_are_refused(team):
    with pytest.raises(TableError, match="Column m must be for the cards at the set bits of m"):
        subsets(team, (3,), change="np.sort(worth)")
