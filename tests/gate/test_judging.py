"""The gate's judgement, on made-up measurements."""

import json
import math
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks.workloads import WORKLOADS, distinct_hands
from helpers import ROOT
from pokerdat import TableError
from pokerdat_gen import Project
from pokerdat_gen.bench import against, baseline, host, reports
from pokerdat_gen.bench.counting import CannotCount
from pokerdat_gen.bench.limits import Limits
from pokerdat_gen.bench.sessions import Result
from pokerdat_gen.bench.subjects import Subject
from pokerdat_gen.bench.timing import Pass
from pokerdat_gen.bench.verdicts import Findings, did_not_run, may_grow

SUBJECT = Subject(Path(), (), {"t": Path()}, Path())
BASELINE = {
    "facts": {"t raw bytes": 100, "t packed bytes": 100},
    "results": {"a": "same"},
    "time": {"avx2": {"here": {"a": 2.0}}, "portable": {"here": {"a": 8.0}}},
    "instructions": {"avx2": {"gcc": {"a": 1000}}, "portable": {"gcc": {"a": 4000}}},
}


def timed(seconds, reference=1.0, name="a", signature="same", fault=None):
    return {name: Result([seconds], reference, signature, fault)}


@pytest.fixture
def failures(monkeypatch, tmp_path):
    path = tmp_path / "baseline.json"
    path.write_text(json.dumps(BASELINE))

    def run(
        *runs, counts=1000, raw=100, packed=100, kernel="avx2", limits=None, times=True, **machine
    ):
        runs = list(runs or [timed(2.0)])

        def count(*_):
            if counts == "absent":
                raise CannotCount("valgrind is absent")
            return {"a": counts} if counts else {}

        machine = {"best_kernel": "avx2", "processor": "here", "toolchain": "gcc"} | machine
        for name, value in machine.items():
            monkeypatch.setattr(host, name, lambda value=value: value)
        monkeypatch.setattr(
            baseline, "run_pass", lambda *_: [Pass(runs.pop(0) if runs[1:] else runs[0], kernel)]
        )
        monkeypatch.setattr(baseline, "count_instructions", count)
        monkeypatch.setattr(
            baseline, "facts_of", lambda _: {"raw bytes": raw, "packed bytes": packed}
        )
        run.findings = baseline.check(SUBJECT, path, limits or Limits(), times=times)
        refused = {"refused"} if run.findings.refusal else set()
        return refused | {f"{one.kind} {one.name}" for one in run.findings.failures}

    run.path = path
    return run


def test_unchanged_code_passes_on_a_slower_machine_too(failures):
    assert failures() == failures(timed(20.0, 10.0)) == set()


def test_a_slowdown_fails_and_passing_noise_does_not(failures):
    assert failures(timed(3.0)) == {"time a"}
    assert failures(timed(3.0), timed(3.0), timed(2.1)) == set()
    assert failures(timed(3.0), timed(3.0, 2.0)) == {"time a"}


def test_on_another_processor_and_toolchain_half_as_much_work_again_still_fails(failures):
    elsewhere = {"processor": "other", "toolchain": "clang"}
    assert failures(timed(3.0), counts=1200, **elsewhere) == set()
    assert failures(timed(3.0), counts=1500, **elsewhere) == {"instructions a"}
    assert failures(timed(4.5), processor="other") == {"time a"}


def test_exact_checks_and_sizes(failures):
    assert failures(raw=101) == {"exact t raw bytes"}
    assert (failures(packed=104), failures(packed=106)) == (set(), {"size t packed bytes"})
    assert failures(timed(2.0, signature="other")) == {"results a"}


def test_a_signature_stored_without_its_second_hash_is_compared_by_the_first(failures):
    assert failures(timed(2.0, signature="same+1")) == set()
    assert failures(timed(2.0, signature="other+1")) == {"results a"}
    failures.path.write_text(json.dumps(BASELINE | {"results": {"a": "same+2"}}))
    assert failures(timed(2.0, signature="same+1")) == {"results a"}


def test_a_missing_renamed_or_skipped_benchmark_fails(failures):
    assert failures({}) == {"time a", "results a"}
    assert failures(timed(2.0, name="b")) == {"time a", "time b", "results a", "results b"}
    assert failures(timed(2.0, fault="it was skipped")) == {"runs a"}
    assert failures(counts=None) == {"instructions a"}


def test_without_valgrind_it_says_so_and_goes_on(failures):
    assert failures(timed(3.0), counts="absent") == {"time a"}
    assert "valgrind is absent" in failures.findings.notes[0]


def test_with_neither_a_count_nor_a_time_from_this_processor_it_refuses(failures):
    assert failures(timed(3.9), counts="absent", processor="other") == {"refused"}
    assert "`--against`" in failures.findings.refusal
    assert failures(counts="absent", times=False) == {"refused"}
    failures.path.write_text(json.dumps(BASELINE | {"instructions": {}}))
    assert (failures(), failures(processor="other")) == (set(), {"refused"})


def test_one_benchmark_that_is_not_counted_is_enough_to_refuse(failures):
    recorded = {"results": {"a": "same", "b": "same"}, "time": {"avx2": {"here": {"a": 2, "b": 2}}}}
    failures.path.write_text(json.dumps(BASELINE | recorded))
    both = timed(2.0) | timed(3.9, name="b")
    assert failures(both, processor="other") == {"refused"}
    assert failures(both, times=False) == set()
    assert list(failures.findings.not_compared) == ["b"]


def test_a_baseline_of_counts_alone_judges_no_time(failures):
    failures.path.write_text(json.dumps(BASELINE | {"time": {}}))
    assert failures(timed(20.0), processor="other") == set()
    assert failures(counts=1200) == {"instructions a"}
    assert failures(counts="absent") == {"refused"}


def test_a_result_that_cannot_be_compared_fails_unless_the_test_says_so(failures):
    assert failures(timed(2.0), timed(2.0, signature="other")) == {"results a"}
    assert failures({"a": Result([2.0], 1.0, None, None, why_unsigned="is odd")}) == {"results a"}
    assert failures(timed(2.0, signature=None)) == set()
    failures.path.write_text(json.dumps(BASELINE | {"results": {"a": "varies"}}))
    assert (failures(), failures(timed(2.0, signature=None))) == ({"results a"}, set())


def test_figures_of_another_hand_size_are_neither_judged_nor_kept(failures):
    figures = {"t load": 2.0, "t batch": 2.0}
    recorded = {"results": {"t load": "three", "t batch": "same"}, "instructions": {}}
    recorded["time"] = {"avx2": {"here": figures, "there": figures}}
    failures.path.write_text(json.dumps(BASELINE | recorded))
    four_cards = timed(2.0, name="t load", signature="four") | timed(4.0, name="t batch")
    assert failures(four_cards) == {"results t load"}
    baseline.accept(SUBJECT, failures.path)
    assert json.loads(failures.path.read_text())["time"]["avx2"] == {
        "here": {"t load": 2.0, "t batch": 4.0},
        "there": {"t load": 2.0},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[bench.once.mine]\n"*" = { size = 9 }', '"mine@2"'),
        ('[bench.once."mine@2"]\n"*" = { time = 9 }', "size, against"),
        ('[bench.once."mine@2"]\nsize = 9', "a table of keys"),
    ],
)
def test_a_growth_that_could_never_apply_is_refused(tmp_path, text, cause):
    (tmp_path / "tablegen.toml").write_text(f"[tables.badugi]\n{text}")
    with pytest.raises(TableError, match=cause):
        Project(tmp_path)


def test_the_kernel_must_be_the_best_that_the_processor_allows(failures):
    assert failures(kernel="python") == failures(kernel="portable") == {"exact kernel"}
    assert failures(timed(8.0), counts=4000, kernel="portable", best_kernel="portable") == set()
    assert failures(kernel="sse4") == {"exact kernel"}


@pytest.mark.parametrize("kernel", ["sse4", "neon"])
def test_a_baseline_without_this_kernel_holds_it_to_a_slower_one(failures, kernel):
    machine = {"kernel": kernel, "best_kernel": kernel}
    assert failures(timed(8.0), **machine) == set()
    assert failures(timed(16.0), counts=5000, **machine) == {"time a", "instructions a"}


def test_limits_can_be_set_in_general_and_by_name(failures):
    assert failures(timed(2.4), limits=Limits({"time": 10})) == {"time a"}
    assert failures(timed(2.4), limits=Limits({"time": 10}, {"a*": {"time": 25}})) == set()
    assert Limits({}, {"x[*]": {"time": 200}}).of("time-elsewhere", "x[7]") == 2


@pytest.mark.parametrize(
    "text", ["<<<<<<< HEAD", "{}", "[]", json.dumps(BASELINE).replace("2.0", "NaN")]
)
def test_a_missing_or_broken_baseline_fails(failures, text):
    failures.path.write_text(text)
    with pytest.raises(TableError, match="not a valid baseline"):
        failures()
    failures.path.unlink()
    assert failures() == {f"runs the baseline {failures.path}"}


def test_a_benchmark_recorded_only_elsewhere_gets_the_wider_limit():
    recorded = {"here": {"a": 1.0}, "there": {"a": 5.0, "b": 1.0}}
    verdicts = baseline.judge_speeds("time", {"a": 1.5, "b": 1.5}, recorded, "here", Limits())
    assert [(verdict.name, verdict.passed) for verdict in verdicts] == [("a", False), ("b", True)]


@pytest.mark.parametrize(
    ("slowdown", "least", "most"), [(1.0, 0, 0), (1.15, 200, 200), (0.8, 0, 0)]
)
def test_turns_tell_a_slowdown_from_the_luck_of_a_process(monkeypatch, slowdown, least, most):
    """Each process is off by about 2%, and a fifth of the rounds are disturbed."""
    generator = random.Random(0)

    def side(factor):
        luck = math.exp(generator.gauss(0, 0.02))
        times = [factor * luck * generator.choice([1, 1, 1, 1, 3]) for _ in range(30)]
        return Pass({"a": Result(times, None, "same", None)}, "avx2")

    monkeypatch.setattr(against, "run_pass", lambda *_: [side(1), side(slowdown)])
    nothing = Subject(Path(), (), {}, Path())
    runs = [against.compare(nothing, nothing, "old", Limits()) for _ in range(200)]
    assert least <= sum(bool(findings.failures) for findings in runs) <= most


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    generator = random.Random(0)
    for passes in (2, 4, 9):
        samples = (
            [1.1 * math.exp(generator.gauss(0, 0.03)) for _ in range(passes)] for _ in range(2000)
        )
        held = sum(one.low < 0.1 < one.high for one in map(against.Estimate.of, samples))
        assert held / 2000 == pytest.approx(0.95, abs=0.015)


def test_every_report_names_what_got_worse_and_survives_odd_names():
    name = "test[a|b <i>\x1b\0\udc80\ufffe]"
    slow = may_grow("time", name, 1.5, 1.0, 0.3)._replace(certainty="the best of 5 passes")
    findings = Findings(
        "old", [slow, may_grow("size", "t", 1, 1, 0), did_not_run("b", "it failed")]
    )
    words = "time +50.0%, over the limit of +30%; the best of 5 passes"
    for report in (reports.as_text, reports.as_markdown, reports.as_json, reports.as_junit):
        assert words in report(findings)
        assert b"\x1b" not in report(findings).encode()
    assert "a\\|b \\<i\\>" in reports.as_markdown(findings)
    suite = ElementTree.fromstring(reports.as_junit(findings))
    assert (len(suite.findall(".//testcase")), len(suite.findall(".//failure"))) == (3, 2)


def test_our_baseline_covers_every_workload_on_both_kernels():
    recorded = json.loads((ROOT / "tests/benchmarks/baseline.json").read_text())
    assert {f"test_speed[{name}]" for name in WORKLOADS} <= recorded["results"].keys()
    assert "varies" not in recorded["results"].values()
    for kernel in ("avx2", "portable"):
        counted = set().union(*recorded["instructions"][kernel].values())
        assert counted | {"test_speed[start-up]"} == recorded["results"].keys()


def test_benchmark_hands_do_not_repeat():
    assert len({frozenset(hand) for hand in distinct_hands(50_000, 5).tolist()}) == 50_000
