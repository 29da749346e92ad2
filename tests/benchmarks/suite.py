"""Our workloads for `tablegen bench`. `make test` does not collect them."""

import os

import pytest

from .workloads import WORKLOADS

# Instructions are counted at a fiftieth of the speed, so on fewer hands.
HANDS = 100_000 if os.environ.get("TABLEGEN_COUNTING") else 1_000_000


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path):
    """Unlike the tests' own, it keeps POKERDAT_PATH, by which the gate gives a side its tables."""
    monkeypatch.setenv("POKERDAT_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("name", WORKLOADS)
def test_speed(benchmark, name):
    workload = WORKLOADS[name](HANDS)
    benchmark.reference, benchmark.counted = workload.reference, workload.counted
    benchmark.pedantic(workload.work, rounds=workload.rounds)
