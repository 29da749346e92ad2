"""The best so many percent of a game's starting hands."""

from functools import lru_cache

import numpy as np

from pokerdat_odds.combos import CELL_COMBOS, CELL_SIZES, CELLS, Numbers, boards, within
from pokerdat_odds.combos.preflop import Preflop, preflop
from pokerdat_odds.games import Game, Judge
from pokerdat_odds.indexing.hand_index import HandIndex

from .errors import RangeError


def read_share(after: float, top: float, game: Game) -> Numbers | slice:
    """The combos from one percentage to another, each cut at the nearest whole starting hand."""
    check_share(after, top)
    if top - after == 100:
        return slice(None)
    if game.own:
        raise RangeError(f"{game.name} has no order of starting hands, so list the hands")
    table = preflop() if game.is_holdem else game.judges[0]
    return _between(table, after, top)


def check_share(after: float, top: float) -> None:
    if not after < top <= 100:
        raise RangeError("a share of hands must rise, from above 0% to at most 100%")


def nearest_cuts(cuts: Numbers, after: float, top: float) -> tuple[int, int]:
    """The places in `cuts`, which count hands from none to all, that are nearest to the shares."""
    percents = cuts * (100 / cuts[-1])
    start, end = (int(np.abs(percents - percent).argmin()) for percent in (after, top))
    if start == end:
        raise RangeError("this share is too small to hold a starting hand")
    return start, end


@lru_cache(256)
def _between(table: Preflop | Judge, after: float, top: float) -> Numbers:
    combos, cuts = _ranked(table)
    start, end = nearest_cuts(cuts, after, top)
    return combos[cuts[start] : cuts[end]]


@lru_cache(8)
def _ranked(table: Preflop | Judge) -> tuple[Numbers, Numbers]:
    """The combos from the best, and where among them each starting hand ends."""
    cells = table.cells_best_first if isinstance(table, Preflop) else _cells_best_first(table)
    combos = np.concatenate([CELL_COMBOS[cell] for cell in cells])
    return combos, np.cumsum(np.append([0], CELL_SIZES[cells]))


def _cells_best_first(judge: Judge) -> Numbers:
    """By exact equity against a random hand. One board stands for all that differ only in suits."""
    index = HandIndex([5])
    classes = np.arange(len(index))
    every_board = index.unindex(classes)
    in_deck = np.isin(every_board, judge.deck).all(axis=1)
    some_boards, counts = every_board[in_deck], index.multiplicity(classes[in_deck])

    combos = np.flatnonzero(within(judge.deck))
    points = np.zeros(len(combos))  # Whole numbers under 2**53, so the sums are exact.
    for part, won in boards.points_by_boards(judge.capsule, combos, some_boards):
        points += np.einsum("i,ij->j", counts[part], won)

    cells = np.unique(CELLS[combos])
    means = np.bincount(CELLS[combos], points)[cells] / CELL_SIZES[cells]
    return cells[np.argsort(-means, kind="stable")]
