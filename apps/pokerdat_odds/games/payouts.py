"""Pay out the whole chips of a hand. native/payouts.h has the same rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from itertools import islice, pairwise
from math import inf
from numbers import Real
from typing import Any, TypeVar

from pokerdat import CardError, Cards
from pokerdat_odds import _native
from pokerdat_odds.games import AnyEvaluator

from .showdowns import check_sizes, listed_hands, read_deal, rules_for_c, score_of, whole_board

Chips = TypeVar("Chips", int, float)

MAX_SEATS = 64


def settle(
    hands: Iterable[Cards | None],
    board: Cards | None,
    committed: Iterable[int],
    game: str | AnyEvaluator = "holdem",
    *,
    board_size: int | None = None,
) -> tuple[int, ...]:
    """The whole chips that each seat gets back at the end of a hand. They add up to `committed`.

    Pots are cut at the amounts of the seats still in. A pot's odd chips go one each to its earliest
    winners, so start the seats at the left of the button. The odd chip of a hi-lo split goes high.

    Args:
        hands: Each seat's cards, or for one that has folded None, or -1 for each card.
        board: The shared cards. If only one seat is left, the deal may be incomplete.
        committed: All the chips that each seat has put in during the hand.
        game: A game's name, or a loaded evaluator, which scores each hand with the whole board.
        board_size: With an evaluator, the cards of a complete board. By default, hands of under
            five cards need as many as a table of seven or more cards can score, up to 5.

    Raises:
        CardError: A card is unknown or repeated, or there are too few or too many.
        ValueError: Chips are negative or fractional, all seats have folded, or the game is unknown.

    >>> settle(["AsAd", None, "KsKd"], "2c7d9hJs3c", [100, 20, 300])
    (220, 0, 200)
    """
    in_c = board_size is None and rules_for_c(game, True)
    if in_c and (paid := _native.settle(in_c, hands, board, committed)):
        return paid

    check_board_size(game, board_size)
    if isinstance(hands, Set):
        raise ValueError("hands must be a list in the order of the seats, not a set")
    seated = [None if _has_folded(hand) else hand for hand in listed_hands(hands, MAX_SEATS + 1)]
    if len(seated) > MAX_SEATS:
        raise ValueError(f"a table has at most {MAX_SEATS} seats")
    amounts = _whole_chips(committed, len(seated))
    if in_c and (paid := _native.settle(in_c, seated, board, amounts)):
        return paid
    highs, *lows = _scores(seated, board, game, board_size)
    payouts = uncalled(amounts, highs)
    for chips, players in pots(amounts, highs):
        low = _best(lows[0], players, least=1) if lows else []
        low_half = chips // 2 if low else 0
        for half, winners in [(chips - low_half, _best(highs, players)), (low_half, low)]:
            for place, seat in enumerate(winners):
                payouts[seat] += half // len(winners) + (place < half % len(winners))
    return tuple(payouts)


def check_board_size(game: str | AnyEvaluator, board_size: int | None) -> None:
    if board_size is None:
        return
    if not isinstance(game, AnyEvaluator):
        raise ValueError("board_size needs an evaluator as the game")
    if board_size not in range(9):
        raise ValueError(f"board_size must be from 0 to 8, not {board_size!r}")


def pots(
    committed: Sequence[Chips], live: Iterable[int]
) -> Iterator[tuple[Chips, tuple[int, ...]]]:
    """Each pot's chips and the seats that can win it, the main pot first."""
    stakes: dict[int, Any] = {seat: committed[seat] for seat in live}
    levels: list[Any] = sorted({0, *stakes.values()})
    for below, level in pairwise(levels):
        chips = sum(min(amount, level) - below for amount in committed if amount > below)
        yield chips, tuple(seat for seat, amount in stakes.items() if amount >= level)


def uncalled(committed: Sequence[Chips], live: Iterable[int]) -> list[Chips]:
    """What each folded seat gets back, since no seat still in has put in as much."""
    most = max(committed[seat] for seat in live)
    return [amount - min(amount, most) for amount in committed]


def _has_folded(hand: Any) -> bool:
    """As in a row of the hands of `settle_many`."""
    cards = hand.tolist() if hasattr(hand, "tolist") else hand
    return isinstance(cards, (list, tuple)) and bool(cards) and cards.count(-1) == len(cards)


def _best(scores: Mapping[int, int], players: Sequence[int], least: float = -inf) -> list[int]:
    best = max(least, *(scores[seat] for seat in players))
    return [seat for seat in players if scores[seat] == best]


def _scores(
    hands: list[Any], board: Cards | None, game: str | AnyEvaluator, board_size: int | None
) -> list[dict[int, int]]:
    """For the high half and any low one, the score of each seat that is still in."""
    live = [seat for seat, hand in enumerate(hands) if hand is not None]
    if not live:
        raise ValueError("every seat has folded, so nobody can win the pot")
    places = {f"seat {seat}": hands[seat] for seat in live}
    rules, evaluators, holes, shared = read_deal(places, board, game)
    for place, hole in zip(places, holes, strict=True):
        if not hole:
            raise CardError(f"{place}: the hand is empty. For a seat that has folded, give None")
    if len(live) == 1:
        is_begun = len(shared) <= rules.board_size and len(holes[0]) <= max(rules.hole_sizes or [0])
        if rules.own or is_begun:
            return [{live[0]: 0}]
    needed = whole_board(rules.own, len(holes[0])) if rules.own else rules.board_size
    needed = needed if board_size is None else board_size
    if len(shared) < needed or (board_size is not None and len(shared) > needed):
        advice = ". For another size of board, give board_size" * bool(rules.own)
        raise CardError(f"a showdown needs all {needed} board cards, not {len(shared)}{advice}")
    check_sizes(rules, dict(zip(places, holes, strict=True)), len(shared))
    return [
        {seat: score_of(evaluator, hole, shared) for seat, hole in zip(live, holes, strict=True)}
        for evaluator in evaluators
    ]


def _whole_chips(committed: Any, seats: int) -> list[int]:
    if isinstance(committed, (str, bytes, Mapping, Set)) or not isinstance(committed, Iterable):
        raise ValueError("committed must be a list with each seat's chips: [100, 20, 300]")
    amounts = list(islice(committed, seats + 1))
    if len(amounts) != seats:
        raise ValueError(f"committed needs an amount for each of the {seats} seats")
    return list(map(_whole, amounts, range(seats)))


def _whole(amount: Any, seat: int) -> int:
    with suppress(ValueError, ArithmeticError):
        is_number = isinstance(amount, (Real, Decimal)) and not isinstance(amount, bool)
        if is_number and amount >= 0 and amount == int(amount):
            return int(amount)
    cause = f"seat {seat}: chips must be a whole number from 0, not {amount!r}"
    raise ValueError(f"{cause}. Count money in its smallest unit, such as cents")
