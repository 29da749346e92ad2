"""Pay out many hands at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pokerdat import CardError
from pokerdat.arrays import has_masked
from pokerdat_odds import _native
from pokerdat_odds.games import AnyEvaluator, find_game, game_scored_by
from pokerdat_odds.games.payouts import MAX_SEATS, check_board_size, settle
from pokerdat_odds.games.showdowns import whole_board
from pokerdat_odds.games.tables import require_capsules
from pokerdat_odds.work import Workers, whole_number

from .deal_arrays import PAD, for_c, read_hands, read_rows, unpadded

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Each task's arrays stay in the cache.
_ROWS_A_TASK = 8192


def settle_many(
    hands: ArrayLike,
    boards: ArrayLike | None,
    committed: ArrayLike,
    game: str | AnyEvaluator = "holdem",
    *,
    board_size: int | None = None,
    threads: int = 1,
) -> NDArray[np.int64]:
    """The chips that each seat gets back in many hands, each just as `settle` gives them.

    Args:
        hands: (n, seats, cards) card numbers, with -1 for every card of a seat that has folded; or
            (n, seats) text, with None or "" for such a seat.
        boards: (n, cards) card numbers, a column of text, one board for all, or None. Where only
            one seat is left, -1 may pad the board or the hand.
        committed: (n, seats) whole chips of up to 10**17, or one row for all.
        game: A game's name, or a loaded evaluator.
        board_size: As for `settle`.
        threads: How many share the work.

    Returns:
        (n, seats) signed integers, so that subtracting `committed` gives each seat's gain or loss.

    Raises:
        CardError, ValueError: As from `settle`. The message counts rows and seats from 0.

    >>> settle_many([["AsAd", None, "KsKd"]], "2c7d9hJs3c", [[100, 20, 300]]).tolist()
    [[220, 0, 200]]
    """
    workers = Workers(whole_number("threads", threads, 1, 2**16))
    check_board_size(game, board_size)
    jokers = game.jokers if isinstance(game, AnyEvaluator) else find_game(game).jokers
    held = read_hands(hands, jokers, MAX_SEATS)
    paid = np.empty(held.shape[:2], np.int64)
    if not len(held):
        return paid
    shown, amounts = (
        read_rows("boards", boards, len(held), jokers),
        _read_chips(committed, paid.shape),
    )

    def refuse(row: int) -> NoReturn:
        seats = [unpadded(hand) or None for hand in held[row]]
        try:
            settle(seats, unpadded(shown[row]), amounts[row].tolist(), game, board_size=board_size)
        except ValueError as error:
            raise type(error)(f"row {row}: {error}") from None
        if amounts[row].max() > 10**17:
            raise ValueError(f"row {row}: a seat's chips are past the limit of 10**17")
        raise CardError(f"row {row}: where several seats are left, -1 may pad no hand or board")

    if isinstance(game, AnyEvaluator):
        usual = max(shown.shape[1], whole_board(game, held.shape[2]))
        rules = game_scored_by(game, held.shape[2], usual if board_size is None else board_size)
    else:
        rules = find_game(game)
    hole_size = held.shape[2] if held.shape[2] in rules.hole_sizes else rules.hole_sizes[-1]
    for cards, width in [(held, hole_size), (shown, rules.board_size)]:
        for row in np.nonzero(cards[..., width:] != PAD)[0][:1].tolist():
            refuse(row)
    high, low = require_capsules(rules.evaluators)

    def work(start: int) -> None:
        part = slice(start, start + _ROWS_A_TASK)
        done = _native.settle_many(
            high=high,
            low=low,
            seats=held.shape[1],
            hole_size=hole_size,
            board_size=rules.board_size,
            hands=for_c(_of_width(held[part], hole_size)),
            boards=for_c(_of_width(shown[part], rules.board_size)),
            committed=_as_int64(amounts[part]),
            paid=paid[part],
        )
        if done < len(paid[part]):
            refuse(start + done)

    list(workers.in_order(work, range(0, len(held), _ROWS_A_TASK)))
    return paid


def _read_chips(committed: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    wanted = f"committed must be numbers of the shape {shape}, or one row for all"
    try:
        amounts = np.asarray(committed)
    except ValueError:
        raise ValueError(wanted) from None
    is_numbers = amounts.dtype.kind in "iuf" and not has_masked(committed, amounts.ndim)
    if not is_numbers or amounts.shape not in (shape, shape[1:]):
        raise ValueError(f"{wanted}, not {amounts.dtype} of the shape {amounts.shape}")
    return np.broadcast_to(amounts, shape)


def _of_width(cards: NDArray[Any], width: int) -> NDArray[Any]:
    if cards.shape[-1] >= width:
        return cards[..., :width]
    padding = np.full((*cards.shape[:-1], width - cards.shape[-1]), PAD)
    return np.concatenate([cards, padding], axis=-1, dtype=np.int64, casting="unsafe")


def _as_int64(amounts: NDArray[Any]) -> NDArray[np.int64]:
    """A fraction becomes negative, so that C refuses it too."""
    if amounts.dtype.kind == "f":
        amounts = np.where(
            (amounts == np.rint(amounts)) & (abs(amounts) < np.float64(2**62)), amounts, -1
        )
    return np.ascontiguousarray(amounts, np.int64)
