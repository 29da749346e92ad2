"""The games: how cards are dealt, and which tables judge them."""

from dataclasses import dataclass
from functools import lru_cache

import pokerdat

from .tables import kept


@dataclass(frozen=True)
class Game:
    name: str
    high: str
    """The table that decides the pot, or its high half."""
    hole_sizes: tuple[int, ...]
    board_size: int = 0
    low: str | None = None

    @property
    def has_ranges(self) -> bool:
        return self.hole_sizes == (2,)

    @property
    def judges(self) -> list[pokerdat.Evaluator]:
        """The evaluator for the high half and then, if there is one, that for the low."""
        return [_load(name) for name in (self.high, self.low) if name]

    @property
    def categories(self) -> tuple[list[str], list[int]]:
        return categories_of(self.judges[0])


GAMES = {game.name: game for game in [Game("holdem", "standard", (2,), 5)]}


def find_game(name: str) -> Game:
    if not isinstance(name, str) or name.strip().lower() not in GAMES:
        raise ValueError(f"unknown game {name!r}: choose from {', '.join(GAMES)}")
    return GAMES[name.strip().lower()]


@lru_cache(32)
def categories_of(judge: pokerdat.Evaluator) -> tuple[list[str], list[int]]:
    """The categories from the worst, and the place among them of each score from 1 up."""
    by_score = [judge.category(score) for score in range(1, judge.top_score + 1)]
    names = list(dict.fromkeys(by_score))
    return names, list(map(names.index, by_score))


@kept
def _load(name: str) -> pokerdat.Evaluator:
    return pokerdat.load(rules=name)
