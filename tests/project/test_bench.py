"""`tablegen bench`, end to end. Limits on time are so wide that only a planted fault can count."""

import json
import shutil

import pytest

from helpers import program, refusal

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("native")]

PROJECT = """
[tables.mine]
rules = "mine.py"
[bench]
time = 2000
against = 1000
"""
WORKLOADS = """
import random, time
import pokerdat, pytest
from app import WORK

def test_score(benchmark):
    assert benchmark(pokerdat.load(rules="mine").score, "As2c")

def test_work(benchmark):
    benchmark(lambda: sum(range(WORK)) and 1)

def test_fresh_arguments(benchmark):
    benchmark.pedantic(list.pop, setup=lambda: (([7],), {}), rounds=5)

def test_random(benchmark):
    benchmark(random.random)

def test_that_is_no_benchmark():
    raise AssertionError
"""


@pytest.fixture
def gated(mine):
    mine.list(PROJECT)
    mine.write("benchmarks/test_app.py", WORKLOADS)
    mine.write("app.py", "WORK = 10_000")
    mine.build()
    shutil.copytree(mine.root / "artifacts", mine.root / "old")
    return mine


def failed(team, *flags, **options):
    result = team.run("bench", "--json", *flags, **options)
    assert result.returncode in (0, 1), result.stderr
    found = json.loads(result.stdout)
    assert found["passed"] == (result.returncode == 0)
    return {f"{c['kind']} {c['name']}" for c in found["checks"] if not c["passed"]}


def test_a_baseline_is_recorded_and_held(gated):
    program("valgrind")
    assert failed(gated) == {"runs the baseline bench-baseline.json"}
    assert "varies or is no plain data: test_random" in gated.ok("bench", "--accept")
    recorded = json.loads((gated.root / "bench-baseline.json").read_text())
    assert {"mine load", "mine single", "mine batch", "test_score"} < recorded["results"].keys()
    gated.write("app.py", "WORK = 12_000")
    assert failed(gated) == {"instructions test_work"}

    skipped = WORKLOADS.replace("def test_score", "@pytest.mark.skip\ndef test_score")
    gated.write("benchmarks/test_app.py", skipped.replace("test_work", "test_toil"))
    renamed = {f"{kind} test_{name}" for kind in ("time", "results") for name in ("work", "toil")}
    without_valgrind = gated.run("bench", "--json", env={"PATH": "/absent"})
    assert "valgrind is absent" in without_valgrind.stdout
    assert failed(gated, "--time-only") == {"runs test_score", *renamed}
    assert "nothing was accepted" in refusal(gated.run("bench", "--accept"))


def test_against_earlier_tables(gated):
    summary = gated.write("summary.md", "earlier\n")
    assert failed(gated, "--against", "old", env={"GITHUB_STEP_SUMMARY": str(summary)}) == set()
    assert summary.read_text() == "earlier\n" + (gated.root / "artifacts/bench.md").read_text()
    assert (gated.root / "artifacts/bench.xml").exists()

    gated.rules("mine.py", body="return min(cards) // 4")
    assert "mine.py changed" in refusal(gated.run("bench", "--against", "old"))
    gated.build()
    other_results = {f"results {name}" for name in ("mine single", "mine batch", "test_score")}
    assert failed(gated, "--against", "old") == {"exact mine digest", *other_results}
    gated.rules("mine.py", body="return min(cards) // 4", version=2)
    gated.build()
    assert gated.project.bench(against=gated.root / "old") == []


@pytest.mark.parametrize(
    ("module", "tests", "is_package"),
    [("app", "benchmarks", False), ("src/app/work", "benchmarks", True),
     ("app/work", "app/tests", True), ("app/work", "benchmarks", False)],
)  # fmt: skip
def test_against_earlier_code_in_any_layout(mine, module, tests, is_package):
    name = module.removeprefix("src/").replace("/", ".")
    for side, work in [(".", 10_000), ("old", 100)]:
        path = mine.write(f"{side}/{module}.py", f"WORK = {work}")
        if is_package:
            path.with_name("__init__.py").touch()
    mine.write(f"{tests}/__init__.py", "")
    mine.write(f"{tests}/test_app.py", WORKLOADS.replace("from app ", f"from {name} "))
    mine.write("pytest.ini", "[pytest]\npythonpath = . src\naddopts = -k nothing")
    mine.list(f'{PROJECT}tests = ["{tests}"]')
    mine.build()
    assert failed(mine, "--against-code", "old") == {"time test_work"}


def test_code_that_is_never_imported_is_no_comparison(gated):
    assert "import nothing from it" in refusal(gated.run("bench", "--against-code", "old"))


def test_a_shipped_app_gets_each_sides_table(gated):
    gated.ok("embed", "--to", "shipped")
    gated.write("benchmarks/test_app.py", WORKLOADS.replace('rules="mine"', 'package="shipped"'))
    gated.rules("mine.py", body="return min(cards) // 4")
    gated.build()
    assert "results test_score" in failed(gated, "--against", "old")


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("test_app.py", "import absent", "benchmarks/test_app.py"),
        ("test_app.py", "def test_a(benchmark): benchmark(int), benchmark(int)", "test_a"),
        ("test_app.py", "def test_a(benchmark): pass", "test_a"),
        ("bench_app.py", WORKLOADS, "the workloads"),
    ],
    ids=["broken", "twice", "never", "not found"],
)
def test_workloads_that_do_not_run_fail(mine, file, text, fault):
    mine.list(PROJECT)
    mine.write(f"benchmarks/{file}", text)
    mine.build()
    assert failed(mine, "--against", "artifacts") == {f"runs {fault}"}


def test_a_workload_that_would_read_one_table_on_both_sides_fails(gated):
    by_path = WORKLOADS.replace('rules="mine"', '"artifacts/poker-mine.dat"')
    gated.write("benchmarks/test_app.py", by_path)
    assert failed(gated, "--against", "old") == {"runs test_score"}


def test_each_kind_of_table_is_measured_with_no_set_up(team):
    team.values("v.py")
    team.list('[tables.sums]\nvalues = "v.py"\n[tables.omaha-low]\n[tables.bridge]')
    team.build()
    checks = json.loads(team.run("bench", "--json").stdout)["checks"]
    assert [check["name"] for check in checks if check["kind"] == "time"] == [
        *(
            f"{table} {work}"
            for table in ("sums", "omaha-low")
            for work in ("load", "single", "batch")
        ),
        "bridge load",
    ]
