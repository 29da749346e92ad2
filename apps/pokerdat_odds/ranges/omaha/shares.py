"""The best so many percent of Omaha hands. docs/format.md has the sections of their table."""

from typing import NamedTuple

import numpy as np

import pokerdat
from pokerdat_odds.combos import Numbers, fours
from pokerdat_odds.games.tables import kept, section_of
from pokerdat_odds.ranges.shares import check_share, nearest_cuts

_WHOLE_POT = 10**6


class _Ranking(NamedTuple):
    best_first: Numbers
    cuts: Numbers
    """How many hands come before each class, and then how many there are in all."""


def classes_between(after: float, top: float) -> Numbers:
    """From one percentage to another, each cut at the nearest whole class."""
    check_share(after, top)
    ranking = _ranking()
    start, end = nearest_cuts(ranking.cuts, after, top)
    return ranking.best_first[start:end]


@kept
def _ranking() -> _Ranking:
    table, classes = pokerdat.open_table("omaha-ranking"), fours.classes()
    cards = section_of(table, "cards", (fours.CLASSES, 4), 51)
    equities = section_of(table, "equities", (fours.CLASSES,), _WHOLE_POT)
    listed = classes.of_cards(cards)
    is_legal = (np.diff(np.sort(cards, axis=1)) > 0).all()
    if not is_legal or len(np.unique(listed)) != fours.CLASSES:
        raise pokerdat.TableError(
            f"{table.origin}: it does not list every class once. Rebuild it with `tablegen build`."
        )
    best_first = listed[np.argsort(-equities.astype(np.int64), kind="stable")]
    return _Ranking(best_first, np.cumsum(np.append([0], classes.sizes[best_first])))
