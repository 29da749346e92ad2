"""Boards and the preflop matrix, against plain matrices and `equity`."""

import functools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pokerdat
from pokerdat import CardError
from pokerdat_odds import COMBOS, Board, Range, equity, preflop_matrix

RIVER = "Ks7h2h9c3d"
BOARDS = [RIVER, "Ks7h2h9h3d", "Ks7h2h9h3h", "Kh7h2h9h3h", "AsKsQsJsTs", "5s6s7s8s9s"]
BOARDS += ["7s7h7d7c2d", "AcAdKhKsQc", "Ks7h2h", "2h3h4h5h"]
MASKS = (1 << COMBOS).sum(axis=1)
APART = MASKS[:, None] & MASKS == 0


@functools.lru_cache(1)
def matrices(board, rules="standard"):
    """The scores, the outcomes, and which combos can meet, by single calls."""
    poker, cards = pokerdat.load(rules=rules), list(pokerdat.parse_cards(board))
    free = set(poker.deck) - set(cards)
    scores = np.array([poker.score(c + cards) if set(c) <= free else 0 for c in COMBOS.tolist()])
    meet = (APART & (scores > 0) & (scores[:, None] > 0)).astype(float)
    return scores, np.sign(scores[:, None] - scores) * meet, meet


def awkward_weights(scores, seed):
    random = np.random.default_rng(seed)
    plain = random.random(1326)
    holds_a_card = (random.integers(52) == COMBOS).any(axis=1)
    is_one_level = scores == random.choice(scores[scores > 0])
    is_one_combo = np.arange(1326) == random.choice(np.flatnonzero(scores))
    rows = [plain, 0 * plain, -0.0 * plain, plain * (random.random(1326) < 0.01)]
    rows += [plain * 10.0 ** random.integers(-300, 300, 1326), plain**200, plain * 1e-320]
    for chosen in (holds_a_card, is_one_level, is_one_combo, scores == 0):
        rows += [plain * np.where(chosen, 1, light) for light in (0, 1e-3, 1e-6, 1e-12, 1e-200)]
    return np.array([*rows, is_one_combo * 1.7e308])


def assert_as_matrices(board, outcomes, meet, weights):
    """The error is judged by the weight that goes into each result, so a result of none is 0."""
    decided = weights @ np.abs(outcomes)
    assert (np.abs(board.showdown(weights) - weights @ outcomes.T) <= 1e-10 * decided).all()
    np.testing.assert_allclose(board.live(weights), weights @ meet, rtol=1e-10)


@pytest.mark.parametrize("cards", BOARDS)
def test_against_the_matrix(cards):
    board, (scores, outcomes, meet) = Board(cards), matrices(cards)
    assert np.array_equal(board.scores, scores)
    assert_as_matrices(board, outcomes, meet, awkward_weights(scores, BOARDS.index(cards)))


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 22))]
)
def test_random_boards(seed):
    game, rules = [("holdem", "standard"), ("short-deck", "short-deck")][seed % 2]
    cards = tuple(np.random.default_rng(seed).permutation(range(16 * (seed % 2), 52))[:5])
    scores, outcomes, meet = matrices(cards, rules)
    assert_as_matrices(Board(cards, game=game), outcomes, meet, awkward_weights(scores, seed))


def test_any_type_shape_and_layout():
    river, (_, outcomes, _) = Board(RIVER), matrices(RIVER)
    whole = np.random.default_rng(0).integers(100, size=(2, 3, 1326))
    plain = whole.astype(float)
    unaligned = np.frombuffer(b"\0" + plain.tobytes(), offset=1).reshape(whole.shape)
    forms = [whole.astype(dtype) for dtype in ("u1", "i8", "f2", "f4", ">f8", np.longdouble)]
    forms += [whole.tolist(), np.asfortranarray(plain), plain.repeat(2, axis=2)[..., ::2]]
    for form in [*forms, unaligned, np.ma.array(plain)]:
        found = river.showdown(form)
        assert found.dtype == np.float64
        assert np.array_equal(found, plain @ outcomes.T)
    assert np.array_equal(river.showdown(whole[0, 0] > 50), outcomes @ (whole[0, 0] > 50))
    assert river.live(np.empty((4, 0, 1326))).shape == (4, 0, 1326)
    for form in (Range("AK,QQ:0.5"), "AK,QQ:0.5"):
        assert np.array_equal(river.showdown(form), outcomes @ Range(form).weights)


def with_weight(value, place):
    weights = np.ones((2, 3, 1326))
    weights[place] = value
    return weights


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (with_weight(-1e-300, (1, 2, 1325)), r"weight \[1, 2, 1325\] \(AsAh\) is -1e-300"),
        (with_weight(np.nan, (0, 0, 700))[0, 0], r"weight \[700\] .* is nan"),
        # The board blocks this combo, and its weight is refused all the same.
        (with_weight(np.inf, (0, 1, 1)), r"\(2h2c\) is inf"),
        (with_weight(-1, (0, 1, 1)).astype(int), "not negative"),
        (np.full(1326, 1e308), "more than a float can hold"),
        (np.ones(169), r"shape \(..., 1326\), not \(169,\)"),
        (np.ones((1326, 2)), "shape"),
        (np.array(1.0), "shape"),
        (np.ones(1326, complex), "real numbers"),
        (None, "real numbers"),
        ([[1] * 1326, [1]], "every row"),
        (np.ma.masked_equal(np.arange(1326), 5), "masked"),
        ([np.ones(1326), np.ma.masked_equal(np.arange(1326), 5)], "masked"),
    ],
)
def test_bad_weights(weights, cause):
    for call in (Board(RIVER).showdown, Board(RIVER).live):
        with pytest.raises(ValueError, match=cause):
            call(weights)


@pytest.mark.parametrize(
    ("cards", "game", "error", "cause"),
    [
        ("Ks7h", "holdem", CardError, "3 to 5 cards, not 2"),
        ("Ks7h2h9c3d4d", "holdem", CardError, "not 6"),
        ("Ks7hKs", "holdem", CardError, "repeated card Ks"),
        (RIVER, "short-deck", CardError, "2h is not in the deck"),
        (RIVER, "omaha", ValueError, "two hole cards"),
    ],
)
def test_bad_boards(cards, game, error, cause):
    with pytest.raises(error, match=cause):
        Board(cards, game=game)


def test_a_board_can_be_pickled_and_shared_but_not_changed():
    board = pickle.loads(pickle.dumps(Board("Ks7h6h", game="short-deck")))
    assert repr(board) == "Board('Ks 7h 6h', game='short-deck')"
    stacks = np.random.default_rng(0).random((8, 50, 1326))
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(board.showdown, stacks)), board.showdown(stacks))
    assert not board.scores.flags.writeable


def test_combos_are_in_the_order_of_a_range():
    high, low = COMBOS.T
    assert np.array_equal(high * (high - 1) // 2 + low, np.arange(1326))
    assert pokerdat.format_cards(COMBOS[Range("QdJc").weights.argmax()]) == "Qd Jc"
    assert not COMBOS.flags.writeable


def test_the_preflop_matrix_of_combos():
    matrix = preflop_matrix(1326)
    hero, villain = (Range(hand).weights.argmax() for hand in ("AhKh", "QsQd"))
    assert matrix.equity[hero, villain] == (787_966 + 6_732 / 2) / 1_712_304
    assert np.array_equal(matrix.deals, APART * 1_712_304)
    assert np.allclose(matrix.equity + matrix.equity.T, APART)


def test_the_preflop_matrix_of_starting_hands():
    matrix, hands = preflop_matrix(169), ["AA", "AKs", "AKo", "KQs", "72o", "T9s", "22"]
    cells = {hand: Range(hand).grid().argmax() for hand in hands}
    for hero in hands:
        for villain in hands:
            right, place = equity([hero, villain]), (cells[hero], cells[villain])
            assert matrix.equity[place] == pytest.approx(right.equity[0], abs=1e-12)
            assert matrix.deals[place] == right.deals
    assert matrix.deals.sum() == 2_781_381_002_400


@pytest.mark.parametrize("size", [13, 0, "169", None])
def test_a_bad_size_of_matrix(size):
    with pytest.raises(ValueError, match="169, for starting hands, or 1326"):
        preflop_matrix(size)
