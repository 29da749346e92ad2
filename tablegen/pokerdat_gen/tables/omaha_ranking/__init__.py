"""The Omaha ranking: each class of four cards, by its equity against a random hand."""

import numpy as np

from pokerdat import tablefile
from pokerdat_gen.content import Content
from pokerdat_gen.job import Job
from pokerdat_odds import HandIndex

from .checks import SCALE, check
from .counting import DEALS, points_of

__all__ = ["check", "make"]


def make(job: Job) -> Content:
    (standard,) = job.needed
    index = HandIndex([4])
    hands = index.unindex(np.arange(len(index)))
    points = points_of(hands, tablefile.evaluator(standard, "hash"), job.progress)
    equities = (points * SCALE + DEALS) // (2 * DEALS)
    sections = {"cards": hands, "equities": equities.astype(np.uint32)}
    return Content("omaha-ranking", job.name, job.version, {"scale": (SCALE,)}, sections)
