"""Hold measurements against the baseline. Absolute times are never compared."""

from typing import NamedTuple

# How far above its baseline a figure may be: where the baseline was recorded, and elsewhere.
# Time ratios depend on the processor and counts on the toolchain, so each covers for the other.
LIMITS = {"time": (1.30, 2.00), "instructions": (1.10, 1.40)}


class Verdict(NamedTuple):
    kind: str
    name: str
    measured: object
    baseline: object
    limit: float | None
    passed: bool


def time_ratios(times):
    return {name: round(time["seconds"] / time["reference"], 3) for name, time in times.items()}


def judge_exact(kind, measured, baseline):
    return [
        Verdict(kind, name, ours, theirs, None, ours == theirs)
        for name, ours, theirs in _pairs(measured, baseline)
    ]


def judge_speed(kind, measured, recorded, place):
    """`recorded` has the figures of each place, a processor or a toolchain, that was accepted."""
    if not recorded:
        return [Verdict(kind, "baseline", None, None, None, False)]
    here = recorded.get(place, {})
    slowest = {
        name: max(figures.get(name, 0) for figures in recorded.values())
        for names in recorded.values()
        for name in names
    }
    verdicts = []
    for name, ours, theirs in _pairs(measured, slowest | here):
        limit = LIMITS[kind][name not in here]
        passed = bool(ours and theirs and ours <= limit * theirs)
        verdicts.append(Verdict(kind, name, ours, theirs, limit, passed))
    return verdicts


def _pairs(measured, baseline):
    """A name on one side only pairs with None, and so fails."""
    return [(name, measured.get(name), baseline.get(name)) for name in {**baseline, **measured}]
