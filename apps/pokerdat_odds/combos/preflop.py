"""Read the preflop table. docs/reference/format.md has its sections."""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pokerdat
from pokerdat.caching import cached_property
from pokerdat_odds.combos import (
    CARDS,
    CELL_COMBOS,
    COMBOS,
    NUMBERS,
    Floats,
    Numbers,
    compatible,
    suit_renamings,
)
from pokerdat_odds.games.tables import cached, section_of

BOARDS = comb(48, 5)
_PAIRS, _FOUR_CARD_CLASSES = 47_008, 16_432


class Preflop:
    """The table, with its classes of suits spread out over all pairs of combos."""

    def __init__(self, table: pokerdat.Table) -> None:
        self._table = table

    @cached_property
    def wins(self) -> NDArray[np.int32]:
        """[a, b]: the boards on which combo a beats combo b; 0 if they share a card."""
        hands = self._section("pairs.combos", (_PAIRS, 2), COMBOS - 1)
        counts = self._section("pairs.counts", (_PAIRS, 3), BOARDS)
        wins = np.zeros((COMBOS, COMBOS), dtype=np.int32)
        for renamed in suit_renamings():
            first, second = renamed[hands.T]
            wins[first, second], wins[second, first] = counts.T[:2]
        return wins

    @cached_property
    def cells_best_first(self) -> Numbers:
        """The 169 starting hands by their equity against a random hand."""
        examples = [combos[0] for combos in CELL_COMBOS]
        won = self.wins[examples].sum(axis=1, dtype=np.int64)
        lost = self.wins[:, examples].sum(axis=0, dtype=np.int64)
        return np.argsort(lost - won, kind="stable")

    def compare_pairwise(
        self, heroes: Numbers, villains: Numbers
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """The boards that each hero wins and ties against each villain."""
        wins = self.wins[heroes].take(villains, axis=1)
        decided = wins + self.wins[villains[None, :], heroes[:, None]]
        return wins, np.where(decided > 0, BOARDS - decided, 0)

    def categories(self, hero: Floats, villain: Floats) -> dict[str, float]:
        """The weight of the deals that end in each category for the hero.

        The table counts the boards that hold two given cards. The boards that avoid a villain's
        cards are all boards, less those with either card, plus those with both. Adding up by pairs
        of cards counts each board 10 times, and each board with one given card 4 times.
        """
        heroes, pairs = np.flatnonzero(hero), np.arange(COMBOS)
        is_apart = compatible(heroes, pairs)
        weights = is_apart * villain
        holding = (np.arange(52) == CARDS[:, :, None]).any(axis=1).astype(np.float64)
        either = weights @ holding @ holding.T
        factors = (weights.sum(axis=1, keepdims=True) / 10 - either / 4 + weights) * is_apart
        by_class = np.bincount(
            self._four_card_classes[heroes].ravel(),
            (factors * hero[heroes, None]).ravel(),
            _FOUR_CARD_CLASSES,
        )
        names = str(self._table.view("categories"), "utf-8", "replace").splitlines()
        totals = by_class @ self._section(
            "fours.counts", (_FOUR_CARD_CLASSES, len(names)), comb(48, 3)
        )
        return dict(zip(names, totals.tolist(), strict=True))

    @cached_property
    def _four_card_classes(self) -> NDArray[np.uint16]:
        """[a, b]: the class of the four cards of two combos."""
        cards = self._section("fours.cards", (_FOUR_CARD_CLASSES, 4), 51).T
        classes = np.zeros((COMBOS, COMBOS), dtype=np.uint16)
        for a, b, c, d in (cards, cards[[0, 2, 1, 3]], cards[[0, 3, 1, 2]]):
            for renamed in suit_renamings():
                first, second = renamed[NUMBERS[a, b]], renamed[NUMBERS[c, d]]
                classes[first, second] = classes[second, first] = np.arange(_FOUR_CARD_CLASSES)
        return classes

    def _section(self, name: str, shape: tuple[int, ...], largest: int) -> NDArray[Any]:
        return section_of(self._table, name, shape, largest)


@cached
def preflop() -> Preflop:
    return Preflop(pokerdat.open_table("preflop"))
