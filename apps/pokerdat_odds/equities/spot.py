"""What is known of a deal."""

from dataclasses import dataclass, replace
from math import comb
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pokerdat.caching import cached_property
from pokerdat_odds.combos import CARDS, NUMBERS, Floats, Hands, omaha_hands, within
from pokerdat_odds.games import AnyEvaluator, Game
from pokerdat_odds.games.tables import require_capsules

if TYPE_CHECKING:
    from pokerdat_odds._native import Setting

MAX_PLAYERS = 10
MAX_BOARD_CARDS = 8


class Seat(NamedTuple):
    """A player has known cards and draws the rest evenly, or else has a range."""

    known: tuple[int, ...] = ()
    weights: Floats | None = None
    """Those of a `Range`, or of an `OmahaRange`."""


class Listed(NamedTuple):
    """The hands of a range that can be dealt, a row each. The heaviest weighs 1."""

    cards: Hands
    weights: Floats


@dataclass(frozen=True)
class Spot:
    game: Game
    evaluators: list[AnyEvaluator]
    """The game's, looked up once."""
    seats: tuple[Seat, ...]
    hole_size: int
    board: tuple[int, ...]
    board_size: int
    dead: tuple[int, ...]
    bystanders: int = 0
    """The number of last seats that hold cards, but cannot win this pot."""

    def __getstate__(self) -> dict[str, Any]:
        """The game finds its tables again, so a pickle need not hold them."""
        return {name: value for name, value in vars(self).items() if name != "evaluators"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, evaluators=state["game"].evaluators)

    @cached_property
    def deck(self) -> list[int]:
        """The cards that are neither on the board nor dead."""
        gone = {*self.board, *self.dead}
        return [card for card in self.evaluators[0].deck if card not in gone]

    @cached_property
    def unseen(self) -> list[int]:
        """The cards of `deck` that no player is known to hold."""
        held = {card for seat in self.seats for card in seat.known}
        return [card for card in self.deck if card not in held]

    @property
    def to_come(self) -> int:
        return self.board_size - len(self.board)

    @property
    def boards(self) -> int:
        """The number of possible boards for any one set of hands."""
        return comb(len(self.deck) - len(self.seats) * self.hole_size, self.to_come)

    @cached_property
    def combo_weights(self) -> list[Floats]:
        """In a game of two cards: each player's weights, with 0 for the blocked combos."""
        is_free = within(self.unseen)
        return [self._weights(seat, is_free) for seat in self.seats]

    def _weights(self, seat: Seat, is_free: Any) -> Floats:
        if seat.known:
            weights = np.zeros(len(CARDS))
            weights[NUMBERS[seat.known[0], list(seat.known[1:] or self.unseen)]] = 1
            return weights
        weights = is_free * (1.0 if seat.weights is None else seat.weights)
        # Only ratios matter, and products of small weights could vanish.
        return weights / (weights.max() or 1)  # type: ignore[no-any-return]

    @cached_property
    def ranges(self) -> dict[int, Listed]:
        """By player, for those who have one."""
        players = (player for player, seat in enumerate(self.seats) if seat.weights is not None)
        return {player: self._listed(player) for player in players}

    def _listed(self, player: int) -> Listed:
        if self.game.has_ranges:
            weights = self.combo_weights[player]
            held = np.flatnonzero(weights > 0)
            return Listed(CARDS.take(held, axis=0), weights[held])
        weights = omaha_hands.within(self.unseen) * np.asarray(self.seats[player].weights)
        held = np.flatnonzero(weights > 0)
        return Listed(omaha_hands.cards().take(held, axis=0), weights[held] / weights.max())

    def contested_by(self, players: tuple[int, ...]) -> "Spot":
        """The spot of a side pot, with its players in the first seats."""
        others = [seat for player, seat in enumerate(self.seats) if player not in players]
        seats = (*(self.seats[player] for player in players), *others)
        return replace(self, seats=seats, bystanders=len(others))

    def with_board(self, board: tuple[int, ...]) -> "Spot":
        """The spot as if the hand ended on this board."""
        return replace(self, board=board, board_size=len(board))

    def setting(self, deck: list[int]) -> "Setting":
        """The spot as the C loops take it, to be dealt from these cards."""
        high, low = require_capsules(self.evaluators)
        return {
            "high": high,
            "low": low,
            "players": len(self.seats),
            "hole_size": self.hole_size,
            "board_size": self.board_size,
            "contenders": len(self.seats) - self.bystanders,
            "deck": bytes(deck),
            "board": bytes(self.board),
        }
