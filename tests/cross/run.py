"""Build and run on other platforms, and compile with other compilers."""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from helpers import ROOT

from . import aarch64, comparing, compilers, free_threaded, windows
from .installs import Install
from .steps import FOLDER, Failure, Log

PLATFORMS = {"aarch64": aarch64, "windows": windows, "free-threaded": free_threaded}
TARGETS = [*PLATFORMS, "compilers"]
TESTS = ["tests/runtime", "tests/test_platforms.py", "tests/test_wheels.py"]


def install(name, log, at_the_end):
    folder = FOLDER / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with log.step("build and install"):
        return PLATFORMS[name].install(folder, at_the_end)
    return None


def run_tests(installed, log):
    with log.step("tests") as remarks:
        options = ["-q", "-m", "not slow", "-p", "no:cacheprovider", "--tb=short"]
        # Their own folder, since pytest removes old ones that another run may still be using.
        said = installed.run("-m", "pytest", *options, "--basetemp=../scratch", *TESTS).splitlines()
        remarks += [line for line in said if line.startswith("SKIPPED")] + said[-1:]


def run_main_jobs(installed, log):
    with log.step("main jobs") as remarks:
        remarks.append(installed.run("tests/installs/job.py", "c").strip())


def report_of(installed):
    with tempfile.TemporaryDirectory() as cache_folder:
        return json.loads(installed.run("tests/cross/answers.py", POKERDAT_CACHE=cache_folder))


@cache
def own_report():
    return report_of(Install([sys.executable], ROOT))


def compare_answers(installed, log):
    with log.step("answers") as remarks:
        theirs = report_of(installed)
        if faults := list(comparing.faults(log.name, theirs, own_report())):
            raise Failure("\n     ".join(faults))
        kernels = ", ".join(theirs["facts"]["kernels"])
        remarks.append(f"{len(theirs['answers'])} equal this machine's; kernels: {kernels}")


def compile_strictly(name, log):
    with log.step(name), tempfile.TemporaryDirectory() as folder:
        compilers.compile_each(compilers.COMPILERS[name], compilers.all_sources(), Path(folder))


def once_installed(installing, check, log):
    """A failed install has been recorded already."""
    if installed := installing.result():
        check(installed, log)


def run(targets):
    """Two steps at a time, the longest first. Return those that failed."""
    logs = {name: Log(name) for name in TARGETS if name in targets}
    with ExitStack() as at_the_end:
        pool = ThreadPoolExecutor(2)
        try:
            installs = {
                name: pool.submit(install, name, log, at_the_end)
                for name, log in logs.items()
                if name in PLATFORMS
            }
            steps = [
                pool.submit(once_installed, installing, check, logs[name])
                for name, installing in installs.items()
                for check in (run_tests, run_main_jobs, compare_answers)
            ]
            for name in compilers.COMPILERS if "compilers" in logs else ():
                steps.append(pool.submit(compile_strictly, name, logs["compilers"]))
            for step in steps:
                step.result()
        finally:
            pool.shutdown(cancel_futures=True)
    return [failure for log in logs.values() for failure in log.failures]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default all")
    targets = parser.parse_args().targets or TARGETS
    if unknown := set(targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}: choose from {', '.join(TARGETS)}")
    os.chdir(ROOT)
    started = time.monotonic()
    failures = run(targets)
    print(f"{time.monotonic() - started:.0f} s in all")
    if failures:
        sys.exit("Failed:\n  " + "\n  ".join(failures))


if __name__ == "__main__":
    main()
