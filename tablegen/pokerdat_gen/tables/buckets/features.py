"""What is known of each hand on a board, for a whole board at a time."""

from dataclasses import dataclass
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator, Table
from pokerdat_gen.tables.boards import COMBOS, BoardRuns, Hands
from pokerdat_odds import HandIndex, tablekit

from .metrics import EarthMovers, Metric, OverTurnBuckets, Points, Squared

BINS = 50
FULL_SHARE = 255


class Measured(NamedTuple):
    """Board after board, a row for each combo that can be dealt."""

    points: Points
    winnings: NDArray[np.integer]
    """Over all run-outs and opposing hands: 2 for each win, and 1 for each tie."""


@dataclass(frozen=True)
class Features:
    """On the flop and turn, the cumulative histogram of strength on the river."""

    poker: Evaluator
    index: HandIndex

    @property
    def metric(self) -> Metric:
        return EarthMovers()

    @property
    def sections(self) -> dict[str, NDArray[Any]]:
        """What else the file needs, for the features to be worked out from it."""
        return {}

    @property
    def deck(self) -> list[int]:
        return [card for card in range(52) if card // 4 in self.index.ranks]

    @property
    def stake(self) -> int:
        """What a hand wins on a river if it beats every other."""
        return 2 * comb(len(self.deck) - 7, 2)

    @property
    def run_outs(self) -> int:
        """Of one hand."""
        seen = sum(self.index.rounds)
        return comb(len(self.deck) - seen, 7 - seen)

    def live(self, boards: Hands) -> NDArray[np.bool_]:
        return BoardRuns(self.index, len(boards)).live(boards)

    def measure(self, boards: Hands) -> Measured:
        found = [
            self._on_board(board, np.flatnonzero(is_live))
            for board, is_live in zip(boards.tolist(), self.live(boards), strict=True)
        ]
        return Measured(*map(np.concatenate, zip(*found, strict=True)))

    def _on_board(self, board: list[int], combos: NDArray[np.intp]) -> Measured:
        rivers = tablekit.run_outs(board, [card for card in self.deck if card not in board], 5)
        counts, winnings = river_histograms(self.poker, combos, rivers, self.stake)
        # Rivers that hold one of a hand's cards won it nothing, and are not its run-outs.
        counts[:, 0] -= len(rivers) - self.run_outs
        return Measured(cumulative_shares(counts, self.run_outs), winnings)


@dataclass(frozen=True)
class RiverFeatures(Features):
    """The share of the pot against each group of opposing hands."""

    groups: NDArray[np.uint8]

    @property
    def metric(self) -> Metric:
        return Squared()

    @property
    def sections(self) -> dict[str, NDArray[Any]]:
        return {"opponents": self.groups}

    def measure(self, boards: Hands) -> Measured:
        shares, winnings = tablekit.group_shares(self.poker.score_boards(boards), self.groups)
        live = np.flatnonzero(self.live(boards))
        return Measured(shares.reshape(winnings.size, -1).take(live, axis=0), winnings.take(live))


@dataclass(frozen=True)
class PotentialFeatures(Features):
    """On the flop, the turn bucket that each turn card leads to, in ascending order."""

    turn: Table

    @property
    def metric(self) -> Metric:
        return OverTurnBuckets(self.turn.section("centres"))

    @property
    def sections(self) -> dict[str, NDArray[Any]]:
        return {"turn-centres": self.turn.section("centres")}

    def measure(self, boards: Hands) -> Measured:
        turn_runs = BoardRuns(tablekit.read_index(self.turn)[0], 1)
        turn_buckets = self.turn.section("values")
        points = []
        for flop, is_live in zip(boards.tolist(), self.live(boards), strict=True):
            turns = np.array([[*flop, card] for card in self.deck if card not in flop], np.uint8)
            # The two turn cards that a hand holds itself sort last, and are cut off.
            reached = np.full((len(turns), COMBOS), np.iinfo(np.uint16).max, np.uint16)
            classes = turn_runs.index.index(turn_runs.hands(turns))
            reached[turn_runs.live(turns)] = turn_buckets[classes]
            points.append(np.sort(reached.T[is_live], axis=1)[:, :-2])
        return Measured(np.concatenate(points), super().measure(boards).winnings)


def river_histograms(
    poker: Evaluator, combos: NDArray[np.intp], rivers: Hands, stake: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each combo: on how many rivers its strength is in each bin, and what it wins in all."""
    bin_of = np.minimum(np.arange(stake + 1) * BINS // stake, BINS - 1)
    first_cells = np.arange(len(combos)) * BINS
    counts = np.zeros(len(combos) * BINS, np.int64)
    winnings = np.zeros(len(combos), np.int64)
    for _, points in tablekit.points_by_boards(poker.capsule, combos, rivers):
        won = points.astype(np.intp)
        winnings += won.sum(axis=0)
        cells = bin_of.take(won)
        cells += first_cells
        counts += np.bincount(cells.ravel(), minlength=len(counts))
    return counts.reshape(-1, BINS), winnings


def cumulative_shares(counts: NDArray[np.int64], total: int) -> NDArray[np.uint8]:
    """The share of the total that is in each bin or a lower one, to the nearest 1/255."""
    share_of = (2 * FULL_SHARE * np.arange(total + 1) + total) // (2 * total)
    return share_of.astype(np.uint8).take(counts.cumsum(axis=1))
