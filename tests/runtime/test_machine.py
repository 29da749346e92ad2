"""Stored machines score as their functions do, in C and in plain Python."""

import pickle
import random

import numpy as np
import pytest

import pokerdat
from games import FIXTURES, legal_hands, score_or_none, stored_value
from pokerdat import CardError, TableError


@pytest.mark.parametrize("name", ["melds", "rolls", "plays"])
def test_every_form_of_a_hand_scores_as_the_function(kernel, name):
    machine, value = pokerdat.load_machine(FIXTURES / f"poker-{name}.dat"), stored_value(name)
    generator, rows, scores = random.Random(0), [], []
    for hand in legal_hands(len(machine.pieces), machine.copies, machine.parts):
        pieces = [piece for part in hand for piece in generator.sample(part, len(part))]
        names = [machine.pieces[piece] for piece in pieces]
        forms = [pieces, tuple(pieces), np.array(pieces), names, " ".join(names), iter(pieces)]
        assert score_or_none(machine, pieces) == value(*hand)
        assert score_or_none(machine, generator.choice(forms)) == value(*hand)
        if value(*hand) is not None:
            while len(pieces) < machine.sizes[-1]:
                pieces.insert(generator.randint(0, len(pieces)), -1)
            rows.append(pieces)
            scores.append(value(*hand))
    for dtype in ("i1", ">i2", "i8"):
        assert machine.score_many(np.array(rows, dtype, order="F"), pad=-1).tolist() == scores
    assert machine.score_many(np.array(rows).astype("u1"), pad=255).tolist() == scores
    assert pickle.loads(pickle.dumps(machine)).score_many(rows, pad=-1).tolist() == scores
    if len(machine.parts) == 1:
        counts = [[row.count(kind) for kind in range(len(machine.pieces))] for row in rows]
        assert machine.score_counts(counts).tolist() == scores
        assert machine.score_counts(counts[7]) == scores[7]


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        ("1m 4m", "unknown piece '4m'"),
        ("1m2m", "unknown piece '1m2m'"),
        ([0, 9], "unknown piece 9"),
        ([0, 256], "unknown piece 256"),
        ([0, -1], "unknown piece -1"),
        ([0, 1.0], "unknown piece 1.0"),
        ([0, True], "unknown piece True"),
        ([0, 0, 0, 0, 1], "too many copies of '1m': 4"),
        ([0, 1, 2], "takes 2 or 5 or 6 pieces, not 3"),
        ([], "pieces, not 0"),
        ([0] * 256 + [1, 1], "too many copies"),
        ("2m 3m", "the hand 2m 3m has no value"),
        (7, "not this int"),
    ],
)
def test_an_illegal_hand_is_named(kernel, hand, cause):
    machine = pokerdat.load_machine(FIXTURES / "poker-melds.dat")
    with pytest.raises(CardError, match=cause):
        machine.score(hand)
    if isinstance(hand, list) and all(type(piece) is int for piece in hand):
        rows = np.full((70, 300), -7)
        rows[:, :2] = 0, 1
        rows[[40, 50]] = hand + [-7] * (300 - len(hand))
        with pytest.raises(CardError, match=f"row 40: .*{cause}"):
            machine.score_many(rows, pad=-7)


def test_illegal_arrays(kernel):
    melds, plays = (pokerdat.load_machine(FIXTURES / f"poker-{n}.dat") for n in ("melds", "plays"))
    for first, cause in [(4, "too many"), (257, "too many"), (-255, "negative"), (2, "not 3")]:
        with pytest.raises(CardError, match=f"row 1: .*{cause}"):
            melds.score_counts([[1, 1] + [0] * 7, [first, 1] + [0] * 7])
    with pytest.raises(CardError, match="row 0: unknown piece 255"):
        melds.score_many(np.array([[0, 1, 255]], "u1"), pad=-1)
    with pytest.raises(CardError, match="row 0: too many copies of '9': 3"):
        plays.score_many([[0, 0, 0, 1]])
    for call, given, cause in [
        (melds.score_counts, [[1, 1]], "shape"),
        (melds.score_many, [0, 1], "shape"),
        (melds.score_many, [[0.0, 1.0]], "integers"),
        (plays.score_counts, [[1, 1, 1, 1, 0, 0]], "parts"),
    ]:
        with pytest.raises(CardError, match=cause):
            call(given)
    with pytest.raises(ValueError, match="not a piece"):
        melds.score_many([[0, 1]], pad=0)
    assert melds.score_many([]).shape == melds.score_counts([]).shape == (0,)
    with pytest.raises(TableError, match="load_machine"):
        pokerdat.load(FIXTURES / "poker-melds.dat")
