"""Omaha: exactly two hole cards and exactly three of the board, under some five-card rules.

The ranks of a board choose a row, with the best score for each pair of ranks in the hole. Flushes
have rows of their own, chosen by the board's ranks in the suit. Equal rows are stored once.
"""

from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator, tablefile
from pokerdat_gen.content import Content
from pokerdat_gen.job import Job

from .checks import NAMING_SECTIONS, check

__all__ = ["check", "make"]

Ranks = tuple[int, ...]

_STEP_ROWS = 4096
_PAIRS = [(low, high) for high in range(13) for low in range(high + 1)]


def make(job: Job) -> Content:
    (five_cards,) = job.needed
    poker = tablefile.evaluator(five_cards, "hash")
    states = [r for size in range(6) for r in combinations_with_replacement(range(13), size)]
    numbers = {ranks: number for number, ranks in enumerate(states)}
    steps = np.zeros((_STEP_ROWS, 13), dtype=np.uint16)
    for ranks in (ranks for ranks in states if len(ranks) < 5):
        steps[numbers[ranks]] = [numbers[tuple(sorted((*ranks, rank)))] for rank in range(13)]

    suited = [tuple(rank for rank in range(13) if mask >> rank & 1) for mask in range(1 << 13)]
    rows = np.vstack([_rows(poker, states, False), _rows(poker, suited, True)])
    # The row of zeros sorts first, so a board with no flush has row 0.
    scores, row_numbers = np.unique(rows, axis=0, return_inverse=True)
    state_rows, flush_rows = np.split(row_numbers.ravel().astype(np.uint16), [len(states)])

    said = five_cards.description
    facts = {key: said.facts[key] for key in ("ranks", "hand-size", "flush-size", "top-score")}
    sections = {name: five_cards.section(name) for name in NAMING_SECTIONS if name in said.sections}
    sections |= {
        "omaha.steps": steps,
        "omaha.state-rows": state_rows,
        "omaha.flush-rows": flush_rows,
        "omaha.scores": scores,
    }
    return Content("omaha", job.name, job.version, facts | {"omaha.sizes": (4, 5, 6)}, sections)


def _rows(poker: Evaluator, boards: list[Ranks], are_suited: bool) -> NDArray[Any]:
    """For each board, the best of its triples with each pair; 0 where the cards cannot exist."""
    triples = list(combinations_with_replacement(range(13), 3))
    ranks = np.sort([(*triple, *pair) for triple in triples for pair in _PAIRS])
    # Dealing the suits round in turn keeps equal ranks apart, and makes no flush.
    cards = 4 * ranks + (0 if are_suited else np.arange(5) % 4)
    is_legal = np.diff(np.sort(cards)).all(axis=1)
    scores = np.zeros(len(cards), dtype=np.uint16)
    scores[is_legal] = poker.score_many(cards[is_legal])
    by_triple = dict(zip(triples, scores.reshape(len(triples), -1), strict=True))

    rows = np.zeros((len(boards), len(_PAIRS)), dtype=np.uint16)
    for row, board in zip(rows, boards, strict=True):
        if 3 <= len(board) <= 5:
            row[:] = np.max([by_triple[triple] for triple in combinations(board, 3)], axis=0)
    return rows
