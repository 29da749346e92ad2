"""Tables of a user's own arrays, and the parameters of any definition."""

import json

import numpy as np
import pytest

import pokerdat
from pokerdat import TableError

ARRAYS = """
import os
import numpy as np
from pokerdat_gen import Arrays

TABLE = Arrays(name="mine", build=lambda: {arrays}, check={check})
"""
WITH_PARAMS = """
from pokerdat_gen import Arrays

def TABLE(decks, pays={}, soft=False):
    return Arrays(name="any", build=lambda: {"numbers": [decks, *pays.values()]})
"""


def define(team, arrays, check=None):
    team.write("mine.py", ARRAYS.format(arrays=arrays, check=check))
    team.list('embed = "app/tables"\n[tables.mine]\narrays = "mine.py"\n')


def opened(team, name="mine"):
    return pokerdat.open_table(path=team.project.path_of(name))


def test_arrays_come_back_as_given_from_a_release_and_a_package(team):
    text = """{
        "ev": np.array([[0.1, np.nan], [-np.inf, -0.0]]),
        "columns": np.asfortranarray(np.arange(6, dtype=">f4").reshape(2, 3)),
        "hit": np.arange(7)[::2] > 2,
        "wide": np.array([2**64 - 1], np.uint64),
        "listed": [[1, -2]],
    }"""
    define(team, text, check="lambda arrays: arrays['hit'].sum() == 2")
    team.build(update_lock=True)
    team.project.embed()
    team.project.publish(team.root / "releases", "1.0.0")
    team.ok("fetch", "releases", "--version", "1.0.0", "--out", "fetched")
    table = pokerdat.open_table(path=team.root / "fetched/poker-mine.dat")
    assert table.info.format_version == 4
    for name, given in eval(text).items():
        stored, given = table.section(name), np.asarray(given)
        assert (stored.dtype, stored.shape) == (given.dtype.newbyteorder("="), given.shape)
        assert stored.tobytes() == given.astype(stored.dtype).tobytes()
    code = "import pokerdat; print(pokerdat.open_table(package='app.tables').section('hit'))"
    assert team.python(code) == "[False False  True  True]"


def test_integers_need_no_newer_reader_and_zeros_stay_readable(team):
    define(team, "{name: np.zeros(30 << 20, np.uint8) for name in 'abc'}")
    team.build()
    assert (opened(team).info.format_version, opened(team).section("c").any()) == (1, False)


@pytest.mark.parametrize(
    ("arrays", "check", "cause"),
    [
        ("{'a': np.array([{}])}", None, "array a has the dtype object"),
        ("{'a': np.ones(2, 'f2')}", None, "dtype float16, and a table holds integers, float32"),
        ("{'a': [[1], [2, 3]]}", None, "a is not an array"),
        ("{'EV': [1]}", None, "the array name 'EV' must be 1 to 64 of a-z"),
        ("{'a': np.broadcast_to(1.0, 2**29 + 1)}", None, "past the limit of 4 GiB"),
        ("{'a': np.ones((2, 0))}", None, "at least one item"),
        ("{'a': [2**63 + 1, 1]}", None, "would round the integers in a"),
        ("{'a': 5}", None, "a is a single number"),
        ("{'a': np.ma.masked_equal([1, 2], 1)}", None, "masked"),
        ("np.ones(3)", None, "build must return a dict"),
        ("1 / 0", None, "build failed: line 6: ZeroDivisionError"),
        ("{'a': [1, 2]}", "lambda arrays: arrays['a'] < 2", "check failed: it returned False"),
        ("{'a': [1]}", "lambda arrays: (n < 0 for n in arrays['a'])", "must return True, False"),
        ("{'a': [1]}", "lambda arrays: arrays['a'].fill(0)", "check failed.*read-only"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(team, arrays, check, cause):
    define(team, arrays, check)
    with pytest.raises(TableError, match=cause):
        team.build()
    assert not list(team.root.rglob("*.dat"))


def test_the_lock_and_diff_report_a_changed_last_bit(team):
    define(team, "{'ev': [[np.nan, 0.3]]}")
    team.build(update_lock=True)
    define(team, "{'ev': [[np.nan, 0.1 + 0.2]]}")
    with pytest.raises(TableError, match=r"(?s)differs from.*floats, whose last bits differ"):
        team.build()
    team.ok("build", "--out", "new", "--lock", "new/tables.lock", "--update-lock")
    result = team.run("diff", "artifacts", "new")
    assert result.returncode == 1
    assert "1 items of section ev, by at most 5.55e-17\n  ev[0, 1]" in result.stdout


def test_arrays_that_depend_on_chance_are_not_published(team):
    define(team, "{'a': np.random.default_rng().integers(2**62, size=4)}")
    team.build(update_lock=True)
    with pytest.raises(TableError, match=r"not what .*mine.py now gives"):
        team.project.publish(team.root / "releases", "1.0.0")


def test_parameters_count_toward_staleness_provenance_and_regenerating(team):
    team.write("app/__init__.py", "")
    team.write("app/any.py", WITH_PARAMS)
    listing = """
        embed = "app/tables"
        [tables.one]
        arrays = "app/any.py"
        params = { decks = 1 }
        [tables.six]
        arrays = "app/any.py"
        params = { decks = 6, pays = { %s } }
    """
    team.list(listing % "a = 2, b = 3")
    assert team.build() == ["one", "six"]
    team.list(listing % "b = 3, a = 2")
    assert team.project.status() == {"six": ["its parameter pays changed"]}
    assert team.build(update_lock=True) == ["six"]
    assert opened(team, "six").section("numbers").tolist() == [6, 3, 2]

    team.project.publish(team.root / "releases", "1.0.0")
    manifest = json.loads((team.root / "releases/1.0.0/manifest.json").read_text())
    assert manifest["provenance"]["tables"]["one"]["options"] == {"params": {"decks": 1}}
    team.project.embed()
    code = """
        import pokerdat
        table = pokerdat.open_table("six", package="app.tables", source="generate")
        print(table.section("numbers"))
    """
    assert team.python(code) == "[6 3 2]"


@pytest.mark.parametrize(
    ("source", "params", "cause"),
    [
        ('arrays = "any.py"', "decks = 1\npayz = 2", "line 5: unknown parameter payz. Did you"),
        ('arrays = "any.py"', "pays = {}", "line 1: TABLE in .* needs the parameter decks"),
        ('arrays = "any.py"', "decks = 2026-01-01", "line 4: .*cannot hold a date"),
        ('arrays = "any.py"', 'soft = "false"', "line 4: soft must be true or false"),
        ('rules = "plain.py"', "decks = 1", "line 4: unknown parameter decks: RULES in .* none"),
        ('rules = "standard"', "decks = 1", "line 3: .*only a table that a Python file defines"),
        ('machine = "any.py"', "decks = 1", "TABLE must return pokerdat_gen.Machine"),
    ],
)
def test_a_wrong_parameter_is_named_with_its_line(team, source, params, cause):
    team.write("any.py", WITH_PARAMS)
    team.rules("plain.py")
    team.list(f"[tables.mine]\n{source}\n[tables.mine.params]\n{params}\n")
    with pytest.raises(TableError, match=cause):
        team.build()
