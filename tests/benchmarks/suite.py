"""The pytest-benchmark suite. `make bench` runs and judges it; `make test` does not collect it."""

import hashlib
import pickle
import timeit

import numpy as np
import pytest

from .workloads import WORKLOADS


@pytest.mark.parametrize("name", WORKLOADS)
def test_speed(benchmark, name):
    workload = WORKLOADS[name](1_000_000)
    reference_times = []

    def time_reference():
        reference_times.append(timeit.timeit(workload.reference, number=1))

    # The two take turns, so that they meet the same noise.
    result = benchmark.pedantic(workload.work, setup=time_reference, rounds=workload.rounds)
    assert len(reference_times) >= workload.rounds, "the benchmark was disabled"
    data = result.tobytes() if isinstance(result, np.ndarray) else pickle.dumps(result, 4)
    benchmark.extra_info["reference"] = min(reference_times)
    benchmark.extra_info["signature"] = hashlib.sha256(data).hexdigest()[:16]
