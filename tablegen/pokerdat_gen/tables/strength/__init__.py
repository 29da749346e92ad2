"""Strength against a random hand, for every class of two hole cards and a board."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator, Table, format_cards, tablefile
from pokerdat_gen.content import Content
from pokerdat_gen.job import Job
from pokerdat_gen.shards.filling import fill
from pokerdat_gen.verify import wrong_table
from pokerdat_odds import HandIndex, strength, tablekit

Hands = NDArray[np.uint8]

POINTS = 2 * comb(45, 2)
"""On the river a hand has two points at stake against each other hand, so its strength is exact."""
SCALE = 0xFFFF

_BOARDS_A_SHARD = {3: 16, 4: 256, 5: 2048}
_SAMPLE, _LARGE_SAMPLE, _ROWS_AT_ONCE = 200, 5000, 1 << 22


@dataclass(frozen=True)
class StrengthShards:
    """A shard is a run of boards, up to suit symmetry, with every hand on each."""

    poker: Evaluator
    board_size: int

    @property
    def count(self) -> int:
        return -(-len(HandIndex([self.board_size])) // _BOARDS_A_SHARD[self.board_size])

    @property
    def identity(self) -> str:
        return f"{self.board_size} {self.poker.info.digest}"

    def compute(self, shard: int) -> NDArray[np.uint16]:
        return np.concatenate([self._values(board) for board in self._boards(shard).tolist()])

    def place(self, shard: int, computed: NDArray[Any], values: NDArray[Any]) -> None:
        values[HandIndex([2, self.board_size]).index(self.hands(shard))] = computed

    def hands(self, shard: int) -> Hands:
        """In the order of `compute`."""
        some_boards = self._boards(shard)
        holes = np.concatenate(
            [tablekit.CARDS[tablekit.avoiding(board)] for board in some_boards.tolist()]
        )
        return np.hstack([holes, some_boards.repeat(len(holes) // len(some_boards), axis=0)])

    def _boards(self, shard: int) -> Hands:
        index, step = HandIndex([self.board_size]), _BOARDS_A_SHARD[self.board_size]
        return index.unindex(np.arange(shard * step, min((shard + 1) * step, len(index))))

    def _values(self, board: list[int]) -> NDArray[np.uint16]:
        combos, deck = np.flatnonzero(tablekit.avoiding(board)), sorted(set(range(52)) - set(board))
        rivers = (
            tablekit.run_outs(board, deck, 5) if len(board) < 5 else np.array([board], np.uint8)
        )
        # Whole numbers under 2**53, so these sums are exact in any order.
        sums = np.zeros((2, len(combos)))
        for start in range(0, len(rivers), 64):
            rows = tablekit.score_rows(self.poker.capsule, combos, rivers[start : start + 64])
            points = tablekit.points_against_any(rows, combos)
            sums += points.sum(axis=0), np.einsum("ij,ij->j", points, points)
        if len(board) == 5:
            return np.array(sums[0], dtype=np.uint16)
        whole = comb(len(deck) - 2, 5 - len(board)) * np.array([POINTS, POINTS**2])
        rounded: NDArray[Any] = (2 * SCALE * sums.T.astype(np.int64) + whole) // (2 * whole)
        return rounded.astype(np.uint16)


def make(job: Job) -> Content:
    board_size = job.recipe.options["board"]
    (standard,) = job.needed
    rounds, is_river = (2, board_size), board_size == 5
    values = np.zeros(
        len(HandIndex(rounds)) if is_river else (len(HandIndex(rounds)), 2), np.uint16
    )
    fill(values, StrengthShards(tablefile.evaluator(standard, "hash"), board_size), job)
    facts = {"rounds": rounds, "scale": (POINTS if is_river else SCALE,)}
    return Content("hand-values", job.name, job.version, facts, {"values": values})


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    (index, scale), values = tablekit.read_index(table), table.section("values")
    values = values.reshape(len(index), -1)
    sample = np.random.default_rng(0).integers(
        len(index), size=_LARGE_SAMPLE if exhaustive else _SAMPLE
    )
    for hand, given in zip(index.unindex(sample), values[sample], strict=True):
        found = strength(hand[:2], hand[2:])
        right = np.array([found.expected_hs, found.expected_hs2][: len(given)])
        if abs(given - right * scale).max() > 0.5 + 1e-6:
            raise wrong_table(
                table.origin, f"it gives {format_cards(hand)} {given / scale}, not {right}"
            )
    yield f"sample: {len(sample):,} random hands agree with `strength`, to half of 1/{scale:,}"

    hands = total = 0
    for start in range(0, len(index), _ROWS_AT_ONCE):
        job.progress("adding up", start / len(index))
        strengths = values[start : start + _ROWS_AT_ONCE, 0]
        weights = index.multiplicity(np.arange(start, start + len(strengths)))
        hands, total = hands + int(weights.sum()), total + int(weights @ strengths)
    # Rounding errors of half a step, either way, cancel to far less than this.
    if abs(2 * total - scale * hands) > (0 if scale == POINTS else hands / 100):
        raise wrong_table(
            table.origin, f"its mean strength is {total / hands / scale}, not one half"
        )
    yield f"mean: {total / hands / scale:.8f} over all {hands:,} hands"
