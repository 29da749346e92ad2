"""Entries such as `15%`: the best starting hands."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

import pokerdat
from pokerdat_odds.combos import (
    CELL_COMBOS,
    CELL_SIZES,
    CELLS,
    Numbers,
    boards,
    omaha_hands,
    within,
)
from pokerdat_odds.combos.preflop import Preflop, preflop
from pokerdat_odds.games import AnyEvaluator, Game
from pokerdat_odds.games.tables import cached, section_of
from pokerdat_odds.indexing.hand_index import HandIndex

from .errors import RangeError

_WHOLE_POT = 10**6


def read_share(after: float, top: float, game: Game) -> Numbers | slice:
    """The combos from one percentage to another, each cut at the nearest whole starting hand."""
    _check_share(after, top)
    if top - after == 100:
        return slice(None)
    if game.own:
        raise RangeError(f"{game.name} has no order of starting hands, so list the hands")
    table = preflop() if game.is_holdem else game.evaluators[0]
    return _between(table, after, top)


def _check_share(after: float, top: float) -> None:
    if not after < top <= 100:
        raise RangeError("a share of hands must rise, from above 0% to at most 100%")


def _nearest_cuts(cuts: Numbers, after: float, top: float) -> tuple[int, int]:
    """The places in `cuts`, which count hands from none to all, that are nearest to the shares."""
    percents = cuts * (100 / cuts[-1])
    start, end = (int(np.abs(percents - percent).argmin()) for percent in (after, top))
    if start == end:
        raise RangeError("this share is too small to hold a starting hand")
    return start, end


@lru_cache(256)
def _between(table: Preflop | AnyEvaluator, after: float, top: float) -> Numbers:
    combos, cuts = _ranked(table)
    start, end = _nearest_cuts(cuts, after, top)
    return combos[cuts[start] : cuts[end]]


@lru_cache(8)
def _ranked(table: Preflop | AnyEvaluator) -> tuple[Numbers, Numbers]:
    """The combos from the best, and where among them each starting hand ends."""
    cells = table.cells_best_first if isinstance(table, Preflop) else _cells_best_first(table)
    combos = np.concatenate([CELL_COMBOS[cell] for cell in cells])
    return combos, np.cumsum(np.append([0], CELL_SIZES[cells]))


def _cells_best_first(evaluator: AnyEvaluator) -> Numbers:
    """By exact equity against a random hand. One board stands for all that differ only in suits."""
    index = HandIndex([5])
    classes = np.arange(len(index))
    every_board = index.unindex(classes)
    in_deck = np.isin(every_board, evaluator.deck).all(axis=1)
    some_boards, counts = every_board[in_deck], index.multiplicity(classes[in_deck])

    combos = np.flatnonzero(within(evaluator.deck))
    points = np.zeros(len(combos))  # Whole numbers under 2**53, so the sums are exact.
    for part, won in boards.points_by_boards(evaluator.capsule, combos, some_boards):
        points += np.einsum("i,ij->j", counts[part], won)

    cells = np.unique(CELLS[combos])
    means = np.bincount(CELLS[combos], points)[cells] / CELL_SIZES[cells]
    return cells[np.argsort(-means, kind="stable")]


class _OmahaRanking(NamedTuple):
    best_first: Numbers
    cuts: Numbers
    """How many hands come before each class, and then how many there are in all."""


def classes_between(after: float, top: float) -> Numbers:
    """From one percentage to another, each cut at the nearest whole class."""
    _check_share(after, top)
    ranking = _omaha_ranking()
    start, end = _nearest_cuts(ranking.cuts, after, top)
    return ranking.best_first[start:end]


@cached
def _omaha_ranking() -> _OmahaRanking:
    table, classes = pokerdat.open_table("omaha-ranking"), omaha_hands.classes()
    cards = section_of(table, "cards", (omaha_hands.CLASSES, 4), 51)
    equities = section_of(table, "equities", (omaha_hands.CLASSES,), _WHOLE_POT)
    listed = classes.of_cards(cards)
    is_legal = (np.diff(np.sort(cards, axis=1)) > 0).all()
    if not is_legal or len(np.unique(listed)) != omaha_hands.CLASSES:
        raise pokerdat.TableError(
            f"{table.origin}: it does not list every class once. Rebuild it with `tablegen build`."
        )
    best_first = listed[np.argsort(-equities.astype(np.int64), kind="stable")]
    return _OmahaRanking(best_first, np.cumsum(np.append([0], classes.sizes[best_first])))
