"""The gate's judgement, on made-up measurements."""

import json

import pytest

import pokerdat

from . import gate, host, measure
from .judge import judge_speed
from .workloads import WORKLOADS, distinct_hands

BASELINE = {
    "facts": {"raw bytes": 100},
    "results": {"a": "same"},
    "time": {"avx2": {"here": {"a": 2.0}}, "portable": {"here": {"a": 8.0}}},
    "instructions": {"avx2": {"gcc": {"a": 1000}}, "portable": {"gcc": {"a": 4000}}},
}


def timed(seconds, reference=1.0, name="a", signature="same"):
    return {name: {"seconds": seconds, "reference": reference, "signature": signature}}


@pytest.fixture
def failures(monkeypatch, native):
    def run(*runs, counts=1000, size=100, kernel="avx2", best="avx2", cpu="here", tools="gcc"):
        runs = list(runs or [timed(2.0)])
        poker = pokerdat.load()
        poker.info = poker.info._replace(kernel=kernel)
        monkeypatch.setattr(pokerdat, "load", lambda: poker)
        monkeypatch.setattr(
            measure, "times", lambda names=None: runs.pop(0) if runs[1:] else runs[0]
        )
        monkeypatch.setattr(measure, "instructions", lambda: {"a": counts} if counts else {})
        monkeypatch.setattr(measure, "exact_facts", lambda: {"raw bytes": size})
        monkeypatch.setattr(host, "best_kernel", lambda: best)
        monkeypatch.setattr(host, "processor", lambda: cpu)
        monkeypatch.setattr(host, "toolchain", lambda: tools)
        return {f"{v.kind} {v.name}" for v in gate.check(BASELINE, False) if not v.passed}

    return run


def test_unchanged_code_passes_on_a_slower_machine_too(failures):
    assert failures() == failures(timed(20.0, 10.0)) == set()


def test_a_slowdown_fails_and_passing_noise_does_not(failures):
    assert failures(timed(3.0)) == {"time a"}
    assert failures(timed(3.0), timed(3.0), timed(2.1)) == set()
    assert failures(timed(3.0), timed(3.0, 2.0)) == {"time a"}


def test_on_another_processor_and_toolchain_half_as_much_work_again_still_fails(failures):
    assert failures(timed(3.0), counts=1200, cpu="other", tools="clang") == set()
    assert failures(timed(3.0), counts=1500, cpu="other", tools="clang") == {"instructions a"}
    assert failures(timed(4.5), cpu="other") == {"time a"}


def test_exact_checks(failures):
    assert failures(size=101) == {"exact raw bytes"}
    assert failures(timed(2.0, signature="other")) == {"results a"}


def test_a_missing_or_renamed_benchmark_fails(failures):
    assert failures({}) == {"time a", "results a"}
    assert failures(timed(2.0, name="b")) == {"time a", "time b", "results a", "results b"}
    assert failures(counts=None) == {"instructions a"}


def test_the_kernel_must_be_the_best_that_the_processor_allows(failures):
    assert failures(kernel="python") == failures(kernel="portable") == {"exact kernel"}
    assert failures(timed(8.0), counts=4000, kernel="portable", best="portable") == set()


def test_a_missing_baseline_fails(monkeypatch, tmp_path):
    monkeypatch.setattr(gate, "BASELINE", tmp_path / "absent.json")
    monkeypatch.setattr("sys.argv", ["gate"])
    with pytest.raises(SystemExit, match="missing"):
        gate.main()


def test_the_baseline_covers_every_workload_on_both_kernels():
    baseline = json.loads(gate.BASELINE.read_text())
    for kernel in ("avx2", "portable"):
        assert set().union(*baseline["time"][kernel].values()) == WORKLOADS.keys()


def test_a_benchmark_recorded_only_elsewhere_gets_the_wider_limit():
    recorded = {"here": {"a": 1.0}, "there": {"a": 5.0, "b": 1.0}}
    verdicts = judge_speed("time", {"a": 1.5, "b": 1.5}, recorded, "here")
    assert [(verdict.name, verdict.passed) for verdict in verdicts] == [("a", False), ("b", True)]


def test_benchmark_hands_do_not_repeat():
    assert len({frozenset(hand) for hand in distinct_hands(50_000, 5).tolist()}) == 50_000
