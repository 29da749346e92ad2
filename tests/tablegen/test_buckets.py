"""Whole tables of buckets, of the short deck, and slices of those of hold'em."""

import json
import shutil
import subprocess
from dataclasses import replace
from math import comb

import numpy as np
import pytest

import pokerdat
from background import dask_scheduler, dask_worker, started, wait_until
from helpers import changed, command, content_of, random_hands, refusal, run_here, write
from pokerdat import TableError, parse_cards, tablefile
from pokerdat_gen import Project
from pokerdat_gen.files.packing import as_table
from pokerdat_gen.job import Job
from pokerdat_gen.project.config import read_project
from pokerdat_gen.tables import buckets
from pokerdat_gen.tables.buckets import checks, sampling
from pokerdat_gen.tables.buckets.features import Features, RiverFeatures
from pokerdat_gen.tables.buckets.opponents import opponent_groups
from pokerdat_odds import HandIndex, HandTable, Range, strength, strengths

SHORT = range(16, 52)
PROJECT = """
[tables.turn]
buckets = { street = "turn", count = 10, game = "short-deck" }

[tables.flop]
buckets = { street = "flop", count = 10, seed = 1, game = "short-deck" }

[tables.river]
buckets = { street = "river", count = 10, game = "short-deck-trips" }

[tables.potential]
buckets = { street = "flop", count = 10, game = "short-deck", potential = "turn" }
"""
# They hold on every platform, and for every version of NumPy.
DIGESTS = {
    "turn": "2cc7cfe0a293c8fb24f62563652026838a854b5b90a0113b26c4a4e34bf3be54",
    "flop": "6649b95f6a261663ed98a655b9c47ccd1748bd67a8930b45872bb070bf5c37e6",
    "river": "6ad5e6bff4fd1922062690ed4c6bd1873418e70820ecc9976f7a9ae50079287e",
    "potential": "eb421d8f15449669561b13b2f1042f7b50e971259236945eb4c74a487ada92aa",
}


def project_in(folder, text=PROJECT):
    (folder / "tablegen.toml").write_text(text)
    return Project(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, native):
    """Of a project whose turn is built."""
    folder = tmp_path_factory.mktemp("buckets")
    project_in(folder).build("turn", workers=1)
    return folder


@pytest.fixture(scope="module")
def turn(folder):
    return tablefile.read(folder / "artifacts/poker-turn.dat")


@pytest.mark.parametrize("board", ["Ks7h2h", "9c9d8c3s"])
def test_a_holdem_hands_histogram_is_that_of_strengths(native, board):
    cards = parse_cards(board)
    features = Features(pokerdat.load(), HandIndex((2, len(cards))))
    points, winnings = features.measure(np.array([cards], np.uint8))
    right = strengths(board, bins=50)
    is_live = np.isfinite(right.hs)
    assert abs(points - 255 * right.histogram[is_live].cumsum(axis=1)).max() <= 0.5 + 1e-9
    mean = winnings / (features.stake * features.run_outs)
    assert mean == pytest.approx(right.expected_hs[is_live])


def test_a_holdem_river_is_weighed_against_the_papers_groups(native):
    poker, board = pokerdat.load(), "Ks7h2h9c3d"
    groups = opponent_groups(poker, tuple(range(13)))
    assert np.array_equal(groups == 7, Range("88+").weights > 0)
    for hand, group in {"32o": 0, "83s": 1, "83o": 0, "22": 3, "K5s": 5, "K4o": 3}.items():
        assert set(groups[Range(hand).weights > 0]) == {group}
    features = RiverFeatures(poker, HandIndex((2, 5)), groups)
    last = features.measure(np.array([parse_cards(board)], np.uint8)).points[-1]
    right = [strength("AsAh", board, (groups == group) * 1.0).hs for group in range(8)]
    assert last == pytest.approx(255 * np.array(right), abs=0.5)


def test_buckets_rise_in_strength_and_count_every_hand(folder, turn):
    table, hands = HandTable(path=turn.origin), random_hands(20_000, 6, deck=SHORT)
    assert table.info.digest == DIGESTS["turn"]
    assert len(Project(folder).verify("turn")["turn"]) == 4
    sizes, labels = turn.section("sizes"), table.lookup(hands)
    assert sizes.sum() == comb(36, 2) * comb(34, 4)
    assert np.bincount(labels) / len(hands) == pytest.approx(sizes / sizes.sum(), abs=0.01)
    for bucket, stored in enumerate(turn.section("strengths") / 65535):
        some = hands[labels == bucket][:25]
        found = [strength(hand[:2], hand[2:], game="short-deck").expected_hs for hand in some]
        assert np.mean(found) == pytest.approx(stored, abs=0.04)


def at(array, place, value):
    copy = array.copy()
    copy[place] = value
    return copy


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("values", lambda values: 9 - values, "it puts .* in bucket"),
        ("centres", lambda centres: centres[::-1], "it puts .* in bucket"),
        ("values", lambda values: at(values, 0, (values[0] + 1) % 10), "hands, and a size of"),
        ("values", lambda values: at(values, 0, 10), "bucket 10, of only 10"),
        ("sizes", lambda sizes: sizes + 1, "hands, and a size of"),
        ("strengths", lambda strengths: strengths[::-1], "stronger than the next"),
        ("strengths", lambda strengths: strengths + 2, "not one half"),
        ("examples", lambda examples: examples[::-1], "is an example of bucket 0, but not in it"),
        ("examples", lambda examples: examples * 0, "an example is not a hand"),
        ("examples", lambda examples: examples + 52, "a number over 51"),
        ("centres", lambda centres: centres[:, :49], "no section centres"),
        ("sizes", lambda sizes: None, "no section sizes"),
    ],
)
def test_a_wrong_table_is_caught(folder, turn, monkeypatch, name, spoil, cause):
    monkeypatch.setitem(checks._SAMPLES, 4, 10)
    wrong = as_table(changed(content_of(turn), {name: spoil(turn.section(name))}))
    with pytest.raises(TableError, match=cause):
        list(buckets.check(Job(read_project(folder).recipes["turn"]), wrong, False))


@pytest.mark.parametrize(
    ("option", "cause"),
    [({"count": 9}, "count"), ({"seed": 1}, "seed"), ({"rules": "standard"}, "deck")],
)
def test_a_table_of_other_options_is_caught(folder, turn, option, cause):
    recipe = read_project(folder).recipes["turn"]
    with pytest.raises(TableError, match=f"its {cause} is not that of turn"):
        list(buckets.check(Job(replace(recipe, options=recipe.options | option)), turn, False))


def test_inspect_shows_sizes_and_examples(turn):
    lines = run_here("tablegen", "inspect", turn.origin).stdout
    shown = json.loads(run_here("tablegen", "inspect", turn.origin, "--json").stdout)["buckets"]
    assert [one["size"] for one in shown] == turn.section("sizes").tolist()
    table = HandTable(path=turn.origin)
    for one, line in zip(shown, lines.splitlines()[-10:], strict=True):
        assert {int(table.lookup(hand)) for hand in one["examples"]} == {one["bucket"]}
        assert f" {one['size']:,} " in line
        assert line.endswith(" | ".join(one["examples"]))


def test_only_buckets_are_plotted(tmp_path):
    path = write(content_of(pokerdat.open_table("bridge")), tmp_path / "a.dat")
    result = run_here("tablegen", "inspect", path, "--plot", tmp_path / "a")
    assert "bridge has none" in refusal(result)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("buckets = 200", "buckets: it must be a table of keys, not 200"),
        ("buckets = { count = 5 }", "buckets: give it a street"),
        ('buckets = { street = "preflop" }', "street: choose one of flop, turn, river, not 'pre"),
        ("buckets = { street = 4 }", "street: it must be text in quotes"),
        ('buckets = { street = "turn", cuont = 5 }', "cuont: unknown key. Did you mean count"),
        ('buckets = { street = "turn", count = 0 }', "count: it must be from 1 to 65,535, not 0"),
        ('buckets = { street = "turn", count = 65536 }', "count: it must be from 1 to 65,535"),
        ('buckets = { street = "turn", count = 2.0 }', "count: it must be a whole number"),
        ('buckets = { street = "turn", seed = -1 }', "seed: it must be from 0 to"),
        ('buckets = { street = "turn", game = "omaha" }', "game: choose one of holdem, short-deck"),
        ('buckets = { street = "flop", potential = true }', "must name a table of turn buckets"),
        ('buckets = { street = "turn", potential = "buckets-turn" }', "only the flop has this"),
        ('buckets = { street = "flop", potential = "nope" }', "no table is named 'nope'"),
        (
            'buckets = { street = "flop", potential = "river" }',
            "river is not a table of turn buckets",
        ),
        ('buckets = { street = "flop", potential = "bridge" }', "is not a table of turn buckets"),
        ('buckets = { street = "flop", potential = "turn" }', "for another game than holdem"),
        ('buckets = { street = "flop", potential = "many" }', "10,001 buckets, past the limit"),
        ('buckets = { street = "flop" }\nrules = "standard"', "give rules or buckets, not both"),
        ('sizes = [5]\nbuckets = { street = "flop" }', "only a table of rules has this"),
    ],
)
def test_a_mistake_in_the_options_is_named_with_its_line(tmp_path, keys, cause):
    others = PROJECT + '[tables.many]\nbuckets = { street = "turn", count = 10001 }'
    with pytest.raises(TableError, match=f"tablegen.toml, line 2: tables.mine.*{cause}"):
        project_in(tmp_path, f"[tables.mine]\n{keys}\n{others}")


def test_other_options_make_a_table_stale(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    assert Project(tmp_path).status("turn") == {}
    other = project_in(tmp_path, PROJECT.replace("count = 10,", "count = 10, seed = 5,", 1))
    assert other.status("turn") == {"turn": ["its options changed"]}


def test_buckets_are_verified_without_their_project(turn, tmp_path):
    shutil.copy(turn.origin, tmp_path / "got.dat")
    assert "played out in full" in run_here("tablegen", "verify", "got.dat", cwd=tmp_path).stdout
    shown = run_here("tablegen", "inspect", turn.origin).stdout
    assert "buckets for short-deck, from the seed 0" in shown


@pytest.mark.slow
def test_the_shards_of_a_refused_build_serve_its_new_version(tmp_path, native):
    text = '[tables.mine]\nbuckets = { street = "turn", count = 2, game = "short-deck" }\n'
    project_in(tmp_path, text).build(update_lock=True, workers=1)
    text = text.replace("count = 2", "count = 3")
    with pytest.raises(TableError, match="raise the table's version"):
        project_in(tmp_path, text).build(workers=1)
    project_in(tmp_path, f"{text}version = 2")
    assert "shards" in run_here("tablegen", "build", "--update-lock", cwd=tmp_path).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "across"),
    [
        ("turn", "strength on the river"),
        ("river", "group of opposing hands"),
        ("potential", "bucket on the turn"),
    ],
)
def test_each_kind_of_feature_is_built_verified_and_plotted(folder, tmp_path, name, across):
    project = Project(folder)
    project.build(name, workers=2)
    assert len(project.verify(name)[name]) == 4
    path = project.path_of(name)
    assert tablefile.read(path).info.digest == DIGESTS[name]
    assert run_here("tablegen", "inspect", path, "--plot", tmp_path / "a.svg").returncode == 0
    assert across in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_over_256_buckets_take_two_bytes(tmp_path, native, monkeypatch):
    monkeypatch.setattr(sampling, "_HANDS_A_BUCKET", 1)
    project = project_in(tmp_path, PROJECT.replace("count = 10", "count = 257", 1))
    project.build("turn", workers=1)
    project.verify("turn")
    assert np.array_equal(np.unique(HandTable(path=project.path_of("turn")).values), range(257))


@pytest.mark.slow
def test_a_killed_build_goes_on_from_its_centres(tmp_path, native):
    project_in(tmp_path)
    kept = tmp_path / "artifacts/.shards/flop"
    with started(command("tablegen"), "build", "flop", "--workers", 1, cwd=tmp_path):
        wait_until((kept / "2.shard").exists)
    labelled = len(list(kept.glob("[0-9]*.shard")))
    result = run_here("tablegen", "build", "flop", "--workers", 2, "--json", cwd=tmp_path)
    (summary,) = json.loads(result.stdout)
    assert (summary["digest"], summary["shards_reused"]) == (DIGESTS["flop"], 1 + labelled)
    assert len(Project(tmp_path).verify("flop")["flop"]) == 4


@pytest.mark.slow
def test_dask_with_its_worker_killed_midway_gives_the_local_digest(tmp_path, native):
    (tmp_path / "cluster").mkdir()
    project_in(tmp_path)
    kept, place = tmp_path / "artifacts/.shards/flop", {"cwd": tmp_path / "cluster"}
    with dask_scheduler(tmp_path / "scheduler.json", **place) as address:
        build = [command("tablegen"), "build", "flop", "--scheduler", address, "--json"]
        with started(*build, cwd=tmp_path, stderr=subprocess.PIPE) as client:
            with dask_worker(address, **place):
                wait_until(lambda: any(kept.glob("[0-9]*.shard")))
            assert client.poll() is None
            assert len(list(kept.glob("[0-9]*.shard"))) < 30, "the worker was killed too late"
            with dask_worker(address, **place):
                (summary,) = json.loads(client.communicate(timeout=120)[0])
    assert summary["digest"] == DIGESTS["flop"]
