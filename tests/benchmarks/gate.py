"""Measure, and fail on a regression against baseline.json; or accept a new baseline."""

import argparse
import functools
import json
import os
import sys
from pathlib import Path

import pokerdat

from . import host, measure
from .judge import judge_exact, judge_speed, time_ratios
from .report import FOLDER, verdict_table
from .workloads import WORKLOADS

BASELINE = Path(__file__).with_name("baseline.json")
RETRIES = 3


def signatures(times):
    return {name: time["signature"] for name, time in times.items()}


def check(baseline, time_only):
    kernel = host.best_kernel()
    verdicts = judge_exact("exact", {"kernel": pokerdat.load().info.kernel}, {"kernel": kernel})
    verdicts += judge_exact("exact", measure.exact_facts(), baseline["facts"])
    if not verdicts[0].passed:
        return verdicts  # The baseline says nothing about a slower kernel.

    def judge_times(times):
        recorded = baseline["time"].get(kernel)
        return judge_speed("time", time_ratios(times), recorded, host.processor())

    # Noise lasts for seconds, so two passes some way apart find quiet that one may miss.
    times = measure.best_of(measure.times(), measure.times())
    for _ in range(RETRIES):
        slow = [v.name for v in judge_times(times) if v.measured and v.baseline and not v.passed]
        if slow:
            print("Measuring again:", *slow, file=sys.stderr)
            times = measure.best_of(times, measure.times(slow))
    verdicts += judge_exact("results", signatures(times), baseline["results"])
    verdicts += judge_times(times)
    if not time_only:
        recorded = baseline["instructions"].get(kernel)
        verdicts += judge_speed("instructions", measure.instructions(), recorded, host.toolchain())
    return verdicts


def accept(baseline):
    """Record this machine's figures for each C kernel that it can run."""
    for kernel in dict.fromkeys([host.best_kernel(), "portable"]):
        print(f"Measuring the {kernel} kernel", file=sys.stderr)
        os.environ["POKERDAT_KERNEL"] = kernel
        times = functools.reduce(measure.best_of, (measure.times() for _ in range(1 + RETRIES)))
        counts = measure.instructions()
        if times.keys() != WORKLOADS.keys() or not counts:
            sys.exit("Not every benchmark ran, so nothing was accepted.")
        for kind, place, figures in [
            ("time", host.processor(), time_ratios(times)),
            ("instructions", host.toolchain(), counts),
        ]:
            # Figures from elsewhere stay for as long as their benchmarks do.
            kept = {
                other: {name: old[name] for name in old.keys() & figures.keys()}
                for other, old in baseline.setdefault(kind, {}).get(kernel, {}).items()
            }
            baseline[kind][kernel] = kept | {place: figures}
    baseline |= {"facts": measure.exact_facts(), "results": signatures(times)}
    BASELINE.write_text(json.dumps(baseline, indent=2, sort_keys=True) + "\n")
    print(f"Wrote {BASELINE}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accept", action="store_true", help="record a new baseline")
    parser.add_argument("--time-only", action="store_true", help="do without valgrind")
    options = parser.parse_args()
    baseline = json.loads(BASELINE.read_text()) if BASELINE.exists() else {}
    if options.accept:
        accept(baseline)
        return
    if not {"facts", "results", "time", "instructions"} <= baseline.keys():
        sys.exit(f"FAIL: {BASELINE} is missing or incomplete. Restore it, or `make bench-accept`.")

    verdicts = check(baseline, options.time_only)
    failed = sum(not verdict.passed for verdict in verdicts)
    place = {"processor": host.processor(), "toolchain": host.toolchain()}
    text = "; ".join(place.values()) + "\n\n" + verdict_table(verdicts)
    text += f"\nbench: {len(verdicts) - failed} passed, {failed} failed\n"
    print(text, end="")
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "bench.md").write_text(text)
    checks = [verdict._asdict() for verdict in verdicts]
    (FOLDER / "bench.json").write_text(
        json.dumps(place | {"passed": not failed, "checks": checks}, indent=2)
    )
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    try:
        main()
    except (pokerdat.TableError, ValueError) as error:
        sys.exit(f"FAIL: {error}")
