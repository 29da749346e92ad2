"""Build and install with the lowest version of each requirement, and run the main jobs there."""

import re
import shutil
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from helpers import ROOT

from .check import JOB, call, snapshot

# For each extra, the tests that use it. Those of S3 include the race that an old library loses.
TESTS = {
    "bench": "test_a_baseline_is_recorded",
    "dask": "test_dask",
    "oci": "(oci and (comes_back or yanked or signing_later)) or registry or netrc",
    "plot": "test_plots",
    "s3": "(s3 and (comes_back or racing or retry_after)) or bucket or conditional",
    "sign": "test_signatures and not (http or s3 or oci)",
    "tricks": "test_tricks",
}


def lowest(requirements):
    """Each requirement must state its lowest version, or nothing could be tested."""
    pins = []
    for requirement in requirements:
        found = re.fullmatch(r"([\w-]+)>=([\d.]+)", requirement)
        if not found:
            sys.exit(f"FAIL: {requirement!r} in pyproject.toml has no single lower bound")
        pins.append(f"{found[1]}=={found[2]}")
    return pins


def main():
    started = time.monotonic()
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project = settings["project"]
    optional = project["optional-dependencies"]
    if untested := set(optional) - {*TESTS, "dev", "peers"}:
        sys.exit(f"FAIL: no test is chosen for the extras {', '.join(untested)}")
    base = lowest(settings["build-system"]["requires"] + project["dependencies"])
    extras = lowest(requirement for extra in TESTS for requirement in optional[extra])

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        source = snapshot(folder / "source")
        python = str(folder / "env/bin/python")
        install = [python, "-m", "pip", "install", "--no-compile"]
        call(sys.executable, "-m", "venv", "env", folder=folder)
        call(*install, *base, folder=folder)
        call(*install, "--no-build-isolation", "--no-deps", source, folder=folder)
        shutil.copy(JOB, folder)
        call(python, JOB.name, "c", folder=folder)
        print(f"ok  the three commands, with {', '.join(base)}", flush=True)

        call(*install, *base, *extras, "pytest-xdist", folder=folder)
        # Old libraries warn of each other, which is no fault of ours.
        options = ["-q", "-n", "2", "-p", "no:benchmark", "-o", "filterwarnings=default"]
        chosen = " or ".join(f"({expression})" for expression in TESTS.values())
        said = call(python, "-m", "pytest", *options, "-k", chosen, folder=source)
    print(f"ok  {said.splitlines()[-1]}, with {', '.join(extras)}")
    print(f"{time.monotonic() - started:.0f} s in all")


if __name__ == "__main__":
    main()
