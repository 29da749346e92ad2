"""Fuzz libpokerdat's loader under the sanitizers, with leak detection on.

It must also accept just the files that the Python runtime does.
"""

import collections
import os
import struct
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from conformance.cases import arrays, by_subset, hand_values, with_points
from helpers import ROOT, changed
from pokerdat import Machine, TableError, open_table, tablefile
from pokerdat_gen.bench.host import COMPILER
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_odds import tablekit

from .drive import seed_tables
from .mutate import mutated_file

OK, TABLE_ERROR, MEMORY_ERROR = 0, -2, -4
MOST_ALLOCATIONS = 120


def build(folder, sanitizers):
    settings = [f"BUILD={folder}", f"CFLAGS={' '.join(sanitizers)}"]
    subprocess.run(["make", "-s", "-C", ROOT / "runtime/c", "static", *settings], check=True)
    inputs = [Path(__file__).with_name("loader.c"), folder / "lib/libpokerdat.a", "-lzstd", "-lm"]
    flags = [*sanitizers, f"-I{folder}/include", "-Wl,--wrap=malloc,--wrap=calloc"]
    subprocess.run([*COMPILER, *flags, *inputs, "-o", folder / "loader"], check=True)
    return folder / "loader"


def python_verdict(data):
    try:
        table = open_table(data=data)
        kind = table.description.kind
        if kind == "machine":
            Machine(table)
        elif kind == "arrays":
            list(map(table.view, table.description.sections))
        elif kind == "hand-values":
            tablekit.read_index(table)
            table.view("values")
        else:
            scorer = tablefile.omaha(table) if kind == "omaha" else tablefile.evaluator(table)
            assert scorer._category_by_score
            assert scorer._descriptions
            if "points" in table.description.sections:
                scorer.points(0)
            if "classic-ranks" in table.description.sections:
                assert scorer._classic_ranks is not None
            if "playing-ranks" in table.description.sections:
                assert scorer._ranks_by_score is not None
    except TableError as error:
        return TABLE_ERROR, str(error)
    return OK, ""


def verdict(loader, data, seed=0, failing_allocation=0):
    loader.stdin.write(struct.pack("=3I", len(data), seed % 2**32, failing_allocation) + data)
    loader.stdin.flush()
    code, _, message = loader.stdout.readline().decode().partition(" ")
    if not code:
        sys.exit(f"The library's loader crashed. Repeat the fault with: make fuzz SEED={seed}")
    return int(code), message.strip()


def run_out_of_memory(loader, content):
    """At each allocation in turn. The last ones are past those that the opening makes."""
    data = pack(content, FAST)
    codes = [verdict(loader, data, 0, place)[0] for place in range(1, MOST_ALLOCATIONS)]
    assert (set(codes), codes[-1]) == ({MEMORY_ERROR, OK}, OK)


def fuzz(program, first_seed, seconds):
    # Under a name that is pinned, nothing spoiled would get past the pin.
    tables = [changed(content, name="fuzzed") for content in seed_tables()]
    tables[:1] = [with_points(tables[0]), arrays(), by_subset((2, 1), "u2")]
    tables += [hand_values((2, 1), "i2", (2,)), hand_values((2, 2, 1), "u1", ranks=(0, 7, 12))]
    settings = {"ASAN_OPTIONS": "detect_leaks=1", "UBSAN_OPTIONS": "print_stacktrace=1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    outcomes = collections.Counter()
    with subprocess.Popen([program], env=os.environ | settings, **pipes) as loader:
        for content in (tables[0], tables[1], tables[-3], tables[-1]):
            run_out_of_memory(loader, content)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            seed = first_seed + outcomes.total()
            random = np.random.default_rng(seed)
            data = mutated_file(tables[random.integers(len(tables))], random)
            ours, pythons = verdict(loader, data, seed), python_verdict(data)
            if ours[0] != pythons[0]:
                sys.exit(f"With SEED={seed}, the library gives {ours}, and Python {pythons}")
            outcomes["refused" if ours[0] else "used"] += 1
    if loader.returncode:
        sys.exit(f"The library's loader leaked or failed, from SEED={first_seed} on")
    print(f"fuzz: no fault or leak in libpokerdat, in {outcomes.total():,} files:", dict(outcomes))
