import contextlib
import doctest
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import pokerdat
from background import dask_scheduler, dask_worker, started, wait_until
from helpers import (
    changed,
    checks_passed,
    command,
    content_of,
    made,
    not_on_windows,
    on_a_terminal,
    random_hands,
    refusal,
    run,
    run_here,
    write,
)
from pokerdat import TableError
from pokerdat_gen.content import Content
from pokerdat_gen.job import Job
from pokerdat_gen.run import as_finished
from pokerdat_gen.shards import run_shards
from pokerdat_gen.tables import built_in
from pokerdat_gen.tables.strength import POINTS, SCALE, StrengthShards
from pokerdat_odds import HandIndex, HandTable, strength
from pokerdat_odds.indexing import hand_tables

# Each run of a shard logs the ids of its process and its parent, and may wait for a file to go.
# The build does not record os.access, so the hold is not one of the table's inputs.
SOURCE = """
import os, pathlib, time
import numpy as np
from pokerdat_gen import HandValues

def values(hands):
    folder = {folder!r}
    if len(hands) != 200:
        with open(f"{{folder}}/log", "a") as log:
            print(os.getpid(), os.getppid(), file=log)
        runs = len(pathlib.Path(folder, "log").read_text().splitlines())
        while os.access(f"{{folder}}/hold", os.F_OK) and (time.sleep(0.1) or runs > 6):
            pass
    ranks = hands // 4
    return {result}

TABLE = HandValues(name="sums", values=values, {fields})
"""
SUMS = "np.stack([ranks.sum(axis=1), ranks[:, 0]], axis=1) / 8"


def definition(folder, result=SUMS, fields="rounds=(1, 3), scale=8, shard_size=4000"):
    (folder / "sums.py").write_text(SOURCE.format(folder=str(folder), result=result, fields=fields))
    return folder / "sums.py"


def build(folder, *flags):
    result = run_here("tablegen", "build", "--values", "sums.py", "--json", *flags, cwd=folder)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)[0]


def logged(folder, column=0):
    lines = (folder / "log").read_text().splitlines() if (folder / "log").exists() else []
    return [int(line.split()[column]) for line in lines]


@pytest.fixture(scope="module")
def digest(tmp_path_factory, native):
    return made(definition(tmp_path_factory.mktemp("sums"))).digest()


@pytest.mark.parametrize(("size", "shard"), [(3, 109), (4, 0), (4, 128), (5, 262)])
def test_a_slice_of_each_strength_table(native, size, shard):
    shards = StrengthShards(pokerdat.load(), size)
    hands, scale = shards.runs.hands(shards.runs.boards(shard)), POINTS if size == 5 else SCALE
    computed = shards.compute(shard)["values"]
    values = np.zeros((len(HandIndex((2, size))), *computed.shape[1:]), dtype=np.uint16)
    values[shards.places(shard)] = computed
    stored = values[HandIndex((2, size)).index(hands ^ 2)].reshape(len(hands), -1) / scale
    for row in np.random.default_rng(0).integers(len(hands), size=40):
        found = strength(hands[row, :2], hands[row, 2:])
        right = [found.expected_hs, found.expected_hs2][: stored.shape[1]]
        assert stored[row] == pytest.approx(right, abs=1e-12 if size == 5 else 0.50001 / scale)
    assert stored[:, 0].mean() == pytest.approx(0.5, abs=1e-6)
    assert shard in (0, shards.count - 1)


def test_rivers_on_threads_are_those_of_one_worker(native):
    shards, some = StrengthShards(pokerdat.load(), 5), [0, 100, 101, 262]

    def placed_values(shard):
        return np.stack([shards.places(shard), shards.compute(shard)["values"]])

    found = dict(as_finished(placed_values, some, workers=3, frees_gil=True))
    for shard in some:
        assert np.array_equal(found[shard], placed_values(shard))


def test_a_failure_on_a_thread_ends_the_work_and_its_threads():
    ran_on = []

    def fail(item):
        ran_on.append(threading.current_thread())
        raise TableError(f"{item} failed")

    with pytest.raises(TableError, match="failed"):
        list(as_finished(fail, range(1000), workers=2, frees_gil=True))
    assert 0 < len(ran_on) < 1000
    assert not any(thread.is_alive() for thread in ran_on)


@pytest.mark.slow
def test_two_workers_each_build_the_locked_flop_and_river(tmp_path, native, monkeypatch):
    result = run(
        "tablegen", "build", "strength-flop", "strength-river", "--workers", 4, cwd=tmp_path
    )
    assert (result.returncode, "matches" in result.stdout) == (0, True), result.stderr
    monkeypatch.chdir(tmp_path)
    examples = doctest.testmod(hand_tables)
    assert (examples.failed, examples.attempted > 0) == (0, True)


def test_a_wrong_strength_table_is_caught(native, tmp_path):
    values = np.full((1_286_792, 2), 32768, dtype=np.uint16)
    content = content_of(pokerdat.open_table("bridge"))
    content.kind, content.sections = "hand-values", {"values": values}
    path = write(
        changed(content, facts={"rounds": (2, 3), "scale": (SCALE,)}, name="x"), tmp_path / "x"
    )
    with pytest.raises(TableError, match="it is wrong: it gives"):
        checks_passed("strength-flop", pokerdat.open_table(path=path))


@pytest.mark.slow
def test_a_users_table_is_built_verified_published_and_looked_up(tmp_path, digest):
    definition(tmp_path)
    assert build(tmp_path, "--workers", 2)["digest"] == digest
    assert os.listdir(tmp_path / "artifacts") == ["poker-sums.dat"]
    checked = run(
        "tablegen", "verify", "artifacts", "--values", "sums.py", "--exhaustive", cwd=tmp_path
    )
    assert f"all {len(HandIndex((1, 3))):,} classes" in checked.stdout
    assert run("tablegen", "publish", "out", "--version", "1.0", cwd=tmp_path).returncode == 0
    assert run("tablegen", "fetch", "out", "--version", "1.0", cwd=tmp_path).returncode == 0
    table, hands = HandTable("sums", digest=digest), random_hands(1000, 4)
    assert np.array_equal(table.lookup(hands)[:, 0] * 8, (hands // 4).sum(axis=1))
    assert pickle.loads(pickle.dumps(table)).lookup("As 2c2d2h").tolist() == [1.5, 1.5]
    assert len(pickle.dumps(table)) < 1000


@pytest.fixture
def interrupted(tmp_path, native):
    """A folder with the finished shards of a build that was killed."""
    definition(tmp_path)
    (tmp_path / "hold").touch()
    kept = tmp_path / "artifacts/.shards/sums"
    with started(command("tablegen"), "build", "--values", "sums.py", "--workers", 2, cwd=tmp_path):
        wait_until(lambda: len(list(kept.glob("*.shard"))) >= 4)
    (tmp_path / "hold").unlink()
    return sorted(kept.glob("*.shard"))


@pytest.mark.slow
def test_a_killed_build_resumes_and_damaged_shards_are_rebuilt(tmp_path, interrupted, digest):
    def is_gone(pid):
        with contextlib.suppress(OSError):
            return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
        return True

    wait_until(lambda: all(map(is_gone, logged(tmp_path))))
    first, second, third, *rest = interrupted
    first.write_bytes(first.read_bytes()[:-1])
    second.write_bytes(third.read_bytes())
    summary = build(tmp_path, "--workers", 1)
    assert (summary["digest"], summary["shards_reused"]) == (digest, 1 + len(rest))


@pytest.mark.slow
def test_shards_from_other_code_are_rebuilt(tmp_path, interrupted):
    definition(tmp_path, SUMS + " + 1")
    assert build(tmp_path, "--workers", 1)["shards_reused"] == 0
    assert HandTable(path=tmp_path / "artifacts/poker-sums.dat").values.min() == 8


class CountedShards:
    count = 70

    def __init__(self, identity):
        self.identity, self.placed = identity, []

    def compute(self, shard):
        return {"values": np.array([shard], dtype=np.uint8)}

    def places(self, shard):
        self.placed.append(shard)
        return slice(shard, shard + 1)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(("identity", "reused"), [("first", 70), ("other", 0)])
def test_a_shard_is_placed_once_whether_kept_or_stale(tmp_path, workers, identity, reused):
    job = Job(built_in("strength-river"), folder=tmp_path, workers=workers)
    run_shards(CountedShards("first"), job, lambda places, computed: None, frees_gil=True)
    shards, values = CountedShards(identity), np.zeros(70, dtype=np.uint8)

    def take(places, computed):
        values[places] = computed["values"]

    run_shards(shards, job, take, frees_gil=True)
    assert sorted(shards.placed) == values.tolist() == list(range(70))
    assert job.shards_reused == reused


def test_a_resumed_build_holds_few_shards_at_once(tmp_path):
    shard_bytes = 4 << 20

    class WideShards(CountedShards):
        count = 40

        def compute(self, shard):
            return {"values": np.zeros(shard_bytes, dtype=np.uint8)}

    job, held = Job(built_in("strength-river"), folder=tmp_path, workers=2), []
    run_shards(WideShards("wide"), job, lambda places, computed: None, frees_gil=True)
    tracemalloc.start()
    try:
        run_shards(WideShards("wide"), job, lambda *_: held.append(tracemalloc.get_traced_memory()))
    finally:
        tracemalloc.stop()
    assert job.shards_reused == 40
    assert shard_bytes < max(now for now, _ in held) < 4 * shard_bytes


@pytest.mark.slow
def test_progress_shows_the_time_left_and_ctrl_c_stops_the_workers(tmp_path, native):
    (tmp_path / "hold").touch()
    arguments = ["build", "--values", definition(tmp_path), "--out", tmp_path, "--workers", 2]
    with on_a_terminal("tablegen", *arguments) as (
        process,
        read_until,
    ):
        wait_until(lambda: len(logged(tmp_path)) > 6)
        assert b"left" in read_until(b"0:00:")
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in read_until(None)
        assert process.wait(60) == 130


@pytest.mark.slow
def test_a_long_build_gives_its_estimate_off_a_terminal(tmp_path, native):
    definition(tmp_path, f"time.sleep(0.25) or {SUMS}")
    build = [command("tablegen"), "build", "--values", "sums.py", "--workers", 1]
    with started(*build, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        line = process.stderr.readline().decode()
    assert re.fullmatch(r"sums: \d+ shards: \d+%, about 0:00:\d\d left\s+", line)


@pytest.mark.slow
@not_on_windows("it has no such signal")
def test_ctrl_c_ends_several_large_builds_quietly(tmp_path, native):
    arguments = ["build", "strength-flop", "strength-turn", "--workers", 4]
    with started(command("tablegen"), *arguments, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(tmp_path.glob("artifacts/.shards/*/*.shard")))
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, b"Warning" in errors) == (130, False), errors


@pytest.mark.slow
def test_dask_with_a_worker_killed_midway_gives_the_local_digest(tmp_path, digest):
    """The workers' folders hold neither the definition nor the output."""
    for name in ("client", "cluster"):
        (tmp_path / name).mkdir()
    definition(tmp_path / "client")
    folder, place = tmp_path / "client", {"cwd": tmp_path / "cluster"}
    (folder / "hold").touch()
    with contextlib.ExitStack() as running:
        address = running.enter_context(dask_scheduler(tmp_path / "scheduler.json", **place))
        flags = ["--values", "sums.py", "--scheduler", address, "--json"]
        client = running.enter_context(
            started(
                command("tablegen"),
                "build",
                *flags,
                cwd=tmp_path / "client",
                stderr=subprocess.PIPE,
            )
        )
        assert b"has no workers, so the build is waiting" in client.stderr.readline()
        workers = [running.enter_context(dask_worker(address, **place)) for _ in range(2)]
        # Both workers are held inside a shard.
        wait_until(lambda: {*logged(folder, 1)[6:]} == {worker.pid for worker in workers})
        workers[0].kill()
        (folder / "hold").unlink()
        (summary,) = json.loads(client.communicate(timeout=120)[0])
    assert summary["digest"] == digest


def test_dask_that_is_absent(tmp_path, native):
    (tmp_path / "distributed.py").write_text("raise ImportError")
    arguments = ["build", "--values", definition(tmp_path), "--scheduler", "127.0.0.1:1"]
    result = run("tablegen", *arguments, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    assert "pokerdat[dask]" in refusal(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "fields", "cause"),
    [
        ("hands[:, 0]", "rounds=(2,)", "may not depend on the names of suits"),
        ("ranks[:, 0]", "rounds=(2,)", "the order in a round"),
        (
            "ranks.sum(axis=1) * 11",
            "rounds=(2,), dtype='uint8'",
            "value 264, which does not fit uint8",
        ),
        ("ranks.sum(axis=1) / 2", "rounds=(2,)", "Change dtype or scale"),
        ("np.full(len(hands), np.nan)", "rounds=(2,), scale=9", "the value nan"),
        ("[1]", "rounds=(2,)", "of shape .1,. for 200 hands"),
        ("1 / 0", "rounds=(2,)", "values failed: line 15: ZeroDivisionError"),
        ("0", "rounds=(2,), dtype=float", "must be an integer type, not 'float'"),
        ("0", "rounds=(2,), dtype='float32'", "not 'float32'.*scale=65535"),
        ("0", "rounds=(2,), dtype='byte size'", "must be an integer type"),
        ("0", "rounds=(2,), shard_size=0", "whole numbers from 1"),
        ("0", "rounds=(13, 13)", "2..58"),
        ("ranks.sum(axis=1)", "rounds=(2, 3, 1, 1)", "past the limit of 4 GiB"),
    ],
)
def test_bad_definitions_are_refused(tmp_path, native, result, fields, cause):
    with pytest.raises(TableError, match=cause):
        made(definition(tmp_path, result, fields))


@pytest.fixture(scope="module")
def large_file(tmp_path_factory, native):
    hands = HandIndex((2, 3)).unindex(np.arange(len(HandIndex((2, 3)))))
    values = (hands // 4).sum(axis=1, dtype=np.uint16)
    content = Content(
        "hand-values", "sums", 1, {"rounds": (2, 3), "scale": (1,)}, {"values": values}
    )
    return write(content, tmp_path_factory.mktemp("large") / "large.dat")


def test_processes_share_one_mapped_copy(large_file, tmp_path):
    code = f"""
from pokerdat_odds import HandTable
table = HandTable(path={str(large_file)!r})
(line,) = [line for line in open("/proc/self/maps") if ".raw" in line]
print(table.lookup("AsAh KsKh2c"), line.split()[1], line.split()[4])
"""
    with contextlib.ExitStack() as running:
        processes = [running.enter_context(started(sys.executable, "-c", code)) for _ in range(4)]
        (output,) = {process.communicate()[0] for process in processes}
    (copy,) = (tmp_path / "cache").glob("*.raw")
    assert output.decode().split() == ["46", "r--s", str(copy.stat().st_ino)]


def test_a_damaged_copy_is_unpacked_again(large_file, tmp_path):
    right = HandTable(path=large_file).values.copy()
    (copy,) = (tmp_path / "cache").glob("*.raw")
    copy.chmod(0o644)
    copy.write_bytes(b"\1" + copy.read_bytes()[1:-1] + b"\1")
    with pytest.warns(RuntimeWarning, match="damaged"):
        assert np.array_equal(HandTable(path=large_file).values, right)


def test_the_mapped_copy_is_read_only_even_if_an_older_version_left_it(large_file, tmp_path):
    for _ in range(2):
        HandTable(path=large_file)
        (copy,) = (tmp_path / "cache").glob("*.raw")
        assert not copy.stat().st_mode & 0o222
        copy.chmod(0o664)


def test_without_a_cache_each_process_unpacks_its_own(large_file, monkeypatch):
    monkeypatch.setenv("POKERDAT_CACHE", str(large_file))
    with pytest.warns(RuntimeWarning, match="its own copy"):
        assert HandTable(path=large_file).lookup("AsAh KsKh2c") == 46


def test_other_tables_are_refused():
    with pytest.raises(TableError, match="not a table of hands .its kind is 'preflop'"):
        HandTable("preflop")
    with pytest.raises(TableError, match="tablegen build strength-flop"):
        HandTable("strength-flop")
