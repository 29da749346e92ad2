"""The three-way table: a few shards always, and the whole table where it has been built."""

import random
from itertools import permutations

import numpy as np
import pytest

import pokerdat
from helpers import ROOT, changed, checks_passed, content_of, needs_three_way_table, write
from pokerdat import TableError
from pokerdat_gen.content import Content
from pokerdat_gen.files.packing import as_table
from pokerdat_gen.tables.preflop_three import ThreeWayShards
from pokerdat_gen.tables.preflop_three.checks import deal_out
from pokerdat_odds import STARTING_HANDS, equity, preflop_matrix, starting_hand
from pokerdat_odds.tablekit import three_way

PUBLISHED = {
    ("AA", "KK", "QQ"): (296_082_864, 0.66979329),
    ("AKs", "QQ", "76s"): (131_592_384, 0.37952242),
    ("AKo", "AKo", "22"): (690_860_016, 0.19827348),
}
# Every hand of these has a deuce, and so is in the first shard.
DEUCES = ["A2s,K2o:0.25,22", "A2:0.5,72o,32s", "K2s,52o:0.125,32"]


@pytest.fixture(autouse=True)
def no_table_at_hand(native, monkeypatch, tmp_path):
    monkeypatch.setenv("POKERDAT_PATH", str(tmp_path))
    monkeypatch.setenv("POKERDAT_CACHE", str(tmp_path / "cache"))


def computed(shard):
    shards = ThreeWayShards(pokerdat.load())
    return shards.places(shard), shards.compute(shard)["orders"]


@pytest.fixture(scope="module")
def first_shard(tmp_path_factory):
    """A folder with another version of the table, in which only one shard is filled."""
    orders = np.zeros((three_way.SETS, 13), np.uint32)
    rows, counts = computed(0)
    orders[rows] = counts
    folder = tmp_path_factory.mktemp("three")
    content = Content("preflop-three", "preflop-three", 99, {}, {"orders": orders})
    write(content, folder / "preflop-three.dat")
    return str(folder)


def test_the_shards_fill_every_row():
    shards, is_filled = ThreeWayShards(pokerdat.load()), np.zeros(818_805, bool)
    for shard in range(shards.count):
        is_filled[shards.places(shard)] = True
    assert is_filled.all()


@pytest.mark.parametrize("shard", [253, pytest.param(97, marks=pytest.mark.slow)])
def test_a_shard_agrees_with_enumeration(shard):
    rows, counts = computed(shard)
    is_first = three_way.PLACES == 0
    is_alone = is_first & (is_first.sum(axis=1, keepdims=True) == 1)
    for at in random.Random(shard).sample(np.flatnonzero(counts.any(axis=1)).tolist(), 25):
        found = equity([STARTING_HANDS[hand] for hand in three_way.sets_of_three()[:, rows[at]]])
        assert counts[at].sum() == found.deals
        assert counts[at] @ is_alone == pytest.approx(np.multiply(found.win, found.deals), abs=0.01)
        ties = counts[at] @ (is_first & ~is_alone)
        assert ties == pytest.approx(np.multiply(found.tie, found.deals), abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("shard", [0, 180])
def test_a_shard_agrees_with_dealing_out(shard):
    rows, counts = computed(shard)
    at = random.Random(1).randrange(len(rows))
    assert deal_out(pokerdat.load(), three_way.sets_of_three()[:, rows[at]]) == counts[at].tolist()


@pytest.mark.parametrize(("hands", "right"), PUBLISHED.items())
def test_published_figures_without_the_table(hands, right):
    found = equity(hands, exact=True)
    assert (found.deals, round(found.equity[0], 8)) == right


@pytest.mark.parametrize("chips", [(10, 30, 20), (50, 5, 50)])
def test_the_table_answers_as_enumeration_does(first_shard, monkeypatch, chips):
    right = equity(DEUCES, exact=True, committed=chips)
    monkeypatch.setenv("POKERDAT_PATH", first_shard)
    found = equity(DEUCES, exact=True, committed=chips)
    assert (found.deals, found.exact) == (right.deals, True)
    for figure in ("equity", "win", "tie", "chips", "combo_equity"):
        np.testing.assert_allclose(getattr(found, figure), getattr(right, figure), rtol=1e-12)
    assert found.categories == right.categories
    # The rest of this table is empty, so the count shows that it was read.
    assert equity([f"{DEUCES[0]},AA", *DEUCES[1:]], exact=True).deals == right.deals


def test_the_table_serves_no_other_spot_and_no_default_call(first_shard, monkeypatch):
    def answers():
        return [
            equity(["AA,KK", "QQ,AsKs", "JJ"], exact=True).equity,
            equity(["AA,KK", "QQ", "JJ"], dead="2c", exact=True).equity,
            equity(["AA,KK", "QQ", "JJ"], game="short-deck", exact=True).equity,
            equity(["AA,KK", "QQ", "JJ"]).equity,
            equity(["15%", "20%", "random"], seed=1).equity,
        ]

    right = answers()
    monkeypatch.setenv("POKERDAT_PATH", first_shard)
    assert answers() == right


@pytest.mark.slow
def test_the_matrix_has_every_seating(first_shard, monkeypatch):
    hands = ["A2s", "22", "72o"]
    right = {seated: equity(seated, committed=[1, 2, 2]) for seated in permutations(hands)}
    monkeypatch.setenv("POKERDAT_PATH", first_shard)
    three = preflop_matrix(169, players=3)
    second, third = three.places.T[1:]
    for seated, found in right.items():
        at = tuple(starting_hand(list(seated)))
        assert three.deals[at] == three.orders[at].sum() == found.deals
        assert three.equity[at] == pytest.approx(found.equity[0], rel=1e-12)
        side_pot = three.orders[at] @ ((second < third) + (second == third) / 2) / found.deals
        assert side_pot == pytest.approx(found.pots[1].equity[1], rel=1e-12)


def test_without_the_table_messages_say_how_to_get_it():
    advice = "tablegen build preflop-three.*tablegen fetch"
    with pytest.raises(TableError, match=advice):
        preflop_matrix(169, players=3)
    with pytest.raises(ValueError, match=f"past the limit.*{advice}"):
        equity(["random"] * 3, exact=True)
    with pytest.raises(UserWarning, match=f"takes about [0-9]+ min.*{advice}"):
        equity(["20%"] * 3, exact=True)


def test_a_damaged_table_is_not_passed_over(tmp_path):
    (tmp_path / "preflop-three.dat").write_bytes(b"junk")
    with pytest.raises(TableError, match="preflop-three.dat"):
        equity(DEUCES, exact=True)


@pytest.mark.parametrize(("size", "players"), [(1326, 3), (169, 4), (169, 1)])
def test_there_is_no_other_matrix(size, players):
    with pytest.raises(ValueError, match="players"):
        preflop_matrix(size, players=players)


@pytest.mark.slow
@needs_three_way_table
def test_the_whole_three_way_table(monkeypatch):
    monkeypatch.setenv("POKERDAT_PATH", str(ROOT / "artifacts"))
    three = preflop_matrix(169, players=3)
    for hands, right in PUBLISHED.items():
        at = tuple(starting_hand(list(hands)))
        assert (three.deals[at], round(three.equity[at], 8)) == right
    anyone = equity(["random"] * 3, exact=True)
    assert anyone.deals == 1326 * 1225 * 1128 * 1_370_754
    assert anyone.equity == pytest.approx([1 / 3] * 3, rel=1e-12)

    content = content_of(pokerdat.open_table("preflop-three"))
    assert len(checks_passed("preflop-three", as_table(content))) == 2
    orders = content.sections["orders"].copy()
    orders[400_000, [0, -1]] = orders[400_000, [-1, 0]]
    with pytest.raises(TableError, match="differ from those of preflop.dat"):
        checks_passed("preflop-three", as_table(changed(content, {"orders": orders})))
