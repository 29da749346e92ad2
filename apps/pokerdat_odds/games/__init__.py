"""The games: how cards are dealt, and which tables score them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import pokerdat
from pokerdat import CardError, format_cards
from pokerdat_odds.cards import read_beside

from .tables import BLOCKED, cached

AnyEvaluator = pokerdat.Evaluator | pokerdat.Omaha

_OTHER_RULES = ". For other rules, such as joker, give pokerdat.load(rules=...) or --rules"


@dataclass(frozen=True)
class Game:
    name: str
    high: str
    """The table that decides the pot, or its high half."""
    hole_sizes: tuple[int, ...]
    board_size: int = 0
    low: str | None = None
    flush_size: int = 5
    """With two hole cards: under so many cards of a suit, the suit does not matter."""
    own: AnyEvaluator | None = None
    """A team's evaluator. Nothing is known of its rules, so no shortcut applies to it."""

    @property
    def has_ranges(self) -> bool:
        """A range has no place for a joker."""
        return self.hole_sizes == (2,) and not self.jokers

    @property
    def has_omaha_ranges(self) -> bool:
        return self.hole_sizes == (4, 5, 6) and self.board_size >= 3

    @property
    def jokers(self) -> int:
        return self.own.jokers if self.own else 0

    @property
    def is_holdem(self) -> bool:
        return self is GAMES["holdem"]

    @property
    def is_stud(self) -> bool:
        """Hands grow street by street, so a short one has cards to come."""
        return self.hole_sizes == (7,)

    def wrong_size(self, size: int) -> str:
        sizes = " to ".join(map(str, sorted({self.hole_sizes[0], self.hole_sizes[-1]})))
        return f"a hand of {self.name} has {sizes} cards, not {size}"

    @property
    def evaluators(self) -> list[AnyEvaluator]:
        """The evaluator for the high half and then, if there is one, that for the low.

        Which they are depends on the environment, so a piece of work asks once and keeps them.
        """
        if self.own:
            return [self.own]
        return [_load(name) for name in (self.high, self.low) if name]


GAMES = {
    game.name: game
    for game in [
        Game("holdem", "standard", (2,), 5),
        Game("short-deck", "short-deck", (2,), 5),
        Game("short-deck-trips", "short-deck-trips", (2,), 5),
        Game("omaha", "omaha", (4, 5, 6), 5),
        Game("omaha-hilo", "omaha", (4, 5, 6), 5, low="omaha-low"),
        Game("stud", "standard", (7,)),
        Game("stud-hilo", "standard", (7,), low="eight-or-better"),
        Game("razz", "ace-to-five", (7,)),
        Game("five-card-draw", "standard", (5,)),
        Game("ace-to-five", "ace-to-five", (5,)),
        Game("deuce-to-seven", "deuce-to-seven", (5,)),
        Game("badugi", "badugi", (4,)),
    ]
}

# A name is looked up by its letters and digits. The betting structure changes no equity.
_NOT_OF_A_NAME = re.compile(r"[\W_]")
_BETTING = re.compile("(?:no|pot|fixed)?limit|^[npf]l|(?<=card)[npf]l|[npf]l$")
_OTHER_NAMES = {
    "holdem": "he h lhe texasholdem texas",
    "short-deck": "shortdeckholdem sixplus sixplusholdem 6holdem 6plus 6plusholdem holdem6plus",
    "omaha": "o omahahi omahahigh omahaholdem",
    "omaha-hilo": "o8 lo8 o8b ohilo omaha8 omahahighlow omahahl omaha8orbetter",
    "stud": "7cardstud sevencardstud 7stud",
    "stud-hilo": "stud8 studhighlow 7cardstudhilo sevencardstudhilo",
    "five-card-draw": "5carddraw",
}
_NAMED = {name.replace("-", ""): game for name, game in GAMES.items()}
_NAMED |= {other: GAMES[name] for name, others in _OTHER_NAMES.items() for other in others.split()}
# These names say how many cards a hand has, so `random` and ranges must not be dealt four.
_NAMED |= {
    name: game
    for size, word, game in [
        (4, "four", GAMES["omaha"]),
        (5, "five", replace(GAMES["omaha"], name="plo5", hole_sizes=(5,))),
        (6, "six", replace(GAMES["omaha"], name="plo6", hole_sizes=(6,))),
    ]
    for omaha in ("o", "omaha")
    for name in (f"{omaha}{size}", f"{omaha}{size}card", f"{size}card{omaha}", f"{word}card{omaha}")
}


def game_named(name: str) -> Game | None:
    """By our name for it, or as people type it: NLHE, Hold'em, PLO8."""
    letters = _NOT_OF_A_NAME.sub("", name.lower().replace("6+", "6plus"))
    bare = _BETTING.sub("", letters)
    # The shortest names are those of a game only after its betting, as in NLH and PLO.
    is_whole = bare != letters or len(bare) > 2 or letters == "o8"
    return _NAMED.get(bare) if is_whole else None


def find_game(name: str) -> Game:
    if isinstance(name, AnyEvaluator):
        raise ValueError(
            "only equities, showdowns and payouts take an evaluator; give a game's name"
        )
    game = (GAMES.get(name) or game_named(name)) if isinstance(name, str) else None
    if game is None:
        raise ValueError(f"unknown game {name!r}: choose from {', '.join(GAMES)}{_OTHER_RULES}")
    return game


def game_scored_by(evaluator: AnyEvaluator, hole_size: int, board_size: int) -> Game:
    """One of ours, if that has the same table and the same deal."""
    name, is_omaha = evaluator.info.name, isinstance(evaluator, pokerdat.Omaha)
    if is_omaha and not 3 <= board_size <= 5:
        raise CardError(f"an Omaha board has 3 to 5 cards, not {board_size}")
    if not is_omaha and (not hole_size or hole_size + board_size not in evaluator.sizes):
        sizes = ", ".join(map(str, evaluator.sizes))
        raise CardError(f"{name} scores {sizes} cards, not {hole_size} on a board of {board_size}")
    hole_sizes = evaluator.sizes if is_omaha else (hole_size,)
    for game in GAMES.values():
        is_alike = (game.high, game.hole_sizes, game.board_size) == (name, hole_sizes, board_size)
        if is_alike and not game.low and game.evaluators[0].info.digest == evaluator.info.digest:
            return game
    return Game(name, name, hole_sizes, board_size, flush_size=1, own=evaluator)


def read_cards(
    places: dict[str, Any], game: Game, evaluator: AnyEvaluator
) -> list[tuple[int, ...]]:
    """Read the cards in each named place. All must be in the evaluator's deck, and in one place."""
    deck = evaluator.deck
    holders: dict[int, str] = {}
    found = []
    for place, cards in places.items():
        try:
            found.append(() if cards is None else read_beside(holders, cards, evaluator.jokers))
        except CardError as error:
            raise CardError(f"{place}: {error}") from None
        for card in found[-1]:
            if card in holders:
                name = format_cards([card])
                raise CardError(f"repeated card {name}: see {holders[card]} and {place}")
            if card not in deck:
                name = format_cards([card])
                raise CardError(f"{place}: card {name} is not in the deck of {game.name}")
            holders[card] = place
    return found


@lru_cache(32)
def categories_of(evaluator: AnyEvaluator) -> tuple[list[str], list[int]]:
    """The categories from the worst, and the place among them of each score from 1 up."""
    by_score = [evaluator.category(score) for score in range(1, evaluator.top_score + 1)]
    names = list(dict.fromkeys(by_score))
    places = {name: place for place, name in enumerate(names)}
    return names, [places[name] for name in by_score]


@cached
def _load(name: str) -> AnyEvaluator:
    evaluator = (pokerdat.load_omaha if name.startswith("omaha") else pokerdat.load)(rules=name)
    if evaluator.top_score >= BLOCKED:
        raise pokerdat.TableError(f"The table {name} has too many scores to be the built-in one.")
    return evaluator
