"""Each player's share of the pot."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from numbers import Real
from typing import TYPE_CHECKING

from pokerdat_odds.work import Workers, whole_number

from .known import equity_of_known_hands
from .many import equity_many
from .methods import QUICK_SECONDS, forced_exact, fresh_seed, quickest_exact
from .parsing import read_spot
from .result import Equity
from .sampling import Sampling
from .settling import settle_many
from .side_pots import read_committed
from .spot import MAX_BOARD_CARDS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pokerdat import Cards, Evaluator, Omaha
    from pokerdat_odds.ranges import OmahaRange, Range

__all__ = ["Equity", "equity", "equity_many", "settle_many"]

MAX_TRIALS = 10**12
LEAST_ERROR = 1e-6


def equity(
    players: Iterable[Cards | Range | OmahaRange | ArrayLike],
    board: Cards | None = "",
    dead: Cards | None = "",
    game: str | Evaluator | Omaha = "holdem",
    *,
    board_size: int | None = None,
    committed: Iterable[float] | None = None,
    folded: Iterable[float] | None = None,
    exact: bool | None = None,
    trials: int | None = None,
    target_error: float | None = None,
    seed: int | None = None,
    threads: int = 1,
    progress: Callable[[float], object] | None = None,
) -> Equity:
    """The equity of 2 to 10 players: exact where that takes about a second, and else sampled.

    Args:
        players: For each, a hand with `*` for any unknown card, or a range.
        board: The shared cards so far.
        dead: Cards that are out of play.
        game: A game's name, or a loaded evaluator.
        board_size: With an evaluator: how many shared cards there will be, where the hands do not
            make that plain.
        committed: The chips that each player has put in, for the result's `chips` and `pots`.
        folded: With `committed`, the chips of each seat that has folded. They are in the pots too.
        exact: True or False forces an exact or a sampled answer.
        trials: Sample this many deals.
        target_error: Sample down to this standard error, or until `trials` are used.
        seed: Fixes a sampled result, whatever the threads.
        threads: How many share the work.
        progress: Is told the share of the work that is done.

    Raises:
        CardError: A card is unknown or repeated, or there are too few or too many.
        RangeError: A range is not understood, or the ranges cannot be dealt together.
        ValueError: Another argument is wrong, or an exact answer would take over an hour.

    >>> equity(["AhKh", "QQ+,JJ:0.5"], board="2h7hJc", dead="3c")
    <Equity 46.07% 53.93%, exact, 14,190 deals>
    >>> all_in = equity(["AdAh", "QsQd", "6c5c"], committed=[100, 300, 300])
    >>> [round(chips) for chips in all_in.chips]
    [181, 350, 169]
    """
    wants_sampling = trials is not None or target_error is not None
    if exact and wants_sampling:
        raise ValueError("an exact answer takes neither trials nor a target error")
    if target_error is not None and not (
        isinstance(target_error, Real) and LEAST_ERROR <= target_error < 1
    ):
        raise ValueError(f"the target error must be from {LEAST_ERROR} to 1, not {target_error!r}")
    if wants_sampling:
        trials = whole_number("trials", MAX_TRIALS if trials is None else trials, 1, MAX_TRIALS)
    seed = None if seed is None else whole_number("seed", seed, -(2**128), 2**128)
    workers = Workers(whole_number("threads", threads, 1, 2**16), progress)
    if board_size is not None:
        board_size = whole_number("board_size", board_size, 0, MAX_BOARD_CARDS)

    may_be_exact = bool(exact) or (exact is None and not wants_sampling)
    if may_be_exact and progress is None and board_size is None:
        result = equity_of_known_hands(players, board, dead, game)
        if result is not None:
            if committed is not None or folded is not None:
                result._committed = read_committed(committed, folded, len(result.equity))
            return result

    spot = read_spot(players, board, dead, game, board_size)
    amounts = read_committed(committed, folded, len(spot.seats))
    if exact:
        result = Equity(spot, forced_exact(spot), workers, None)
    elif may_be_exact and (method := quickest_exact(spot)).seconds <= QUICK_SECONDS:
        result = Equity(spot, method, workers, None)
    else:
        seed = fresh_seed() if seed is None else seed
        result = Equity(spot, Sampling(spot, seed, trials, target_error or 0), workers, seed)
    result._committed = amounts
    return result
