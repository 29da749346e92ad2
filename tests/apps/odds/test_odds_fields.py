"""The C loops refuse, by name, whatever would take them out of an array."""

import numpy as np
import pytest

import pokerdat
from pokerdat_odds import (
    HandIndex,
    Range,
    equity,
    equity_many,
    strength,
    strengths,
    tablekit,
)
from pokerdat_odds import _native as loops
from pokerdat_odds.combos import CARDS
from pokerdat_odds.combos.boards import points_against_any, score_rows
from pokerdat_odds.equities.enumeration import Enumeration
from pokerdat_odds.equities.heads_up import Sweep
from pokerdat_odds.equities.parsing import read_spot
from pokerdat_odds.indexing.hand_index import _configure
from pokerdat_odds.work import Workers
from recorded_calls import (
    arrays_in,
    changed,
    recorded_calls,
    refuses,
    refuses_misshapen,
    with_one_item_spoilt,
)

FUNCTIONS = ["enumerate", "sample", "score", "compare", "weigh", "sweep", "sweep_each"]
FUNCTIONS += ["configure", "index", "unindex", "multiplicity"]
FUNCTIONS += ["ranking", "margins", "unblocked", "known_spots", "omaha_points"]


@pytest.fixture(scope="module")
def calls(native):
    """A good call of each function, as the package makes it."""
    with recorded_calls(loops, FUNCTIONS) as found:
        spot = read_spot(["QQ+", "AK,99"], "2h7h9c3d", "", "holdem")
        Enumeration(spot, by_classes=True).details(Workers())
        Sweep(spot).totals(Workers())
        Sweep(spot).details(Workers())
        strength("AdQc", "3h4cJh5s", "TT+")
        strengths("3h4cJh5s9d")
        assert equity(["QQ+", "AK,KK", "8c*"], "2h7h", trials=50, seed=1).categories
        equity_many([["AhKh", "QsQd"], ["7c7d", "AsKs"]], "2h3hJc", dead="4c")
        kinds = np.array([[0, 0, 1, 2], [1, 1, 2, 2]], np.uint8)
        tablekit.omaha_points(kinds, np.full(3, 4, np.uint8), np.ones((3, 3), np.uint16))
        _configure.cache_clear()
        index = HandIndex([2, 3])
        index.multiplicity(index.index(index.unindex([5, 700, 90_000])))
    return found


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_array_is_checked_for_its_length_and_its_items(calls, name):
    # With a card less in these, it is still a deal.
    free = {"deck", "board"}
    getattr(loops, name)(**calls[name])
    for field in arrays_in(calls[name]):
        refuses_misshapen(getattr(loops, name), calls[name], field, any_length=field in free)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_field_is_needed_and_no_other_is_taken(calls, name):
    function, good = getattr(loops, name), calls[name]
    for field in good:
        with pytest.raises(TypeError, match=f"`{field}` is missing"):
            function(**{other: value for other, value in good.items() if other != field})
    with pytest.raises(TypeError, match="unknown name"):
        function(**good, spare=1)
    with pytest.raises(TypeError, match="by its name"):
        function(*good.values())
    function(**dict(reversed(good.items())))


@pytest.mark.parametrize(
    ("name", "field", "place", "value"),
    [
        ("enumerate", "deck", 0, 52),
        ("enumerate", "board", 0, 255),
        ("enumerate", "board", 0, 51),
        ("sample", "seats", 0, 3),
        ("sample", "seats", 0, 2),
        ("sample", "seats", 1, 0),
        ("sample", "first_groups", 1, 0),
        ("sample", "first_groups", -1, 10**6),
        ("sample", "group_masks", 0, -1),
        ("sample", "group_masks", 0, 1 << 20),
        ("sample", "first_combos", 0, -1),
        ("sample", "first_combos", 1, 10**6),
        ("sample", "combos", 0, 52),
        ("sample", "combos", 0, pokerdat.parse_cards("2h")[0]),
        ("sample", "cumulative", -1, 0.5),
        ("sample", "cumulative", -1, np.nan),
        ("sample", "guides", 0, -1),
        ("sample", "guides", -1, 0),
        ("omaha_points", "stock", 0, 5),
        ("omaha_points", "pair_scores", 0, 2**14),
        ("omaha_points", "hands", -1, 3),
        ("omaha_points", "hands", 0, 1),
        ("score", "combos", 0, 52),
        ("score", "boards", -1, 52),
        ("sweep", "combos", -1, 200),
        ("sweep", "rows", -1, -1),
        ("sweep_each", "rows", 0, -(2**15)),
        ("configure", "rounds", 0, 0),
        ("configure", "rounds", 0, 60),
        ("configure", "patterns", 0, 14),
    ],
)
def test_an_item_out_of_bounds_is_refused(calls, name, field, place, value):
    refuses(getattr(loops, name), calls[name], field, changed(calls[name][field], place, value))


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("enumerate", "high", None),
        ("enumerate", "low", "omaha-low"),
        ("enumerate", "players", 0),
        ("enumerate", "players", 11),
        ("enumerate", "contenders", 3),
        ("known_spots", "board_width", 6),
        ("known_spots", "dead_width", 55),
        ("enumerate", "hole_size", 10),
        ("enumerate", "board_size", -1),
        ("enumerate", "board", bytes(range(6))),
        ("enumerate", "deck", bytes([51, 50, 49, 48])),
        ("enumerate", "sums", None),
        ("enumerate", "by_score", np.zeros((2, 100))),
        ("enumerate", "by_combo", None),
        ("enumerate", "hands", [np.array([[51, 50]], np.uint8)] * 2),
        ("enumerate", "weights", (np.ones(1),)),
        ("enumerate", "weights", (np.ones(1), np.ones(1))),
        ("sample", "by_score", np.zeros((3, 100))),
        ("sample", "known", (b"", b"", b"\x33")),
        ("sample", "known", (b"", b"", b"\x18\x18")),
        ("sample", "known", (b"", b"", bytes(9))),
        ("sample", "ways", np.ones((3, 3))),
        ("sample", "seed", 2**64),
        ("sample", "trials", -1),
        ("sample", "attempts", 1.5),
        ("score", "board_size", 0),
        ("compare", "board_count", 2**16),
        ("weigh", "weights", np.ones(1327)),
        ("sweep", "combos", np.tile(CARDS, (2, 1))),
        ("configure", "length", 1),
        ("configure", "rank_mask", 0),
        ("configure", "rank_mask", 1 << 13),
        ("configure", "rounds", bytes([1] * 9)),
        ("index", "configured", None),
        ("ranking", "scores", np.arange(1326, dtype=np.uint16)),
        ("margins", "ranking", None),
    ],
)
def test_a_bad_field_is_refused(calls, name, field, value):
    refuses(getattr(loops, name), calls[name], field, value)


@pytest.mark.parametrize("hand", [[52, 0], [51, 51]])
def test_a_listed_hand_must_be_two_cards(calls, hand):
    one_each = calls["enumerate"] | {"weights": (np.ones(1),) * 2}
    refuses(loops.enumerate, one_each, "hands", (np.array([hand], np.uint8),) * 2)


def test_a_table_must_fit_the_loop(calls):
    machine, omaha = pokerdat.load(layout="machine"), pokerdat.load_omaha()
    refuses(loops.enumerate, calls["enumerate"], "high", machine.capsule)
    refuses(loops.sample, calls["sample"], "high", omaha.capsule)
    refuses(loops.sample, calls["sample"], "low", pokerdat.load(rules="three-card").capsule)
    refuses(loops.score, calls["score"], "tables", omaha.capsule)
    refuses(loops.index, calls["index"], "configured", omaha.capsule)


def test_patterns_must_be_in_order(calls):
    rows = np.frombuffer(calls["configure"]["patterns"], np.uint8).reshape(-1, 4, 2)
    for disordered in (rows[::-1], rows[:, ::-1]):
        refuses(loops.configure, calls["configure"], "patterns", disordered.tobytes())


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("configured", None),
        ("values", np.zeros((168, 2), np.uint8)),
        ("values", np.zeros((169, 0), np.uint8)),
        ("values", np.zeros((169, 4), np.uint8)[:, ::2]),
        ("values", np.zeros((169, 2))),
        ("values", np.zeros((169, 2), ">u2")),
        ("values", np.uint8(0)),
        ("column", 2),
        ("scale", 0),
        ("by_subset", 2),
    ],
)
def test_a_lookup_must_fit_its_index(field, value):
    good = {"configured": HandIndex([2])._configured, "values": np.ones((169, 2), np.uint8)}
    good |= {"column": 1, "scale": 4, "by_subset": 0}
    held, row = loops.hold_values(**good), np.empty(2)
    assert loops.scale_one(held, "AsKs", None, row)
    assert row.tolist() == [0.25, 0.25]
    refuses(loops.hold_values, good, field, value)
    with pytest.raises(ValueError, match="a column for each subset"):
        loops.hold_values(**good | {"by_subset": 1})
    for short in (np.empty(1), np.empty(2, np.float32)):
        with pytest.raises(ValueError, match="`row`"):
            loops.scale_one(held, "AsKs", None, short)


def test_patterns_must_fit_the_deck(calls):
    with pytest.raises(ValueError, match="`patterns` must have no more cards in a suit"):
        loops.configure(**calls["configure"] | {"rank_mask": 0b1111})


def test_an_index_has_a_limit_in_c_too():
    patterns = np.tile([2, 2, 2, 2], (4, 1)).astype(np.uint8)
    good = {"rounds": bytes([8] * 4), "rank_mask": 0x1FFF, "length": 1}
    refuses(loops.configure, good, "patterns", patterns)


def test_one_card_in_too_many_hands_is_refused():
    boards = tablekit.run_outs([0, 1, 2, 3], [4], 5)
    aces = np.flatnonzero(Range("AsAh").weights).repeat(52)
    with pytest.raises(ValueError, match="`combos`"):
        score_rows(pokerdat.load().capsule, aces, boards)


def test_the_highest_scores_sweep_beside_blocked_hands():
    rows = np.array([[32766, 32767, 32765], [32767, 32760, 32766]], dtype=np.int16)
    apart = np.flatnonzero(Range("2c2d,3c3d,4c4d").weights)
    assert points_against_any(rows, apart).tolist() == [[2, 0, 0], [0, 0, 2]]


@pytest.mark.parametrize(
    "name", ["enumerate", "sample", "score", "sweep", "configure", "omaha_points"]
)
def test_spoilt_data_is_refused_or_else_harmless(calls, name):
    """Best run under AddressSanitizer, which sees the overruns that do not crash."""
    good = calls[name] | ({"attempts": 500} if name == "sample" else {})
    refused = 0
    for fields in with_one_item_spoilt(good, 500):
        try:
            getattr(loops, name)(**fields)
        except ValueError:
            refused += 1
    assert 0 < refused < 500
