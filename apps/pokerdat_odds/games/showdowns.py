"""Who is paid when all the cards are known."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from pokerdat import CardError, Cards, Evaluator, Omaha
from pokerdat_io.endings import MissingPart
from pokerdat_odds import _native
from pokerdat_odds.games import AnyEvaluator, Game, find_game, game_scored_by, read_cards


class MadeHand(NamedTuple):
    """A player's hand for one half of the pot."""

    score: int
    description: str
    cards: tuple[int, ...]
    """Those that play."""


class Showdown(NamedTuple):
    """Each field has an item for each player. `lows` is empty unless the game is hi-lo.

    >>> showdown(["AhKh", "QsQd"], "2c7d9h").winners
    [1]
    """

    shares: tuple[float, ...]
    hands: tuple[MadeHand, ...]
    lows: tuple[MadeHand, ...]

    @property
    def winners(self) -> list[int]:
        """Everyone who is paid, counting from 0."""
        return [player for player, share in enumerate(self.shares) if share]


def showdown(
    hands: Iterable[Cards], board: Cards | None = "", game: str | AnyEvaluator = "holdem"
) -> Showdown:
    """Share out the pot. A board of three or four cards is scored as it stands.

    If no hand qualifies, all tie.

    Args:
        hands: Each player's cards.
        board: The shared cards.
        game: A game's name, or a loaded evaluator, which scores each hand with the whole board.

    Raises:
        CardError: A card is unknown or repeated, or there are too few or too many.
        ValueError: The game is unknown.

    >>> showdown(["AsQd4d2s", "AhKhQs2c"], "7h4c8cJd9h", game="omaha-hilo").shares
    (0.75, 0.25)
    """
    # The 55th hand must repeat a card, or be empty.
    places = {f"hand {n}": hand for n, hand in enumerate(listed_hands(hands, 55), start=1)}
    rules, evaluators, holes, shared = read_deal(places, board, game)
    check_sizes(rules, dict(zip(places, holes, strict=True)), len(shared))
    highs = tuple(_made(evaluators[0], hole, shared) for hole in holes)
    lows = tuple(_made(evaluators[1], hole, shared) for hole in holes) if rules.low else ()
    halves = [_shares(highs)]
    if any(made.score for made in lows):
        halves.append(_shares(lows))
    shares = tuple(sum(parts) / len(halves) for parts in zip(*halves, strict=True))
    return Showdown(shares, highs, lows)


def winners(
    hands: Iterable[Cards], board: Cards | None = "", game: str | AnyEvaluator = "holdem"
) -> list[int]:
    """The players who are paid, counting from 0.

    Args:
        hands: Each player's cards. The other arguments are those of `showdown`.

    Raises:
        CardError, ValueError: As `showdown` does.

    >>> winners(["AhKh", "QsQd", "AsKd"], "Ac7d2s9h3c")
    [0, 2]
    """
    rules = rules_for_c(game, False)
    return (rules and _native.winners(rules, hands, board)) or showdown(hands, board, game).winners


def rules_for_c(game: Any, needs_whole_board: bool) -> tuple[object, ...] | None:
    """As `_native.winners` takes them. None without C, or for a subclass of an evaluator."""
    if type(game) is str:
        return _named_rules_for_c(game, needs_whole_board)
    if type(game) not in (Evaluator, Omaha) or not _has_c():
        return None
    fewest, most = game.sizes[0] if type(game) is Omaha else 1, game.sizes[-1]
    return game.capsule, None, fewest, most, needs_whole_board * whole_board(game, fewest), most


def whole_board(evaluator: AnyEvaluator, hole_size: int) -> int:
    """The cards of a complete board, where the hands are plainly hole cards; otherwise 0."""
    if isinstance(evaluator, Omaha):
        return 5
    largest = evaluator.sizes[-1]
    return min(5, largest - hole_size) if hole_size < 5 and largest >= 7 else 0


@cache
def _has_c() -> bool:
    try:
        return callable(_native.winners)
    except MissingPart:
        return False


@lru_cache(64)
def _named_rules_for_c(game: str, needs_whole_board: bool) -> tuple[object, ...] | None:
    """The tables are found only once, since reading the environment would take most of a call."""
    if not _has_c():
        return None
    rules = find_game(game)
    high, low, *_ = [*(evaluator.capsule for evaluator in rules.evaluators), None]
    fewest_shown = rules.board_size if needs_whole_board else min(3, rules.board_size)
    return high, low, rules.hole_sizes[0], rules.hole_sizes[-1], fewest_shown, rules.board_size


def read_deal(
    places: dict[str, Any], board: Cards | None, game: str | AnyEvaluator
) -> tuple[Game, list[AnyEvaluator], list[tuple[int, ...]], tuple[int, ...]]:
    """The game, its evaluators, the hand in each named place, and the board."""
    # An evaluator's game is known only once the cards are read, and reading needs only its deck.
    rules = (
        Game(game.info.name, "", (), own=game)
        if isinstance(game, AnyEvaluator)
        else find_game(game)
    )
    evaluators = rules.evaluators
    shared, *holes = read_cards({"the board": board, **places}, rules, evaluators[0])
    return rules, evaluators, holes, shared


def listed_hands(hands: Any, most: int) -> list[Any]:
    if isinstance(hands, (str, Mapping)) or not isinstance(hands, Iterable):
        raise ValueError('hands must be a list with one for each player: ["AhKh", "QsQd"]')
    return list(islice(hands, most))


def score_of(evaluator: AnyEvaluator, hole: tuple[int, ...], board: tuple[int, ...]) -> int:
    return (
        evaluator.score(hole, board)
        if isinstance(evaluator, Omaha)
        else evaluator.score(board + hole)
    )


def check_sizes(game: Game, holes: dict[str, tuple[int, ...]], shown: int) -> None:
    if not holes:
        raise CardError("a showdown needs at least one hand")
    size = len(next(iter(holes.values())))
    if game.own:
        game = game_scored_by(game.own, size, shown)
    if not min(3, game.board_size) <= shown <= game.board_size:
        needed = "3 to 5" if game.board_size else "no"
        raise CardError(f"a showdown in {game.name} has {needed} board cards, not {shown}")
    for place, hole in holes.items():
        if len(hole) not in game.hole_sizes:
            raise CardError(f"{place}: {game.wrong_size(len(hole))}")
        if len(hole) != size:
            raise CardError(f"{place}: all hands must have the same number of cards")


def _made(evaluator: AnyEvaluator, hole: tuple[int, ...], board: tuple[int, ...]) -> MadeHand:
    score = score_of(evaluator, hole, board)
    parts = (hole, board) if isinstance(evaluator, Omaha) else (board, hole)
    cards = evaluator.best_hand(*parts)
    return MadeHand(score, evaluator.describe(score), cards)


def _shares(half: tuple[MadeHand, ...]) -> list[float]:
    scores = [made.score for made in half]
    return [(score == max(scores)) / scores.count(max(scores)) for score in scores]
