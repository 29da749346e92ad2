"""Compare a project with its recorded baseline, or record one.

A time is judged as a ratio to fixed work that ran in turns with it. The baseline keeps those ratios
by kernel and processor, and instruction counts by kernel and toolchain.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pokerdat_gen.errors import GateError
from pokerdat_gen.files.atomic import write_if_changed
from pokerdat_gen.progress import Progress, quiet
from pokerdat_io.text import read_text

from . import host, kernels
from .counting import CannotCount, count_instructions
from .limits import Limits
from .reports import sentence
from .subjects import SIZES, Facts, Subject, facts_of
from .timing import run_pass
from .verdicts import (
    UNSTEADY_NAME,
    VARIES,
    Findings,
    Verdict,
    cannot_compare,
    did_not_run,
    may_grow,
    must_be_equal,
)

Baseline = dict[str, Any]

MAX_BASELINE_CHARACTERS = 20_000_000
# Noise lasts for seconds, so passes some way apart find quiet that one may miss.
_PASSES, _RETRIES = 2, 3
# Stored in place of the signature of a result that was not compared.
_NO_RESULT = "varies"


class Least(NamedTuple):
    """Each side keeps its own least time, so that a retry cannot win by a slow reference."""

    seconds: float
    reference: float
    passes: int

    @property
    def ratio(self) -> float:
        return float(f"{self.seconds / self.reference:.4g}")


@dataclass
class Timings:
    """All the passes so far."""

    subject: Subject
    progress: Progress
    timed: bool = True
    settings: Mapping[str, str] = field(default_factory=dict)
    least: dict[str, Least] = field(default_factory=dict)
    signatures: dict[str, str] = field(default_factory=dict)
    faults: dict[str, Verdict] = field(default_factory=dict)
    kernel: str = ""

    def add_pass(self, step: str, only: Collection[str] | None = None) -> None:
        (found,) = run_pass([self.subject], only, self.progress, step, self.settings, self.timed)
        self.kernel = found.kernel
        for name in only or self.signatures:
            if name not in found.results:
                self.faults[name] = did_not_run(name, UNSTEADY_NAME)
        for name, result in found.results.items():
            signature = result.signature or _NO_RESULT
            if result.fault:
                self.faults[name] = did_not_run(name, result.fault)
            elif result.why_unsigned or self.signatures.setdefault(name, signature) != signature:
                self.faults[name] = cannot_compare(name, result.why_unsigned or VARIES)
            elif result.reference:
                now = Least(min(result.times), result.reference, 0)
                old = self.least.get(name, now)
                self.least[name] = Least(
                    min(old.seconds, now.seconds), min(old.reference, now.reference), old.passes + 1
                )


def check(
    subject: Subject,
    path: Path,
    limits: Limits,
    counts: bool = True,
    times: bool = True,
    progress: Progress = quiet,
) -> Findings:
    baseline, findings = _read(path), Findings(str(path))
    # A baseline without times was recorded with --count-only.
    times = times and (baseline is None or bool(baseline["time"]))
    timings, facts = Timings(subject, progress, times), _facts(subject)
    timings.add_pass("measuring")
    if baseline is None:
        way_out = "it is missing; record it with `tablegen bench --accept`, and commit it"
        findings.verdicts = [did_not_run(f"the baseline {path}", way_out)]
        findings.verdicts += _figures_alone(facts, timings)
        return findings

    kernel = timings.kernel
    is_best = kernels.no_slower(kernel, host.best_kernel() or kernel)
    findings.verdicts = [is_best]
    findings.verdicts += _judge_facts(facts, baseline["facts"], limits)
    if not is_best.passed:
        return findings  # The baseline says nothing of a slower kernel.

    recorded_times = _for_kernel(kernel, baseline["time"], findings)
    timed = _judge_times(timings, recorded_times, limits) if times else []
    counted = []
    if counts:
        recorded_counts = _for_kernel(kernel, baseline["instructions"], findings)
        counted = _judge_counts(subject, recorded_counts, limits, findings, progress)
    unlike = _with_other_hands(subject, timings.signatures, baseline["results"])
    judged = _judge_results(timings.signatures, baseline["results"], findings)
    judged += [verdict for verdict in timed + counted if verdict.name not in unlike]
    findings.verdicts += timings.faults.values()
    findings.verdicts += [verdict for verdict in judged if verdict.name not in timings.faults]

    # A ratio from another processor may be off by as much as a doubled time.
    sound = {verdict.name for verdict in counted}
    sound |= set(recorded_times.get(host.processor(), ()) if times else ())
    unsound = sorted(timings.signatures.keys() & baseline["results"].keys() - sound)
    if unsound and counted and not times:
        findings.not_compared = dict.fromkeys(unsound, "it is neither counted nor timed")
    elif unsound:
        findings.refusal = (
            f"{path}: there is no reliable comparison for the speed of {_some_of(unsound)}. That "
            f"takes times recorded on this processor ({host.processor()}), or instruction counts "
            "both in the baseline and from valgrind here. Compare with earlier tables by "
            "`--against`, which works on any processor, or run `tablegen bench --accept` here."
        )
    elif times and host.processor() not in recorded_times:
        findings.note("The baseline is from another processor, so times get the wider limit.")
    return findings


def accept(
    subject: Subject,
    path: Path,
    counts: bool = True,
    times: bool = True,
    progress: Progress = quiet,
) -> Findings:
    """Record this machine's figures for its best kernel and `portable`, and keep all others."""
    baseline = _read(path) or {"time": {}, "instructions": {}, "results": {}}
    findings, facts = Findings(""), _facts(subject)
    by_kernel: list[Timings] = []
    for forced in dict.fromkeys([host.best_kernel() or "", "portable"]):
        timings = Timings(subject, progress, times, {"POKERDAT_KERNEL": forced})
        for number in range(1 + _RETRIES if times else _PASSES):
            timings.add_pass(f"measuring the {forced or 'best'} kernel, pass {number + 1}")
            if timings.faults:
                lines = "".join(f"\n  {sentence(fault)}" for fault in timings.faults.values())
                raise GateError(f"Not every benchmark passed, so nothing was accepted:{lines}")
        if not by_kernel:
            unlike = _with_other_hands(subject, timings.signatures, baseline["results"])
            _drop_all_but(timings.signatures.keys() - unlike, baseline)
        if times:
            ratios = {name: least.ratio for name, least in timings.least.items()}
            baseline["time"].setdefault(timings.kernel, {})[host.processor()] = ratios
        try:
            if counts:
                found = count_instructions(subject, progress, timings.settings)
                baseline["instructions"].setdefault(timings.kernel, {})[host.toolchain()] = found
        except CannotCount as lack:
            if not times:
                raise GateError(f"Nothing was accepted, since {lack}.") from None
            findings.notes.append(f"No instructions were counted: {lack}.")
            counts = False
        by_kernel.append(timings)

    timings = by_kernel[0]
    baseline |= {"facts": facts, "results": timings.signatures}
    write_if_changed(path, json.dumps(baseline, indent=2, sort_keys=True).encode() + b"\n")
    findings.verdicts = _figures_alone(facts, timings)
    return findings


def _for_kernel(kernel: str, by_kernel: Mapping[str, Any], findings: Findings) -> dict[str, Any]:
    nearest = kernels.nearest_recorded(kernel, by_kernel)
    if nearest != kernel:
        findings.note(f"The baseline lacks the {kernel} kernel, so {nearest}'s figures count.")
    return dict(by_kernel.get(nearest, {}))


def _with_other_hands(
    subject: Subject, signatures: Mapping[str, str], recorded: Mapping[str, str]
) -> set[str]:
    """The look-ups that were recorded on another size of hand, which a `load` benchmark returns."""
    return {
        f"{table} {work}"
        for table in subject.tables
        if signatures.get(f"{table} load") != recorded.get(f"{table} load")
        for work in ("single", "batch")
    }


def _judge_results(
    signatures: Mapping[str, str], recorded: Mapping[str, str], findings: Findings
) -> list[Verdict]:
    verdicts = []
    for verdict in must_be_equal("results", signatures, recorded):
        if verdict.measured == _NO_RESULT and verdict.before:
            findings.note(f"The result of {verdict.name} is not compared, as its test asks.")
        elif verdict.before == _NO_RESULT and verdict.measured:
            cause = "the baseline has no result for it. Record one with `tablegen bench --accept`"
            verdicts.append(Verdict("results", verdict.name, False, cause, certainty=""))
        elif str(verdict.measured).partition("+")[0] == verdict.before:
            verdicts.append(verdict._replace(passed=True))
        else:
            verdicts.append(verdict)
    return verdicts


def _some_of(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def judge_speeds(
    kind: str,
    measured: Mapping[str, float],
    recorded: Mapping[str, Any],
    place: str,
    limits: Limits,
) -> list[Verdict]:
    """`recorded` has the figures of each place. Away from them all, the slowest counts."""
    here = recorded.get(place, {})
    slowest: dict[str, float] = {}
    for figures in recorded.values():
        slowest |= {name: max(figure, slowest.get(name, 0)) for name, figure in figures.items()}
    before = slowest | here
    verdicts = []
    for name in {**before, **measured}:
        limit = limits.of(kind if name in here else f"{kind}-elsewhere", name)
        verdicts.append(may_grow(kind, name, measured.get(name), before.get(name), limit))
    return verdicts


def _judge_times(timings: Timings, recorded: Mapping[str, Any], limits: Limits) -> list[Verdict]:
    def judge() -> list[Verdict]:
        ratios = {name: least.ratio for name, least in timings.least.items()}
        return judge_speeds("time", ratios, recorded, host.processor(), limits)

    for _ in range(_PASSES - 1):
        timings.add_pass("timing again")
    for _ in range(_RETRIES):
        if slow := [one.name for one in judge() if one.change is not None and not one.passed]:
            timings.add_pass("timing the slow ones again", slow)
    verdicts = []
    for verdict in judge():
        if least := timings.least.get(verdict.name):
            certainty = f"the best of {least.passes} passes"
            verdict = verdict._replace(certainty=certainty, seconds=least.seconds)
        verdicts.append(verdict)
    return verdicts


def _judge_counts(
    subject: Subject,
    recorded: Mapping[str, Any],
    limits: Limits,
    findings: Findings,
    progress: Progress,
) -> list[Verdict]:
    if not recorded:
        findings.notes.append("The baseline has no instruction counts. `--accept` here adds them.")
        return []
    try:
        counts = count_instructions(subject, progress)
    except CannotCount as lack:
        findings.notes.append(f"No instructions were counted: {lack}.")
        return []
    return judge_speeds("instructions", counts, recorded, host.toolchain(), limits)


def _facts(subject: Subject) -> Facts:
    return {
        f"{name} {key}": value
        for name, path in subject.tables.items()
        for key, value in facts_of(path).items()
    }


def _judge_facts(facts: Facts, before: Facts, limits: Limits) -> list[Verdict]:
    """Another zstd packs the same content to another size."""
    verdicts = []
    for verdict in must_be_equal("exact", facts, before):
        name, ours, theirs = verdict.name, verdict.measured, verdict.before
        if name.endswith(SIZES) and isinstance(ours, int) and isinstance(theirs, int):
            verdict = may_grow("size", name, ours, theirs, limits.of("size", name))
        verdicts.append(verdict)
    return verdicts


def _figures_alone(facts: Facts, timings: Timings) -> list[Verdict]:
    """With nothing to compare them with."""
    sizes = [Verdict("size", name, True, facts[name]) for name in facts if name.endswith(SIZES)]
    results = [Verdict("results", name, True, found) for name, found in timings.signatures.items()]
    times = [
        Verdict("time", name, True, least.ratio, certainty="", seconds=least.seconds)
        for name, least in timings.least.items()
    ]
    return [*timings.faults.values(), *sizes, *results, *times]


def _drop_all_but(names: Collection[str], baseline: Baseline) -> None:
    """Figures from other machines stay for as long as their benchmarks do."""
    for kind in ("time", "instructions"):
        for places in baseline[kind].values():
            for place, figures in places.items():
                places[place] = {name: figures[name] for name in figures if name in names}


def _read(path: Path) -> Baseline | None:
    if not path.exists():
        return None
    try:
        baseline: Baseline = json.loads(read_text(path, MAX_BASELINE_CHARACTERS))
        figures = [
            figure
            for kind in ("time", "instructions")
            for places in baseline[kind].values()
            for figures in places.values()
            for figure in figures.values()
        ]
        are_numbers = all(type(figure) in (int, float) and 0 < figure < 1e30 for figure in figures)
        if are_numbers and all(isinstance(baseline[key], dict) for key in ("facts", "results")):
            return baseline
        cause = "a figure is not a positive number"
    except (ValueError, RecursionError) as error:
        cause = str(error).removeprefix(f"{path}: ")
    except (KeyError, TypeError, AttributeError):
        cause = "a part of it is missing"
    way_out = "Restore it, or delete it and run `tablegen bench --accept`"
    raise GateError(f"{path}: it is not a valid baseline ({cause}). {way_out}.")
