"""Builds of the buckets and the large tables. The times need two quiet cores."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil

from helpers import ROOT, command
from pokerdat import tablefile
from pokerdat_odds import equity, preflop_matrix

from .timing import duration, markdown_table, race, ratio

STREETS = ("flop", "turn", "river")
BUCKETS = [f"buckets-{street}" for street in STREETS]

POTENTIAL = """
[tables.buckets-flop]

[tables.buckets-turn]

[tables.potential]
buckets = { street = "flop", potential = "buckets-turn" }
"""
# A hash of the ranks of each round, which costs next to nothing.
EVERY_STREET = """
import numpy as np
from pokerdat_gen import HandValues
from pokerdat_gen.tables.boards import CARDS

MIXED = np.random.default_rng(0).integers(256, size=(4, 13), dtype=np.uint8).repeat(4, axis=1)
HOLES = MIXED[3, CARDS].sum(axis=1, dtype=np.uint8)

def mixed(boards):
    return MIXED[[0, 0, 0, 1, 2], boards].sum(axis=1, dtype=np.uint8)[:, None] + HOLES

TABLE = HandValues(
    name="streets", rounds=(2, 3, 1, 1), board_values=mixed, dtype="uint8", shard_size=1 << 21
)
"""


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of all its processes' resident sizes together."""
    busy_cores: float
    """Processor time over the time that passed. Unlike a speed-up, it ignores a core's speed."""


def in_a_scratch_folder(measure):
    @functools.wraps(measure)
    def measure_there():
        with tempfile.TemporaryDirectory() as scratch:
            return measure(Path(scratch))

    return measure_there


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


@in_a_scratch_folder
def buckets(scratch):
    """All three from nothing, in one command."""
    from .bucket_quality import measure

    run = tablegen(scratch, "build", *BUCKETS, "--workers", 2, "--out", ".")
    rows = []
    for name in BUCKETS:
        path = scratch / f"{name}.dat"
        table = tablefile.read(path)
        ours, *rivals = measure(table)
        row = [f"`{name}`", megabytes(path.stat().st_size), megabytes(table.description.raw_bytes)]
        row.append(f"{ours:.5f}")
        for rival in rivals:
            row += [f"{rival:.5f}", f"{ours / rival:.3f}"] if rival else ["", ""]
        rows.append(row)
    heading = ["Table", "File", "Unpacked", "Distance", "k-means", "Ratio", "Percentiles", "Ratio"]
    cost = f"Built in {run.seconds:.0f} s and {megabytes(run.peak_bytes)}."
    return f"{cost}\n\n{markdown_table(heading, rows)}"


@in_a_scratch_folder
def potential(scratch):
    from .bucket_quality import measure_potential

    (scratch / "tablegen.toml").write_text(POTENTIAL)
    tablegen(scratch, "build", "buckets-turn", "buckets-flop", "--workers", 2)
    run = tablegen(scratch, "build", "potential", "--workers", 2)
    turn, plain = (tablefile.read(scratch / f"artifacts/buckets-{s}.dat") for s in ("turn", "flop"))
    table = tablefile.read(scratch / "artifacts/poker-potential.dat")
    in_order, exact, within, within_plain = measure_potential(table, turn, plain)
    rows = [
        ["Time and memory", f"{run.seconds:.0f} s, {megabytes(run.peak_bytes)}"],
        ["To the centre, moved in order", f"{in_order:.5f}"],
        ["To the centre, exact", f"{exact:.5f}"],
        ["Between two hands of a bucket, exact", f"{within:.5f}"],
        ["The same in `buckets-flop`", f"{within_plain:.5f}"],
    ]
    return markdown_table(["A potential-aware flop", ""], rows)


@in_a_scratch_folder
def workers(scratch):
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
                ratio(gain),
                f"{two.busy_cores:.2f}",
                megabytes(two.peak_bytes),
                megabytes(path.stat().st_size),
                megabytes(tablefile.scan(path).description.raw_bytes),
            ]
        )
    heading = ["Table", "One worker", "Two", "Speed-up", "Busy cores", "Memory", "File", "Unpacked"]
    return markdown_table(heading, rows)


@in_a_scratch_folder
def three_way(scratch):
    run = tablegen(scratch, "build", "preflop-three", "--workers", 2, "--out", ".")
    size = megabytes((scratch / "preflop-three.dat").stat().st_size)
    rows = [["Build", f"{run.seconds:.0f} s, {megabytes(run.peak_bytes)}, a file of {size}"]]
    with mock.patch.dict(os.environ, POKERDAT_PATH=str(scratch)):
        narrow, widest = (
            functools.partial(equity, [hands] * 3, exact=True) for hands in ("20%", "random")
        )
        started = time.perf_counter()
        narrow()
        rows.append(["The first call, which loads it", duration(time.perf_counter() - started)])
        times = race(5, narrow, widest, functools.partial(preflop_matrix, players=3), repeats=1)
    works = ["Three ranges of 20%", "Three random hands", "`preflop_matrix`"]
    rows += [[work, duration(seconds)] for work, seconds in zip(works, times, strict=True)]
    return markdown_table(["`preflop-three`", ""], rows)


@in_a_scratch_folder
def video_poker(scratch):
    folder = shutil.copytree(ROOT / "docs/examples", scratch / "examples")
    run = tablegen(folder, "build", "jacks-or-better", "--workers", 2)
    return markdown_table(["Table", "Build"], [["`jacks-or-better`", f"{run.seconds:.1f} s"]])


@in_a_scratch_folder
def memory(scratch):
    """A byte for each of the 2,428,287,420 classes of (2, 3, 1, 1). It takes 6 GB of disk."""
    (scratch / "streets.py").write_text(EVERY_STREET)
    steps = {
        "Build, pack and lock": ["build", "--workers", 2, "--update-lock"],
        "Verify": ["verify", "artifacts"],
    }
    rows = []
    for step, arguments in steps.items():
        run = tablegen(scratch, *arguments, "--values", "streets.py")
        peak = megabytes(run.peak_bytes)
        size = megabytes((scratch / "artifacts/poker-streets.dat").stat().st_size)
        rows.append([step, f"{run.seconds:.0f} s", peak, size])
    return markdown_table(["One byte, (2, 3, 1, 1)", "Time", "Memory", "File"], rows)
