"""Make each kind of install in a new environment, and run the main job there."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conformance.cases import write_cases
from helpers import ROOT, copy_of_the_source

JOB = Path(__file__).with_name("job.py")
RUNTIME_JOB = Path(__file__).with_name("runtime_job.py")
MAX_WHEEL_BYTES = 4_500_000


def call(*command, folder, **settings):
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    env |= {"POKERDAT_REQUIRE_EXTENSION": "1", "POKERDAT_CACHE": str(folder / "cache"), **settings}
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"FAIL: {' '.join(map(str, command))}\n{result.stdout}{result.stderr}")
    return result.stdout


def snapshot(folder):
    """A repository of the source as it stands."""
    copy_of_the_source(folder)
    author = ["-c", "user.name=dist-check", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        call("git", *step, folder=folder)
    return folder


def install_and_use(name, python, target, has_c=True):
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        call(python, "-m", "venv", "env", folder=folder)
        compiler = {} if has_c else {"CC": "absent-cc", "POKERDAT_REQUIRE_EXTENSION": ""}
        call("env/bin/pip", "install", target, folder=folder, **compiler)
        shutil.copy(JOB, folder)
        said = call("env/bin/python", JOB.name, "c" if has_c else "python", folder=folder)
    print(f"ok  {name}: {said.strip()}, {time.monotonic() - started:.0f} s", flush=True)


def install_and_use_the_runtime(name, target, cases):
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        call(sys.executable, "-m", "venv", "env", folder=folder)
        call("env/bin/pip", "install", target, folder=folder)
        for script in (RUNTIME_JOB, ROOT / "tests/conformance/checking.py"):
            shutil.copy(script, folder)
        said = call("env/bin/python", RUNTIME_JOB.name, cases, folder=folder)
    print(f"ok  {name}: {said.strip()}, {time.monotonic() - started:.0f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("newest_python")
    if not (newest := shutil.which(parser.parse_args().newest_python)):
        sys.exit("FAIL: there is no newest Python. Run `make tools`, or give NEWEST_PYTHON=PATH.")
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as pool:
        source, dist, python = (
            snapshot(Path(temporary, "source")),
            Path(temporary, "dist"),
            sys.executable,
        )

        cases = Path(temporary, "cases")
        write_cases(cases)
        runtime_url = f"git+{source.as_uri()}#subdirectory=runtime"

        def from_the_sdist():
            # `build` makes the sdist first, and then the wheel from it.
            call(python, "-m", "build", "--outdir", dist, folder=source)
            (wheel,) = dist.glob("*-cp311-abi3-*.whl")
            if wheel.stat().st_size > MAX_WHEEL_BYTES:
                sys.exit(f"FAIL: the wheel has {wheel.stat().st_size:,} bytes")
            install_and_use(f"wheel from the sdist, {wheel.stat().st_size:,} bytes", python, wheel)
            install_and_use("the same wheel, newest Python", os.path.abspath(newest), wheel)

        for job in [
            pool.submit(from_the_sdist),
            pool.submit(install_and_use, "pip install .", python, source),
            pool.submit(install_and_use, "git+file://", python, f"git+{source.as_uri()}"),
            pool.submit(install_and_use, "no C compiler", python, source, has_c=False),
            pool.submit(install_and_use_the_runtime, "./runtime", source / "runtime", cases),
            pool.submit(install_and_use_the_runtime, "the runtime by git", runtime_url, cases),
        ]:
            job.result()


if __name__ == "__main__":
    main()
