"""bridgedeal against its targets, and beside Debian's dealer and Deal.

Run alone, it needs no peer, and a missed target makes it fail. Name `rare_deals` or `examples` for
the peers.
"""

import compileall
import functools
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pokerdat_bridge
import pokerdat_io
from helpers import DEALER_EXAMPLES, ROOT, SCRIPTS, command, program

from .racing import duration, middle_race, race, rate, ratio
from .record_kernels import held, missed
from .report import markdown_table
from .workloads import compile_runtime

# The last commit that planned before every run.
ALWAYS_PLANNING = "81019af"
ONE_IN_5000 = "hcp(north) >= 20 and hcp(south) >= 11 and spades(south) >= 5"
BUILD_EXTENSION = """
import hatch_build, pathlib, shutil, tempfile
package = pathlib.Path("apps/pokerdat_bridge")
with tempfile.TemporaryDirectory() as folder:
    shutil.copy(hatch_build.compile_extension(package, pathlib.Path(folder)), package)
"""
# For each line "plan FILE" or "COUNT FILE", the seconds of CPU that it takes with a new script.
TIMER = """
import sys, time, pokerdat_bridge
pokerdat_bridge.Script("hcp(north) > 30").sample(1)
for line in sys.stdin:
    job, path = line.rstrip().split(" ", 1)
    script = pokerdat_bridge.Script.from_file(path)
    started = time.thread_time()
    if job != "plan":
        sum(map(len, script.batches(int(job), seed=1)))
    elif hasattr(script, "_dealer"):
        script._dealer.planned
    else:
        script._engine
    print(time.thread_time() - started, flush=True)
"""
# After an odd number of PBN boards, dealer leaves its summary out.
PRODUCED = rb'(?:Produced |Board ")(\d+)'
# The freak hand, stacked by hand for Deal.
STACKED = """
shapeclass freak {expr {$s * $h == 42}}
deal::input smartstack south freak hcp 20 37
main {accept}
proc write_deal {} {}
"""


def deals_a_second(executable, text, produce, generate=10**9):
    """The better of two runs."""
    rates = []
    for _ in range(2):
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            arguments = [executable, "-s", "1", "-p", str(produce), "-g", str(generate)]
            subprocess.run(arguments, input=text.encode(), stdout=output, stderr=output, check=True)
            seconds = time.perf_counter() - started
            output.seek(max(0, output.tell() - 400))
            rates.append(int(re.findall(PRODUCED, output.read())[-1]) / seconds)
    return max(rates)


def _stacked_by_hand(count=500_000):
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "freak.tcl")).write_text(STACKED)
        started = time.perf_counter()
        subprocess.run([program("deal"), "-i", script, str(count)], check=True)
        return count / (time.perf_counter() - started)


def rare_deals():
    rows = []
    for name in ("no condition", "notrump", "solid-minor", "freak", "two-rare-hands"):
        text = "" if name == "no condition" else (SCRIPTS / f"{name}.dl").read_text()
        text += "\naction average hcp(north)"
        ours = deals_a_second(command("bridgedeal"), text, 10**7 if "cond" in text else 5 * 10**7)
        if name == "freak":
            peer = max(_stacked_by_hand(), _stacked_by_hand())
        else:
            peer = deals_a_second(program("dealer"), text, 10**9, 10**7)
        rows.append([name, f"{ours:,.0f}", f"{peer:,.1f}", ratio(ours / peer)])
    return markdown_table(["Deals a second", "bridgedeal", "Peer", "Ratio"], rows)


def examples():
    """Each gets the number of deals that takes dealer about five seconds."""
    rows = []
    for path in sorted(DEALER_EXAMPLES.glob("Descr.*")):
        text = path.read_text()
        count = round(5 * deals_a_second(program("dealer"), text, 200_000, 200_000))
        peer, ours = (
            deals_a_second(name, text, count) for name in (program("dealer"), command("bridgedeal"))
        )
        rows.append([path.name, f"{ours:,.0f}", f"{peer:,.0f}", ratio(ours / peer)])
    return markdown_table(["Deals a second", "bridgedeal", "dealer", "Ratio"], rows)


def lessons():
    compile_runtime()
    for package in (pokerdat_bridge, pokerdat_io):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    run = functools.partial(subprocess.run, check=True, capture_output=True)
    yardstick = functools.partial(run, [sys.executable, "-c", "import typer, numpy"])
    assert 1 / 5000 < pokerdat_bridge.Script(ONE_IN_5000).probability().value < 1 / 4000
    lesson = ["--mix", "stayman,transfer,texas,quant", "--rotate", "--format", "html"]
    rows = []
    for name, text, flags, most in [
        ("`easy-but-intricate.dl`", _text("easy-but-intricate"), [], 1.5),
        ("`overcalls.dl`", _text("overcalls"), [], 1.5),
        ("About 1 deal in 5,000", ONE_IN_5000, [], 1.5),
        ("`even-mix.dl`, as a handout of four kinds", _text("even-mix"), lesson, float("inf")),
        ("`partnership-points.dl`", _text("partnership-points"), [], float("inf")),
    ]:
        arguments = [command("bridgedeal"), "-p", "16", "-s", "1", *flags]
        ours = functools.partial(run, arguments, input=text.encode())
        mine, theirs, middle = middle_race(9, ours, yardstick)
        rows.append([name, duration(mine), duration(theirs), held(name, middle, most=most)])
    return markdown_table(["16 boards", "bridgedeal", "`import typer, numpy`", "Ratio"], rows)


def partnership():
    free, rare = pokerdat_bridge.Script(""), pokerdat_bridge.Script(_text("partnership-points"))
    count = 500_000
    times = race(3, *(functools.partial(s.sample, count, seed=1) for s in (rare, free)), repeats=1)
    share = held("partnership points", times[0] / times[1], most=20)
    row = ["`partnership-points.dl`", *(rate(seconds, count) for seconds in times), share]
    return markdown_table(["Deals a second", "Rate", "No condition", "Slower by"], [row])


def against_always_planning():
    """The target for planning is for scripts that took a second or more; the rest are shown."""
    plans = {"easy-but-intricate": 5, "overcalls": 5, "even-mix": 0, "notrump": 0, "freak": 0}
    runs = {"notrump": 10**6, "solid-minor": 2 * 10**6, "freak": 2 * 10**6, "even-mix": 500_000}
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", ALWAYS_PLANNING], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        subprocess.run([sys.executable, "-c", BUILD_EXTENSION], cwd=folder, check=True)
        (free := Path(folder, "free.dl")).write_text("1")
        jobs = [(f"Plan `{n}.dl`", f"plan {SCRIPTS / n}.dl", least) for n, least in plans.items()]
        jobs.append(("4,000,000 deals with no condition", f"4000000 {free}", 0.9))
        jobs += [(f"{c:,} of `{n}.dl`", f"{c} {SCRIPTS / n}.dl", 0.9) for n, c in runs.items()]
        rows = []
        with _timer(ROOT / "apps") as now, _timer(Path(folder, "apps")) as before:
            for name, job, least in jobs:
                rounds = range(2 if least > 1 else 4)
                times = [[_ask(timer, job) for timer in (now, before)] for _ in rounds]
                mine, theirs = map(min, zip(*times, strict=True))
                faster = held(name, theirs / mine, least=least)
                rows.append([name, duration(mine), duration(theirs), faster])
    return markdown_table(["From a new `Script`", "Time", f"At {ALWAYS_PLANNING}", "Faster"], rows)


def _text(name):
    return (SCRIPTS / f"{name}.dl").read_text()


def _timer(apps):
    env = os.environ | {"PYTHONPATH": str(apps), "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", TIMER], env=env, text=True, **pipes)


def _ask(timer, job):
    print(job, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


TARGETS = (lessons, partnership, against_always_planning)

if __name__ == "__main__":
    named = [m for m in (*TARGETS, rare_deals, examples) if m.__name__ in sys.argv]
    for measure in named or TARGETS:
        print(measure(), flush=True)
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
