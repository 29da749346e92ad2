"""The buckets and the large tables, each held to its target. A miss makes the run fail.

Name the parts to run, or none for all. The times need two quiet cores.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from helpers import command
from pokerdat import tablefile

from .report import FOLDER, markdown_table

STREETS = ("flop", "turn", "river")
BUCKETS = [f"buckets-{street}" for street in STREETS]
GIGABYTE = 10**9

POTENTIAL = """
[tables.buckets-turn]

[tables.potential]
buckets = { street = "flop", potential = "buckets-turn" }
"""
# A hash of the ranks of each round, which costs next to nothing.
EVERY_STREET = """
import numpy as np
from pokerdat_gen import HandValues
from pokerdat_odds.tablekit import CARDS

MIXED = np.random.default_rng(0).integers(256, size=(4, 13), dtype=np.uint8).repeat(4, axis=1)
HOLES = MIXED[3, CARDS].sum(axis=1, dtype=np.uint8)

def mixed(boards):
    return MIXED[[0, 0, 0, 1, 2], boards].sum(axis=1, dtype=np.uint8)[:, None] + HOLES

TABLE = HandValues(
    name="streets", rounds=(2, 3, 1, 1), board_values=mixed, dtype="uint8", shard_size=1 << 21
)
"""

missed = []


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of all its processes' resident sizes together."""
    busy_cores: float
    """Processor time over the time that passed. Unlike a speed-up, it ignores a core's speed."""


def held(name, figure, shown, least=0, most=float("inf")):
    if not least <= figure <= most:
        missed.append(f"{name}: {shown}")
    return shown


def megabytes(count):
    return f"{count / 1e6:,.1f} MB"


def children_seconds():
    used = os.times()
    return used.children_user + used.children_system


def tablegen(folder, *arguments):
    words, peak = [command("tablegen"), *map(str, arguments)], 0
    started, used_before = time.perf_counter(), children_seconds()
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as process:
        top = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        sys.exit(f"`tablegen {' '.join(words[1:])}` failed")
    seconds = time.perf_counter() - started
    return Run(seconds, peak, (children_seconds() - used_before) / seconds)


def build(scratch, built):
    """All three from nothing, in one command. They are left in `built`."""
    run = tablegen(scratch, "build", *BUCKETS, "--workers", 2, "--out", ".")
    seconds = held("time of the buckets", run.seconds, f"{run.seconds:.0f} s", most=600)
    memory = held("their memory", run.peak_bytes, megabytes(run.peak_bytes), most=4 * GIGABYTE)
    rows = [["all three", seconds, memory, "", ""]]
    built.mkdir(exist_ok=True)
    for name in BUCKETS:
        path = scratch / f"{name}.dat"
        raw_bytes = tablefile.scan(path).description.raw_bytes
        rows.append([f"`{name}`", "", "", megabytes(path.stat().st_size), megabytes(raw_bytes)])
        shutil.copy(path, built)
    return markdown_table(["Table", "Time", "Memory", "File", "Unpacked"], rows)


def quality(scratch, built):
    from .bucket_quality import measure

    rows = []
    for name in BUCKETS:
        ours, k_means, percentiles = measure(_built(built, name))
        ratio = held(f"{name} over k-means", ours / k_means, f"{ours / k_means:.3f}", most=1.03)
        row = [f"`{name}`", f"{ours:.5f}", f"{k_means:.5f}", ratio, "", ""]
        if percentiles:
            share, most = ours / percentiles, 0.4 if name == "buckets-turn" else 1
            row[4] = f"{percentiles:.5f}"
            row[5] = held(f"{name} over percentiles", share, f"{share:.3f}", most=most)
        rows.append(row)
    return markdown_table(["Table", "Ours", "k-means", "Ratio", "Percentiles", "Ratio"], rows)


def potential(scratch, built):
    from .bucket_quality import measure_potential

    turn, plain = _built(built, "buckets-turn"), _built(built, "buckets-flop")
    (scratch / "tablegen.toml").write_text(POTENTIAL)
    tablegen(scratch, "build", "buckets-turn", "--workers", 2)
    run = tablegen(scratch, "build", "potential", "--workers", 2)
    table = tablefile.read(scratch / "artifacts/poker-potential.dat")
    in_order, exact, within, within_plain = measure_potential(table, turn, plain)
    share = within / within_plain
    rows = [
        ["Time and memory", f"{run.seconds:.0f} s, {megabytes(run.peak_bytes)}"],
        ["To the centre, moved in order", f"{in_order:.5f}"],
        ["To the centre, exact", f"{exact:.5f}"],
        ["Between two hands of a bucket, exact", f"{within:.5f}"],
        ["The same in `buckets-flop`", f"{within_plain:.5f}"],
        ["Ratio", held("potential over plain", share, f"{share:.3f}", most=1)],
    ]
    return markdown_table(["A potential-aware flop", ""], rows)


def workers(scratch, built):
    rows = []
    for name in (f"strength-{street}" for street in STREETS):
        turns = [
            [tablegen(scratch, "build", name, "--workers", count) for count in (1, 2)]
            for _ in range(3)
        ]
        one, two = (min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True))
        gain, path = one.seconds / two.seconds, scratch / f"artifacts/{name}.dat"
        rows.append(
            [
                f"`{name}`",
                f"{one.seconds:.1f} s",
                f"{two.seconds:.1f} s",
                held(f"two workers on {name}", gain, f"{gain:.2f}x", least=1.7),
                f"{two.busy_cores:.2f}",
                megabytes(two.peak_bytes),
                megabytes(path.stat().st_size),
                megabytes(tablefile.scan(path).description.raw_bytes),
            ]
        )
    heading = ["Table", "One worker", "Two", "Speed-up", "Busy cores", "Memory", "File", "Unpacked"]
    return markdown_table(heading, rows)


def memory(scratch, built):
    """A byte for each of the 2,428,287,420 classes of (2, 3, 1, 1). It takes 6 GB of disk."""
    (scratch / "streets.py").write_text(EVERY_STREET)
    steps = {
        "Build, pack and lock": ["build", "--workers", 2, "--update-lock"],
        "Verify": ["verify", "artifacts"],
    }
    rows = []
    for step, arguments in steps.items():
        run = tablegen(scratch, *arguments, "--values", "streets.py")
        peak = held(f"memory: {step}", run.peak_bytes, megabytes(run.peak_bytes), most=GIGABYTE)
        size = megabytes((scratch / "artifacts/poker-streets.dat").stat().st_size)
        rows.append([step, f"{run.seconds:.0f} s", peak, size])
    return markdown_table(["One byte, (2, 3, 1, 1)", "Time", "Memory", "File"], rows)


def _built(folder, name):
    path = folder / f"{name}.dat"
    if not path.exists():
        sys.exit(f"{path} is missing. Run the part `build` first, or give --built.")
    return tablefile.read(path)


PARTS = {part.__name__: part for part in (build, quality, potential, workers, memory)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--built", type=Path, default=FOLDER, help="the folder of the buckets")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no part is named {', '.join(unknown)}")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            print(PARTS[name](Path(scratch), options.built), flush=True)
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
