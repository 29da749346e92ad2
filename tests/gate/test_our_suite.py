import subprocess
import sys

from helpers import ROOT


def test_our_benchmarks_load_without_the_generators_private_names():
    """Otherwise `make bench AGAINST=` stops as soon as one of them moves."""
    program = "import sys, conftest, benchmarks.suite; print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", program], cwd=ROOT / "tests", text=True
    ).split()
    assert "benchmarks.workloads" in modules
    assert [name for name in modules if name.startswith(("pokerdat_gen", "helpers"))] == []
