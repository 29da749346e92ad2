import os
import shutil

import pytest

import pokerdat
from helpers import ROOT, refusal
from pokerdat_odds import HandTable

LATE = "from lib import late; return (max(cards) // 4 + early.STEP) // late.STEP"


@pytest.fixture
def built(team):
    team.rules("rules/mine.py", imports="import early", body=LATE)
    team.write("rules/early.py", "STEP = 1")
    team.write("lib/late.py", "STEP = 1")
    team.write("data/a.txt", "a")
    team.rules("other.py", "other", imports="try:\n    import maybe\nexcept ImportError:\n    pass")
    team.list(
        """
        [tables.mine]
        rules = "rules/mine.py"
        inputs = ["data/*.txt"]
        [tables.other]
        rules = "other.py"
        """
    )
    assert team.build() == ["mine", "other"]
    return team


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "table", "reason"),
    [
        ("rules/mine.py", "mine", "rules/mine.py changed"),
        ("rules/early.py", "mine", "rules/early.py changed"),
        ("lib/late.py", "mine", "lib/late.py changed"),
        ("data/a.txt", "mine", "data/a.txt changed"),
        ("data/b.txt", "mine", "data/b.txt is new"),
        ("rules/lib.py", "mine", "rules/lib.py is new"),
        ("maybe.py", "other", "maybe.py is new"),
        ("artifacts/poker-other.dat", "other", "poker-other.dat is not the file that was built"),
        ("artifacts/.built/other.json", "other", "no record of its build"),
    ],
)
def test_a_change_makes_just_its_table_stale(built, file, table, reason):
    with (built.root / file).open("a") as changed:
        changed.write("\n# more" if file != "rules/lib.py" else "import early as late")
    ((name, (found,)),) = built.project.status().items()
    assert (name, found[-len(reason) :]) == (table, reason)
    assert built.build() == [table]
    assert built.project.status() == {}


@pytest.mark.parametrize(
    ("test", "create"),
    [
        ("os.path.exists('wild')", "touch"),
        ("os.path.isdir('wild')", "mkdir"),
        ("Path(__file__).with_name('wild').is_file()", "touch"),
        ("Path('wild').exists()", "mkdir"),
    ],
)
def test_a_path_that_is_only_tested_for_counts(team, test, create):
    imports = f"import os\nfrom pathlib import Path\nSTEP = 1 + {test}"
    team.rules("mine.py", imports=imports, body="return max(cards) // 4 // STEP")
    team.list('[tables.mine]\nrules = "mine.py"')
    team.build()
    assert team.project.status() == {}
    getattr(team.root / "wild", create)()
    assert team.project.status() == {"mine": ["wild is new"]}
    assert team.build() == ["mine"]
    assert pokerdat.load(team.project.path_of("mine")).top_score == 7
    (team.root / "wild").rename(team.root / "tame")
    assert team.project.status() == {"mine": ["wild is gone"]}


def test_what_a_definition_creates_after_testing_for_it_is_not_stale(team):
    imports = (
        "from pathlib import Path\n"
        "if not Path('logs/run.txt').exists() and not Path('logs').is_dir():\n"
        "    Path('logs').mkdir()\n"
        "    Path('logs/run.txt').write_text('started')"
    )
    team.rules("mine.py", imports=imports)
    team.list('[tables.mine]\nrules = "mine.py"')
    team.build()
    assert team.project.status() == {}


def test_content_counts_and_dates_do_not(built):
    for path in built.root.rglob("*"):
        os.utime(path, (2**31, 2**31))
    built.write("unused.py", "")
    assert built.build() == []
    # The same size and date would fool Python's cache of bytecode.
    os.utime(built.write("lib/late.py", "STEP = 2"), (2**31, 2**31))
    assert built.build() == ["mine"]
    assert pokerdat.load(built.project.path_of("mine")).top_score == 7


def test_a_large_input_is_judged_by_content_too(built, monkeypatch):
    monkeypatch.setattr("pokerdat_gen.inputs._SETTLED_NANOSECONDS", -1)
    path = built.write("data/a.txt", "a" * 5_000_000)
    built.build()
    before = path.stat()
    os.utime(
        built.write("data/a.txt", "b" * 5_000_000), ns=(before.st_atime_ns, before.st_mtime_ns)
    )
    assert built.project.status() == {"mine": ["data/a.txt changed"]}
    built.write("data/a.txt", "a" * 5_000_000)
    assert built.project.status() == {}


def test_with_nothing_to_do_nothing_is_written_or_heavy(built):
    built.build(update_lock=True)
    before = built.stamps()
    result = built.run("build", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (result.stdout.count("up to date"), built.stamps()) == (2, before)
    assert "numpy" not in result.stderr
    assert built.run("status").returncode == 0
    assert [table["built"] for table in built.json("build", "other", "--force")] == [True]


def test_status_says_why_and_exits_1(built):
    built.list('[tables.other]\nrules = "other.py"\nlayouts = ["hash"]')
    result = built.run("status")
    assert (result.returncode, result.stdout) == (
        1,
        "other: stale: its options changed (not locked)\n",
    )


def test_a_moved_project_is_still_fresh(built, tmp_path):
    built.root = shutil.move(built.root, tmp_path / "moved")
    assert built.project.status() == {}


def test_another_generator_makes_all_stale(built, tmp_path):
    copy = shutil.copytree(ROOT / "tablegen/pokerdat_gen", tmp_path / "site/pokerdat_gen")
    env = {"PYTHONPATH": str(copy.parent)}
    assert built.run("status", env=env).returncode == 0
    with (copy / "states/merge.py").open("a") as file:
        file.write("# more\n")
    assert built.run("status", env=env).stdout.count("the generator changed") == 2


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_table_is_made_from_those_that_it_needs(team, native, workers):
    team.rules("mine.py")
    team.values(
        "v.py",
        imports="import pokerdat",
        body="return pokerdat.load(rules='mine').score_many(hands)",
    )
    team.list('[tables.v]\nvalues = "v.py"\nneeds = ["mine"]\n[tables.mine]\nrules = "mine.py"')

    def score():
        return HandTable(path=team.project.path_of("v")).lookup("As2c")

    assert (team.build("v", workers=workers), score()) == (["mine", "v"], 13)
    team.rules("mine.py", body="return max(cards) // 4  # the same")
    assert team.project.status()["v"] == ["it needs mine, which is stale"]
    assert team.build(workers=workers) == ["mine"]
    team.rules("mine.py", body="return min(cards) // 4")
    assert (team.build(workers=workers), score()) == (["mine", "v"], 1)
    assert "agree with" in team.project.verify(exhaustive=True)["v"][1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "way", ["'artifacts/poker-mine.dat'", "package='app.tables', rules='mine'"]
)
def test_an_older_build_of_a_needed_table_is_refused(mine, native, way):
    mine.ok("build"), mine.ok("embed")
    mine.values(
        "v.py", imports="import pokerdat", body=f"return pokerdat.load({way}).score_many(hands)"
    )
    mine.list('[tables.v]\nvalues = "v.py"\nneeds = ["mine"]\n[tables.mine]\nrules = "mine.py"')
    mine.rules("mine.py", body="return min(cards) // 4")
    assert "is an older build of mine" in refusal(mine.run("build"))


def test_code_that_is_run_by_path_or_lies_outside_the_root_counts(team):
    for name in ("src/app/__init__.py", "src/app/rules/__init__.py"):
        team.write(name, "")
    for name in ("src/app/numbers.py", "tables/by_path.py"):
        team.write(name, "STEP = 1")
    imports = "import runpy; runpy.run_path('by_path.py'); from ..numbers import STEP"
    team.rules("src/app/rules/mine.py", imports=imports)
    team.write("tables/tablegen.toml", '[tables.mine]\nrules = "../src/app/rules/mine.py"')
    place = {"env": {"PYTHONPATH": str(team.root / "src")}}
    team.ok("build", "--project", "tables", **place)
    for name in ("src/app/numbers.py", "tables/by_path.py"):
        team.write(name, "STEP = 2")
    shown = team.run("status", "--project", "tables", **place).stdout
    assert "by_path.py changed; ../src/app/numbers.py changed" in shown


def test_force_takes_over_no_shards(team, native):
    body = """value, fails = map(int, pathlib.Path("unlisted.txt").read_text().split())
    assert len(hands) >= 20 or not fails
    return np.full(len(hands), value)"""
    team.values("v.py", body=body, imports="import pathlib")
    team.list('[tables.sums]\nvalues = "v.py"')
    team.write("unlisted.txt", "1 1")
    assert "AssertionError" in refusal(team.run("build", "--workers", 1))
    team.write("unlisted.txt", "2 0")
    team.build(force=True)
    assert set(HandTable(path=team.project.path_of("sums")).values) == {2}


def test_independent_tables_build_at_the_same_time(team):
    """Each waits for the other to have begun."""
    meet = """
import pathlib, time
print("a definition may print")
pathlib.Path("{0}.began").touch()
deadline = time.monotonic() + 60
while not pathlib.Path("{1}.began").exists():
    assert time.monotonic() < deadline
    time.sleep(0.01)
"""
    team.rules("a.py", "a", imports=meet.format("a", "b"))
    team.rules("b.py", "b", imports=meet.format("b", "a"))
    team.list('[tables.a]\nrules = "a.py"\n[tables.b]\nrules = "b.py"')
    assert [table["name"] for table in team.json("build", "--workers", 2)] == ["a", "b"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [("return 1 / 0", "line 6: ZeroDivisionError"), ("import os; os._exit(7)", "with status 7")],
)
def test_one_failing_table_leaves_the_others_unwritten(team, body, cause):
    team.rules("bad.py", "bad", body)
    team.list('[tables.three-card]\n[tables.bad]\nrules = "bad.py"')
    assert cause in refusal(team.run("build", "--workers", 2))
    assert not (team.root / "artifacts").exists()
