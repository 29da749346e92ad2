"""The bridge table: what each holding of a suit counts for, and the ways to deal lengths."""

from collections.abc import Callable, Iterator
from itertools import product
from math import comb, prod

import numpy as np

from pokerdat import Table
from pokerdat_bridge import holding_names
from pokerdat_gen.content import Content
from pokerdat_gen.job import Job
from pokerdat_gen.verify import wrong_table

# The greatest difference in points that is worth 0 IMPs, 1 IMP, and so on. This is the scale of
# Law 78 of duplicate bridge.
IMP_STEPS = (
    10, 40, 80, 120, 160, 210, 260, 310, 360, 420, 490, 590,
    740, 890, 1090, 1290, 1490, 1740, 1990, 2240, 2490, 2990, 3490, 3990,
)  # fmt: skip


def cards_worth(**values: int) -> Callable[[str], int]:
    return lambda held: sum(values.get(rank, 0) for rank in held)


def among(ranks: str, held: str) -> int:
    return sum(rank in held for rank in ranks)


def losers(held: str) -> int:
    """Of the first three rounds. In a doubleton the queen is no winner, nor a bare king."""
    return min(len(held), 3) - among("AKQ"[: len(held)], held)


def quality(held: str) -> int:
    """Kaplan and Rubens' measure of a suit, in hundredths: its points, by a tenth of its length."""
    halves, honours = cards_worth(A=8, K=6, Q=4, J=2)(held), among("AKQJ", held)
    if len(held) > 6:
        # Length makes up for a missing queen or jack.
        halves += 2 * min(3 - cards_worth(Q=2, J=1)(held), len(held) - 6)
    else:
        if "T" in held:
            halves += 2 if honours > 1 or "J" in held else 1
        if "9" in held and (honours == 2 or among("T8", held)):
            halves += 1
    return 5 * halves * len(held)


def cccc(held: str) -> int:
    """A suit's part of their Four C's count: its quality, its honours and its shortness."""
    length = len(held)
    points = quality(held) + 300 * ("A" in held) + 100 * max(3 - length, 0)
    if "K" in held:
        points += 50 if length == 1 else 200
    if "Q" in held:
        points += {1: 25, 2: 75}.get(length, 100) - 25 * (not among("AK", held))
    if "J" in held:
        points += {1: 25, 2: 50}.get(among("AKQ", held), 0)
    if "T" in held:
        points += 25 * (among("AKQJ", held) == 2 or (among("AKQJ", held) == 1 and "9" in held))
    return points


COUNTS: dict[str, Callable[[str], int]] = {
    "length": len,
    "hcp": cards_worth(A=4, K=3, Q=2, J=1),
    "controls": cards_worth(A=2, K=1),
    "tens": cards_worth(T=1),
    "jacks": cards_worth(J=1),
    "queens": cards_worth(Q=1),
    "kings": cards_worth(K=1),
    "aces": cards_worth(A=1),
    "top2": cards_worth(A=1, K=1),
    "top3": cards_worth(A=1, K=1, Q=1),
    "top4": cards_worth(A=1, K=1, Q=1, J=1),
    "top5": cards_worth(A=1, K=1, Q=1, J=1, T=1),
    "c13": cards_worth(A=6, K=4, Q=2, J=1),
    "losers": losers,
    "quality": quality,
    "cccc": cccc,
}


def make(job: Job) -> Content:
    content = Content("bridge", job.name, job.version)
    content.sections = {
        "shapes": np.array([s for s in product(range(14), repeat=4) if sum(s) == 13], np.uint8),
        "ways": np.array([[comb(n, k) for k in range(14)] for n in range(14)], np.uint16),
        "imps": np.array(IMP_STEPS, np.uint16),
    }
    holdings = holding_names()
    for name, count in COUNTS.items():
        content.sections[f"holdings.{name}"] = np.array(list(map(count, holdings)), np.uint16)
    return content


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    shapes, ways = table.section("shapes").tolist(), table.section("ways")
    if shapes != sorted(shapes) or any(len(shape) != 4 or sum(shape) != 13 for shape in shapes):
        raise wrong_table(table.origin, "its shapes are not those of 13 cards, in order")
    if ways.shape != (14, 14) or (ways[1:, 1:] != ways[:-1, 1:] + ways[:-1, :-1]).any():
        raise wrong_table(table.origin, "its ways are not Pascal's triangle")
    if sum(prod(ways[13, shape].tolist()) for shape in shapes) != comb(52, 13):
        raise wrong_table(table.origin, "its shapes do not add up to all hands")
    if tuple(table.section("imps")) != IMP_STEPS:
        raise wrong_table(table.origin, "its IMPs are not the scale")
    yield f"shapes: the 560 add up to all {comb(52, 13):,} hands"

    holdings = holding_names()
    for name, count in COUNTS.items():
        for held, value in zip(holdings, table.section(f"holdings.{name}").tolist(), strict=True):
            if value != count(held):
                raise wrong_table(table.origin, f"it gives {held or 'a void'} {value} for {name}")
    yield f"holdings: all {len(holdings):,}, in {len(COUNTS)} counts"
