"""Check the Omaha ranking by dealing hands and boards, with none of the counting that built it."""

from collections.abc import Iterator

import numpy as np

from pokerdat import Table, format_cards
from pokerdat_gen.job import Job
from pokerdat_gen.verify import wrong_table
from pokerdat_odds import HandIndex, equity

SCALE = 10**6
TOLERANCE = 0.004
"""How far the table may be from a hand's exact equity."""

_SAMPLE, _LARGE_SAMPLE = 12, 400
_TRIALS, _STANDARD_ERRORS = 250_000, 4.5


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    index = HandIndex([4])
    cards, equities = table.section("cards"), table.section("equities") / SCALE
    classes = np.arange(len(index))
    is_whole = cards.shape == (len(index), 4) and equities.shape == classes.shape
    if not is_whole or not np.array_equal(cards, index.unindex(classes)):
        raise wrong_table(table.origin, "it does not list every class of four cards, in order")
    # Whatever one hand wins another loses, so this holds even where flushes were sampled.
    mean = np.average(equities, weights=index.multiplicity(classes))
    if abs(mean - 0.5) > 0.5 / SCALE:
        raise wrong_table(table.origin, f"its mean equity is {mean:.7f}, not one half")
    yield f"mean: one half, over all {len(index):,} classes"

    # A hand that is far out of place is likely to be at one end.
    count = _LARGE_SAMPLE if exhaustive else _SAMPLE
    drawn = np.random.default_rng(0).choice(classes, count - 2, replace=False).tolist()
    for done, row in enumerate([equities.argmax(), equities.argmin(), *drawn]):
        job.progress("dealing", done / count)
        dealt = equity([cards[row].tolist(), "random"], game="omaha", trials=_TRIALS, seed=done)
        if abs(dealt.equity[0] - equities[row]) > TOLERANCE + _STANDARD_ERRORS * dealt.stderr[0]:
            hand = format_cards(cards[row])
            cause = (
                f"it gives {hand} {equities[row]:.4f}, where dealing gives {dealt.equity[0]:.4f}"
            )
            raise wrong_table(table.origin, cause)
    yield f"sample: {count} hands agree with {_TRIALS:,} random deals each"
