"""The evaluator, an index and a table inside Numba, against their own batches."""

import pickle
import sys

import numpy as np
import pytest

import pokerdat
from helpers import hand_table, random_hands, run
from pokerdat import tablefile
from pokerdat_odds import HandIndex

numba = pytest.importorskip("numba")

INTEGERS = ["i1", "u2", "i2", "u4", "i4", "u8", "i8"]


@pytest.fixture(autouse=True)
def _a_kernel_in_c(monkeypatch):
    monkeypatch.delenv("POKERDAT_KERNEL", raising=False)


@numba.njit
def on_rows(function, hands):
    return np.array([function(hand) for hand in hands])


def spoilt(hands, first_non_card=52):
    """Hands whose last card is repeated or none, in every way that their type can hold."""
    limits, last = np.iinfo(hands.dtype), int(hands[0, -1])
    cards = [int(hands[0, 0]), first_non_card, 63, 255, -1, limits.min or -1, limits.max]
    cards += [last + sign * 2**bits for bits in (6, 7, 8, 16, 32, 63) for sign in (1, -1)]
    cards = [card for card in cards if limits.min <= card <= limits.max]
    rows = np.tile(hands[0], (len(cards), 1))
    rows[:, -1] = np.array(cards, dtype=hands.dtype)
    return rows


def assert_as_batch(function, batch, hands, first_non_card=52):
    assert np.array_equal(on_rows(function, hands), batch(hands))
    assert set(on_rows(function, spoilt(hands, first_non_card))) == {-1}


def test_compiled_scores_of_every_size():
    poker = pokerdat.load()
    score = poker.compiled()
    for size in range(2, 8):
        assert_as_batch(score, poker.score_many, random_hands(20_000, size))
    for size in (0, 8, 16, 17, 52):
        assert set(on_rows(score, random_hands(3, size))) == {-1}


def test_compiled_index_and_table_on_a_stride():
    table, hands = hand_table((2, 1), "i2", (2,), 100), random_hands(500, 3).astype(int)[:, ::-1]
    numbers = table.index.index(hands)
    for function, right in [
        (table.index.compiled(), numbers),
        (table.compiled(column=1), table.values[numbers, 1]),
    ]:
        assert list(map(function, hands)) == right.tolist()
        assert {function(hand[::-1]) for hand in spoilt(hands)} == {-1}
        assert function(hands[0, :2]) == -1


@pytest.mark.slow
@pytest.mark.parametrize("dtype", INTEGERS)
def test_compiled_on_any_integers(dtype):
    poker, index = pokerdat.load(), HandIndex((2, 5))
    hands = random_hands(300, 7).astype(dtype).repeat(2, axis=1)[:, ::-2]
    for function, batch in [(poker.compiled(), poker.score_many), (index.compiled(), index.index)]:
        assert list(map(function, hands)) == batch(hands).tolist()
        assert {function(hand[::-1]) for hand in spoilt(hands)} == {-1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "layout"),
    [("standard", "machine"), ("short-deck", None), ("three-card", None), ("ace-to-five", None),
     ("two-jokers", None), ("standard-nine", None)],
)  # fmt: skip
def test_compiled_on_other_tables(rules, layout):
    poker = pokerdat.load(rules=rules, layout=layout)
    for size in (size for size in poker.sizes if size > 1):
        hands = random_hands(5000, size, deck=poker.deck)
        assert_as_batch(poker.compiled(), poker.score_many, hands, 52 + poker.jokers)
    any_hands = random_hands(500, poker.sizes[-1])
    is_legal = np.isin(any_hands, poker.deck).all(axis=1)
    assert np.array_equal(on_rows(poker.compiled(), any_hands) >= 0, is_legal)


@pytest.mark.slow
def test_compiled_as_a_global_and_a_closure_in_parallel_with_the_objects_dropped(tmp_path):
    """A new process also shows that a pickle and Numba's cache carry no address."""
    poker, table, hands = pokerdat.load(), hand_table((2, 3)), random_hands(5000, 5)
    functions = poker.compiled(), table.index.compiled(), table.compiled()
    (tmp_path / "given").write_bytes(pickle.dumps((functions, hands)))
    (tmp_path / "solver.py").write_text("""
import gc, pickle, sys
import numba, numpy as np

(score, number, value), hands = pickle.load(open("given", "rb"))

def make(value):
    @numba.njit(parallel=True, cache=True)
    def total(hands):
        found = 0
        for row in numba.prange(len(hands)):
            found += score(hands[row]) + number(hands[row]) + value(hands[row])
        return found
    return total

total = make(value)
first = total(hands)
del score, number, value
gc.collect()
litter = [np.full(size, 255, np.uint8) for size in range(1000, 300_000, 1000)]
print(first, total(hands))
""")
    right = sum(
        int(found.sum(dtype=int))
        for found in (poker.score_many(hands), table.index.index(hands), table.lookup(hands))
    )
    assert run("python", "solver.py", cwd=tmp_path).stdout.split() == [str(right)] * 2
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.slow
def test_numbas_cache_does_not_keep_the_table_of_an_earlier_run(tmp_path):
    """With a hand of a fixed size, the look-up is all in line, and calls no C."""
    (tmp_path / "solver.py").write_text("""
import sys
import numba, numpy as np, pokerdat

score = pokerdat.load(rules=sys.argv[1]).compiled()

@numba.njit(cache=True)
def flush(first):
    hand = np.empty(5, np.uint8)
    for place in range(5):
        hand[place] = first - 4 * place - 4 * (place == 4)
    return score(hand)

print(flush(51))
""")
    for rules in ("standard", "short-deck"):
        right = pokerdat.load(rules=rules).score("As Ks Qs Js 9s")
        assert run("python", "solver.py", rules, cwd=tmp_path).stdout == f"{right}\n"
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize("cards", [np.zeros(2), np.zeros((1, 2), int), np.zeros(2, bool), 5])
def test_compiled_takes_only_a_row_of_integers(cards):
    for function in (pokerdat.load().compiled(), HandIndex([2]).compiled()):
        with pytest.raises(numba.TypingError, match="1-D array of integers"):
            function(cards)


def test_compiled_needs_one_column_that_fits():
    with pytest.raises(ValueError, match=r"2 values for each hand.*compiled\(column=0\)"):
        hand_table((2,), row_shape=(2,)).compiled()
    with pytest.raises(ValueError, match="column must be from 0 to 1"):
        hand_table((2,), row_shape=(2,)).compiled(2)
    with pytest.raises(ValueError, match="too large"):
        hand_table((2,), "u8").compiled()


def test_compiled_says_what_is_missing(monkeypatch):
    plain = tablefile.evaluator(pokerdat.open_table("standard"), kernel="python")
    with pytest.raises(RuntimeError, match="needs the C extension"):
        plain.compiled()
    monkeypatch.setitem(sys.modules, "numba", None)
    for owner in (pokerdat.load(), HandIndex([1, 1]), hand_table((1, 1))):
        with pytest.raises(ImportError, match="pip install numba"):
            owner.compiled()
