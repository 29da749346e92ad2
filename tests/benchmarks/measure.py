"""Take the gate's three kinds of measurement: exact facts, times and instruction counts."""

import gc
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pokerdat
from pokerdat_gen.tables import BUILT_IN

from .host import reference_library
from .workloads import WORKLOADS

SUITE = Path(__file__).with_name("suite.py")


def exact_facts():
    facts = {}
    for name in (name for name, recipe in BUILT_IN.items() if recipe.embedded):
        table = pokerdat.open_table(name, source="embedded")
        facts[f"{name} digest"] = table.info.digest
        facts[f"{name} raw bytes"] = table.description.raw_bytes
        for key, counts in table.description.facts.items():
            if "states." in key:
                facts[f"{name} {key}"] = " ".join(map(str, counts))
    return facts


def times(names=None):
    """Run the suite, or those of its benchmarks. One that fails or is skipped is left out."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        tests = [f"{SUITE}::test_speed[{name}]" for name in names] if names else [SUITE]
        options = ["-q", "--tb=short", "--benchmark-quiet", f"--benchmark-json={report}"]
        run = subprocess.run(
            [sys.executable, "-m", "pytest", *options, *tests], capture_output=True, text=True
        )
        if run.returncode:
            print(run.stdout, run.stderr, file=sys.stderr)
        text = report.read_text() if report.exists() else ""
    return {
        result["param"]: {"seconds": result["stats"]["min"], **result["extra_info"]}
        for result in (json.loads(text)["benchmarks"] if text else [])
        if "signature" in result["extra_info"]
    }


def best_of(first, second):
    """Join two runs. Each side keeps its own minimum, so a retry cannot win by a slow reference."""
    joined = first | second
    for name in first.keys() & second.keys():
        minimums = {
            key: min(first[name][key], second[name][key]) for key in ("seconds", "reference")
        }
        joined[name] = first[name] | minimums
    return joined


def instructions():
    """Count each workload's instructions, in one process under callgrind."""
    if not shutil.which("valgrind"):
        sys.exit("Counting instructions needs valgrind. Install it, or pass --time-only.")
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "-q",
            "--tool=callgrind",
            "--instr-atstart=no",
            f"--callgrind-out-file={folder}/c",
        ]
        steady = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(
            ["valgrind", *options, sys.executable, "-m", __name__], env=os.environ | steady
        )
        dumps = [path.read_text(errors="replace") for path in sorted(Path(folder).glob("c.*"))]
    return {
        re.search(r"Client Request: (.+)", dump)[1]: int(re.search(r"\ntotals: (\d+)", dump)[1])
        for dump in dumps
    }


def _run_counted():
    library = reference_library("portable")
    gc.disable()
    for name, make in WORKLOADS.items():
        if counted := make(100_000).counted:
            counted()  # Leave out what happens only once.
            library.start_counting()
            counted()
            library.stop_counting(name.encode())


if __name__ == "__main__":
    _run_counted()
