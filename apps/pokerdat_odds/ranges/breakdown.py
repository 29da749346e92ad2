"""What a range has made on a board, and what it is drawing to."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from pokerdat import CardError, Evaluator
from pokerdat_odds.combos import CARDS, COMBOS, within
from pokerdat_odds.games import find_game, read_cards

from .errors import RangeError
from .holdem import Range, weights_in

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pokerdat import Cards

Flags = NDArray[np.bool_]

FIVE_CARD_HANDS = ("straight flush", "full house", "flush", "straight")
MADE_HANDS = (
    *("straight flush", "quads", "full house", "flush", "straight", "set", "trips", "two pair"),
    *("overpair", "top pair", "underpair", "second pair", "weak pair", "ace high", "nothing"),
)
DRAWS = ("flush draw", "open-ended", "gutshot", "overcards", "backdoor flush draw")

_ACE = 12


def breakdown(
    hands: str | Range | ArrayLike, board: Cards, dead: Cards | None = "", game: str = "holdem"
) -> dict[str, Range]:
    """Split a range by what it has on a board.

    Args:
        hands: A range, or whatever one is made from.
        board: 3 to 5 cards.
        dead: Other cards that the range cannot hold, such as your own.
        game: Any game with two hole cards.

    Returns:
        A `Range` for each name, with the combos' own weights; it is empty if no combo fits. Each
        combo that can be dealt is in just one of "straight flush", "quads", "full house", "flush",
        "straight", "set", "trips", "two pair", "overpair", "top pair", "underpair", "second pair",
        "weak pair", "ace high" and "nothing". It may also be in "flush draw", "open-ended",
        "gutshot", "overcards" and "backdoor flush draw".

    Raises:
        CardError: A card is unknown or repeated, or the board has too few or too many.
        RangeError: The range is not understood.
        ValueError: The game is unknown, or does not have two hole cards.

    >>> parts = breakdown("22+,AT+", "Kh7h2c")
    >>> len(parts["top pair"]), parts["flush draw"]
    (12, Range('AhQh,AhJh,AhTh'))
    """
    rules = find_game(game)
    if not rules.has_ranges:
        raise RangeError(f"a breakdown needs a game with two hole cards, which {rules.name} is not")
    evaluator = cast(Evaluator, rules.evaluators[0])
    shown, gone = read_cards({"the board": board, "the dead cards": dead}, rules, evaluator)
    if not 3 <= len(shown) <= 5:
        raise CardError(f"the board needs 3 to 5 cards, not {len(shown)}")
    weights = weights_in(rules, hands) * within(set(evaluator.deck).difference(shown, gone))

    held = np.flatnonzero(weights)
    holdings = _Holdings(evaluator, CARDS[held], shown)
    made = holdings.made_hands()
    parts = {}
    for name, is_in in (made | holdings.draws(made)).items():
        part = np.zeros(COMBOS)
        part[held[is_in]] = weights[held[is_in]]
        parts[name] = Range._of(part, None if rules.is_holdem else rules.name)
    return parts


class _Holdings:
    """Some combos on one board. Each array has an item for each combo."""

    def __init__(
        self, evaluator: Evaluator, holes: NDArray[np.uint8], board: tuple[int, ...]
    ) -> None:
        self._evaluator, self._holes, self._board = evaluator, holes, board
        self._high, self._low = holes.T.astype(np.intp) // 4
        self._on_board = np.bincount(np.array(board) // 4, minlength=13)
        self._board_ranks = np.flatnonzero(self._on_board)[::-1].tolist()
        self._scores = evaluator.score_many(holes, board=np.array(board, dtype=np.uint8))
        self._categories = np.array(evaluator.categories)[evaluator.category_index(self._scores)]

    def made_hands(self) -> dict[str, Flags]:
        """Each combo goes to the first name whose test it passes."""
        tests = self._five_card_hands() | self._hands_of_ranks()
        is_left = np.ones(len(self._holes), dtype=bool)
        made = {}
        for name in MADE_HANDS[:-1]:
            made[name] = is_left & tests[name]
            is_left &= ~made[name]
        return made | {"nothing": is_left}

    def _five_card_hands(self) -> dict[str, Flags]:
        to_beat = self._evaluator.score(self._board) if len(self._board) == 5 else 0
        is_better = self._scores > to_beat
        return {name: is_better & (self._categories == name) for name in FIVE_CARD_HANDS}

    def _hands_of_ranks(self) -> dict[str, Flags]:
        """A kicker is no help here."""
        high, low, on_board, category = self._high, self._low, self._on_board, self._categories
        is_pocket = high == low
        # Of three pairs, the lowest does not play.
        board_pairs = np.flatnonzero(on_board == 2)
        pairs_above = (board_pairs > np.arange(13)[:, None]).sum(axis=1)
        has_pairs = np.isin(category, ["pair", "two pair"])
        high_pairs = has_pairs & (on_board[high] + is_pocket == 1) & (pairs_above[high] < 2)
        low_pairs = has_pairs & ~is_pocket & (on_board[low] == 1)
        low_pairs &= pairs_above[low] + high_pairs < 2
        is_pair, paired = high_pairs | low_pairs, np.where(high_pairs, high, low)

        top, second = [*self._board_ranks, -1][:2]
        is_helped_trips = (category == "trips") & (on_board.max() < 3)
        is_unmade = ~np.isin(category, FIVE_CARD_HANDS)
        return {
            "quads": (category == "quads") & (on_board.max() < 4),
            "set": is_helped_trips & is_pocket,
            "trips": is_helped_trips,
            "two pair": high_pairs & low_pairs,
            "overpair": is_pair & (paired > top),
            "top pair": is_pair & (paired == top),
            "underpair": is_pair & (paired > second),
            "second pair": is_pair & (paired == second),
            "weak pair": is_pair,
            "ace high": is_unmade & (high == _ACE),
        }

    def draws(self, made: dict[str, Flags]) -> dict[str, Flags]:
        if len(self._board) == 5:
            return {name: np.zeros(len(self._holes), dtype=bool) for name in DRAWS}
        suits = self._holes % 4
        on_board = np.bincount(np.array(self._board) % 4, minlength=4)
        longest_suit = on_board[suits].max(axis=1) + 1 + (suits[:, 0] == suits[:, 1])

        is_made = np.isin(self._categories, [*FIVE_CARD_HANDS, "quads"])
        straight_ranks = self._ranks_that_make_a_straight() * ~is_made
        is_unpaired = made["ace high"] | made["nothing"]
        return {
            "flush draw": longest_suit == 4,
            "open-ended": straight_ranks >= 2,
            "gutshot": straight_ranks == 1,
            "overcards": is_unpaired & (self._low > self._board_ranks[0]),
            "backdoor flush draw": (longest_suit == 3) & (len(self._board) == 3),
        }

    def _ranks_that_make_a_straight(self) -> NDArray[np.intp]:
        """How many would give the combo a higher straight than the board would have alone."""
        ranks = sorted({card // 4 for card in self._evaluator.deck})
        from_the_ace = [_ACE, *ranks]
        straights = [from_the_ace[start : start + 5] for start in range(len(ranks) - 3)]
        masks = np.array([sum(1 << rank for rank in straight) for straight in straights])

        def height(held: NDArray[np.intp]) -> NDArray[np.intp]:
            """Of the best straight in each set of ranks, from 1; or 0."""
            is_held = held[..., None] & masks == masks
            heights: NDArray[np.intp] = (is_held * np.arange(1, len(masks) + 1)).max(axis=-1)
            return heights

        boards = sum(1 << rank for rank in self._board_ranks) | 1 << np.array(ranks)
        holes = 1 << self._high | 1 << self._low
        counts: NDArray[np.intp] = (height(holes[:, None] | boards) > height(boards)).sum(axis=1)
        return counts
