"""Parse and check the players, the board and the dead cards of a call."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from pokerdat import CardError, Omaha, format_cards, parse_cards
from pokerdat.cards import CARD_PATTERN, SUIT_PATTERN
from pokerdat_odds.cards import count_cards
from pokerdat_odds.combos import CARDS
from pokerdat_odds.games import AnyEvaluator, Game, find_game, game_scored_by, read_cards
from pokerdat_odds.ranges import OmahaRange, Range, RangeError, weights_in

from .spot import MAX_PLAYERS, Seat, Spot

_ANY_HAND = ("random", "any", "xx", "*", "100%")
_MAX_HAND_CHARACTERS = 200
# A card, perhaps with a mistyped rank.
_LIKE_A_CARD = rf"(?:10|\w){SUIT_PATTERN}"
_STARTS_AS_CARDS = re.compile(rf"(?=[^:@%]{{0,20}}$)\s*(?:{_LIKE_A_CARD}\s*){{2}}|[\s*]*$")
_SPACED_CARDS = re.compile(rf"\s*+(?:(?:{_LIKE_A_CARD}|\*)(?:[\s,]++|$)){{1,9}}")
_CARD_OR_STAR = re.compile(rf"{CARD_PATTERN}|\*")
_CARD_OR_PUNCTUATION = re.compile(rf"{CARD_PATTERN}|[\W_]")
_SEVERAL_CARDS = re.compile(rf"\s*+(?:(?:{CARD_PATTERN}|\*)[^\S\n]*+){{3,9}}")


def read_spot(
    players: Iterable[Any],
    board: Any,
    dead: Any,
    name: str | AnyEvaluator,
    board_size: int | None = None,
) -> Spot:
    if isinstance(players, (str, bytes, Range, OmahaRange, dict, set)) or not isinstance(
        players, Iterable
    ):
        raise ValueError('players must be a list with a hand or range each: ["AhKh", "QQ+"]')
    given = [player for player, _ in zip(players, range(1000), strict=False)]
    # An iterator is copied, since each hand is read more than once.
    given = [tuple(islice(one, 99)) if isinstance(one, Iterator) else one for one in given]
    if not 2 <= len(given) <= MAX_PLAYERS:
        raise ValueError(f"there must be 2 to {MAX_PLAYERS} players, not {len(given)}")
    if isinstance(name, AnyEvaluator):
        game = _game_for(name, given, board, board_size)
    elif board_size is None:
        game = find_game(name)
    else:
        raise ValueError(
            "board_size needs an evaluator as the game: a named game has its own board size"
        )
    seats, sizes = [], {}
    for number, player in enumerate(given, start=1):
        try:
            seat, size = _read_seat(player, game)
        except (CardError, RangeError) as error:
            raise type(error)(f"player {number}: {error}") from None
        seats.append(seat)
        if size:
            sizes[size] = number
    if len(sizes) > 1:
        counts = " and ".join(f"player {number} has {size}" for size, number in sizes.items())
        raise CardError(f"all hands must have the same number of cards, but {counts}")

    places = {"the board": board, "the dead cards": dead}
    for number, (player, seat) in enumerate(zip(given, seats, strict=True), start=1):
        # Which joker a name means depends on the jokers that the other hands hold.
        is_read_again = game.jokers and seat.known
        places[f"player {number}"] = _without_stars(player) if is_read_again else seat.known
    evaluators = game.evaluators
    shown, gone, *hands = read_cards(places, game, evaluators[0])
    seats = [Seat(hand, seat.weights) for hand, seat in zip(hands, seats, strict=True)]
    hole_size = min(sizes or game.hole_sizes)
    spot = Spot(game, evaluators, tuple(seats), hole_size, shown, game.board_size, gone)
    if spot.to_come < 0:
        most = f"at most {game.board_size}" if game.board_size else "no"
        raise CardError(f"{game.name} has {most} board cards, not {len(spot.board)}")
    if (needed := len(seats) * hole_size + spot.to_come) > len(spot.deck):
        raise CardError(f"the deal needs {needed} cards, but only {len(spot.deck)} are left")
    for player, listed in spot.ranges.items():
        if not len(listed.cards):
            cause = "every hand in the range is blocked by a known card"
            is_empty = not np.any(seats[player].weights)
            raise RangeError(f"player {player + 1}: {'the range is empty' if is_empty else cause}")
    return spot


def with_seat_names(message: str, names: Sequence[str]) -> str:
    """An error of `read_spot`, for a caller that has other names for the players."""
    pattern = r"'[^']*'|\bplayer ([0-9]+)"
    return re.sub(
        pattern, lambda found: names[int(found[1]) - 1] if found[1] else found[0], message
    )


def _game_for(
    evaluator: AnyEvaluator, players: list[Any], board: Any, board_size: int | None
) -> Game:
    """An evaluator does not say how cards are dealt, so infer that from the hands and the board."""
    if isinstance(evaluator, Omaha):
        return game_scored_by(
            evaluator, evaluator.sizes[0], 5 if board_size is None else board_size
        )
    most = evaluator.sizes[-1]
    try:
        shown = len(parse_cards("" if board is None else board, jokers=evaluator.jokers))
    except CardError as error:
        raise CardError(f"the board: {error}") from None
    hole_size = max(_cards_named(player, evaluator.jokers) for player in players)
    if not hole_size:
        hole_size = _usual_hole_size(most, board_size)

    if board_size is None:
        if (hole_size, most) == (2, 7):
            board_size = 5
        elif hole_size + shown >= most or (hole_size >= 5 and not shown):
            board_size = shown
        else:
            raise CardError(
                f"{evaluator.info.name} scores up to {most} cards, and the hands have {hole_size}. "
                "Write * for each unknown card, or give board_size, the number of shared cards"
            )
    return game_scored_by(evaluator, hole_size, board_size)


def _usual_hole_size(most: int, board_size: int | None) -> int:
    """The hand size if no hand shows one: what the board leaves, or two of seven, as in hold'em."""
    if board_size is not None:
        return most - board_size
    return 2 if most == 7 else most


def _cards_named(player: Any, jokers: int) -> int:
    """The size of the player's hand, known cards and stars; 0 for any hand at all."""
    if isinstance(player, str) and player.strip().lower() in _ANY_HAND:
        return 0
    is_spaced = isinstance(player, str) and _SPACED_CARDS.fullmatch(player)
    if _is_range(player) and not is_spaced and not jokers:
        return 2
    try:
        known, unknown = _read_hand(player, jokers)
    except CardError:
        return 0  # `_read_seat` reports the error.
    return len(known) + unknown


def _read_seat(player: Any, game: Game) -> tuple[Seat, int | None]:
    """The seat, and its number of cards if the input shows it."""
    if isinstance(player, str) and player.strip().lower() in _ANY_HAND:
        if game.jokers and player.strip().lower() == "xx":
            raise CardError(f"{player!r} could be any hand or a joker: write random, or X")
        return Seat(), None
    if game.has_ranges and isinstance(player, str) and _SEVERAL_CARDS.fullmatch(player.strip()):
        _refuse_several_cards(player, game)
    if game.has_ranges and _is_range(player):
        weights = weights_in(game, player)
        if np.count_nonzero(weights) == 1:
            return Seat(tuple(CARDS[weights.argmax()].tolist())), 2
        return Seat(weights=weights), 2
    if game.has_omaha_ranges:
        return _read_omaha_seat(player, game)
    is_range = isinstance(player, (Range, OmahaRange))
    if is_range or (game.jokers and _is_only_a_range(player, game.jokers)):
        raise RangeError(f"{game.name} takes no ranges: give cards, with * for each unknown one")
    return _read_known_cards(player, game)


def _refuse_several_cards(text: str, game: Game) -> None:
    """Cards written two to a word are a range, unless they could be one Omaha hand or a board."""
    cards = _CARD_OR_STAR.findall(text)
    is_in_twos = all(len(_CARD_OR_STAR.findall(word)) == 2 for word in text.split())
    if is_in_twos and not 0 < count_cards(text) <= 6:
        return
    ways = [game.wrong_size(len(cards))]
    if len(cards) % 2 == 0 and "*" not in cards:
        combos = map("".join, zip(cards[::2], cards[1::2], strict=True))
        ways.append(f"For a range, write {','.join(combos)}")
    board = format_cards(text, "") if count_cards(text) else ""
    raise CardError(". ".join(ways + _other_readings(len(cards), board, game)))


def _other_readings(size: int, known: str, game: Game) -> list[str]:
    """Advice for a hand of the wrong size. `known` names its cards, if all are known."""
    ways = []
    if 4 <= size <= 6 and game.hole_sizes == (2,):
        ways.append('For an Omaha hand, give game="omaha"')
    if known and 3 <= size <= game.board_size:
        ways.append(f'For the board, give board="{known}"')
    return ways


def _read_omaha_seat(player: Any, game: Game) -> tuple[Seat, int]:
    """Cards and stars are one hand of four to six cards. Anything else is an Omaha range."""
    if isinstance(player, str):
        try:
            return _read_known_cards(player, game)
        except CardError:
            if _is_a_mistyped_hand(player):
                raise
    elif not _is_range(player):
        return _read_known_cards(player, game)
    return Seat(weights=OmahaRange(player).weights), 4


def _is_a_mistyped_hand(text: str) -> bool:
    """Whether invalid text looks more like a mistyped hand than like a mistyped range."""
    if not _STARTS_AS_CARDS.match(text):
        return False
    with suppress(RangeError):
        return not OmahaRange(text)
    return True


def _read_known_cards(player: Any, game: Game) -> tuple[Seat, int]:
    known, unknown = _read_hand(player, game.jokers)
    size = len(known) + unknown
    if game.is_stud and 0 < size < game.hole_sizes[0]:
        size = game.hole_sizes[0]
    if size not in game.hole_sizes:
        hint = "; write * for each unknown card" if size < game.hole_sizes[0] else ""
        ways = _other_readings(size, "" if unknown else format_cards(known, ""), game)
        raise CardError(". ".join([game.wrong_size(size) + hint, *ways]))
    return Seat(known), size


def _is_range(player: Any) -> bool:
    if not isinstance(player, str):
        is_long = isinstance(player, (Sequence, np.ndarray)) and np.size(player) > 52
        return is_long or isinstance(player, (Range, OmahaRange)) or hasattr(player, "__fspath__")
    if len(player) > _MAX_HAND_CHARACTERS:
        return True
    # Only text made of cards and stars can be a hand, and "AhKh,QsQd" is a range even so.
    if _CARD_OR_PUNCTUATION.sub("", player):
        return True
    cards = _CARD_OR_STAR.findall(player)
    return len(cards) > 2 and "".join(cards) != player.strip()


def _is_only_a_range(player: Any, jokers: int) -> bool:
    """Whether it can only be a range, such as QQ+, and not a mistyped hand or one with a joker."""
    if not isinstance(player, str) or not _is_range(player):
        return False
    with suppress(CardError):
        _read_hand(player, jokers)
        return False
    with suppress(RangeError):
        return bool(Range(player))
    return False


def _read_hand(player: Any, jokers: int) -> tuple[tuple[int, ...], int]:
    """The known cards, and the number of unknown ones."""
    cards = _without_stars(player)
    if isinstance(player, str):
        unknown = player.count("*")
    else:
        unknown = 0 if cards is player else len(player) - len(cards)
    return parse_cards(cards, jokers=jokers), unknown


def _without_stars(player: Any) -> Any:
    if isinstance(player, str):
        return player.replace("*", " ")
    if not isinstance(player, (list, tuple)):
        return player
    return [card for card in player if not (isinstance(card, str) and card.strip() == "*")]
