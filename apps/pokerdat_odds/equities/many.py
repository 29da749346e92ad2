"""The exact equities of many spots, in each of which every hand is known."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pokerdat import CardError
from pokerdat_odds import _native
from pokerdat_odds.combos import NUMBERS, Floats, Hands, Numbers
from pokerdat_odds.combos.preflop import BOARDS, preflop
from pokerdat_odds.games import AnyEvaluator, Game, find_game
from pokerdat_odds.games.tables import require_capsules
from pokerdat_odds.work import Workers, whole_number

from .deal_arrays import (
    CARDS_AND_JOKERS,
    NO_CARD_IN_C,
    PAD_IN_C,
    Cards,
    for_c,
    read_hands,
    read_rows,
    unpadded,
)
from .parsing import read_spot, with_seat_names
from .spot import MAX_BOARD_CARDS, MAX_PLAYERS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Rows for each task, by the number of board cards to come. Short tasks keep Ctrl-C responsive.
_ROWS_A_TASK = (16_384, 8192, 4096, 512, 128, 32)


class _Spots(NamedTuple):
    hands: Cards
    boards: Cards
    dead: Cards


def equity_many(
    hands: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    dead: ArrayLike | None = None,
    game: str | AnyEvaluator = "holdem",
    board_size: int | None = None,
    threads: int = 1,
) -> Floats:
    """The exact equities of many spots, each just as `equity` gives it.

    Args:
        hands: (n, players, cards) card numbers, or (n, players) text. Every card must be known.
            An empty seat is all -1, or "" or None, and gets 0.
        boards: (n, k) card numbers, where -1 pads a shorter row; a column of text; or one board for
            all the rows.
        dead: Cards that are out of play, in the same forms.
        game: A game's name, or a loaded evaluator.
        board_size: With an evaluator, as for `equity`.
        threads: How many share the work. The results do not depend on it.

    Returns:
        (n, players): each player's mean share of the pot.

    Raises:
        CardError: A row is illegal. The message counts rows and seats from 0.
        ValueError: A shape or another argument is wrong.

    >>> equity_many([["AhKh", "QsQd"], ["7c7d", "AsKs"]], ["2h7hJc", ""]).round(3)
    array([[0.544, 0.456],
           [0.521, 0.479]])
    """
    workers = Workers(whole_number("threads", threads, 1, 2**16))
    if board_size is not None:
        board_size = whole_number("board_size", board_size, 0, MAX_BOARD_CARDS)
    jokers = game.jokers if isinstance(game, AnyEvaluator) else find_game(game).jokers
    held = read_hands(hands, jokers, MAX_PLAYERS)
    spots = _Spots(
        held,
        read_rows("boards", boards, len(held), jokers),
        read_rows("dead", dead, len(held), jokers),
    )
    equities = np.zeros(held.shape[:2])
    if not len(held):
        return equities

    rules = _check_row(spots, 0, game, board_size)
    if held.shape[2] not in rules.hole_sizes:
        raise CardError(f"every card must be known: {rules.wrong_size(held.shape[2])}")
    narrow = _Spots(
        for_c(held),
        _cut_to(for_c(spots.boards), rules.board_size),
        _cut_to(for_c(spots.dead), CARDS_AND_JOKERS),
    )
    rest = _look_up_preflop(narrow, rules, equities)
    bad_row = _count(narrow, rest, rules, workers, equities) if len(rest) else None
    if bad_row is not None:
        _check_row(spots, bad_row, game, board_size)
        raise CardError(f"row {bad_row}: every card must be known, and each row be of one game")
    return equities


def _check_row(spots: _Spots, row: int, game: str | AnyEvaluator, board_size: int | None) -> Game:
    """Raise what `equity` would."""
    hands = {f"seat {seat}": unpadded(hand) for seat, hand in enumerate(spots.hands[row])}
    hands = {name: hand for name, hand in hands.items() if hand}
    if len(hands) < 2:
        raise CardError(f"row {row}: at least two seats must have cards")
    board, dead = unpadded(spots.boards[row]), unpadded(spots.dead[row])
    try:
        return read_spot(hands.values(), board, dead, game, board_size).game
    except CardError as error:
        cause = with_seat_names(str(error), list(hands)).replace("give board=", "give boards=")
        raise CardError(f"row {row}: {cause}") from None


def _cut_to(rows: Hands, width: int) -> Hands:
    """Drop the columns past `width`. A row with a card there is made illegal, so C reports it."""
    if rows.shape[1] <= width:
        return rows
    too_long = (rows[:, width:] != PAD_IN_C).any(axis=1)
    if not width and too_long.any():
        raise CardError(f"row {too_long.argmax()}: the game has no board cards")
    rows[too_long, 0] = NO_CARD_IN_C
    return np.ascontiguousarray(rows[:, :width])


def _look_up_preflop(spots: _Spots, game: Game, equities: Floats) -> Numbers:
    """Fill in the legal rows that the preflop table has, and return the others."""
    rows = np.arange(len(equities))
    if not game.is_holdem:
        return rows
    for others in (spots.boards, spots.dead):
        for column in others.T:
            rows = rows[column[rows] == PAD_IN_C]
    is_seated = (spots.hands[rows] != PAD_IN_C).any(axis=2)
    is_heads_up = is_seated.sum(axis=1) == 2
    rows, seats = rows[is_heads_up], is_seated[is_heads_up].nonzero()[1].reshape(-1, 2)
    hands = spots.hands[rows[:, None], seats]
    cards = np.sort(hands.reshape(-1, 4), axis=1)
    is_legal = (cards[:, -1] < 52) & (np.diff(cards) > 0).all(axis=1)
    rows, seats, hands = rows[is_legal], seats[is_legal], hands[is_legal]
    if len(rows):
        first, second = NUMBERS[hands[:, :, 0], hands[:, :, 1]].T
        margins = preflop().wins[first, second] - preflop().wins[second, first]
        shares = np.stack([BOARDS + margins, BOARDS - margins], axis=1) / (2 * BOARDS)
        equities[rows[:, None], seats] = shares
    is_left = np.ones(len(equities), dtype=bool)
    is_left[rows] = False
    return np.flatnonzero(is_left)


def _count(
    spots: _Spots, rows: Numbers, game: Game, workers: Workers, equities: Floats
) -> int | None:
    """Compute these rows up to the first illegal one, and return its index or None."""
    high, low = require_capsules(game.evaluators)
    is_all = len(rows) == len(equities)
    hands, boards, dead = spots if is_all else (cards[rows] for cards in spots)
    found = equities if is_all else np.empty((len(rows), equities.shape[1]))
    shown = sum(bool((column != PAD_IN_C).all()) for column in boards.T)
    step = 1 if game.own and game.board_size - shown > 2 else _ROWS_A_TASK[game.board_size - shown]

    def work(start: int) -> int | None:
        part = slice(start, start + step)
        done = _native.known_spots(
            high=high,
            low=low,
            players=hands.shape[1],
            hole_size=hands.shape[2],
            board_size=game.board_size,
            hands=hands[part],
            board_width=boards.shape[1],
            boards=boards[part],
            dead_width=dead.shape[1],
            dead=dead[part],
            equities=found[part],
        )
        return int(rows[start + done]) if done < len(found[part]) else None

    for bad_row in workers.in_order(work, range(0, len(rows), step)):
        if bad_row is not None:
            return bad_row
    if not is_all:
        equities[rows] = found
    return None
