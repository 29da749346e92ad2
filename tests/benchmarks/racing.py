"""Time contestants in turns."""

import timeit

import numpy as np

MILLION = 1_000_000


def race(rounds, *works, repeats=3):
    """Each one's least time. They take turns, so that they meet the same noise."""
    times = [
        [min(timeit.repeat(w, number=1, repeat=repeats)) for w in works] for _ in range(rounds)
    ]
    return np.min(times, axis=0)


def middle_race(rounds, ours, theirs):
    """Each one's median time, and a turn's median ratio: a whole process seldom finds quiet."""
    times = np.array([[timeit.timeit(w, number=1) for w in (ours, theirs)] for _ in range(rounds)])
    return *np.median(times, axis=0), np.median(times[:, 0] / times[:, 1])


def rate(seconds, count=MILLION):
    millions = count / seconds / MILLION
    return f"{millions:.3g} M/s" if millions < 1000 else f"{millions:,.0f} M/s"


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def ratio(value):
    return f"{value:.1f}x" if value < 20 else f"{value:,.0f}x"
